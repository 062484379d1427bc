"""Taking a pattern apart as its author probably meant it, whatever a dialect makes of it."""

import re

from whatloads.formats.globs.dialects import Patterns

MOST_CHOICES = 32
LONGEST_REPAIRED = 400
INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")
EXTENSION = re.compile(r"(?<=[^/])\.(\w+|\{[\w, ]*\})$")


def is_plain(text: str) -> bool:
    return not re.search(r"[*?\[\]{}\\]", text)


def expand(pattern: str, most: int = MOST_CHOICES) -> Patterns:
    """A pattern for each choice of the braces; the pattern itself if they are too many."""
    done = [pattern]
    while any(map(INNERMOST_BRACES.search, done)):
        done = [choice for each in done for choice in _expand_once(each)]
        if len(done) > most:
            return (pattern,)
    return tuple(dict.fromkeys(filter(None, done))) or (pattern,)


def _expand_once(pattern: str) -> list[str]:
    if not (braces := INNERMOST_BRACES.search(pattern)):
        return [pattern]
    return [pattern[: braces.start()] + choice.strip() + pattern[braces.end() :] for choice in braces[1].split(",")]


def as_written(patterns: Patterns) -> list[tuple[slice, str]]:
    """Each pattern with its place in the list. Pieces that were split at a comma within braces are joined again."""
    found = []
    start = 0
    while start < len(patterns):
        depth, stop = 0, start + 1
        for end, piece in enumerate(patterns[start : start + MOST_CHOICES], start + 1):
            depth += piece.count("{") - piece.count("}")
            if depth <= 0:
                stop = end
                break
        else:
            # Never closed: the bare words that follow are its choices.
            while stop < len(patterns) and patterns[stop].isalnum():
                stop += 1
        found.append((slice(start, stop), ",".join(patterns[start:stop])))
        start = stop
    return found


def replaced(patterns: Patterns, place: slice, new: Patterns) -> Patterns:
    others = patterns[: place.start] + patterns[place.stop :]
    return (*patterns[: place.start], *(each for each in new if each not in others), *patterns[place.stop :])


def tidy(pattern: str) -> str:
    """Without the slips of notation that do not change which names are meant."""
    pattern = re.sub(r"\\([\[\]])", r"\1", pattern) if "\\]" in pattern else pattern
    pattern = re.sub(r"[\\/]+", "/", pattern.strip("\"'` "))
    return close_braces(re.sub(r"^(?:\.?/)+", "", pattern)).rstrip("/")


def trim_braces(pattern: str) -> str:
    return INNERMOST_BRACES.sub(lambda braces: "{" + ",".join(map(str.strip, braces[1].split(","))) + "}", pattern)


def close_braces(pattern: str) -> str:
    if pattern.count("{") <= pattern.count("}"):
        return pattern
    head, _, rest = pattern.rpartition("{")
    if "}" in rest:
        return pattern + "}"
    # The choices end with the segment that holds the last comma.
    end = rest.find("/", rest.rfind(",") + 1)
    choices, tail = (rest, "") if end < 0 else (rest[:end], rest[end:])
    choices = choices.rstrip(", ")
    return head + (f"{{{choices}}}" if "," in choices else choices) + tail
