"""This module matches one segment of a glob against many file or folder names.

It first narrows the names down with string searches, and runs a regular expression only on those that remain.
"""

import fnmatch
import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress, count, islice, pairwise, repeat
from operator import contains
from typing import NamedTuple

from whatloads.formats.globs.engine import SIMPLE_CLASS, compile_globs
from whatloads.globs.search.limits import BATCH_SIZE, Deadline

_RARE_SHARE = 1 / 40
"""If at most this share of the names contains a text, searching the joined names is faster than testing each name."""
_LARGE_SHARE = 1 / 4
"""If more than this share of the names is needed, splitting all of them is faster than cutting out each."""


class NameGlob(NamedTuple):
    """A wcmatch glob that has no slash, and so matches one name."""

    glob: str
    ignore_case: bool

    def matches(self, name: str) -> bool:
        return self.glob == "*" or bool(self.compile()(name))

    def compile(self) -> Callable[[str], object]:
        if re.fullmatch(rf"(?:{SIMPLE_CLASS}|[^\[\\])*+", self.glob):
            # `fnmatch` reads this glob as wcmatch does, and its expression is several times faster.
            return re.compile(fnmatch.translate(self.glob), re.IGNORECASE if self.ignore_case else 0).match
        return compile_globs((self.glob,), ignore_case=self.ignore_case)


def fold_case(text: str) -> str:
    """Return the text in lower case. Letters that `re.IGNORECASE` equates with ASCII letters become those."""
    return text.replace("\u0130", "i").replace("\u0131", "i").replace("\u017f", "s").lower()


class NameList:
    """A list of names that is prepared for searching. Results are positions in the list.

    The names are kept in one string, with a slash before and after each. A string for each would take four times the
    memory.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._exact = "/".join(["", *names, ""])
        self._folded = fold_case(self._exact)
        self._slashes = array("I", accumulate((len(name) + 1 for name in names), initial=0))
        """Item `n` is the offset of the slash before name `n`. Folding the letter case moves no slash."""

    def __len__(self) -> int:
        return len(self._slashes) - 1

    def folded_names(self) -> Iterator[str]:
        """Yield every name as `fold_case` gives it."""
        return self._all_names(self._folded)

    def has_folded(self, name: str) -> bool:
        """Return whether the name is among `folded_names`."""
        return "/" not in name and f"/{name}/" in self._folded

    def matching(self, glob: NameGlob, deadline: Deadline, among: Iterable[int] | None = None) -> list[int]:
        """Return the positions of the names that match, in ascending order.

        If `among` is given, only those positions are tried. They must be in ascending order too.
        """
        literals = _literals(glob)
        joined = self._folded if glob.ignore_case else self._exact
        positions = None if among is None else list(among)
        for needle in literals.needles:
            deadline.check()
            positions = self._containing(joined, needle, positions)
        if positions is None:
            positions = list(range(len(self)))
        if literals.are_sufficient or not positions:
            return positions
        test = glob.compile()
        names = self._names_at(self._exact, positions)
        matches: list[int] = []
        for batch in deadline.batches(positions):
            matches += compress(batch, map(test, islice(names, len(batch))))
        return matches

    def _containing(self, joined: str, needle: str, among: list[int] | None) -> list[int]:
        """Return the positions of the names that contain a needle, as `_Literals` defines it."""
        test, text = _test_for(needle), needle.strip("/")
        # `map` and `compress` keep the loop over the names out of Python code.
        if among is not None:
            return list(compress(among, map(test, self._names_at(joined, among), repeat(text))))
        positions = self._find_if_rare(joined, needle)
        if positions is None:
            return list(compress(count(), map(test, self._all_names(joined), repeat(text))))
        return positions

    def _all_names(self, joined: str) -> Iterator[str]:
        """Split the names in batches, which is several times faster than making all the strings at once."""
        bounds = [*self._slashes[:-1:BATCH_SIZE], self._slashes[-1]]
        return chain.from_iterable(joined[start + 1 : end].split("/") for start, end in pairwise(bounds))

    def _names_at(self, joined: str, positions: list[int]) -> Iterator[str]:
        """Yield the names at these ascending positions."""
        if len(positions) <= len(self) * _LARGE_SHARE:
            return (joined[self._slashes[position] + 1 : self._slashes[position + 1]] for position in positions)
        is_wanted = bytearray(len(self))
        for position in positions:
            is_wanted[position] = True
        return compress(self._all_names(joined), is_wanted)

    def _find_if_rare(self, joined: str, needle: str) -> list[int] | None:
        """Jump from one occurrence to the next, and return None as soon as the needle turns out to be common."""
        most_positions = len(self) * _RARE_SHARE
        positions: list[int] = []
        offset = joined.find(needle)
        while offset >= 0:
            if len(positions) > most_positions:
                return None
            position = bisect_right(self._slashes, offset) - 1
            positions.append(position)
            offset = joined.find(needle, self._slashes[position + 1])
        return positions


def _test_for(needle: str) -> Callable[[str, str], bool]:
    """Return the function that takes a name and the needle without its slashes."""
    at_start, at_end = needle.startswith("/"), needle.endswith("/")
    if at_start and at_end:
        return str.__eq__
    if at_start:
        return str.startswith
    return str.endswith if at_end else contains


class _Literals(NamedTuple):
    """The literal text of a glob."""

    needles: list[str]
    """Every match contains each of these. The longest comes first, and a slash stands for either end of the name."""
    are_sufficient: bool
    """If this is set, every name that contains the needles matches."""


def _literals(glob: NameGlob) -> _Literals:
    # Only wcmatch knows where a class ends, so all from the first bracket to the last is one token.
    tokens = re.findall(r"\\.|\[.*\]|.", glob.glob, re.DOTALL)
    texts = ["/"]
    has_only_stars = True
    for token in tokens:
        is_class = token[0] == "[" and len(token) > 1
        # Outside ASCII, `re` has its own idea of which letters are the same.
        has_unclear_case = glob.ignore_case and not token.isascii() and token.lower() != token.upper()
        if token in ("*", "?") or is_class or has_unclear_case:
            texts.append("")
            if token != "*":
                has_only_stars = False
        else:
            texts[-1] += token[-1].lower() if glob.ignore_case else token[-1]
    texts[-1] += "/"
    needles = [text for text in texts if text.strip("/")]
    return _Literals(sorted(set(needles), key=len, reverse=True), has_only_stars and len(needles) <= 1)
