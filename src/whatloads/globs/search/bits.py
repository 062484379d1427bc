"""Sets of small numbers as integers, made and read without shifting a long integer for each member."""

from collections.abc import Iterable, Iterator
from itertools import compress, count

_AS_TRUTH = bytes.maketrans(b"01", b"\0\1")


def of(numbers: Iterable[int], size: int) -> int:
    """No number is above `size`."""
    packed = bytearray(size // 8 + 1)
    for number in numbers:
        packed[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(packed, "little")


def span(start: int, stop: int) -> int:
    return (1 << stop) - (1 << start)


def spans(ranges: list[tuple[int, int]]) -> int:
    """The ranges do not overlap."""
    if len(ranges) < 20:
        return sum(span(start, stop) for start, stop in ranges)
    starts, stops = zip(*ranges, strict=True)
    return of(stops, max(stops)) - of(starts, max(starts))


def numbers(members: int) -> Iterator[int]:
    """In rising order."""
    lowest = max((members & -members).bit_length() - 1, 0)  # a folder's files are one short run, far from 0
    digits = f"{members >> lowest:b}"[::-1]
    if members.bit_count() * 10 > len(digits):
        return compress(count(lowest), digits.encode().translate(_AS_TRUTH))
    return _ones(digits, lowest)


def _ones(digits: str, first: int) -> Iterator[int]:
    number = -1
    while (number := digits.find("1", number + 1)) >= 0:
        yield first + number
