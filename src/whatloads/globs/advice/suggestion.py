"""This module holds the value that all advice comes as, and the helpers that word it."""

from collections.abc import Sequence
from typing import NamedTuple

from whatloads.formats.globs.dialects import Patterns
from whatloads.wording import capitalised

_ROW_WIDTH = 100


class PatternSuggestion(NamedTuple):
    reason: str
    """This is short enough for one row of a list."""
    patterns: Patterns | None = None
    """This is the rule's whole new list of patterns, or None if there is only an explanation."""
    file_count: int = 0
    """The new patterns match this many files."""


def quote(text: str, most: int = 28) -> str:
    """Quote a name or a pattern for use in a sentence. A long one loses its middle."""
    half = most // 2
    return f'"{text}"' if len(text) <= most else f'"{text[: half - 1]}…{text[-half:]}"'


def join_causes(causes: Sequence[str]) -> str:
    """Join as many of the clauses as fit one row, and count the others."""
    shown = len(causes)
    text = "; ".join(causes)
    while len(text) >= _ROW_WIDTH and shown > 1:
        shown -= 1
        text = f"{'; '.join(causes[:shown])}; and {len(causes) - shown} more"
    return text


def sentence(*causes: str) -> str:
    return f"{capitalised(join_causes(causes))}."
