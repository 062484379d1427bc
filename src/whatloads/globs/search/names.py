"""This module matches one segment of a glob against many file or folder names.

It first narrows the names down with string searches, and runs a regular expression only on those that remain.
"""

import fnmatch
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count, repeat
from operator import contains
from typing import NamedTuple

from whatloads.formats.globs.engine import SIMPLE_CLASS, compile_globs
from whatloads.globs.search.limits import Deadline

_RARE = 40
"""If fewer than one name in this many contains a text, searching the joined names is faster than testing each name."""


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
    """A list of names that is prepared for searching. Results are positions in the list."""

    def __init__(self, names: Sequence[str]) -> None:
        joined = "/" + "/".join(names) + "/"
        folded = fold_case(joined)
        self._names = names
        self.folded_names = folded.split("/")[1 : len(names) + 1]
        self._exact = _TextSearch(names, joined)
        self._folded = _TextSearch(self.folded_names, folded)

    def matching(self, glob: NameGlob, deadline: Deadline, among: Iterable[int] | None = None) -> list[int]:
        """Return the positions of the names that match, in ascending order. `among` limits the positions tried."""
        literals = _literals(glob)
        search = self._folded if glob.ignore_case else self._exact
        positions = None if among is None else list(among)
        for needle in literals.needles:
            deadline.check()
            positions = search.containing(needle, positions)
        if positions is None:
            positions = list(range(len(self._names)))
        if literals.are_sufficient or not positions:
            return positions
        test = glob.compile()
        matches: list[int] = []
        for batch in deadline.batches(positions):
            matches += compress(batch, map(test, map(self._names.__getitem__, batch)))
        return matches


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


class _TextSearch:
    """This finds the names that contain a needle, as `_Literals` defines it."""

    def __init__(self, names: Sequence[str], joined: str) -> None:
        """`joined` holds the names with a slash before and after each."""
        self._names = names
        self._joined = joined
        self._initials: str | None = None
        self._sorted_by_initial: dict[str, Sequence[int]] = {}

    def containing(self, needle: str, among: list[int] | None) -> list[int]:
        text = needle.strip("/")
        at_start, at_end = needle.startswith("/"), needle.endswith("/")
        if among is None and at_start:
            among = self._starting_with(text)
        if among is None:
            positions = self._find_if_rare(needle)
            if positions is not None:
                return positions
        test: Callable[[str, str], bool]
        if at_start and at_end:
            test = str.__eq__
        elif at_start:
            test = str.startswith
        elif at_end:
            test = str.endswith
        else:
            test = contains
        # `map` and `compress` keep the loop over the names out of Python code.
        if among is None:
            return list(compress(count(), map(test, self._names, repeat(text))))
        return list(compress(among, map(test, map(self._names.__getitem__, among), repeat(text))))

    def _starting_with(self, text: str) -> list[int]:
        """Only the names with the same initial are sorted, because sorting all of them would delay a keystroke."""
        names, initial = self._names, text[0]
        if initial not in self._sorted_by_initial:
            if self._initials is None:
                self._initials = "".join([name[:1] or "/" for name in names])
            positions = (match.start() for match in re.finditer(re.escape(initial), self._initials))
            self._sorted_by_initial[initial] = array("I", sorted(positions, key=names.__getitem__))
        ordered = self._sorted_by_initial[initial]
        start = bisect_left(ordered, text, key=names.__getitem__)
        stop = bisect_right(ordered, text, start, key=lambda position: names[position][: len(text)])
        return sorted(ordered[start:stop])

    def _find_if_rare(self, needle: str) -> list[int] | None:
        """Search the joined names, and return None as soon as the needle turns out to be common."""
        name_ends = []
        offset = 0
        for _ in range(len(self._names) // _RARE + 1):
            offset = self._joined.find(needle, offset)
            if offset < 0:
                break
            offset = self._joined.find("/", offset + 1)
            name_ends.append(offset)
        else:
            return None
        positions = []
        slashes = counted_up_to = 0
        for name_end in name_ends:
            slashes += self._joined.count("/", counted_up_to, name_end)
            counted_up_to = name_end
            positions.append(slashes - 1)
        return positions
