"""This module holds a sorted list of files as bit sets: by depth, by name, and by the names of the folders above."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from itertools import repeat

from whatloads.globs.search import bits
from whatloads.globs.search.limits import BitSetCache, Deadline
from whatloads.globs.search.names import NameGlob, NameList

_FEW_FILES = 1500
_SMALL_SHARE = 1 / 20
"""A set below both of these limits is tested name by name, which is faster than a search of all names."""


class FileTable:
    """The files of one index. A file's depth is the number of folders in its path."""

    def __init__(self, files: list[str]) -> None:
        self.files = files
        self.everything = bits.of_range(0, len(files))
        self.cache = BitSetCache()
        self.file_names = NameList([path.rpartition("/")[2] for path in files])
        self._folders = _all_folders(files)
        self._folder_names = NameList([folder.rpartition("/")[2] for folder in self._folders])
        self.at_depth = _by_depth(files)
        """Item `n` holds the files whose depth is `n`."""
        self.deeper_than: list[int] = []
        """Item `n` holds the files whose depth is more than `n`."""
        remaining = self.everything
        for level in self.at_depth:
            remaining &= ~level
            self.deeper_than.append(remaining)

    @cached_property
    def not_ascii(self) -> int:
        return self._where(lambda path: not path.isascii())

    @cached_property
    def with_turkish_i(self) -> int:
        return self._where(lambda path: "\u0130" in path or "\u0131" in path)

    def starting_with(self, prefix: str) -> int:
        start = bisect_left(self.files, prefix)
        stop = bisect_left(self.files, True, start, key=lambda path: not path.startswith(prefix))
        return bits.of_range(start, stop)

    def named(self, glob: NameGlob, among: int, deadline: Deadline) -> int:
        """Return the files of `among` whose own name matches."""
        if glob.glob == "*" or not among:
            return among
        if cached := self.cache.get(("name", glob)):
            return cached[0] & among
        if among.bit_count() < min(len(self.files) * _SMALL_SHARE, _FEW_FILES):
            return bits.of(self.file_names.matching(glob, deadline, bits.members(among)), among.bit_length())
        matches = bits.of(self.file_names.matching(glob, deadline), len(self.files))
        self.cache.put(("name", glob), matches)
        return matches & among

    def in_folders_named(self, glob: NameGlob, deadline: Deadline) -> tuple[int, ...]:
        """Return, for each depth, the files whose folder at that depth has a matching name."""
        if glob.glob == "*":
            return tuple(self.deeper_than)
        if cached := self.cache.get(("folder", glob)):
            return cached
        ranges = defaultdict(list)
        for batch in deadline.batches(self._folder_names.matching(glob, deadline)):
            for folder in map(self._folders.__getitem__, batch):
                start = bisect_left(self.files, folder + "/")
                stop = bisect_left(self.files, folder + "0", start)  # "0" is the character after "/".
                ranges[folder.count("/")].append((start, stop))
        by_depth = tuple(bits.of_ranges(ranges[depth]) for depth in range(len(self.at_depth)))
        self.cache.put(("folder", glob), *by_depth)
        return by_depth

    def _where(self, test: Callable[[str], bool]) -> int:
        return bits.of((number for number, path in enumerate(self.files) if test(path)), len(self.files))


def _by_depth(files: list[str]) -> list[int]:
    """Write each file's depth as one character, so that `str.translate` can turn the text into binary digits."""
    if not files:
        return []
    encoded = "".join(map(chr, map(str.count, reversed(files), repeat("/"))))
    depths = range(ord(max(set(encoded))) + 1)
    return [int(encoded.translate(["1" if other == depth else "0" for other in depths]), 2) for depth in depths]


def _all_folders(files: list[str]) -> list[str]:
    folders: dict[str, None] = {}
    children = files
    while children:
        parents = {path.rpartition("/")[0]: None for path in children}
        children = [folder for folder in parents if folder and folder not in folders]
        folders.update(dict.fromkeys(children))
    return list(folders)
