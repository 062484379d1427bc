"""These classes limit the time and the memory that searches take."""

import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice

from whatloads.formats.globs.engine import GlobError

BATCH_SIZE = 1000
_MOST_CACHED_BYTES = 32_000_000
"""500 rules over 100,000 files take a third of this."""
_BYTES_FOR_A_KEY = 500


class Interrupted(Exception):
    """The caller no longer wants the answer."""


class Deadline:
    """A search calls `check` between its short steps, and is ended by the exception."""

    def __init__(self, seconds: float, should_stop: Callable[[], bool] | None) -> None:
        # Only this thread's own time counts, so that a busy machine does not make a sound pattern fail.
        self._end = time.thread_time() + seconds
        self._should_stop = should_stop

    def check(self) -> None:
        """Raise `Interrupted` if the caller wants to stop, or `GlobError` if the time is up."""
        if self._should_stop and self._should_stop():
            raise Interrupted
        if time.thread_time() > self._end:
            raise GlobError("matching it takes too long")

    def batches(self, numbers: Iterable[int], size: int = BATCH_SIZE) -> Iterator[list[int]]:
        """Yield the numbers in batches, with a check before each."""
        remaining = iter(numbers)
        while batch := list(islice(remaining, size)):
            self.check()
            yield batch


class BitSetCache:
    """This keeps bit sets up to a total size. When it is full it starts afresh, so threads need no lock to share it.

    Equal sets are kept once, because a pattern usually matches the same files in every dialect.
    """

    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[int, ...]] = {}
        self._distinct: dict[int, int] = {}
        self._bytes = 0

    def get(self, key: Hashable) -> tuple[int, ...] | None:
        return self._entries.get(key)

    def put(self, key: Hashable, *bit_sets: int) -> None:
        if self._bytes > _MOST_CACHED_BYTES:
            self._entries, self._distinct, self._bytes = {}, {}, 0
        self._entries[key] = tuple(self._keep_once(bit_set) for bit_set in bit_sets)
        self._bytes += _BYTES_FOR_A_KEY

    def _keep_once(self, bit_set: int) -> int:
        kept = self._distinct.get(bit_set)
        if kept is None:
            kept = self._distinct[bit_set] = bit_set
            self._bytes += sys.getsizeof(bit_set)
        return kept
