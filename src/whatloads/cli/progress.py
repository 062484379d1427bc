"""One line on a terminal's stderr that says what a long command is doing."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from whatloads.formats.text import visible_line

_QUIET_SECONDS = 0.4
_SECONDS_BETWEEN_LINES = 0.1


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """A quick command shows nothing, and the line is wiped before anything else is printed."""
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    due, width = time.monotonic() + _QUIET_SECONDS, 0

    def draw(text: str) -> None:
        nonlocal width
        sys.stderr.write(f"\r{text:{width}}\r")
        sys.stderr.flush()
        width = len(text)

    def tell(doing: str) -> None:
        nonlocal due
        if is_terminal and (now := time.monotonic()) >= due:
            due = now + _SECONDS_BETWEEN_LINES
            draw(f"{visible_line(doing)}…"[: shutil.get_terminal_size().columns - 1])

    try:
        yield tell
    finally:
        if width:
            draw("")
