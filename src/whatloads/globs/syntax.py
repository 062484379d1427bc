"""These functions read a pattern as its author probably meant it, whatever a dialect makes of it."""

import re
from typing import NamedTuple

from whatloads.formats.globs.engine import INNERMOST_BRACES, Patterns

MOST_CHOICES = 32
QUOTES = "\"'`\u201c\u201d\u2018\u2019"
LONGEST_ANALYSED = 400
"""A longer pattern gets no advice."""


class WrittenPattern(NamedTuple):
    """One pattern as its author wrote it. A dialect that splits at commas inside braces makes several pieces of it."""

    position: slice
    """The pieces lie here in the rule's list of patterns."""
    text: str


def is_literal(text: str) -> bool:
    return not re.search(r"[*?\[\]{}\\]", text)


def expand(pattern: str, most: int = MOST_CHOICES) -> Patterns:
    """Return a pattern for each choice of the braces, or the pattern itself if there are more than `most`."""
    expanded = [pattern]
    while any(INNERMOST_BRACES.search(partial) for partial in expanded):
        expanded = [choice for partial in expanded for choice in _expand_once(partial)]
        if len(expanded) > most:
            return (pattern,)
    return tuple(dict.fromkeys(choice for choice in expanded if choice)) or (pattern,)


def _expand_once(pattern: str) -> list[str]:
    braces = INNERMOST_BRACES.search(pattern)
    if not braces:
        return [pattern]
    return [pattern[: braces.start()] + choice.strip() + pattern[braces.end() :] for choice in braces[1].split(",")]


def as_written(patterns: Patterns) -> list[WrittenPattern]:
    """Join the pieces again that a dialect has split at a comma inside braces."""
    written = []
    start = 0
    while start < len(patterns):
        stop = _end_of_pattern(patterns, start)
        written.append(WrittenPattern(slice(start, stop), ",".join(patterns[start:stop])))
        start = stop
    return written


def _end_of_pattern(pieces: Patterns, start: int) -> int:
    depth = 0
    for stop, piece in enumerate(pieces[start : start + MOST_CHOICES], start + 1):
        depth += piece.count("{") - piece.count("}")
        if depth <= 0:
            return stop
    # The brace is never closed, so the bare words that follow are taken for its choices.
    stop = start + 1
    while stop < len(pieces) and pieces[stop].isalnum():
        stop += 1
    return stop


def replaced(patterns: Patterns, position: slice, new: Patterns) -> Patterns:
    """Replace some of a rule's patterns, leaving out new ones that the rule already has elsewhere."""
    before, after = patterns[: position.start], patterns[position.stop :]
    return (*before, *(pattern for pattern in new if pattern not in before + after), *after)


def normalise(pattern: str) -> str:
    """Remove the mistakes of notation that leave no doubt about which names are meant."""
    if "\\]" in pattern:
        pattern = unescape_brackets(pattern)
    pattern = re.sub(r"[\\/]+", "/", pattern.strip(f"{QUOTES} "))
    return close_braces(strip_leading_slashes(pattern)).rstrip("/")


def unescape_brackets(pattern: str) -> str:
    return re.sub(r"\\([\[\]])", r"\1", pattern)


def strip_leading_slashes(pattern: str) -> str:
    """Remove every leading `/` and `./`."""
    return re.sub(r"^(?:\.?/)+", "", pattern)


def trim_braces(pattern: str) -> str:
    """Remove the spaces around each choice in braces."""
    return INNERMOST_BRACES.sub(lambda braces: "{" + ",".join(map(str.strip, braces[1].split(","))) + "}", pattern)


def close_braces(pattern: str) -> str:
    """Close a brace that was left open, or drop it if it holds only one choice."""
    if pattern.count("{") <= pattern.count("}"):
        return pattern
    head, _, rest = pattern.rpartition("{")
    if "}" in rest:
        return pattern + "}"
    # The choices end with the segment that holds the last comma.
    end = rest.find("/", rest.rfind(",") + 1)
    if end < 0:
        end = len(rest)
    choices = rest[:end].rstrip(", ")
    if "," in choices:
        choices = f"{{{choices}}}"
    return head + choices + rest[end:]
