"""Finds the few rules that have no patterns in a project that scopes nearly all of its rules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.checks.ignore_list import how_to_ignore
from whatloads.engine.problems import headers
from whatloads.globs.rules import Rule, rules_of
from whatloads.model import Code, Context, Problem
from whatloads.project import Project
from whatloads.wording import plural

_FEWEST_SCOPED = 8
_MOST_UNSCOPED = 3
_SCOPED_FOR_EACH_UNSCOPED = 5
_FEWEST_TOKENS = 200
_GENERAL_WORDS = frozenset(("all", "always", "base", "common", "core", "general", "global", "main", "project"))
"""One of these words in a rule's name shows that it is meant for every chat."""


class ForgottenScopes(NamedTuple):
    rules: tuple[Rule, ...] = ()
    scoped_count: int = 0
    """This many other rules have patterns."""


def find(project: Project, context: Context) -> ForgottenScopes:
    """Return the rules that are sent in every chat, and whose authors have probably forgotten to scope them."""
    rules = [rule for rule in rules_of(project, context, with_tokens=False) if not paths.is_outside(rule.path)]
    scoped_count = sum(rule.is_scoped for rule in rules)
    unscoped = [rule for rule in rules if rule.loads_anyway and not rule.is_scoped]
    if len(unscoped) > _MOST_UNSCOPED or scoped_count < max(_FEWEST_SCOPED, _SCOPED_FOR_EACH_UNSCOPED * len(unscoped)):
        return ForgottenScopes()
    forgotten = []
    for rule in unscoped:
        tokens = sum(part.user_tokens for part in context.parts_of(rule.path) if not part.is_entry)
        if tokens >= _FEWEST_TOKENS and not _is_meant_for_every_chat(project, context, rule):
            forgotten.append(rule._replace(tokens=tokens))
    return ForgottenScopes(tuple(forgotten), scoped_count)


def problems(project: Project, context: Context) -> Iterator[Problem]:
    forgotten = find(project, context)
    already_reported = {problem.path for problem in context.problems if problem.code is Code.UNSCOPED_RULE}
    for rule in forgotten.rules:
        if rule.path not in already_reported:
            key = rule.scope.key
            yield Problem(
                Code.UNSCOPED_RULE,
                rule.path,
                key=f"missing:{key}",
                effect=f"This rule adds {plural(rule.tokens, 'token')} to every chat",
                cause=f"it has no `{key}`, unlike {forgotten.scoped_count:,} other rules",
                fix=(
                    f"Add `{key}` with patterns for the files that it applies to. If every chat needs it, keep it as "
                    f"it is; to silence this hint, {how_to_ignore(Code.UNSCOPED_RULE)}."
                ),
                line=1,
                is_hint=True,
            )


def _is_meant_for_every_chat(project: Project, context: Context, rule: Rule) -> bool:
    if not _GENERAL_WORDS.isdisjoint(re.findall("[a-z]+", paths.name(rule.path).lower())):
        return True
    content = project.disk(context.scenario).content(context.naming.locate(rule.path))
    header = content.parsed(headers.written)._replace(familiar=SOURCES.familiar_keys(context.agent))
    return header.always_applies or header.pattern_key() is not None
