"""Finds the findings that only one of two sides has."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis.diff.relevance import Relevance
from whatloads.analysis.diff.sides import Side
from whatloads.checks.audit import audit
from whatloads.checks.dead_globs import DeadGlobs
from whatloads.checks.finding import Finding, Progress
from whatloads.disk.git import GitError
from whatloads.engine.sources import FileKind
from whatloads.errors import UsageError
from whatloads.globs.rules import rules_of
from whatloads.model import Code, Context, Status
from whatloads.scenario import Setting


class FindingChanges(NamedTuple):
    new: tuple[Finding, ...] = ()
    fixed: tuple[Finding, ...] = ()


def may_change_findings(
    sides: tuple[Side, Side], asked: Collection[Sequence[Context]], relevance: Relevance, progress: Progress
) -> bool:
    """Whether it is worth running all checks. `asked` has each agent's context on both sides.

    A new or deleted Markdown file may be a misplaced rule. Any other source file matters to the checks of patterns,
    which are quick to run alone.
    """
    added_or_removed = relevance.added | relevance.removed
    if relevance.agent_files or any(paths.extension(path) in ("md", "mdc") for path in added_or_removed):
        return True
    if not added_or_removed:
        return False
    before, after = ([contexts[position] for contexts in asked] for position in (0, 1))
    if any(_has_rules_for_other_working_dirs(sides[1], context) for context in after):
        return True
    return _pattern_problems(sides[0], before, progress) != _pattern_problems(sides[1], after, progress)


def _has_rules_for_other_working_dirs(side: Side, context: Context) -> bool:
    for path in side.project.tree().candidate_files:
        candidate = SOURCES.classify(side.project.root, path)
        is_rule = candidate and candidate.kind is FileKind.RULE and context.agent in candidate.readers
        file_status = context.file_statuses.get(path)
        if is_rule and (file_status is None or file_status.status is Status.IGNORED):
            return True
    return False


def _pattern_problems(side: Side, contexts: Sequence[Context], progress: Progress) -> set[tuple[str, Code, str, str]]:
    dead_globs = DeadGlobs(side.project, side.scenario, progress)
    return {
        (context.agent, problem.code, problem.path, problem.key)
        for context in contexts
        for problem in dead_globs.problems(context, rules_of(side.project, context, with_tokens=False))
    }


def compare_findings(
    sides: tuple[Side, Side],
    agents: Sequence[str],
    settings: tuple[Setting, ...],
    progress: Progress,
    *,
    are_named: bool,
) -> FindingChanges:
    """The newer side's `ignore` list holds for both, so that ignoring a finding does not count as fixing it."""
    check = partial(audit, are_named=are_named, with_fixes=False, ignore=sides[1].ignore, progress=progress)

    def findings_of(side: Side) -> tuple[Finding, ...]:
        scenario = replace(side.scenario, settings=settings)
        try:
            return check(side.project, scenario, agents).findings
        except GitError:
            raise
        except UsageError:  # The comparison has left out the options on this side too, and says so.
            scenario = replace(scenario, persona=None, settings=(), subagent=None)
            return check(side.project, scenario, agents).findings

    before, after = map(findings_of, sides)
    # A finding can stand for several files. It is new if it has gained any, and fixed only once it has lost them all.
    identities_before, identities_after = _identities(*before), _identities(*after)
    return FindingChanges(
        new=tuple(finding for finding in after if not _identities(finding) <= identities_before),
        fixed=tuple(finding for finding in before if _identities(finding).isdisjoint(identities_after)),
    )


def _identities(*findings: Finding) -> set[tuple[Code, str, str]]:
    return {(finding.code, path, finding.key) for finding in findings for path in (finding.path, *finding.copies)}
