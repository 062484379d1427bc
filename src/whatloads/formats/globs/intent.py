"""Intent Architect's dialect. wcmatch cannot express it: `**` is any characters, wherever it stands."""

import re
from functools import lru_cache

from whatloads.formats.globs.engine import Test, check_length, compile_regex, may_match

_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}


def matches(pattern: str, path: str, *, ignore_case: bool = True) -> bool:
    return may_match(_clues(pattern), path) and _compiled(pattern, ignore_case)(path)


@lru_cache(maxsize=8192)
def _clues(pattern: str) -> tuple[str, ...]:
    return tuple(filter(None, re.split(r"[*?]+", pattern)))


def foreign_syntax(pattern: str) -> str | None:
    """What the pattern holds that means something to other agents and nothing here."""
    if pattern.startswith(("./", "/", "!")):
        return f"a leading {'./' if pattern.startswith('./') else pattern[0]}"
    return "braces" if re.search(r"[{}]", pattern) else "brackets" if re.search(r"[\[\]]", pattern) else None


@lru_cache(maxsize=8192)
def _compiled(pattern: str, ignore_case: bool) -> Test:
    check_length(pattern)
    pieces = re.findall(r"\*+|\?|[^*?]+", pattern)
    expression = "".join(
        "(?s:.*)" if piece.startswith("**") else _WILDCARDS.get(piece) or re.escape(piece) for piece in pieces
    )
    return compile_regex(expression, ignore_case=ignore_case, risky=sum("*" in piece for piece in pieces) > 3)
