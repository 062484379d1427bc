"""This module puts new patterns into a rule's bytes, in a form that the agents understand. It touches no file."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from whatloads.edits import key_values, value_forms
from whatloads.edits.key_values import KeyValue
from whatloads.edits.rule_text import LINE_END, RuleText
from whatloads.engine.scoping import Reach, Scope
from whatloads.formats.globs.dialects import Patterns
from whatloads.formats.text import decode
from whatloads.wording import series

_DIFF_CONTEXT = 2
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_NOT_A_BLOCK_MAPPING = re.compile(r"(?:\s++|#[^\r\n]*+)*+(?=[\[{]|[-?]\s)")
_ANCHOR = re.compile(r"(?<![^\s\[,])&([\w-]+)(?=\s)")
_EVERYTHING = frozenset(("*", "**", "**/*", "**/**"))


class Rewrite(NamedTuple):
    data: bytes
    warnings: dict[str, str]
    """This maps the name of each agent that will not follow the patterns to a sentence that says so."""


class _Rank(NamedTuple):
    """Candidates are compared by these fields, in this order."""

    suits_selected_agent: bool
    agents_suited: int
    is_well_formed: bool


def rewrite(data: bytes, key: str, patterns: Patterns, readers: Mapping[str, Callable[[bytes], Scope]]) -> Rewrite:
    """Change only the value of `key`, or add the key. Raises `SaveError` if that cannot be done safely.

    `readers` maps the name of each agent that reads the file to its parser, with the selected agent first. They read
    back every form of the value. The first form that suits all is taken. If there is none, the form is taken that
    suits the selected agent and the most others.
    """
    scopes_of: dict[bytes, list[Scope]] = {}

    def rank(candidate: bytes, is_well_formed: bool) -> _Rank:
        if candidate not in scopes_of:
            scopes_of[candidate] = [read(candidate) for read in readers.values()]
        suits = [scope.patterns == patterns for scope in scopes_of[candidate]]
        return _Rank(suits[0], sum(suits), is_well_formed)

    perfect = _Rank(suits_selected_agent=True, agents_suited=len(readers), is_well_formed=True)
    best, best_rank = data, rank(data, is_well_formed=True)
    # A value that suits the selected agent is changed only for the sake of another agent. Any other value must go.
    if not best_rank.suits_selected_agent:
        best_rank = _Rank(suits_selected_agent=False, agents_suited=-1, is_well_formed=False)
    if best_rank != perfect:
        source = RuleText.decode(data)
        for candidate, is_well_formed in _candidates(source, key, patterns):
            candidate_rank = rank(candidate, is_well_formed)
            if candidate_rank > best_rank:
                best, best_rank = candidate, candidate_rank
            if candidate_rank == perfect:
                break
        if source.leading_space and scopes_of[best][0].line is None and patterns:
            cause = "blank space comes before the front matter, which must be at the top of the file"
            raise source.error(len(source.leading_space), cause)
    warnings = {
        name: _warning(name, scope, key)
        for name, scope in zip(readers, scopes_of[best], strict=True)
        if not _follows(scope, patterns)
    }
    return Rewrite(best, warnings)


def diff(before: bytes, after: bytes) -> list[str]:
    """Return a unified diff without file headers or line ends."""
    old, new = _LINE.findall(decode(before)), _LINE.findall(decode(after))
    # difflib is slow, so the long unchanged body is cut off first.
    shared_lines = 0
    while shared_lines < min(len(old), len(new)) and old[-1 - shared_lines] == new[-1 - shared_lines]:
        shared_lines += 1
    cut = max(0, shared_lines - _DIFF_CONTEXT)
    lines = difflib.unified_diff(old[: len(old) - cut], new[: len(new) - cut], n=_DIFF_CONTEXT)
    return [line.rstrip("\r\n") for line in lines][2:]


def _candidates(source: RuleText, key: str, patterns: Patterns) -> Iterator[tuple[bytes, bool]]:
    """Yield the whole file for each form of the value, and whether that form is well formed."""
    head, block, tail = source.split()
    values = key_values.find(block, key)
    if not values:
        if not patterns:
            return
        if other_syntax := _NOT_A_BLOCK_MAPPING.match(block):
            raise source.error(len(head) + other_syntax.end(), "the front matter is not made of key: value lines")
        line_end = LINE_END.findall(head + block)[-1]
        block += f"{key_values.top_indent(block)}{key}:{line_end}"
        values = key_values.find(block, key)
    if not values:
        raise source.error(len(head), f"the front matter has no safe place for {key}")
    source.check_encodable("".join(patterns), len(head) + values[0].start)
    for value in values:
        if anchor := _anchor_in_use(block, value):
            raise source.error(len(head) + value.start, f"another key uses the anchor &{anchor} and would change too")
    for form in value_forms.candidates(key, values[0]):
        # If the key is repeated, some agents read the first and some the last, so each gets the new value.
        changed = block
        for value in reversed(values):
            changed = changed[: value.start] + value_forms.write(value, form, patterns) + changed[value.end :]
        yield source.encode(head + changed + tail), value_forms.is_well_formed(key, values[0], form, patterns)


def _anchor_in_use(block: str, value: KeyValue) -> str | None:
    """Return the name of a YAML anchor that the value defines and another key refers to."""
    other_keys = block[: value.start] + "\n" + block[value.end :]
    names = _ANCHOR.findall("".join(f"{line.without_comment}\n" for line in value.lines))
    return next((name for name in names if re.search(rf"[\s\[,]\*{name}[\s,\]}}]", other_keys)), None)


def _follows(scope: Scope, patterns: Patterns) -> bool:
    """Return whether an agent reads these patterns and applies the rule as they say."""
    if scope.patterns != patterns:
        return False
    means_always = scope.reach is Reach.ALWAYS and not _EVERYTHING.isdisjoint(patterns)
    return scope.reach is Reach.MATCHING or means_always or not patterns


def _warning(name: str, scope: Scope, key: str) -> str:
    if scope.reach is Reach.MATCHING:
        as_read = series(f'"{pattern}"' for pattern in scope.patterns) or "no pattern"
        effect = f"will read the patterns as {as_read}" if scope.key == key else f"will use {as_read}"
    else:
        effect = "will apply the rule " + ("to every file" if scope.reach is Reach.ALWAYS else "to no file")
        if scope.why:
            effect += f": {scope.why.rstrip('.')}"
    return f"{name} {effect}." if scope.key == key else f"{name} reads {scope.key}, not {key}, and {effect}."
