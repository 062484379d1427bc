"""Finds a phrase in a file, and tells which of its occurrences are in a text that an agent made from that file.

Texts are compared in two forms. A *folded* text ignores letter case and typography, and keeps its lines. A
*squeezed* text is a folded one without any white space.
"""

import html
import json
import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Collection, Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from whatloads.analysis.find.reading import BLANK, fold, may_hold, without_markup

MOST_PAIRS = 200_000
"""How many pairs of an occurrence in the file and one in the sent text are compared before whatloads gives up."""

_UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Their lines may wrap between any two letters.
_WORD = re.compile(rf"[^\W{_UNSPACED_SCRIPTS}]+")
_OPENING_MARKERS = re.compile(r"\A\s*(?:>\s*|[-*+]\s+)+")
_SPECIAL_NAME = re.compile(r"\S*__\w+__\S*")
"""A phrase that is nothing but a name such as `__init__.py`, which Markdown would read as bold."""
_JSON_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_LINE_NUMBER = re.compile(r"(?m)^ *\d+ ?[\t→:|]")
_VALUE_START = re.compile(r"""[:=]["'\[]*""")
_SURROUNDING_LENGTH = 40
"""How many characters on each side of an occurrence are compared."""
_CONVINCING_LENGTH = 8
"""How many equal characters beside two occurrences show that they are the same one."""


class Occurrence(NamedTuple):
    line: int
    last_line: int
    offset: int
    """Where it begins in the folded text."""
    end: int
    squeezed_offset: int
    squeezed_end: int


class _Wording:
    """A run of words and signs, which is found however its lines are wrapped."""

    def __init__(self, folded: str) -> None:
        pieces: list[str] = re.findall(rf"{_WORD.pattern}|\S", folded)
        self.words: list[str] = [word for piece in pieces for word in re.findall(r"[^\W_]+", piece)]
        pattern = [_with_blanks(pieces[0])]
        for previous, piece in pairwise(pieces):
            # Some space must stand between two words, or "pn pm" would be found in "pnpm".
            if _WORD.match(previous) and _WORD.match(piece):
                pattern.append(rf"{BLANK}*+\s")
            pattern += [rf"[\s{BLANK}]*+", _with_blanks(piece)]
        self.pattern = re.compile("".join(pattern))


def _with_blanks(piece: str) -> str:
    """Return a pattern for a word that markup may interrupt, as in "`Order`s"."""
    return f"{BLANK}*+".join(map(re.escape, piece))


class Phrase:
    """What the user looks for. It is found as it is written, and also as it reads without the markup of either side."""

    def __init__(self, written: str) -> None:
        folded = fold(written).strip()
        forms = [folded]
        if not _SPECIAL_NAME.fullmatch(folded):
            forms.append(without_markup(_OPENING_MARKERS.sub("", folded)))
        forms = [form.replace(BLANK, "").strip() for form in forms]
        self._wordings = [_Wording(form) for form in dict.fromkeys(forms) if form]

    @property
    def is_empty(self) -> bool:
        return not self._wordings

    def occurrences(self, folded: str) -> list[Occurrence]:
        occurrences = []
        line, previous_end, squeezed_end = 1, 0, 0
        for start, end in self._spans(folded):
            if start < previous_end:
                continue  # This place has been found in another form.
            since_previous, matched = folded[previous_end:start], folded[start:end]
            line += since_previous.count("\n")
            last_line = line + matched.count("\n")
            squeezed_start = squeezed_end + len(_squeezed(since_previous))
            squeezed_end = squeezed_start + len(_squeezed(matched))
            occurrences.append(Occurrence(line, last_line, start, end, squeezed_start, squeezed_end))
            line, previous_end = last_line, end
        return occurrences

    def _spans(self, folded: str) -> list[tuple[int, int]]:
        wordings = [wording for wording in self._wordings if may_hold(folded, wording.words)]
        if not wordings:
            return []
        texts = {folded, without_markup(folded)}
        return sorted(
            {match.span() for text in texts for wording in wordings for match in wording.pattern.finditer(text)}
        )

    def offset_in(self, excerpt: str) -> int:
        """Return where the phrase begins in the text of a hit, which is not folded and has its lines joined."""
        folded = fold(excerpt)
        spans = self._spans(folded)
        # A list marker is not recognized once the lines are joined, so one word may have to stand for the phrase.
        longest_word = max(self._wordings[-1].words, key=len, default="")
        folded_offset = spans[0][0] if spans else max(folded.find(longest_word), 0)
        return bisect_right(range(len(excerpt)), folded_offset, key=lambda index: len(fold(excerpt[: index + 1])))

    def is_in(self, sent: str) -> bool:
        return any(self.occurrences(fold(text)) for text in _unescaped_forms(sent))


class _Surroundings(NamedTuple):
    """The squeezed text on both sides of an occurrence. `before` is reversed, so both read away from the phrase."""

    before: str
    after: str


class _Alignment(NamedTuple):
    occurrences: set[Occurrence]
    is_complete: bool
    """Whether every pair of occurrences was compared."""


class _Pair(NamedTuple):
    """An occurrence in the file, and one in the sent text that may be the same."""

    occurrence: Occurrence
    sent_index: int
    equal_characters: int


