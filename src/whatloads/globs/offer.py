"""What the workbench's advice comes as."""

from typing import NamedTuple


class Offer(NamedTuple):
    why: str
    """One sentence that fits a row of a list."""
    patterns: tuple[str, ...] | None
    """The rule's whole corrected list; None where there is only an explanation."""
    count: int  # type: ignore[assignment]  # hides `tuple.count`, which nobody needs here
    """The files that `patterns` match; 0 without any."""


def quote(text: str, most: int = 28) -> str:
    """A name or a pattern within a sentence. A long one keeps both its ends."""
    half = most // 2
    return f'"{text}"' if len(text) <= most else f'"{text[: half - 1]}…{text[-half:]}"'
