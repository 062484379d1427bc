"""These functions build and read bit sets. They avoid a shift for each member, which would copy the whole integer."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import compress, count
from operator import or_

_DIGITS_AS_BOOLEANS = bytes.maketrans(b"01", b"\0\1")
_FEW_RANGES = 20


def of(numbers: Iterable[int], largest: int) -> int:
    """Return the set of these numbers, none of which may exceed `largest`."""
    packed = bytearray(largest // 8 + 1)
    for number in numbers:
        packed[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(packed, "little")


def of_range(start: int, stop: int) -> int:
    return (1 << stop) - (1 << start)


def of_ranges(ranges: list[tuple[int, int]]) -> int:
    """Return the set of the numbers in these `(start, stop)` ranges, which must not overlap."""
    if len(ranges) < _FEW_RANGES:
        return sum(of_range(start, stop) for start, stop in ranges)
    # Each range is a difference of two powers of two, so all of them can be subtracted at once.
    starts, stops = zip(*ranges, strict=True)
    return of(stops, max(stops)) - of(starts, max(starts))


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def lowest(bit_set: int) -> int:
    """Return the set that holds only the smallest member. The empty set stays empty."""
    return bit_set & -bit_set


def members(bit_set: int) -> Iterator[int]:
    """Yield the members in ascending order."""
    # A folder's files are one short run that may lie far from 0, so the zeros before it are skipped.
    offset = max(lowest(bit_set).bit_length() - 1, 0)
    digits = f"{bit_set >> offset:b}"[::-1]
    is_dense = bit_set.bit_count() * 10 > len(digits)
    if is_dense:
        return compress(count(offset), digits.encode().translate(_DIGITS_AS_BOOLEANS))
    return _positions_of_ones(digits, offset)


def _positions_of_ones(digits: str, offset: int) -> Iterator[int]:
    position = digits.find("1")
    while position >= 0:
        yield offset + position
        position = digits.find("1", position + 1)
