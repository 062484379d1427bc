"""One segment of a glob against many names."""

import fnmatch
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import compress, count, repeat
from operator import contains
from typing import NamedTuple

from whatloads.formats.globs.engine import compile_globs
from whatloads.globs.search.limits import Pace

SIMPLE_CLASS = r"\[!?(?:[a-zA-Z0-9]-[a-zA-Z0-9]|[a-zA-Z0-9_.])+\]"
"""One that wcmatch, `fnmatch` and `re` all take for a class, with the same end."""
_RARE = 40
"""Text in fewer than one name of so many is found sooner in the joined names than name by name."""


class Segment(NamedTuple):
    """A wcmatch glob without a slash."""

    glob: str
    ignore_case: bool

    def fits(self, name: str) -> bool:
        return bool(_test(self)(name))


class _Outline(NamedTuple):
    needles: tuple[str, ...]
    """Text that every match holds, the most telling first. A slash stands for either end of the name."""
    is_enough: bool


def fold(text: str) -> str:
    """Lower case, with the letters that `re` takes for ASCII ones when it ignores case."""
    return text.replace("\u0130", "i").replace("\u0131", "i").replace("\u017f", "s").lower()


class Names:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        joined = "/" + "/".join(names) + "/"
        self._joined = {False: joined, True: fold(joined)}
        self.folded = self._joined[True].split("/")[1 : len(names) + 1]
        self._apart = {False: names, True: self.folded}
        self._initials: dict[bool, str] = {}
        self._by_initial: dict[tuple[str, bool], Sequence[int]] = {}

    def matching(self, segment: Segment, pace: Pace, among: Iterable[int] | None = None) -> list[int]:
        """The numbers of the names that fit."""
        needles, is_enough = _outline(segment)
        found = None if among is None else list(among)
        for needle in needles:
            pace()
            found = self._holding(needle, segment.ignore_case, found)
        if found is None:
            found = list(range(len(self._names)))
        if is_enough or not found:
            return found
        test, name = _test(segment), self._names.__getitem__
        return [number for batch in pace.over(found) for number in compress(batch, map(test, map(name, batch)))]

    def _holding(self, needle: str, folded: bool, among: list[int] | None) -> list[int]:
        names = self._apart[folded]
        if among is None and needle[0] == "/":
            among = self._starting_with(needle.strip("/"), folded)
        if among is None and (few := self._few_holding(needle, folded)) is not None:
            return few
        tests: dict[tuple[int, int], Callable[[str, str], bool]]
        tests = {(1, 1): str.__eq__, (1, 0): str.startswith, (0, 1): str.endswith, (0, 0): contains}
        test = tests[needle[0] == "/", needle[-1] == "/"]
        subjects = names if among is None else map(names.__getitem__, among)
        return list(compress(count() if among is None else among, map(test, subjects, repeat(needle.strip("/")))))

    def _starting_with(self, text: str, folded: bool) -> list[int]:
        """Only the names with the same initial are sorted: all at once would hold up a typed pattern."""
        names, key = self._apart[folded], (text[0], folded)
        if key not in self._by_initial:
            if folded not in self._initials:
                self._initials[folded] = "".join([name[:1] or "/" for name in names])
            numbers = (found.start() for found in re.finditer(re.escape(text[0]), self._initials[folded]))
            self._by_initial[key] = array("I", sorted(numbers, key=names.__getitem__))
        ordered = self._by_initial[key]
        start = bisect_left(ordered, text, key=names.__getitem__)
        return sorted(ordered[start : bisect_right(ordered, text, start, key=lambda n: names[n][: len(text)])])

    def _few_holding(self, needle: str, folded: bool) -> list[int] | None:
        joined, places, place = self._joined[folded], [], 0
        for _ in range(len(self._names) // _RARE + 1):
            if (place := joined.find(needle, place)) < 0:
                break
            place = joined.find("/", place + 1)  # the end of that name
            places.append(place)
        else:
            return None
        found, number, counted = [], -1, 0
        for place in places:
            number += joined.count("/", counted, place)
            counted = place
            found.append(number)
        return found


@lru_cache(maxsize=4096)
def _outline(segment: Segment) -> _Outline:
    # From the first bracket to the last, only wcmatch knows what is a class.
    tokens = re.findall(r"\\.|\[.*\]|.", segment.glob, re.DOTALL)
    texts, is_enough = ["/"], True
    for token in tokens:
        is_class = token[0] == "[" and len(token) > 1
        # Outside ASCII, `re` has its own idea of which letters are the same.
        is_foreign = segment.ignore_case and not token.isascii() and token.lower() != token.upper()
        if token in ("*", "?") or is_class or is_foreign:
            texts.append("")
            is_enough &= token == "*"
        else:
            texts[-1] += token[-1].lower() if segment.ignore_case else token[-1]
    texts[-1] += "/"
    needles = sorted({text for text in texts if text.strip("/")}, key=len, reverse=True)
    return _Outline(tuple(needles), is_enough and sum(bool(text.strip("/")) for text in texts) <= 1)


@lru_cache(maxsize=1024)
def _test(segment: Segment) -> Callable[[str], object]:
    if re.fullmatch(rf"(?:{SIMPLE_CLASS}|[^\[\\])*+", segment.glob):
        # Here `fnmatch` means the same as wcmatch, and its expression is several times faster.
        return re.compile(fnmatch.translate(segment.glob), re.IGNORECASE if segment.ignore_case else 0).match
    return compile_globs((segment.glob,), ignore_case=segment.ignore_case)
