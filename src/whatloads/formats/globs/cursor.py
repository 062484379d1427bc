"""Cursor's `globs`, held against the path from the folder that holds `.cursor`."""

import re

from whatloads.formats.globs.engine import check_length, clues, compile_globs, may_match

_PART = re.compile(r"(?:\{[^{}]*\}|[^,])+")


def patterns(value: str) -> list[str]:
    """Split at commas outside braces."""
    return [pattern for part in _PART.findall(value) if (pattern := part.strip())]


def matches(pattern: str, path: str) -> bool:
    check_length(pattern)
    has_braces = "{" in pattern
    if pattern.startswith(("/", "./")) or not (has_braces or may_match(clues(pattern.replace("\\", "?")), path)):
        return False
    return compile_globs((as_glob(pattern),), ignore_case=False, extended=has_braces)(path)


def as_glob(pattern: str) -> str:
    """Braces come only together with extglobs, whose parentheses are plain characters here."""
    return re.sub(r"([\\()])", r"\\\1", pattern)
