"""A file as its author sees it. One that cannot be read is empty, and none gets a verdict."""

import re

from whatloads.engine.builder import ContextBuilder
from whatloads.formats.text import decode, line_at


def whole_text(builder: ContextBuilder, path: str) -> str:
    return decode(builder.peek(path))


def text_of(builder: ContextBuilder, path: str) -> str:
    return whole_text(builder, path).strip()


def line_with(builder: ContextBuilder, path: str, piece: str) -> int | None:
    text = whole_text(builder, path)
    return line_at(text, offset) if (offset := text.find(piece)) >= 0 else None


def lines_matching(builder: ContextBuilder, path: str, pattern: re.Pattern[str]) -> list[int]:
    return [number for number, line in enumerate(whole_text(builder, path).split("\n"), 1) if pattern.search(line)]


def has_front_matter(builder: ContextBuilder, path: str) -> bool:
    return text_of(builder, path).startswith("---")
