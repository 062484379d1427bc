"""Adds up, for every file at once, the tokens of the scoped files that it matches.

A set of files is an integer, as in `FileIndex`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whatloads.globs.coverage import summed

UNKNOWN = 1 << 32
"""Stands for a number of tokens that only a trial can tell. No prompt is larger, so that trial is never skipped."""


class Weight(NamedTuple):
    files: int
    tokens: int
    """The most that is added for any one of these files."""


class Weights:
    def __init__(self, weights: Sequence[Weight], onto: "Weights | None" = None) -> None:
        """The new weights are added to those of `onto`."""
        self._weights: Sequence[Weight] = (*onto._weights, *weights) if onto else weights
        earlier = [Weight(digit, 1 << place) for place, digit in enumerate(onto._digits)] if onto else []
        self._digits: list[int] = summed((*earlier, *weights))

    def heaviest(self, files: int) -> int:
        """Return the largest sum that any of these files has."""
        return next((weight.tokens for weight in _by_sum(self._digits, files)), 0)

    def groups(self, files: int, above: int) -> Iterator[Weight]:
        """Yield the groups of files that match the same scoped files, heaviest first, while their sum is `above`."""
        for remaining, tokens in _by_sum(self._digits, files):
            if tokens <= above:
                return
            while remaining:
                first, group = remaining & -remaining, remaining
                for weight in self._weights:
                    if shared := group & weight.files:
                        group = shared if shared & first else group ^ shared
                yield Weight(group, tokens)
                remaining ^= group


def _by_sum(digits: Sequence[int], files: int) -> Iterator[Weight]:
    """Split the files by their sum, the largest first. `digits[n]` holds the files whose sum has bit `n`."""
    pending = [(files, len(digits), 0)] if files else []
    while pending:
        files, places, tokens = pending.pop()
        for place in reversed(range(places)):
            if with_bit := files & digits[place]:
                if with_bit != files:
                    pending.append((files ^ with_bit, place, tokens))
                files, tokens = with_bit, tokens | 1 << place
        yield Weight(files, tokens)
