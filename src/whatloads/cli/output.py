"""Writing to a terminal or a pipe. Everything but a piped prompt is made inert on the way."""

import os
import sys
from typing import Any, TextIO

from whatloads.formats.text import visible, visible_line

_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "blue": "34",
    "magenta": "35",
    "cyan": "36",
}

Span = str | tuple[str, str]
"""Text, with or without the name of a style."""


def line(*spans: Span) -> None:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    pieces = []
    for span in spans:
        text, style = (span, "") if isinstance(span, str) else span
        text = visible_line(text)
        pieces.append(f"\x1b[{_CODES[style]}m{text}\x1b[0m" if coloured and style and text else text)
    _write(sys.stdout, "".join(pieces).rstrip() + "\n")


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def warn(text: str) -> None:
    _write(sys.stderr, visible_line(text) + "\n")


def as_json(value: dict[str, Any]) -> None:
    import json

    _write(sys.stdout, json.dumps({"schema": 1, **value}, indent=2) + "\n")


def as_prompt(text: str) -> None:
    if sys.stdout.isatty():
        _write(sys.stdout, visible(text))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    stream.write(text.encode(encoding, "replace").decode(encoding))
