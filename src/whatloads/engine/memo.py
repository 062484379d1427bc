"""Keeps the results of shared steps for later scenarios; see `ContextBuilder.shared`."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

MOST_RECORDS = 30_000
"""A record is a status, a part or the like, and may hold a file's whole text."""
_LEAST_WEIGHT = 20


class Memo:
    """When it is full, it drops what has been out of use for longest."""

    def __init__(self) -> None:
        self._known: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._weight = 0

    def get(self, key: Hashable) -> Any:
        if (known := self._known.get(key)) is None:
            return None
        self._known.move_to_end(key)
        return known[0]

    def keep(self, key: Hashable, value: object, records: int) -> None:
        self._known[key] = value, (weight := max(records, _LEAST_WEIGHT))
        self._weight += weight
        while self._weight > MOST_RECORDS:
            self._weight -= self._known.popitem(last=False)[1][1]

    def clear(self) -> None:
        self._known.clear()
        self._weight = 0
