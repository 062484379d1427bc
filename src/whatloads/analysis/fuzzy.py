"""Finding paths by a few typed letters, fast enough for each key on 100,000 of them."""

import heapq
import re
from collections.abc import Sequence
from typing import NamedTuple


class Matches(NamedTuple):
    best: list[str]
    total: int


def search(typed: str, paths: Sequence[str], most: int, near: str = "") -> Matches:
    """Paths that hold every typed word; failing that, the letters in order. Those under `near` come sooner."""
    words = typed.lower().split()
    if not words:
        return Matches(list(paths[:most]), len(paths))
    found = paths
    for word in words:
        found = [path for path in found if word in path.lower()]
    if not found:
        in_order = "".join(f"[^{re.escape(char)}]*+{re.escape(char)}" for char in "".join(words))
        fits = re.compile(in_order).match
        found = [path for path in paths if fits(path.lower())]
    last = words[-1]

    def rank(path: str) -> tuple[bool, bool, bool, bool, bool, int, str]:
        lower = path.lower()
        name = lower[lower.rfind("/", 0, -1) + 1 :]
        in_name = last[last.rfind("/", 0, -1) + 1 :] in name
        is_far = not path.startswith(f"{near}/")
        return lower != last, not in_name, is_far, name != last, not name.startswith(last), len(path), path

    return Matches(heapq.nsmallest(most, found, key=rank), len(found))
