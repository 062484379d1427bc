"""This module finds the segment at which a pattern stops matching a path, if letter case and notation are forgiven."""

from difflib import SequenceMatcher
from typing import NamedTuple

from whatloads.formats.globs.dialects import CLAUDE
from whatloads.formats.globs.engine import INNERMOST_BRACES
from whatloads.globs import syntax
from whatloads.globs.advice import dialect_features
from whatloads.globs.advice.suggestion import quote


class _Closeness(NamedTuple):
    """Misses are compared by these fields, in this order. Segments that are only stars do not count."""

    segments_passed: int
    segments_matching_anywhere: int
    similarity: float
    """This says how alike the failing segment and the name in its place are."""


class _Miss(NamedTuple):
    closeness: _Closeness
    cause: str


def describe_nearest_miss(patterns: list[str], path: str) -> str | None:
    """Return a clause about the failing segment of the pattern that gets furthest, or None if no segment fails."""
    names = path.strip("/").split("/")
    misses = []
    for pattern in patterns:
        if len(pattern) > syntax.LONGEST_ANALYSED or pattern.startswith("!"):
            continue
        for choice in _expand_across_folders(syntax.normalise(pattern)):
            if choice and (miss := _find_miss(choice, names)):
                misses.append(miss)
    return max(misses, key=lambda miss: miss.closeness).cause if misses else None


def _expand_across_folders(pattern: str) -> tuple[str, ...]:
    """Expand the braces only if they contain a slash, which would prevent splitting the pattern into segments."""
    spans_folders = any("/" in choices for choices in INNERMOST_BRACES.findall(pattern))
    return syntax.expand(pattern) if spans_folders else (pattern,)


def _segment_matches(segment: str, name: str) -> bool:
    if segment.lower() == name.lower():
        return True
    # Claude Code's dialect is the most lenient: it ignores letter case, and knows braces and classes.
    return not syntax.is_literal(segment) and dialect_features.matches_relative(CLAUDE, segment, name)


def _find_miss(pattern: str, names: list[str]) -> _Miss | None:
    segments = pattern.split("/")
    with_text = [segment for segment in segments if segment.strip("*")]
    matching_anywhere = [segment for segment in with_text if any(_segment_matches(segment, name) for name in names)]
    # If the first segment matches further down, its anchor is not the whole cause, so the pattern may start there.
    may_start_anywhere = len(segments) == 1 or segments[0] in matching_anywhere
    # These are the positions of the names that the next segment may match.
    positions = list(range(len(names))) if may_start_anywhere else [0]
    passed = 0
    for number, segment in enumerate(segments, 1):
        if not positions:
            return _Miss(_Closeness(passed, len(matching_anywhere), 0), f"the path ends before {quote(segment)}")
        if segment == "**":
            positions = list(range(positions[0], len(names)))
            continue
        matched = [position for position in positions if _segment_matches(segment, names[position])]
        if not matched:
            is_last = number == len(segments)
            name = names[positions[-1] if is_last else positions[0]]
            if len(positions) > 1 and not is_last:
                folders = "/".join(names[positions[0] : -1])
                cause = f"{quote(segment)} matches no folder of {quote(folders, 44)}"
            else:
                cause = f"{quote(segment)} does not match {quote(name)}"
            similarity = SequenceMatcher(None, segment, name).ratio()
            return _Miss(_Closeness(passed, len(matching_anywhere), similarity), cause)
        if segment in with_text:
            passed += 1
        positions = [position + 1 for position in matched if position + 1 < len(names)]
    return None
