"""Copilot CLI's dialect, rewritten into plain wcmatch globs. Paths count from the git root."""

import re
from functools import lru_cache
from itertools import repeat

from whatloads.formats.globs.engine import (
    CLASS_OR_ESCAPE,
    MOST_EXPANSIONS,
    GlobError,
    check_count,
    check_length,
    clues,
    compile_globs,
    may_match,
    too_many,
)

EVERYTHING = ("**", "**/*", "*")

_PIECE = re.compile(rf"{CLASS_OR_ESCAPE.pattern}|.", re.DOTALL)
_DEEPEST_BRACES = 100


def patterns(value: str) -> list[str]:
    """A string's patterns: it is split at commas outside braces and classes."""
    parts, depth = [""], 0
    for piece in re.findall(r"\[[^\[\]]*+\]|[^{},\[]+|.", value, re.DOTALL):
        if piece == "," and not depth:
            parts.append("")
        else:
            depth = max(0, depth + (piece == "{") - (piece == "}"))
            parts[-1] += piece
    return [pattern for part in parts if (pattern := part.strip())]


def first_fitting(patterns: tuple[str, ...], path: str) -> str | None:
    """Of one rule's patterns. Raises `GlobError`."""
    check_count(patterns)
    for pattern in patterns:
        if matches(pattern, path):
            return pattern
    return None


def matches(pattern: str, path: str) -> bool:
    """Whether the whole path or the bare name fits; after a `!`, whether either fails."""
    plain, negated = negation(pattern)
    if not (found := rewritten(plain)):
        return False
    if not any(map(may_match, found[1], repeat(path))):  # then the bare name does not fit either
        return negated
    return any(_fits(*found, subject) != negated for subject in (path, path.rpartition("/")[2]))


def negation(pattern: str) -> tuple[str, bool]:
    """The pattern less its leading `!`s, and whether they negate it."""
    plain = pattern.lstrip("!")
    return plain, (len(pattern) - len(plain)) % 2 == 1


def _fits(globs: tuple[str, ...], pieces: list[tuple[str, ...]], subject: str) -> bool:
    return any(may_match(clue, subject) for clue in pieces) and compile_globs(globs, ignore_case=False)(subject)


@lru_cache(maxsize=8192)
def rewritten(pattern: str) -> tuple[tuple[str, ...], list[tuple[str, ...]]] | None:
    """The wcmatch globs, and the clues of each. None if a brace is left open."""
    check_length(pattern)
    if not (choices := _expand("**" if pattern == "**/" else pattern.removeprefix("./"))):
        return None
    # wcmatch would forgive an empty segment, which no path has.
    globs = tuple(glob for glob in dict.fromkeys(choices) if all(glob.split("/")))
    return globs, [clues(glob) for glob in globs]


def _expand(pattern: str) -> list[str]:
    """Every choice of the braces; none if one is left open."""
    if "{" not in pattern and "[" not in pattern:
        return [pattern]
    current = [""]
    opened: list[tuple[list[str], list[str]]] = []  # what stands before each open brace, and its choices so far
    for piece in _PIECE.findall(pattern):
        if piece == "{":
            opened.append((current, []))
            current = [""]
            if len(opened) > _DEEPEST_BRACES:
                raise GlobError("it is nested too deeply")
        elif opened and piece in (",", "}"):
            before, choices = opened[-1]
            choices += current
            if len(before) * len(choices) > MOST_EXPANSIONS:
                raise too_many()
            current = [""]
            if piece == "}":
                opened.pop()
                current = [head + choice for head in before for choice in choices]
        else:
            current = [glob + choice for glob in current for choice in _choices(piece)]
            if len(current) > MOST_EXPANSIONS:
                raise too_many()
    return [] if opened else current


def _choices(piece: str) -> list[str]:
    """A class can match a slash here, which in wcmatch it cannot."""
    if not piece.startswith("[") or piece == "[":
        return [piece]
    bang = "!" * (piece[1] in "!^")
    members = piece[1 + len(bang) : -1]
    others = members.replace("/", "")
    within_a_name = [f"[{bang}{others}]"] if others else ["?"] * len(bang)
    return within_a_name + ["/"] * (("/" in members) != bool(bang))
