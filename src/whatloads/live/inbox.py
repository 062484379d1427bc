"""Other threads leave their requests for the worker in an inbox, where a burst of them merges into one."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from whatloads.scenario import Scenario


@dataclass
class Work:
    """Everything that has been requested since the worker last looked."""

    scenario: Scenario | None = None
    changed_paths: set[str] = field(default_factory=set)
    needs_poll: bool = False
    """Whether changes may have gone unreported, as they do before a watch has started."""
    watch_error: str | None = None
    """This says why watching has failed. It is empty if watching works again, and None if there is no news."""
    needs_extras: bool = False
    has_new_extras: bool = False
    """Whether the screen now waits for other extras than those that the worker may be computing."""
    has_new_draft: bool = False

    @property
    def is_empty(self) -> bool:
        return self == Work()

    @property
    def has_user_request(self) -> bool:
        """Whether the user has pressed a key and is waiting for its result."""
        return self.scenario is not None or self.has_new_draft or self.has_new_extras


class Inbox:
    """Holds the pending `Work`. Any thread may post to it, and only the worker takes from it."""

    def __init__(self) -> None:
        self.is_closed = False
        self._condition = threading.Condition()
        self._pending = Work()
        self._is_worker_busy = False
        self._was_interrupted_by_disk = False

    @property
    def is_idle(self) -> bool:
        with self._condition:
            return not self._is_worker_busy and self._pending.is_empty

    @property
    def has_user_request(self) -> bool:
        return self._pending.has_user_request

    @contextmanager
    def posting(self) -> Iterator[Work]:
        """Lock the pending work so that the caller can add to it, and wake the worker afterwards."""
        with self._condition:
            yield self._pending
            self._condition.notify()

    def close(self) -> None:
        with self.posting():
            self.is_closed = True

    def take(self, timeout: float | None) -> Work:
        """Wait for work and return it. It is empty if the time ran out or the inbox was closed."""
        with self._condition:
            self._is_worker_busy = False
            self._condition.wait_for(lambda: self.is_closed or not self._pending.is_empty, timeout)
            work = self._pending
            self._pending = Work()
            self._is_worker_busy = not work.is_empty
        self._was_interrupted_by_disk = work.needs_extras and bool(work.changed_paths)
        return work

    def wait_for_new_draft(self, timeout: float) -> None:
        with self._condition:
            self._condition.wait_for(lambda: self._pending.has_new_draft, timeout)

    def should_interrupt(self) -> bool:
        """Return whether more urgent work than the extras is waiting. If so, queue the extras again behind it."""
        pending = self._pending
        # A change on disk interrupts only once in a row, or a busy folder would hold up the extras for ever.
        has_urgent_change = bool(pending.changed_paths) and not self._was_interrupted_by_disk
        if not (pending.has_user_request or has_urgent_change or self.is_closed):
            return False
        with self.posting() as work:
            work.needs_extras = True
        return True
