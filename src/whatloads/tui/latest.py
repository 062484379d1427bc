"""Runs searches in the background while the user types, and skips those that are already out of date."""

import threading
from collections.abc import Callable
from typing import TypeVar

from textual.widget import Widget

T = TypeVar("T")


class LatestJob:
    """Runs one job at a time, and skips a job if a newer one has arrived.

    A pasted path is dozens of keys at once, and a search of a big tree for each would delay the last.
    """

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._lock = threading.Lock()
        self._newest: object = None

    def run(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """Run `work` on a thread, and pass its result to `then` on the screen's thread."""
        self._newest = work

        def run_if_newest() -> None:
            with self._lock:
                if self._newest is work:
                    result = work()
                    self._owner.app.call_from_thread(then, result)

        self._owner.run_worker(run_if_newest, thread=True, exit_on_error=False)

    def cancel(self) -> None:
        """Skip every job that has not started."""
        self._newest = None