class Aligner:
    """Tells which occurrences of a phrase in one file are in a text that an agent made from the file.

    Agents strip, splice, cut and escape text, so an occurrence is recognized by what surrounds it.
    """

    def __init__(self, phrase: Phrase, folded: str, occurrences: Sequence[Occurrence], lines_with_keys: int) -> None:
        """In the first `lines_with_keys` lines, text is a key's value, which is sent without its key and quotes."""
        self._phrase = phrase
        self._folded = folded
        self._squeezed = _squeezed(folded)
        self._occurrences = occurrences
        self._lines_with_keys = lines_with_keys
        self.has_given_up = False
        """Whether `occurrences_in` has left some out because there were more than `MOST_PAIRS` pairs to compare."""

    def occurrences_in(self, sent: str, likely: Container[Occurrence]) -> Collection[Occurrence]:
        """Return the file's occurrences that are in `sent`. `likely` settles only what the surroundings leave open."""
        best = _Alignment(set(), is_complete=True)
        for text in _unescaped_forms(sent):
            alignment = self._align(fold(text), likely)
            if not best.occurrences or len(alignment.occurrences) > len(best.occurrences):
                best = alignment
            if len(best.occurrences) == len(self._occurrences):
                break
        if not best.is_complete:
            self.has_given_up = True
        return best.occurrences

    def _align(self, sent: str, likely: Container[Occurrence]) -> _Alignment:
        # First pair up the occurrences whose surroundings are exactly equal.
        by_surroundings: dict[_Surroundings, deque[Occurrence]] = defaultdict(deque)
        for occurrence in sorted(self._occurrences, key=lambda occurrence: occurrence not in likely):
            by_surroundings[_surroundings(self._squeezed, occurrence)].append(occurrence)
        matched = set()
        left_in_sent = []
        squeezed_sent = _squeezed(sent)
        for sent_occurrence in self._phrase.occurrences(sent):
            surroundings = _surroundings(squeezed_sent, sent_occurrence)
            if equal := by_surroundings.get(surroundings):
                matched.add(equal.popleft())
            else:
                left_in_sent.append(surroundings)

        # The rest lie near an edge of what was sent, or in the agent's own words. The most similar are paired first.
        left_in_file = [occurrence for occurrences in by_surroundings.values() for occurrence in occurrences]
        if not left_in_file or not left_in_sent:
            return _Alignment(matched, is_complete=True)
        most_compared = MOST_PAIRS // (len(left_in_file) + 1) + 2
        compared = left_in_sent[:most_compared]
        pairs = [pair for occurrence in left_in_file for pair in self._similar_pairs(occurrence, compared)]
        taken_indexes = set()
        for pair in sorted(pairs, key=lambda pair: _best_pairs_first(pair, likely)):
            if pair.occurrence not in matched and pair.sent_index not in taken_indexes:
                matched.add(pair.occurrence)
                taken_indexes.add(pair.sent_index)
        return _Alignment(matched, is_complete=len(left_in_sent) <= most_compared)

    def _similar_pairs(self, occurrence: Occurrence, in_sent: Sequence[_Surroundings]) -> Iterator[_Pair]:
        """Pair an occurrence with each in the sent text where the rest of its line, or a long stretch, is equal."""
        in_file = _surroundings(self._squeezed, occurrence)
        line_before, line_after = self._rest_of_line(occurrence)
        needed_before = min(len(line_before), _CONVINCING_LENGTH)
        needed_after = min(len(line_after), _CONVINCING_LENGTH)
        for index, surroundings in enumerate(in_sent):
            before = _common_prefix_length(in_file.before, surroundings.before)
            after = _common_prefix_length(in_file.after, surroundings.after)
            if before + after >= 2 * _CONVINCING_LENGTH or (before >= needed_before and after >= needed_after):
                yield _Pair(occurrence, index, before + after)

    def _rest_of_line(self, occurrence: Occurrence) -> tuple[str, str]:
        """Return the squeezed text before and after an occurrence on its lines. Of a long line, only some is taken."""
        start, end, margin = occurrence.offset, occurrence.end, 200
        before = _squeezed(self._folded[max(start - margin, 0) : start].rpartition("\n")[2]).lstrip(">")
        after = _squeezed(self._folded[end : end + margin].partition("\n")[0])
        if occurrence.line <= self._lines_with_keys:
            before = _VALUE_START.split(before)[-1]
            after = re.split(r"""["'\\]""", after)[0]
        return before, after


def _surroundings(squeezed: str, occurrence: Occurrence) -> _Surroundings:
    start, end = occurrence.squeezed_offset, occurrence.squeezed_end
    before = squeezed[max(start - _SURROUNDING_LENGTH, 0) : start]
    return _Surroundings(before[::-1], squeezed[end : end + _SURROUNDING_LENGTH])


def _best_pairs_first(pair: _Pair, likely: Container[Occurrence]) -> tuple[int, bool, int, Occurrence, int]:
    """Return a sort key by which a convincing similarity decides first, and being `likely` only after that."""
    convincing = pair.equal_characters if pair.equal_characters >= _CONVINCING_LENGTH else 0
    return -convincing, pair.occurrence not in likely, -pair.equal_characters, pair.occurrence, pair.sent_index


def _common_prefix_length(first: str, second: str) -> int:
    length = 0
    for first_character, second_character in zip(first, second, strict=False):
        if first_character != second_character:
            break
        length += 1
    return length


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _unescaped_forms(sent: str) -> Iterator[str]:
    """Yield a sent text as it is, and then with HTML escapes, JSON escapes or line numbers removed."""
    yield sent
    if "&" in sent:
        yield html.unescape(sent)
    without_json_escapes = _JSON_ESCAPES.sub(lambda match: json.loads(f'"{match[0]}"'), sent)
    if without_json_escapes != sent:
        yield without_json_escapes
    for text in dict.fromkeys((sent, without_json_escapes)):
        if _LINE_NUMBER.search(text):
            yield _LINE_NUMBER.sub("", text)
