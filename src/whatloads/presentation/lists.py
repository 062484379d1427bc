"""This module shortens long lists for display."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def split_off_rest(items: Sequence[T], limit: int | None) -> tuple[Sequence[T], Sequence[T]]:
    """Return the items to show and the items to leave out. A `limit` of None shows all of them.

    A single item is never left out, because a line that says "and 1 more" would take the same room.
    """
    if limit is None or len(items) <= limit + 1:
        return items, ()
    return items[:limit], items[limit:]
