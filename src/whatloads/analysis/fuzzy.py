"""Finds paths by a few typed letters. It is fast enough to run for each key press on 100,000 paths."""

import heapq
import re
from collections.abc import Sequence
from typing import NamedTuple


class Matches(NamedTuple):
    best: list[str]
    total: int


def search(typed: str, paths: Sequence[str], most: int, near: str = "") -> Matches:
    """Find the paths that hold every typed word or, if there are none, the typed letters in order.

    Among equally good matches, those in the folder `near` come first.
    """
    words = typed.lower().split()
    if not words:
        return Matches(list(paths[:most]), len(paths))
    matching = paths
    for word in words:
        matching = [path for path in matching if word in path.lower()]
    if not matching:
        letters_in_order = re.compile("".join(f"[^{re.escape(char)}]*+{re.escape(char)}" for char in "".join(words)))
        matching = [path for path in paths if letters_in_order.match(path.lower())]
    last_word = words[-1]
    typed_name = _last_name(last_word)

    def rank(path: str) -> tuple[bool, bool, bool, bool, bool, int, str]:
        """False sorts first, so each test names what makes a match worse."""
        lower = path.lower()
        name = _last_name(lower)
        return (
            lower != last_word,
            typed_name not in name,
            not path.startswith(f"{near}/"),
            name != last_word,
            not name.startswith(last_word),
            len(path),
            path,
        )

    return Matches(heapq.nsmallest(most, matching, key=rank), len(matching))


def _last_name(path: str) -> str:
    """Return the last name in a path. That of a folder keeps its closing slash."""
    return path[path.rfind("/", 0, -1) + 1 :]
