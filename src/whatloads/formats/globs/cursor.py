"""Cursor matches a rule's `globs` against the path from the folder that holds `.cursor`."""

import re
from functools import lru_cache

from whatloads.formats.globs.engine import check_length, compile_globs, expand_braces, may_match, required_text
from whatloads.formats.globs.query import NO_FILES, Globs, Query

_PATTERN = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_NEVER_MATCHING_STARTS = ("/", "./")


def patterns(value: str) -> list[str]:
    """Split a value at the commas outside braces."""
    return [part.strip() for part in _PATTERN.findall(value) if part.strip()]


def matches(pattern: str, path: str) -> bool:
    check_length(pattern)
    if pattern.startswith(_NEVER_MATCHING_STARTS):
        return False
    has_braces = "{" in pattern
    if not has_braces and not may_match(_required_text(pattern), path):
        return False
    return compile_globs((_as_glob(pattern),), ignore_case=False, extended=has_braces)(path)


def query(pattern: str) -> Query:
    """Describe the files for which `matches` is true."""
    check_length(pattern)
    if pattern.startswith(_NEVER_MATCHING_STARTS):
        return NO_FILES
    glob = _as_glob(pattern)
    if "{" in pattern:
        return Globs(list(dict.fromkeys(expand_braces(glob))), ignore_case=False)
    return Globs([glob], ignore_case=False, required_text=[_required_text(pattern)])


def _as_glob(pattern: str) -> str:
    """Escape backslashes and parentheses, which are ordinary characters to Cursor but not to wcmatch."""
    return re.sub(r"([\\()])", r"\\\1", pattern)


@lru_cache(maxsize=8192)
def _required_text(pattern: str) -> tuple[str, ...]:
    return required_text(pattern.replace("\\", "?"))
