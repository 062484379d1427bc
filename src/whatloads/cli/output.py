"""Writing to a terminal or a pipe. Everything but a piped prompt is made inert on the way."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from whatloads.cli import console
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
# GitHub's runner obeys `##[name]` anywhere in a line, and Azure's `##vso[name]`.
_WORKFLOW_COMMAND = re.compile(r"##(?=(?:vso)?\[)", re.IGNORECASE)

Span = str | tuple[str, str]
"""Text, with or without the name of a style."""


def line(*spans: Span) -> None:
    coloured = console.takes_colour(sys.stdout)
    pieces = []
    for span in spans:
        text, style = (span, "") if isinstance(span, str) else span
        text = visible_line(text)
        pieces.append(f"\x1b[{_CODES[style]}m{text}\x1b[0m" if coloured and style and text else text)
    _write(sys.stdout, _WORKFLOW_COMMAND.sub(r"##\\", "".join(pieces)).rstrip() + "\n")


def has_terminal() -> bool:
    return bool(sys.stdin and console.is_terminal(sys.stdin) and console.is_terminal(sys.stdout))


def warn(text: str) -> None:
    _write(sys.stderr, _WORKFLOW_COMMAND.sub(r"##\\", visible_line(text)) + "\n")


def as_json(value: dict[str, Any]) -> None:
    as_bare_json({"schema": 1, **value})


def as_bare_json(value: dict[str, Any]) -> None:
    """An escape keeps the text as it is for a parser. No line of indented JSON begins with a colon."""
    import json

    _write(sys.stdout, _WORKFLOW_COMMAND.sub(r"#\\u0023", json.dumps(value, indent=2)) + "\n")


def as_markdown(text: str) -> None:
    """In a pipe or a file it is UTF-8 whatever the system's code page, as those who render it expect."""
    as_prompt("".join(visible_line(each).rstrip() + "\n" for each in text.split("\n")))


def as_prompt(text: str) -> None:
    if sys.stdout.isatty():
        _write(sys.stdout, visible(text))
    else:
        with _closed_pipe_named(sys.stdout):
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode("utf-8", "replace"))


def drop_the_rest() -> None:
    """Once writing has failed. Python flushes again on its way out, and would complain."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _write(stream: TextIO, text: str) -> None:
    with _closed_pipe_named(stream):
        stream.write(console.legible(text, stream.encoding or "utf-8"))


@contextmanager
def _closed_pipe_named(stream: TextIO) -> Iterator[None]:
    """Windows calls a closed pipe an invalid argument, which can be told from other faults only here."""
    try:
        yield
        if os.name == "nt":
            stream.flush()
    except OSError as error:
        if os.name == "nt" and error.errno == errno.EINVAL:
            raise BrokenPipeError from None
        raise
