"""Background work on what is typed, of which only the newest request counts."""

import threading
from collections.abc import Callable
from typing import TypeVar

from textual.widget import Widget

T = TypeVar("T")


class Latest:
    """A pasted path is dozens of keys at once, and each search of a big tree would hold up all the others."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._turn = threading.Lock()
        self._newest: object = None

    def run(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """`then` runs on the screen's thread."""
        self._newest = work

        def in_turn() -> None:
            with self._turn:
                if self._newest is work:
                    result = work()
                    self._owner.app.call_from_thread(then, result)

        self._owner.run_worker(in_turn, thread=True, exit_on_error=False)

    def drop(self) -> None:
        self._newest = None
