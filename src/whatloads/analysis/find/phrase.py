"""Where a phrase stands in a file, and which of those places are in a text that an agent made from the file."""

import html
import json
import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Collection, Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # scripts whose lines may wrap between any two letters
_WORD = re.compile(rf"[^\W{_UNSPACED}]+")
_GAP = r"(?:\n[ \t]*+>|\s)"  # a quoted paragraph goes on after the next line's `>`
_BLANKS = re.compile(r"\n[ \t]*+>|\s")
_JSON_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_LINE_NUMBER = re.compile(r"(?m)^ *\d+ ?[\t→:|]")
_VALUE_START = re.compile(r"""[:=]["'\[]*""")
_AROUND = 40
_ENOUGH = 8
MOST_PAIRS = 200_000


class Spot(NamedTuple):
    line: int
    last_line: int
    offset: int
    """In the folded text."""
    at: int
    """In the folded text less its white space."""


def fold(text: str) -> str:
    """Lines stay lines."""
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text) if "\r" in text else text).casefold()


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many letters, or lines, the two begin with alike."""
    count = 0
    for ours, theirs in zip(one, other, strict=False):
        if ours != theirs:
            break
        count += 1
    return count


class Phrase:
    def __init__(self, written: str) -> None:
        folded = fold(f"\n{written}")
        self.squeezed = _squeezed(folded)
        self.pieces = re.findall(rf"{_WORD.pattern}|\S", _BLANKS.sub(" ", folded))
        self._clue = max(self.pieces, key=len, default="")
        # Between two words some space must stand, or "pnpm" would be found in "set up npm".
        gaps = (_GAP + "*+"[bool(_WORD.match(one) and _WORD.match(other))] for one, other in pairwise(self.pieces))
        self._pattern = re.compile("".join(map(str.__add__, map(re.escape, self.pieces), (*gaps, ""))))

    def spots(self, folded: str) -> list[Spot]:
        found, line, done, at = [], 1, 0, 0
        for match in self._pattern.finditer(folded) if self._clue in folded else ():
            passed = folded[done : match.start()]
            line, done, at = line + passed.count("\n"), match.start(), at + len(_squeezed(passed))
            found.append(Spot(line, line + match[0].count("\n"), done, at))
        return found

    def is_in(self, sent: str) -> bool:
        return any(self.spots(fold(reading)) for reading in _readings(sent))


class Source:
    """A file that holds the phrase. Agents strip, splice, cut and escape, so a place is known by what surrounds it."""

    def __init__(self, phrase: Phrase, folded: str, spots: Sequence[Spot], keyed_lines: int) -> None:
        """In the first `keyed_lines`, text is a key's value, which is sent without its key and quotes."""
        self._needle = phrase.squeezed
        self._folded, self._squeezed = folded, _squeezed(folded)
        self._spots = spots
        self._keyed_lines = keyed_lines
        self.has_untried_places = False
        """Whether `spots_in` has left out places because there were too many pairs to compare."""

    def spots_in(self, sent: str, likely: Container[Spot]) -> Collection[Spot]:
        """`likely` settles only what the surroundings leave open."""
        best: Collection[Spot] = ()
        is_best_complete = True
        for reading in _readings(sent):
            spots, is_complete = self._aligned(_squeezed(fold(reading)), likely)
            if len(spots) > len(best) or not best:
                best, is_best_complete = spots, is_complete
            if len(best) == len(self._spots):
                break
        self.has_untried_places |= not is_best_complete
        return best

    def _aligned(self, sent: str, likely: Container[Spot]) -> tuple[set[Spot], bool]:
        """Return the places that are in `sent`, and whether every pair of places was compared."""
        alike: dict[tuple[str, str], deque[Spot]] = defaultdict(deque)
        for spot in sorted(self._spots, key=lambda spot: spot not in likely):
            alike[self._surroundings(self._squeezed, spot.at)].append(spot)
        found, unmatched = set(), []
        for match in re.finditer(re.escape(self._needle), sent):
            if same := alike.get(around := self._surroundings(sent, match.start())):
                found.add(same.popleft())
            else:
                unmatched.append(around)
        # The rest lie near an edge of what was sent, or in the agent's own frame.
        left = sorted((spot, around) for around, spots in alike.items() for spot in spots)
        room = MOST_PAIRS // (len(left) + 1) + 2
        is_complete = not left or len(unmatched) <= room
        unmatched = unmatched[:room]
        pairs = [
            (-score * (score >= _ENOUGH), spot not in likely, -score, spot, number)
            for spot, ours in (left if unmatched else ())
            for number, score in self._likenesses(spot, ours, unmatched)
        ]
        taken = set()
        for *_, spot, number in sorted(pairs):
            if spot not in found and number not in taken:
                found.add(spot)
                taken.add(number)
        return found, is_complete

    def _surroundings(self, squeezed: str, at: int) -> tuple[str, str]:
        """Both read away from the phrase."""
        end = at + len(self._needle)
        return squeezed[max(at - _AROUND, 0) : at][::-1], squeezed[end : end + _AROUND]

    def _likenesses(
        self, spot: Spot, ours: tuple[str, str], others: list[tuple[str, str]]
    ) -> Iterator[tuple[int, int]]:
        """Those of the others where the rest of the line agrees, or a good stretch, with how many characters do."""
        least_before, least_after = self._rest_of_line(spot)
        for number, theirs in enumerate(others):
            before, after = shared_start(ours[0], theirs[0]), shared_start(ours[1], theirs[1])
            if before + after >= 2 * _ENOUGH or (before >= least_before and after >= least_after):
                yield number, before + after

    def _rest_of_line(self, spot: Spot) -> tuple[int, int]:
        head = _squeezed(self._folded[max(spot.offset - 200, 0) : spot.offset].rpartition("\n")[2]).lstrip(">")
        rest = self._folded[spot.offset : spot.offset + 4 * len(self._needle) + 200].split("\n")
        tail = _squeezed("\n".join(rest[: spot.last_line - spot.line + 1]))[len(self._needle) :]
        if spot.line <= self._keyed_lines:
            head, tail = _VALUE_START.split(head)[-1], re.split(r"""["'\\]""", tail)[0]
        return min(len(head), _ENOUGH), min(len(tail), _ENOUGH)


def _squeezed(text: str) -> str:
    return "".join((_BLANKS.sub("", text) if ">" in text else text).split())


def _readings(sent: str) -> Iterator[str]:
    """As it is, and with each kind of escape undone."""
    yield sent
    if "&" in sent:
        yield html.unescape(sent)
    unquoted = _JSON_ESCAPES.sub(lambda match: json.loads(f'"{match[0]}"'), sent)
    if unquoted != sent:
        yield unquoted
    yield from (_LINE_NUMBER.sub("", text) for text in {sent: None, unquoted: None} if _LINE_NUMBER.search(text))
