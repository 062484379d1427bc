"""Finds the most items of a list that are already in order."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def longest_in_order(items: Sequence[T], key: Callable[[T], int]) -> list[T]:
    """Return the longest subsequence whose keys never decrease. The algorithm is patience sorting."""
    keys = [key(item) for item in items]
    # `ends[n]` is the index of the item with the lowest key that ends a subsequence of n + 1 items.
    ends: list[int] = []
    predecessors: list[int | None] = []
    for index, item_key in enumerate(keys):
        length = bisect_right(ends, item_key, key=lambda end: keys[end])
        predecessors.append(ends[length - 1] if length else None)
        if length == len(ends):
            ends.append(index)
        else:
            ends[length] = index

    subsequence = []
    current = ends[-1] if ends else None
    while current is not None:
        subsequence.append(items[current])
        current = predecessors[current]
    return subsequence[::-1]
