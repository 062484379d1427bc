"""A sorted list of files as bit sets: by depth, by name, and by the names of the folders above."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import repeat

from whatloads.globs.search import bits
from whatloads.globs.search.limits import Memo, Pace
from whatloads.globs.search.names import Names, Segment

_FEW = 1500
"""So many names are tested one by one sooner than all are searched."""


class Tree:
    def __init__(self, files: list[str]) -> None:
        self.files = files
        self.everything = bits.span(0, len(files))
        self.memo = Memo()
        self.names = Names([path.rpartition("/")[2] for path in files])
        self._folders = _folders_of(files)
        self._folder_names = Names([folder.rpartition("/")[2] for folder in self._folders])

        depths = "".join(map(chr, map(str.count, reversed(files), repeat("/"))))
        levels = range(ord(max(set(depths))) + 1 if files else 0)
        self.at_depth = [int(depths.translate(["01"[n == depth] for n in levels]), 2) for depth in levels]
        """The files with so many folders above them."""
        self.deeper: list[int] = []
        """Those with more."""
        remaining = self.everything
        for level in self.at_depth:
            self.deeper.append(remaining := remaining ^ level)

    @cached_property
    def beyond_ascii(self) -> int:
        return bits.of((number for number, path in enumerate(self.files) if not path.isascii()), len(self.files))

    @cached_property
    def with_turkish_i(self) -> int:
        found = (number for number, path in enumerate(self.files) if "\u0130" in path or "\u0131" in path)
        return bits.of(found, len(self.files))

    def starting_with(self, text: str) -> int:
        files = self.files
        start = bisect_left(files, text)
        return bits.span(start, bisect_left(files, True, start, key=lambda path: not path.startswith(text)))

    def named(self, segment: Segment, among: int, pace: Pace) -> int:
        """Those files whose own name fits."""
        if segment.glob == "*" or not among:
            return among
        if not (known := self.memo.get(("name", segment))):
            if among.bit_count() * 20 < min(len(self.files), _FEW * 20):
                return bits.of(self.names.matching(segment, pace, bits.numbers(among)), among.bit_length())
            known = self.memo.keep(("name", segment), bits.of(self.names.matching(segment, pace), len(self.files)))
        return known[0] & among

    def below(self, segment: Segment, pace: Pace) -> tuple[int, ...]:
        """For each depth, the files whose folder at that depth fits."""
        if segment.glob == "*":
            return tuple(self.deeper)
        if known := self.memo.get(("folder", segment)):
            return known
        ranges = defaultdict(list)
        for batch in pace.over(self._folder_names.matching(segment, pace)):
            for folder in map(self._folders.__getitem__, batch):
                start = bisect_left(self.files, folder + "/")
                ranges[folder.count("/")].append((start, bisect_left(self.files, folder + "0", start)))  # 0 follows /
        return self.memo.keep(("folder", segment), *(bits.spans(ranges[depth]) for depth in range(len(self.deeper))))


def _folders_of(files: list[str]) -> list[str]:
    folders: dict[str, None] = {}
    paths = files
    while paths := [
        folder for folder in {p.rpartition("/")[0]: None for p in paths} if folder and folder not in folders
    ]:
        folders.update(dict.fromkeys(paths))
    return list(folders)
