"""This module draws one line on a terminal's stderr that says what a long command is doing, and for how long."""

import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from whatloads.formats.text import visible_line

T = TypeVar("T")
SetActivity = Callable[[str], None]

QUIET_SECONDS = 0.5
"""A command that ends within this time shows no progress."""
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_line() -> Iterator[SetActivity]:
    """Show the line while the block runs, and erase it afterwards. Yield a function that sets its text."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda _activity: None
        return
    thread = _ProgressThread()
    thread.start()
    try:
        yield thread.set_activity
    finally:
        thread.finished.set()
        thread.join()


def counted(set_activity: SetActivity, noun: str, items: Collection[T]) -> Iterator[T]:
    """Yield the items, and show a text such as "Rule 3 of 12" for each."""
    for number, item in enumerate(items, 1):
        set_activity(f"{noun} {number:,} of {len(items):,}")
        yield item


class _ProgressThread(threading.Thread):
    """A thread of its own redraws the line, so that the clock keeps running during a long step."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self._activity = "Reading the repository"

    def set_activity(self, activity: str) -> None:
        self._activity = activity

    def run(self) -> None:
        started = time.monotonic()
        if self.finished.wait(QUIET_SECONDS):
            return
        # Rich is slow to import, so a quick command must not wait for it.
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        console = Console(file=sys.stderr)
        live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False)
        with suppress(OSError, UnicodeError), live:
            while not self.finished.is_set():
                text = f"{time.monotonic() - started:.1f} s  {visible_line(self._activity)}..."
                live.update(Text(text, no_wrap=True, overflow="crop"), refresh=True)
                self.finished.wait(_REDRAW_SECONDS)
