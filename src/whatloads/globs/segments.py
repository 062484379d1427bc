"""Where a pattern and a path part ways, once letter case and notation are forgiven."""

from difflib import SequenceMatcher
from typing import NamedTuple

from whatloads.formats.globs.dialects import CLAUDE
from whatloads.globs import habits, syntax
from whatloads.globs.offer import quote


class Miss(NamedTuple):
    nearness: tuple[int, int, float]
    cause: str


def nearest_miss(patterns: list[str], path: str) -> str | None:
    """A clause about the segment that fails in the pattern that gets furthest."""
    names = path.strip("/").split("/")
    misses = [
        miss
        for pattern in patterns
        if len(pattern) <= syntax.LONGEST_REPAIRED and not pattern.startswith("!")
        for choice in _choices(syntax.tidy(pattern))
        if choice and (miss := _miss(choice, names))
    ]
    return max(misses, key=lambda miss: miss.nearness).cause if misses else None


def _choices(pattern: str) -> tuple[str, ...]:
    spans_folders = any("/" in choices for choices in syntax.INNERMOST_BRACES.findall(pattern))
    return syntax.expand(pattern) if spans_folders else (pattern,)


def _takes(segment: str, name: str) -> bool:
    if segment.lower() == name.lower():
        return True
    # The most forgiving dialect: blind to case, with braces and classes.
    return not syntax.is_plain(segment) and habits.takes(CLAUDE, segment, name)


def _miss(pattern: str, names: list[str]) -> Miss | None:
    segments = pattern.split("/")
    named = [segment for segment in segments if segment.strip("*")]
    anywhere = sum(any(_takes(segment, name) for name in names) for segment in named)
    # A first segment that fits further down fails for its anchor at most, which is not the whole cause.
    floats = len(segments) == 1 or (segments[0] in named and any(_takes(segments[0], name) for name in names))
    places = list(range(len(names))) if floats else [0]
    passed = 0
    for number, segment in enumerate(segments, 1):
        is_last = number == len(segments)
        if not places:
            return Miss((passed, anywhere, 0), f"the path ends before {quote(segment)}")
        if segment == "**":
            places = list(range(places[0], len(names)))
            continue
        after = [at + 1 for at in places if _takes(segment, names[at])]
        if not after:
            there = names[places[-1 if is_last else 0]]
            if len(places) > 1 and not is_last:
                folders = "/".join(names[places[0] : -1])
                cause = f"{quote(segment)} fits no folder of {quote(folders, 44)}"
            else:
                cause = f"{quote(segment)} fails where the path has {quote(there)}"
            return Miss((passed, anywhere, SequenceMatcher(None, segment, there).ratio()), cause)
        passed += segment in named
        places = [at for at in after if at < len(names)]
    return None
