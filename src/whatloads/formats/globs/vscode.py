"""VS Code's `applyTo` dialect, rewritten into plain wcmatch globs. Paths are absolute."""

import itertools
import math
import re
from functools import lru_cache
from itertools import repeat

from whatloads.formats.globs.engine import (
    MOST_EXPANSIONS,
    check_count,
    check_length,
    clues,
    compile_globs,
    escape,
    may_match,
    too_many,
)

EVERYTHING = ("**", "**/*", "*")

_STAR = "\0"  # stands for `*` until braces are expanded, so that two which meet do not become `**`
_PIECE = re.compile(r"\{(?P<choices>[^}]*)\}|\[(?P<members>\]?[^\]]*)\]|(?P<open>[{\[].*)|.", re.DOTALL)


def patterns(value: str) -> list[str]:
    """The patterns in one `applyTo` value."""
    return [pattern for part in _split(value, ",") if (pattern := part.strip())]


def first_fitting(value: str, path: str) -> str | None:
    """Of the patterns in one `applyTo` value. Raises `GlobError`."""
    for pattern in _counted(value):
        if matches(pattern, path):
            return pattern
    return None


@lru_cache(maxsize=4096)
def _counted(value: str) -> list[str]:
    check_count(found := patterns(value))
    return found


def matches(pattern: str, path: str) -> bool:
    if pattern in EVERYTHING:
        return True
    return matches_from_top(from_top(pattern), path)


def from_top(pattern: str) -> str:
    return pattern if pattern.startswith(("/", "**/")) else f"**/{pattern}"


def matches_from_top(pattern: str, path: str) -> bool:
    globs, pieces = rewritten(pattern)
    return any(map(may_match, pieces, repeat(path))) and compile_globs(globs, ignore_case=True)(path.lstrip("/"))


@lru_cache(maxsize=8192)
def rewritten(pattern: str) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """The wcmatch globs, and the clues of each."""
    check_length(pattern)
    globs = set()
    for glob in _expand(pattern.replace(_STAR, "")):
        glob = re.sub(r"\0*\*\*[\0*]*", "**", glob)
        glob = re.sub(r"\0+", "*", glob)
        if glob == "**//**":  # an empty choice between the two takes no room
            glob = "**"
        # wcmatch would forgive an empty segment; in VS Code no path has one.
        if "//" in glob or glob.endswith("/"):
            continue
        globs.add(glob := glob.lstrip("/"))
        while glob.endswith("/**"):  # `x/**` also matches `x` itself
            globs.add(glob := glob.removesuffix("/**"))
    return tuple(sorted(globs)), [clues(glob) for glob in globs]


def _expand(pattern: str) -> list[str]:
    options: list[list[str]] = []
    segments = _split(pattern, "/")
    if segments[-2:] == ["**", "**"] and set(segments) != {"**"}:
        return []  # VS Code then wants the path to end in a slash
    for index, segment in enumerate(segments):
        options += [["/"]] * (index > 0)
        options += [["**"]] if segment == "**" else map(_piece, _PIECE.finditer(segment))
    if math.prod(map(len, options)) > MOST_EXPANSIONS:
        raise too_many()
    return ["".join(pieces) for pieces in itertools.product(*options)]


def _piece(match: re.Match[str]) -> list[str]:
    if (choices := match["choices"]) is not None:
        return [glob for choice in _split(choices, ",") or [""] for glob in _expand(choice)]
    if members := match["members"]:
        negation = "!" * (members[0] in "!^")
        listed = re.sub(r"([\[\]\\!^])", r"\\\1", members[len(negation) :].replace("/", ""))
        # A negated class matches a slash too.
        return ([f"[{negation}{listed}]"] if listed else ["?"] * len(negation)) + ["/"] * len(negation)
    if match["open"] or members == "" or match[0] == "}":
        return [""]
    if match[0] == "]":
        return []
    return [{"*": _STAR, "?": "?"}.get(match[0]) or escape(match[0])]


def _split(text: str, separator: str) -> list[str]:
    """Split outside braces and brackets, neither of which nests. An empty last part is lost."""
    if "{" not in text and "[" not in text:
        return text.removesuffix(separator).split(separator) if text else []
    parts = [""]
    opened: set[str] = set()
    for char in text:
        if char == separator and not opened:
            parts.append("")
            continue
        if char in "{[":
            opened.add(char)
        elif char in "}]":
            opened.discard("{" if char == "}" else "[")
        parts[-1] += char
    return parts if parts[-1] else parts[:-1]
