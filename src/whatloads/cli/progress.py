"""One line on a terminal's stderr that says what a long command is doing, and for how long."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from whatloads.formats.text import visible_line

T = TypeVar("T")
Tell = Callable[[str], None]

QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 0.1


@contextmanager
def progress_line() -> Iterator[Tell]:
    """A quick command shows nothing, and the line is wiped before anything else is printed."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda _: None
        return
    line = _Line()
    line.start()
    try:
        yield line.tell
    finally:
        line.done.set()
        line.join()


def counted(tell: Tell, what: str, items: Collection[T]) -> Iterator[T]:
    for number, item in enumerate(items, 1):
        tell(f"{what} {number:,} of {len(items):,}")
        yield item


class _Line(threading.Thread):
    """It draws by itself, so that a long step need not report in."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.done = threading.Event()
        self._doing = "Reading the repository"
        self._width = 0

    def tell(self, doing: str) -> None:
        self._doing = doing

    def run(self) -> None:
        began, pause = time.monotonic(), QUIET_SECONDS
        while not self.done.wait(pause):
            pause = _SECONDS_BETWEEN_LINES
            self._draw(f"{time.monotonic() - began:.1f} s  {visible_line(self._doing)}...")
        if self._width:
            self._draw("")

    def _draw(self, text: str) -> None:
        text = text[: shutil.get_terminal_size().columns - 1]
        with suppress(OSError, UnicodeError):
            sys.stderr.write(f"\r{text:{self._width}}\r")
            sys.stderr.flush()
        self._width = len(text)
