"""What other threads leave for the one that owns the project. A burst of requests merges into one piece of work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from whatloads.scenario import Scenario


@dataclass
class Work:
    scenario: Scenario | None = None
    changed: set[str] = field(default_factory=set)
    unseen: set[str] = field(default_factory=set)
    """Folders in which changes may have gone unreported."""
    watch_fault: str | None = None
    """Why watching has failed. It is empty if watching works again, and None if there is no news."""
    extras: bool = False
    """Whether an extra may be wanted and out of date."""
    redrafted: bool = False


class Inbox:
    def __init__(self) -> None:
        self.is_closed = False
        self._signal = threading.Condition()
        self._work = Work()
        self._is_busy = False
        self._yielded_to_a_change = False

    @property
    def is_idle(self) -> bool:
        with self._signal:
            return not self._is_busy and self._work == Work()

    @contextmanager
    def posting(self) -> Iterator[Work]:
        with self._signal:
            yield self._work
            self._signal.notify()

    def close(self) -> None:
        with self.posting():
            self.is_closed = True

    def take(self, timeout: float | None) -> Work:
        """It is empty if the time ran out, or the inbox was closed."""
        with self._signal:
            self._is_busy = False
            self._signal.wait_for(lambda: self.is_closed or self._work != Work(), timeout)
            work, self._work, self._is_busy = self._work, Work(), True
        self._yielded_to_a_change = work.extras and bool(work.changed)
        return work

    def wait_for_a_key(self, timeout: float) -> None:
        with self._signal:
            self._signal.wait_for(lambda: self._work.redrafted, timeout)

    def gives_way(self) -> bool:
        """A question goes before the extras, which then start again; what they had read is remembered."""
        work = self._work
        # A change on disk goes first only once in a row, or a busy folder would hold the extras up for ever.
        is_changed = work.changed and not self._yielded_to_a_change
        if is_waiting := bool(work.scenario or is_changed or work.redrafted or self.is_closed):
            with self.posting() as next_work:
                next_work.extras = True
        return is_waiting
