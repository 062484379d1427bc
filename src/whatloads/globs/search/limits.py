"""Bounds on the time and the memory that searching takes."""

import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice

from whatloads.formats.globs.engine import GlobError

_MOST_BYTES = 32_000_000
"""Enough for 500 rules in two dialects over 100,000 files."""
_KEY_BYTES = 500
_BATCH = 1000


class Pace:
    """Called between short steps of a search, which it ends by raising."""

    def __init__(self, seconds: float, check: Callable[[], None]) -> None:
        # This thread's own time, so that a busy machine does not condemn a sound pattern.
        self._deadline = time.thread_time() + seconds
        self._check = check

    def __call__(self) -> None:
        self._check()
        if time.thread_time() > self._deadline:
            raise GlobError("matching it takes too long")

    def over(self, numbers: Iterable[int], size: int = _BATCH) -> Iterator[list[int]]:
        remaining = iter(numbers)
        while batch := list(islice(remaining, size)):
            self()
            yield batch


class Memo:
    """Remembers sets of files. When full it starts afresh, which needs no lock between threads."""

    def __init__(self) -> None:
        self._known: dict[Hashable, tuple[int, ...]] = {}
        self._bytes = 0

    def get(self, key: Hashable) -> tuple[int, ...] | None:
        return self._known.get(key)

    def keep(self, key: Hashable, *sets: int) -> tuple[int, ...]:
        weight = _KEY_BYTES + sum(map(sys.getsizeof, sets))
        if self._bytes + weight > _MOST_BYTES:
            self._known, self._bytes = {}, 0
        self._known[key] = sets
        self._bytes += weight
        return sets
