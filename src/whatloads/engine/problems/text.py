"""Reads a file's text as its author sees it. Nothing here gives a status, and a file that cannot be read is empty."""

import re

from whatloads.engine.recorder import Recorder
from whatloads.formats.text import decode, line_at


def whole_text(recorder: Recorder, path: str) -> str:
    return decode(recorder.peek(path))


def text_of(recorder: Recorder, path: str) -> str:
    return whole_text(recorder, path).strip()


def line_with(recorder: Recorder, path: str, piece: str) -> int | None:
    text = whole_text(recorder, path)
    return line_at(text, offset) if (offset := text.find(piece)) >= 0 else None


def lines_matching(recorder: Recorder, path: str, pattern: re.Pattern[str]) -> list[int]:
    return [number for number, line in enumerate(whole_text(recorder, path).split("\n"), 1) if pattern.search(line)]


def has_front_matter(recorder: Recorder, path: str) -> bool:
    return text_of(recorder, path).startswith("---")
