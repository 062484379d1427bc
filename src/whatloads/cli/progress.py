"""This module draws one line on a terminal's stderr that says what a long command is doing, and for how long.

`cli.main` runs every command inside `progress_line`, so a command needs to call it only to name its steps. The line is
erased before anything is written to stdout or stderr.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import TextIO, TypeVar, cast

from whatloads.cli import console
from whatloads.formats.text import visible_line

T = TypeVar("T")
SetActivity = Callable[[str], None]

QUIET_SECONDS = 0.5
"""The line appears when a command has printed nothing for this long."""
_REDRAW_SECONDS = 0.1
_DEFAULT_COLUMNS = 80

_current_line: "_ProgressLine | None" = None


@contextmanager
def progress_line() -> Iterator[SetActivity]:
    """Show the line while the block runs. Yield a function that sets its text until the block ends.

    Nested blocks share the line of the outermost one.
    """
    global _current_line
    if line := _current_line:
        outer_activity = line.activity
        try:
            yield line.set_activity
        finally:
            line.set_activity(outer_activity)
    elif sys.stderr is None or not console.is_terminal(sys.stderr) or os.environ.get("TERM") == "dumb":
        yield lambda _activity: None
    else:
        line = _current_line = _ProgressLine(sys.stderr)
        try:
            with redirect_stdout(line.guard(sys.stdout)), redirect_stderr(line.guard(sys.stderr)):
                threading.Thread(target=line.draw_until_ended, daemon=True).start()
                yield line.set_activity
        finally:
            _current_line = None
            line.end()


def end_progress() -> None:
    """Erase the line for the rest of the command. Call this before something else takes over the terminal."""
    if _current_line:
        _current_line.end()


def counted(set_activity: SetActivity, noun: str, items: Collection[T]) -> Iterator[T]:
    """Yield the items, and show a text such as "Rule 3 of 12" for each."""
    for number, item in enumerate(items, 1):
        set_activity(f"{noun} {number:,} of {len(items):,}")
        yield item


class _ProgressLine:
    """The line is redrawn on a thread of its own, so that its clock keeps running during a long step.

    It is drawn and erased with carriage returns and spaces, which need no support for escapes and leave no mode to
    restore if the process is killed or suspended.
    """

    def __init__(self, terminal: TextIO) -> None:
        self.activity = "Reading the repository"
        self._terminal = terminal
        self._started = self._last_output = time.monotonic()
        self._drawn_width = 0
        self._ended = threading.Event()
        self._lock = threading.RLock()

    def set_activity(self, activity: str) -> None:
        self.activity = activity

    def guard(self, stream: TextIO) -> TextIO:
        return cast(TextIO, _GuardedStream(stream, self))

    def draw_until_ended(self) -> None:
        if self._ended.wait(QUIET_SECONDS):
            return
        from rich.cells import cell_len, set_cell_size  # A quick command must not wait for this import.

        while not self._ended.is_set():
            with self._lock:
                now = time.monotonic()
                if not self._ended.is_set() and now - self._last_output >= QUIET_SECONDS:
                    text = f"{now - self._started:.1f} s  {visible_line(self.activity)}..."
                    text = console.legible(text, self._terminal.encoding or "utf-8")
                    # The last column stays empty, because some terminals start a new row when it is filled.
                    self._drawn_width = min(max(cell_len(text), self._drawn_width), self._columns() - 1)
                    self._write(f"\r{set_cell_size(text, self._drawn_width)}")
            self._ended.wait(_REDRAW_SECONDS)

    def print_above(self, stream: TextIO, text: str) -> int:
        """Erase the line and write the text. The line comes back after a pause, if the terminal is then free."""
        with self._lock:
            self._erase()
            # The reader of a pipe may print to this terminal at any time, and an unfinished row may be a question.
            if not stream.isatty() or not text.endswith("\n"):
                self._ended.set()
            count = stream.write(text)
            self._last_output = time.monotonic()
            return count

    def end(self) -> None:
        with self._lock:
            self._ended.set()
            self._erase()

    def _erase(self) -> None:
        if self._drawn_width:
            self._write(f"\r{' ' * (self._columns() - 1)}\r")  # The whole row may also hold an echoed ^C.
            self._drawn_width = 0

    def _write(self, text: str) -> None:
        with suppress(OSError):  # A closed terminal is no reason for the command to fail.
            self._terminal.write(text)
            self._terminal.flush()

    def _columns(self) -> int:
        try:
            return os.get_terminal_size(self._terminal.fileno()).columns or _DEFAULT_COLUMNS
        except OSError:
            return _DEFAULT_COLUMNS


class _GuardedStream:
    """Stands in for stdout or stderr, and keeps the progress line out of what is written there."""

    def __init__(self, stream: TextIO, line: _ProgressLine) -> None:
        self._stream = stream
        self._line = line

    def write(self, text: str) -> int:
        return self._line.print_above(self._stream, text)

    @property
    def buffer(self) -> object:
        self._line.end()  # What is written to the buffer bypasses `write`.
        return self._stream.buffer

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)
