"""These values stand for many files of one `FileIndex`, and work on all of those files at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from whatloads.globs.search import bits


@dataclass(frozen=True, slots=True, repr=False)
class FileSet:
    """An immutable set of files with the operators of `frozenset`. `FileSet()` is the empty set.

    The index that made a set lists its paths. Sets from different indexes must not be combined.
    """

    bit_set: int = 0
    """Bit `n` stands for file `n` of the index. Only the index and this module read it."""

    @classmethod
    def union(cls, sets: Iterable["FileSet"]) -> "FileSet":
        return cls(bits.union(files.bit_set for files in sets))

    def __and__(self, other: "FileSet") -> "FileSet":
        return FileSet(self.bit_set & other.bit_set)

    def __or__(self, other: "FileSet") -> "FileSet":
        return FileSet(self.bit_set | other.bit_set)

    def __sub__(self, other: "FileSet") -> "FileSet":
        return FileSet(self.bit_set ^ (self.bit_set & other.bit_set))

    def __len__(self) -> int:
        return self.bit_set.bit_count()

    def __bool__(self) -> bool:
        return self.bit_set != 0

    def __repr__(self) -> str:
        return f"<FileSet of {len(self)}>"

    def first(self) -> "FileSet":
        """Return the set that holds only the first of these files in path order."""
        return FileSet(bits.lowest(self.bit_set))


class WeightedFiles(NamedTuple):
    """A set of files, and a number that applies to each of them."""

    files: FileSet
    weight: int


class FileTotals:
    """This holds, for every file, the sum of the weights of the sets that contain it."""

    def __init__(self, weighted: Iterable[tuple[FileSet, int]], onto: "FileTotals | None" = None) -> None:
        """Weights must not be negative. They are added to the totals of `onto`, which stays unchanged."""
        self._digits: list[int] = list(onto._digits) if onto else []
        """Item `n` holds the files whose total has binary digit `n` set."""
        for files, weight in weighted:
            self._add(files.bit_set, weight)

    def _add(self, files: int, weight: int) -> None:
        """Do a binary addition with carry, in which each operation handles one digit of every file's total."""
        place = carry = 0
        while files and (weight >> place or carry):
            if place == len(self._digits):
                self._digits.append(0)
            digit = self._digits[place]
            added = files if (weight >> place) & 1 else 0
            without_carry = digit ^ added
            self._digits[place] = without_carry ^ carry
            carry = (digit & added) | (without_carry & carry)
            place += 1

    def largest(self, files: FileSet) -> int:
        """Return the largest total among these files, or 0 if there are none."""
        group, total = files.bit_set, 0
        for place in reversed(range(len(self._digits))):
            if with_digit := group & self._digits[place]:
                group = with_digit
                total += 1 << place
        return total

    def largest_first(self, files: FileSet) -> Iterator[WeightedFiles]:
        """Split the files into groups with the same total, and yield the groups from the largest total down."""
        # Each pending group agrees on all but its lowest `places` digits, and `total` is what the others add up to.
        pending = [(files.bit_set, len(self._digits), 0)] if files else []
        while pending:
            group, places, total = pending.pop()
            for place in reversed(range(places)):
                if with_digit := group & self._digits[place]:
                    if with_digit != group:
                        pending.append((group ^ with_digit, place, total))
                    group = with_digit
                    total += 1 << place
            yield WeightedFiles(FileSet(group), total)
