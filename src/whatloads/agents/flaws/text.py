"""A file as its author sees it. One that cannot be read is empty, and none gets a verdict."""

import re

from whatloads.agents.assembly import Assembly
from whatloads.formats.text import decode, line_at


def whole_text(a: Assembly, path: str) -> str:
    return decode(a.peek(path))


def text_of(a: Assembly, path: str) -> str:
    return whole_text(a, path).strip()


def line_with(a: Assembly, path: str, piece: str) -> int | None:
    text = whole_text(a, path)
    return line_at(text, offset) if (offset := text.find(piece)) >= 0 else None


def lines_matching(a: Assembly, path: str, pattern: re.Pattern[str]) -> list[int]:
    return [number for number, line in enumerate(whole_text(a, path).split("\n"), 1) if pattern.search(line)]


def has_front_matter(a: Assembly, path: str) -> bool:
    return text_of(a, path).startswith("---")
