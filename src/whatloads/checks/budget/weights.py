"""Adds up, for every file at once, the tokens of the scoped files that it matches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whatloads.globs.file_set import FileSet, FileTotals

UNKNOWN = 1 << 32
"""Stands for a number of tokens that only a trial can tell. No prompt is larger, so that trial is never skipped."""


class Weight(NamedTuple):
    files: FileSet
    tokens: int
    """The most that is added for any one of these files."""


class Weights:
    def __init__(self, weights: Sequence[Weight], onto: "Weights | None" = None) -> None:
        """The new weights are added to those of `onto`."""
        self._weights: Sequence[Weight] = (*onto._weights, *weights) if onto else weights
        self._totals: FileTotals = FileTotals(weights, onto._totals if onto else None)

    def heaviest(self, files: FileSet) -> int:
        """Return the largest sum that any of these files has."""
        return self._totals.largest(files)

    def groups(self, files: FileSet, above: int) -> Iterator[Weight]:
        """Yield the groups of files that match the same scoped files, heaviest first, while their sum is `above`."""
        for remaining, tokens in self._totals.largest_first(files):
            if tokens <= above:
                return
            while remaining:
                first, group = remaining.first(), remaining
                for weight in self._weights:
                    if shared := group & weight.files:
                        group = shared if shared & first else group - shared
                yield Weight(group, tokens)
                remaining -= group
