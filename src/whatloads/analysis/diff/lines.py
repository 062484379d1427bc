"""Compares two texts line by line. Unlike difflib, it stays quick on long texts and on repetitive ones."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from whatloads.analysis.subsequence import longest_in_order

GAP = "@@"
_CONTEXT_LINES = 2
_EXACT_EDITS = 1000
"""The diff is the shortest possible if it needs at most this many edits to lines that occur in both texts."""
_EDITS_PER_ROUND = 40


class Match(NamedTuple):
    """The position of one line in each text."""

    old: int
    new: int


def line_diff(old_text: str, new_text: str) -> tuple[str, ...]:
    """Return lines that start with `+`, `-` or a space, with a `GAP` line where unchanged lines are left out."""
    old, new = _lines(old_text), _lines(new_text)
    diff: list[str] = []
    unchanged: list[str] = []
    old_next = new_next = 0
    for old_index, new_index in (*_matches(old, new), (len(old), len(new))):
        if (old_index, new_index) != (old_next, new_next):
            diff += _context(unchanged, follows_edit=bool(diff))
            diff += [f"-{line}" for line in old[old_next:old_index]]
            diff += [f"+{line}" for line in new[new_next:new_index]]
            unchanged = []
        unchanged += old[old_index : old_index + 1]
        old_next, new_next = old_index + 1, new_index + 1
    if diff:
        diff += [f" {line}" for line in unchanged[:_CONTEXT_LINES]]
    return tuple(diff)


def _lines(text: str) -> list[str]:
    return text.strip("\n").split("\n") if text.strip() else []


def _context(unchanged: list[str], *, follows_edit: bool) -> list[str]:
    """Return what is shown of the unchanged lines before an edit."""
    lead_in = [f" {line}" for line in unchanged[-_CONTEXT_LINES:]]
    if not follows_edit:
        return lead_in
    if len(unchanged) <= 2 * _CONTEXT_LINES:
        return [f" {line}" for line in unchanged]
    return [*(f" {line}" for line in unchanged[:_CONTEXT_LINES]), GAP, *lead_in]


def _matches(old: list[str], new: list[str]) -> list[Match]:
    """Pair up unchanged lines, in order. A line that only one text has cannot match, so the search never sees it."""
    common = set(old) & set(new)
    old_positions = [index for index, line in enumerate(old) if line in common]
    new_positions = [index for index, line in enumerate(new) if line in common]
    old, new = [old[index] for index in old_positions], [new[index] for index in new_positions]
    matches, end = _search(old, new, Match(0, 0), Match(len(old), len(new)), _EXACT_EDITS)
    if end != (len(old), len(new)):
        matches = list(_approximate_matches(old, new))
    return [Match(old_positions[match.old], new_positions[match.new]) for match in matches]


def _approximate_matches(old: list[str], new: list[str]) -> Iterator[Match]:
    """Match the lines that are unique, as patience diff does, and search between them in short rounds."""
    last = Match(len(old), len(new))
    for previous, anchor in pairwise((Match(-1, -1), *_anchors(old, new), last)):
        position = Match(previous.old + 1, previous.new + 1)
        if set(old[position.old : anchor.old]).isdisjoint(new[position.new : anchor.new]):
            position = anchor
        while position.old < anchor.old and position.new < anchor.new:
            matches, position = _search(old, new, position, anchor, _EDITS_PER_ROUND)
            yield from matches
        if anchor != last:
            yield anchor


def _anchors(old: list[str], new: list[str]) -> list[Match]:
    """Return the longest series of lines that occur once in each text, in the same order."""
    old_counts, new_counts = Counter(old), Counter(new)
    new_index_of = {line: index for index, line in enumerate(new) if new_counts[line] == old_counts[line] == 1}
    matches = [Match(index, new_index_of[line]) for index, line in enumerate(old) if line in new_index_of]
    return longest_in_order(matches, key=lambda match: match.new)


class _Path(NamedTuple):
    """A series of edits that ends at a position in each text, after a run of equal lines."""

    old: int
    new: int
    run: int
    previous: "_Path | None"


def _search(old: list[str], new: list[str], start: Match, end: Match, most_edits: int) -> tuple[list[Match], Match]:
    """Run Myers' algorithm. Return the matches on the path that gets furthest with `most_edits`, and where it ends."""

    def slide(old_index: int, new_index: int, previous: _Path | None) -> _Path:
        run, longest = 0, min(end.old - old_index, end.new - new_index)
        while run < longest and old[old_index + run] == new[new_index + run]:
            run += 1
        return _Path(old_index + run, new_index + run, run, previous)

    best = slide(start.old, start.new, None)
    frontier = {best.old - best.new: best}
    for _ in range(most_edits):
        if (best.old, best.new) == end:
            break
        # A diagonal is the old position minus the new one. Each keeps only the edit that gets furthest along it.
        furthest: dict[int, int] = {}
        extended: dict[int, _Path] = {}
        for diagonal, path in frontier.items():
            if path.old < end.old and path.old + 1 > furthest.get(diagonal + 1, -1):  # A line is deleted.
                furthest[diagonal + 1] = path.old + 1
                extended[diagonal + 1] = path
            if path.new < end.new and path.old > furthest.get(diagonal - 1, -1):  # A line is inserted.
                furthest[diagonal - 1] = path.old
                extended[diagonal - 1] = path
        frontier = {
            diagonal: slide(old_index, old_index - diagonal, extended[diagonal])
            for diagonal, old_index in furthest.items()
        }
        best = max(frontier.values(), key=lambda path: path.old + path.new)

    matches: list[Match] = []
    step: _Path | None = best
    while step:
        matches += [Match(step.old - back, step.new - back) for back in range(1, step.run + 1)]
        step = step.previous
    return matches[::-1], Match(best.old, best.new)
