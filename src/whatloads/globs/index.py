"""Which of a repository's files fit some patterns."""

import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.globs.search import bits
from whatloads.globs.search.dialects import candidates, search
from whatloads.globs.search.limits import Pace
from whatloads.globs.search.tree import Tree
from whatloads.globs.search.view import View

_FILES_A_SECOND = 100_000
"""A search is given up after a second, or as much longer as there are more files than this."""
_GLANCE_SECONDS = 0.008
_MOST_UNPACKED = 16


class Interrupted(Exception):
    """The caller no longer wants the answer."""


class FileIndex:
    """A set of files is an integer: bit `n` stands for `files[n]`."""

    def __init__(self, root: str, files: Sequence[str]) -> None:
        """`files` count from `root`."""
        self.root = root
        self.files = sorted(files)
        self._tree = Tree(self.files)
        self.everything = self._tree.everything
        self.folded_names = self._tree.names.folded
        """Each file's own name, in lower case."""
        self._unpacked: dict[int, tuple[int, bytes]] = {}

    def select(
        self, dialect: Dialect, patterns: Patterns, base: str, *, gives_way: Callable[[], bool] | None = None
    ) -> int:
        """The files that `dialect.fits`. Raises `GlobError`, and `Interrupted` once `gives_way` turns true."""
        key = (dialect, tuple(patterns), base)
        if known := self._tree.memo.get(key):
            return known[0]
        view = View.of(self._tree, self._pace(gives_way), self.root, base)
        found = search(dialect, patterns, view)
        doubtful = candidates(dialect, patterns, view) if found is None else self._doubtful(patterns, base, found)
        found = (found or 0) & ~doubtful
        if doubtful:
            found |= bits.of(self._fitting(dialect, patterns, base, doubtful, view.pace), len(self.files))
        return self._tree.memo.keep(key, found)[0]

    def first(self, dialect: Dialect, patterns: Patterns, base: str, limit: int) -> list[str]:
        """The first matches, or as many of them as are found at a glance. Raises `GlobError`."""
        with suppress(Interrupted):
            return self.paths(self.select(dialect, patterns, base, gives_way=_after(_GLANCE_SECONDS)), limit)
        # What is slow to count mostly fits many files, so the first few hold some.
        found = []
        pace = self._pace(_after(_GLANCE_SECONDS))
        with suppress(Interrupted):
            for number in islice(self._fitting(dialect, patterns, base, self.everything, pace), limit):
                found.append(self.files[number])
        return found

    def of(self, files: Iterable[str]) -> int:
        return bits.of((number for path in files if (number := self._number(path)) is not None), len(self.files))

    def holds(self, selected: int, path: str) -> bool:
        if (number := self._number(path)) is None:
            return False
        # By identity, as even hashing a long integer reads all of it. The entry keeps its integer alive.
        if not (entry := self._unpacked.get(id(selected))):
            if len(self._unpacked) >= _MOST_UNPACKED:
                self._unpacked = {}
            packed = (selected & self.everything).to_bytes(len(self.files) // 8 + 1, "little")
            entry = self._unpacked[id(selected)] = (selected, packed)
        return bool(entry[1][number >> 3] >> (number & 7) & 1)

    def under(self, folder: str) -> int:
        """The files below a folder, which counts from the root; `""` is the root."""
        if not folder:
            return self.everything
        key = ("under", folder)
        return (self._tree.memo.get(key) or self._tree.memo.keep(key, self._tree.starting_with(f"{folder}/")))[0]

    def by_extension(self) -> dict[str, int]:
        """By the extension less its dot; `""` for none."""
        return dict(self._extensions)

    def paths(self, selected: int, limit: int | None = None) -> list[str]:
        return list(map(self.files.__getitem__, islice(bits.numbers(selected & self.everything), limit)))

    @cached_property
    def _extensions(self) -> dict[str, int]:
        groups = defaultdict(list)
        for number, path in enumerate(self.files):
            groups[paths.extension(path)].append(number)
        return {extension: bits.of(numbers, numbers[-1]) for extension, numbers in groups.items()}

    def _number(self, path: str) -> int | None:
        number = bisect_left(self.files, path)
        return number if number < len(self.files) and self.files[number] == path else None

    def _pace(self, gives_way: Callable[[], bool] | None) -> Pace:
        def check() -> None:
            if gives_way and gives_way():
                raise Interrupted

        return Pace(max(1, len(self.files) / _FILES_A_SECOND), check)

    def _doubtful(self, patterns: Patterns, base: str, found: int) -> int:
        """The files on which the search may differ from the plain matcher."""
        number = self._number(paths.relative(base, self.root)) if paths.is_within(base, self.root) else None
        doubtful = 0 if number is None else 1 << number  # the base itself, whose path from there is empty
        if any(pattern.count("*") > 3 for pattern in patterns):
            # These may run under `regex`, which pairs the dotted and the dotless i otherwise than `re`.
            doubtful |= self._tree.with_turkish_i
            if any(letter in text for text in (*patterns, self.root) for letter in "\u0130\u0131"):
                doubtful |= found
        return doubtful

    def _fitting(self, dialect: Dialect, patterns: Patterns, base: str, among: int, pace: Pace) -> Iterator[int]:
        for number in bits.numbers(among):
            pace()
            if dialect.fits(patterns, base, paths.child(self.root, self.files[number])):
                yield number


def _after(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline
