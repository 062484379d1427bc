"""This module writes to a terminal or a pipe, in such a way that no text from a repository can take effect there.

Terminal escapes and workflow commands are made harmless in everything but a prompt that goes to a pipe or a file.
"""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TextIO

from whatloads.cli import console
from whatloads.formats.inert import inert
from whatloads.formats.text import visible, visible_line

_ANSI_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "blue": "34",
    "magenta": "35",
    "cyan": "36",
}
# GitHub's runner obeys `##[name]` anywhere in a line, and Azure's obeys `##vso[name]`.
_WORKFLOW_COMMAND = re.compile(r"##(?=(?:vso)?\[)", re.IGNORECASE)


class Styled(NamedTuple):
    text: str
    style: str
    """A key of `_ANSI_CODES`, or an empty string for plain text."""


Span = str | Styled
"""A piece of a line. It is plain or styled text."""

JsonObject = dict[str, object]


def bold(text: str) -> Styled:
    return Styled(text, "bold")


def dim(text: str) -> Styled:
    return Styled(text, "dim")


def line(*spans: Span) -> None:
    """Print one line to stdout. Control characters are replaced by visible ones, and trailing spaces are dropped."""
    use_colour = console.takes_colour(sys.stdout)
    pieces = []
    for span in map(_as_styled, spans):
        text = visible_line(span.text)
        if use_colour and span.style and text:
            text = f"\x1b[{_ANSI_CODES[span.style]}m{text}\x1b[0m"
        pieces.append(text)
    _write(sys.stdout, _disarm_workflow_commands("".join(pieces)).rstrip() + "\n")


def log_line(*spans: Span) -> None:
    """Print a line that quotes the repository and may end up in a CI log.

    Unlike `line`, it also escapes a leading `::`, spells out invisible characters and shortens very long text.
    """
    line(*(Styled(inert(span.text), span.style) for span in map(_as_styled, spans)))


def section(title: str, *spans: Span) -> None:
    """Print an empty line and a bold title, which the spans follow on the same line."""
    line()
    line(bold(title), *spans)


def warn(text: str) -> None:
    """Print one line to stderr."""
    _write(sys.stderr, _disarm_workflow_commands(visible_line(text)) + "\n")


def as_json(value: JsonObject) -> None:
    """Print a command's answer as JSON, with the version of our schema."""
    as_bare_json({"schema": 1, **value})


def as_bare_json(value: JsonObject) -> None:
    """Print JSON with no added key, for a format such as SARIF that is not our own."""
    import json

    # A JSON escape hides the command from a workflow, and leaves the text unchanged for a parser. Commands that start
    # with `::` need no escape, because no line of indented JSON begins with a colon.
    _write(sys.stdout, _WORKFLOW_COMMAND.sub(r"#\\u0023", json.dumps(value, indent=2)) + "\n")


def as_markdown(text: str) -> None:
    """Print Markdown. A pipe or a file gets UTF-8 whatever the system's code page, because renderers expect that."""
    as_prompt("".join(visible_line(row).rstrip() + "\n" for row in text.split("\n")))


def as_prompt(text: str) -> None:
    """Write the text byte for byte to a pipe or a file. A terminal gets visible forms of its control characters."""
    if sys.stdout.isatty():
        _write(sys.stdout, visible(text))
    else:
        with _detect_closed_pipe(sys.stdout):
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode("utf-8", "replace"))


def has_terminal() -> bool:
    """Return whether both stdin and stdout are a terminal, as the app needs."""
    return sys.stdin is not None and console.is_terminal(sys.stdin) and console.is_terminal(sys.stdout)


def drop_the_rest() -> None:
    """Discard all further output after a write has failed. Otherwise Python's flush at exit would fail noisily."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _as_styled(span: Span) -> Styled:
    return Styled(span, "") if isinstance(span, str) else span


def _disarm_workflow_commands(text: str) -> str:
    return _WORKFLOW_COMMAND.sub(r"##\\", text)


def _write(stream: TextIO, text: str) -> None:
    with _detect_closed_pipe(stream):
        stream.write(console.legible(text, stream.encoding or "utf-8"))


@contextmanager
def _detect_closed_pipe(stream: TextIO) -> Iterator[None]:
    """Raise `BrokenPipeError` on Windows too.

    Windows reports a closed pipe as an invalid argument. Only at the write is it clear what that error means.
    """
    try:
        yield
        if os.name == "nt":
            stream.flush()
    except OSError as error:
        if os.name == "nt" and error.errno == errno.EINVAL:
            raise BrokenPipeError from None
        raise
