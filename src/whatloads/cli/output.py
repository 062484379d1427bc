"""This module writes to a terminal or a pipe, in such a way that no text from a repository can take effect there.

Terminal escapes and workflow commands are made harmless in everything but a prompt that goes to a pipe or a file.

A `Row` wraps at the edge of a terminal. A pipe or a file gets each row as one line, so that `grep` finds a path
together with its reason.
"""

import errno
import math
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TextIO

from whatloads.cli import console
from whatloads.formats.inert import inert
from whatloads.formats.text import display_width, visible, visible_line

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
# GitHub's runner also obeys `::` at the start of a line, after any white space.
_BEFORE_LEADING_COLONS = re.compile(r"^\s*(?=::)")
_WORD_WITH_ITS_GAP = re.compile(r" *[^ ]+")


class Styled(NamedTuple):
    text: str
    style: str
    """A key of `_ANSI_CODES`, or an empty string for plain text."""


Span = str | Styled
"""A piece of a line. It is plain or styled text."""

JsonObject = dict[str, object]


class Row(NamedTuple):
    """A line that wraps with a hanging indent. It breaks only at spaces, so a path or a pattern is never split."""

    head: Sequence[Span] = ()
    """The start of the line, which never breaks. Put columns here, and a path that may contain spaces."""
    text: Sequence[Span] = ()
    indent: int = 0
    """The column at which the text continues on further lines."""


def paragraph(*spans: Span, indent: int = 0) -> Row:
    """Return a row of running text, in which every line has the same indent."""
    return Row([" " * indent], spans, indent)


def titled(title: str, *spans: Span) -> list[Row]:
    """Return the rows that `section` prints."""
    return [Row(), Row([bold(title)], spans, indent=2)]


def bold(text: str) -> Styled:
    return Styled(text, "bold")


def dim(text: str) -> Styled:
    return Styled(text, "dim")


def line(*spans: Span) -> None:
    """Print one line to stdout. Control characters are replaced by visible ones, and trailing spaces are dropped."""
    _write_line(sys.stdout, _visible(spans))


def print_rows(*rows: Row) -> None:
    """Print rows to stdout. They are made harmless as by `line`, and wrapped if stdout is a terminal."""
    _write_rows(sys.stdout, rows)


def log_rows(*rows: Row) -> None:
    """Print rows that are made harmless as by `log_line`."""
    print_rows(*(Row(_inert(row.head), _inert(row.text), row.indent) for row in rows))


def height(row: Row, width: int) -> int:
    """Return how many lines a row fills in a terminal of this width, which itself breaks a word that is too long."""
    line_widths = (display_width("".join(span.text for span in spans).rstrip()) for spans in _wrap(row, width))
    return sum(max(1, math.ceil(line_width / width)) for line_width in line_widths)


def log_line(*spans: Span) -> None:
    """Print a line that quotes the repository and may end up in a CI log.

    Unlike `line`, it also spells out invisible characters and shortens very long text.
    """
    line(*_inert(spans))


def section(title: str, *spans: Span) -> None:
    """Print an empty line and a bold title, which the spans follow on the same line."""
    print_rows(*titled(title, *spans))


def warn(text: str) -> None:
    """Print a message to stderr. It is one line, unless a terminal is too narrow for it."""
    _write_rows(sys.stderr, [message_row(text)])


def warn_rows(*rows: Row) -> None:
    """Print rows to stderr. They come after the answer, even if both streams go to the same pipe."""
    with _detect_closed_pipe(sys.stdout):
        sys.stdout.flush()
    _write_rows(sys.stderr, rows)


def message_row(text: str) -> Row:
    """Return the row that `warn` prints."""
    return Row(text=[text], indent=2)


def as_json(value: JsonObject) -> None:
    """Print a command's answer as JSON, with the version of our schema."""
    as_bare_json({"schema": 1, **value})


def as_bare_json(value: JsonObject) -> None:
    """Print JSON with no added key, for a format such as SARIF that is not our own."""
    import json

    # A JSON escape hides the command from a workflow, and leaves the text unchanged for a parser. Commands that start
    # with `::` need no escape, because no line of indented JSON begins with a colon.
    _write(sys.stdout, _WORKFLOW_COMMAND.sub(r"#\\u0023", json.dumps(value, indent=2)) + "\n")


def as_workflow_command(command: str) -> None:
    """Print a line that GitHub's runner is meant to obey. The caller has escaped its properties and its message."""
    _write(sys.stdout, _disarm_workflow_commands(visible_line(command)).rstrip() + "\n")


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


def _visible(spans: Sequence[Span]) -> list[Styled]:
    return [Styled(visible_line(span.text), span.style) for span in map(_as_styled, spans)]


def _inert(spans: Sequence[Span]) -> list[Styled]:
    return [Styled(inert(span.text), span.style) for span in map(_as_styled, spans)]


def _write_rows(stream: TextIO, rows: Sequence[Row]) -> None:
    width = console.width(stream)
    for row in rows:
        lines = _wrap(row, width) if width else [_visible([*row.head, *row.text])]
        for spans in lines:
            _write_line(stream, spans)


def _wrap(row: Row, width: int) -> list[list[Styled]]:
    """Return the lines of a row, with its control characters made visible.

    Rich's own wrapping would split or crop a path that is longer than the line, so Rich only measures here.
    """
    head, spans = _visible(row.head), _visible(row.text)
    head_text, text = ("".join(span.text for span in some) for some in (head, spans))
    indent = row.indent if row.indent <= width // 2 else 4
    lines = []
    prefix, line_start, column = head, 0, display_width(head_text)
    for word in _WORD_WITH_ITS_GAP.finditer(text.rstrip(" ")):
        bare_word = word[0].lstrip(" ")
        column += display_width(word[0])
        column_on_new_line = indent + display_width(bare_word)
        # A word that is too long for any line stays where it is, unless this line is already full.
        helps_to_break = column_on_new_line <= width or column - display_width(bare_word) >= width
        if column > width and helps_to_break:
            lines.append([*prefix, *_slice(spans, line_start, word.start())])
            prefix, line_start, column = [Styled(" " * indent, "")], word.end() - len(bare_word), column_on_new_line
    return [*lines, [*prefix, *_slice(spans, line_start, len(text))]]


def _slice(spans: Sequence[Styled], start: int, end: int) -> Iterator[Styled]:
    """Yield the pieces of the spans that lie between two offsets in their joined text."""
    offset = 0
    for span in spans:
        yield Styled(span.text[max(start - offset, 0) : max(end - offset, 0)], span.style)
        offset += len(span.text)


def _write_line(stream: TextIO, spans: Sequence[Styled]) -> None:
    use_colour = console.takes_colour(stream)
    pieces = []
    for text, style in spans:
        pieces.append(f"\x1b[{_ANSI_CODES[style]}m{text}\x1b[0m" if use_colour and style and text else text)
    escaped = _BEFORE_LEADING_COLONS.sub(r"\g<0>\\", "".join(pieces))
    _write(stream, _disarm_workflow_commands(escaped).rstrip() + "\n")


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
