"""The file index finds all files of a repository that match some patterns, far faster than testing each file."""

import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TypeVar

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.globs.file_set import FileSet
from whatloads.globs.search import bits
from whatloads.globs.search.evaluate import candidates, evaluate, needs_plain_matcher
from whatloads.globs.search.limits import Deadline, Interrupted
from whatloads.globs.search.table import FileTable
from whatloads.globs.search.view import FolderView
from whatloads.globs.vocabulary import Vocabulary

__all__ = ["FileIndex", "Interrupted", "ShouldStop"]

Key = TypeVar("Key")
ShouldStop = Callable[[], bool]
"""Long work calls this often, and stops once it returns True."""

_FILES_A_SECOND = 100_000
"""A search gets one second for this many files, and never less than one second."""
_PREVIEW_SECONDS = 0.008


class FileIndex:
    """A fixed list of files. `root` is absolute, and all other paths are relative to it unless stated otherwise."""

    def __init__(self, root: str, files: Sequence[str]) -> None:
        self.root = root
        self.files = sorted(files)
        self._table = FileTable(self.files)
        self.everything = FileSet(self._table.everything)

    def select(
        self, dialect: Dialect, patterns: Patterns, base: str, *, should_stop: ShouldStop | None = None
    ) -> FileSet:
        """Return exactly the files that `dialect.matches` accepts. `base` is absolute.

        Raises `GlobError` if the patterns are too complex, and `Interrupted` once `should_stop` returns True.
        """
        key = (dialect, tuple(patterns), base)
        if cached := self._table.cache.get(key):
            return FileSet(cached[0])
        deadline = self._deadline(should_stop)
        view = FolderView.of(self._table, deadline, self.root, base)
        if needs_plain_matcher(dialect, patterns):
            matches, uncertain = 0, candidates(dialect, patterns, view)
        else:
            matches = evaluate(dialect.query(patterns), view)
            uncertain = self._uncertain(patterns, base, matches)
        if uncertain:
            confirmed = bits.of(self._test_each(dialect, patterns, base, uncertain, deadline), len(self.files))
            matches = (matches & ~uncertain) | confirmed
        self._table.cache.put(key, matches)
        return FileSet(matches)

    def first_matches(self, dialect: Dialect, patterns: Patterns, base: str, limit: int) -> list[str]:
        """Return the first matches, or as many of them as a few milliseconds reveal. Raises `GlobError`.

        A pattern that is slow to count usually matches many files, so the start of the list holds some.
        """
        matches = []
        deadline = self._deadline(_stop_after(_PREVIEW_SECONDS))
        with suppress(Interrupted):
            for number in islice(self._test_each(dialect, patterns, base, self._table.everything, deadline), limit):
                matches.append(self.files[number])
        return matches

    def of(self, files: Iterable[str]) -> FileSet:
        """Return the set of these files, leaving out any that the index does not have."""
        numbers = (self._number(path) for path in files)
        return FileSet(bits.of((number for number in numbers if number is not None), len(self.files)))

    def contains(self, files: FileSet, path: str) -> bool:
        number = self._number(path)
        return number is not None and bool(files.bit_set & (1 << number))

    def under(self, folder: str) -> FileSet:
        """Return the files at any depth below a folder. The root is `""`."""
        return self.starting_with(f"{folder}/") if folder else self.everything

    def starting_with(self, prefix: str) -> FileSet:
        return FileSet(self._table.starting_with(prefix))

    def paths(self, files: FileSet, limit: int | None = None) -> list[str]:
        """Return the sorted paths of a set, or the first `limit` of them."""
        numbers = bits.members(files.bit_set & self._table.everything)
        return list(map(self.files.__getitem__, islice(numbers, limit)))

    def grouped(self, files: FileSet, key: Callable[[str], Key]) -> dict[Key, FileSet]:
        """Split a set by what `key` returns for each file's path."""
        groups = defaultdict(list)
        for number in bits.members(files.bit_set & self._table.everything):
            groups[key(self.files[number])].append(number)
        return {value: FileSet(bits.of(numbers, numbers[-1])) for value, numbers in groups.items()}

    @cached_property
    def by_extension(self) -> dict[str, FileSet]:
        """The files by their extension without its dot. Files that have none are under `""`."""
        return self.grouped(self.everything, paths.extension)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.files, self._table.file_names)

    def _number(self, path: str) -> int | None:
        number = bisect_left(self.files, path)
        return number if number < len(self.files) and self.files[number] == path else None

    def _deadline(self, should_stop: ShouldStop | None) -> Deadline:
        return Deadline(max(1, len(self.files) / _FILES_A_SECOND), should_stop)

    def _uncertain(self, patterns: Patterns, base: str, matches: int) -> int:
        """Return the files for which the query may disagree with the plain matcher."""
        uncertain = 0
        if paths.is_within(base, self.root):
            # If the base is itself a file, its relative path is empty.
            number = self._number(paths.relative(base, self.root))
            if number is not None:
                uncertain = 1 << number
        if any(pattern.count("*") > 3 for pattern in patterns):
            # These may run under `regex`, which pairs the dotted and the dotless i differently from `re`.
            uncertain |= self._table.with_turkish_i
            if any(letter in text for text in (*patterns, self.root) for letter in "\u0130\u0131"):
                uncertain |= matches
        return uncertain

    def _test_each(
        self, dialect: Dialect, patterns: Patterns, base: str, among: int, deadline: Deadline
    ) -> Iterator[int]:
        """Yield the numbers of the files that the plain matcher accepts."""
        for number in bits.members(among):
            deadline.check()
            if dialect.matches(patterns, base, paths.child(self.root, self.files[number])):
                yield number


def _stop_after(seconds: float) -> ShouldStop:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end
