"""Locates each predicted part in the captured prompt, and claims the text that it matches.

A part consists of a file's own text and a frame, which is the agent's wording around it. A different frame is not
reported, but any change to the file's own text is.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from whatloads.model import Part
from whatloads.verify.copied_files import CopiedFile, CopiedFiles
from whatloads.verify.transcript import Span, Transcript, normalize

# These lengths are in characters.
_MAX_FRAME_LENGTH = 400
_ADJACENT_TEXT_LENGTH = 24
_DISTINCTIVE_LENGTH = 25
"""A text of this length is unlikely to appear in the prompt by chance."""


class MatchKind(Enum):
    EXACT = auto()
    OTHER_FRAME = auto()
    """The file's own text is as predicted, but the agent's wording around it differs."""
    PARTIAL = auto()
    """Only some lines of the file's own text are there, or other text is mixed into them."""
    MISSING = auto()


@dataclass(eq=False)
class PartMatch:
    """Records where and how well one predicted part appears in the prompt."""

    part: Part
    file: CopiedFile | None
    text: str
    """The normalized text to search for."""
    kind: MatchKind = MatchKind.MISSING
    spans: list[Span] = field(default_factory=list)
    sent_lines: list[str] = field(default_factory=list)
    """Those of `file_lines` that the prompt contains."""
    first_missing_line: str = ""

    @cached_property
    def file_lines(self) -> list[str]:
        """The lines of the part that come from the file, as opposed to the frame."""
        lines = self.text.split("\n")
        if self.file is None:
            return lines
        whole_lines = set(self.file.lines)
        cut_line = lines[-1] if self.part.cut else ""
        file_lines = []
        for line in lines:
            # A very short piece of a line would match by chance, so it counts only where the text was cut.
            may_be_fragment = len(line) > 3 or line == cut_line
            if line in whole_lines or (may_be_fragment and line in self.file.text):
                file_lines.append(line)
        return file_lines

    def claim(self, prompt: Transcript, span: Span, kind: MatchKind) -> None:
        prompt.claim(span)
        self.spans.append(span)
        self.kind = kind


def match_parts(parts: Sequence[Part], files: CopiedFiles, prompt: Transcript, cut_tolerance: int) -> list[PartMatch]:
    """Returns a match for each part that has text, in the predicted order.

    A part that is cut may end up to `cut_tolerance` characters from its predicted end.
    """
    matches = []
    for part in parts:
        if text := normalize(part.text):
            matches.append(PartMatch(part, files.file_of(part), text))
    roughly_cut = [match for match in matches if cut_tolerance and match.part.cut and not match.part.is_entry]
    for match in roughly_cut:
        # The search leaves out the uncertain end, and the word before it, which may be incomplete.
        if pieces := match.text[:-cut_tolerance].rsplit(maxsplit=1):
            match.text = pieces[0]

    # Long texts claim their place first, because a short one can also occur inside them or in the built-in prompt.
    longest_first = sorted(enumerate(matches), key=lambda numbered: -len(numbered[1].text))
    for index, match in longest_first:
        _match_exactly(match, prompt, after=_end_of_last(matches[:index]))
    for index, match in longest_first:
        if match.kind is MatchKind.MISSING:
            match_loosely = _match_index_entry if match.part.is_entry else _match_file_lines
            match_loosely(match, prompt, _end_of_last(matches[:index]), files.all)

    _order_identical_parts(matches)
    for match in roughly_cut:
        if match.spans:
            # The uncertain end is claimed too, so that it is not reported as unpredicted text.
            end = match.spans[-1].end
            prompt.claim_prefix(Span(end, end + 3 * cut_tolerance))
    return matches


def adjacent_extra_text(match: PartMatch, prompt: Transcript) -> str:
    """Returns unpredicted text of the same file that was sent directly after or before the part, or "".

    This detects a cut that did not happen, and front matter that was not removed.
    """
    if match.part.is_entry or not match.file or not match.spans or not match.file_lines:
        return ""
    lines, file_text = match.file_lines, match.file.text
    start, end = match.spans[0].start, match.spans[-1].end

    last_lines = "\n".join(lines[-3:])
    position = file_text.rfind(last_lines)
    if position >= 0 and prompt.text.endswith(lines[-1], 0, end):
        position += len(last_lines)
        following = file_text[position : position + _ADJACENT_TEXT_LENGTH]
        was_sent = prompt.text.startswith(following, end) and prompt.is_unclaimed(Span(end, end + len(following)))
        if was_sent and following.strip():
            return following.strip()

    position = file_text.find("\n".join(lines[:3]))
    if position > 0 and prompt.text.startswith(lines[0], start):
        preceding = file_text[max(position - _ADJACENT_TEXT_LENGTH, 0) : position]
        if prompt.text.endswith(preceding, 0, start) and prompt.is_unclaimed(Span(start - len(preceding), start)):
            return preceding.strip()
    return ""


def _end_of_last(matches: Sequence[PartMatch]) -> int:
    """Returns where the last located part ends, which is where the next part is expected."""
    for match in reversed(matches):
        if match.spans:
            return match.spans[-1].end
    return 0


def _order_identical_parts(matches: Sequence[PartMatch]) -> None:
    """Hands out the spans of parts with the same text in order, since nothing else tells those parts apart."""
    by_text: dict[str, list[PartMatch]] = {}
    for match in matches:
        if match.kind is MatchKind.EXACT:
            by_text.setdefault(match.text, []).append(match)
    for identical in by_text.values():
        ordered_spans = sorted(match.spans for match in identical)
        for match, spans in zip(identical, ordered_spans, strict=True):
            match.spans = spans


def _match_exactly(match: PartMatch, prompt: Transcript, after: int) -> None:
    span = prompt.find(match.text, after, whole_lines=True)
    if not span:
        # The index entry `- name` must not match the start of `- name: description`, which is a different entry.
        ends_line = match.part.is_entry and match.part.text.endswith("\n")
        span = prompt.find(match.text, after, ends_line=ends_line)
    if span:
        match.claim(prompt, span, MatchKind.EXACT)
        match.sent_lines = match.file_lines


def _match_index_entry(match: PartMatch, prompt: Transcript, after: int, all_files: Sequence[CopiedFile]) -> None:
    """Matches an index entry whose end differs only in the agent's own wording, which a prediction shortens."""
    text, file = match.text, match.file
    word_ends = [word.end() for word in re.finditer(r"\S+", text)]
    # A binary search finds the longest run of words, from the entry's start, that the prompt contains.
    matching_words = bisect_left(word_ends, True, key=lambda end: prompt.find(text[:end]) is None)
    if file is None or matching_words < 2:
        return
    prefix = text[: word_ends[matching_words - 1]]
    span = prompt.find(prefix, after)
    if not span:
        return

    line_count = text.count("\n") + 1
    sent_entry = "\n".join(prompt.text[span.start :].split("\n", line_count)[:line_count])
    predicted_rest = text[len(prefix) :]
    sent_rest = sent_entry[len(prefix) :].partition("\n")[0]
    only_punctuation_differs = "\n" in prefix and not re.search(r"\w", predicted_rest)
    if not (_quotes_file(prefix, file) or only_punctuation_differs):
        return
    if _is_file_text(predicted_rest, prefix, file) or _is_file_text(sent_rest, prefix, file):
        return
    if not file.has_path_in(sent_entry) and any(other.has_path_in(sent_entry) for other in all_files):
        return

    match.claim(prompt, span, MatchKind.OTHER_FRAME)
    entry_end = span.start + len(sent_entry) if "\n" in predicted_rest else span.end + len(sent_rest)
    prompt.claim_prefix(Span(span.end, entry_end))


def _is_file_text(rest: str, prefix: str, file: CopiedFile) -> bool:
    """Tells whether the differing end of an index entry concerns the file's text, and not the agent's wording.

    A description that continues, or that is cut with an ellipsis, counts however few words differ.
    """
    text_at_boundary = prefix[-_DISTINCTIVE_LENGTH // 2 :] + rest[:4]
    continues_description = bool(rest) and text_at_boundary in file.description
    rest_without_paths = re.sub(r"\S*/\S*", "", rest)
    return continues_description or rest.startswith("…") or _quotes_file(rest_without_paths, file)


def _quotes_file(text: str, file: CopiedFile) -> bool:
    """Tells whether a text contains the first line of the file's description, or a distinctive phrase of the file."""
    first_line = (file.description or file.body).partition("\n")[0]
    if first_line and first_line in text:
        return True
    phrases = (text[start : start + _DISTINCTIVE_LENGTH] for start in range(len(text) - _DISTINCTIVE_LENGTH + 1))
    return any(phrase in file.description or phrase in file.text for phrase in phrases)


def _match_file_lines(match: PartMatch, prompt: Transcript, after: int, all_files: Sequence[CopiedFile]) -> None:
    """Searches for the file's own text without its frame: first as one block, and then line by line."""
    lines = match.file_lines
    if not lines:
        return
    is_short = len("".join(lines)) < _DISTINCTIVE_LENGTH
    if block := prompt.find("\n".join(lines), after, whole_lines=is_short):
        if not _belongs_to_duplicate(match, prompt, block, all_files):
            match.claim(prompt, block, MatchKind.OTHER_FRAME)
            match.sent_lines = lines
        return

    anchor = _first_distinctive_line(lines, prompt, after)
    if not anchor:
        match.first_missing_line = lines[0]
        return
    cursor = max(anchor.start - _MAX_FRAME_LENGTH, 0)
    for line in lines:
        # A short line is likely to occur elsewhere too, so it counts only close to the previous one.
        max_distance = _MAX_FRAME_LENGTH
        if len(line) >= _DISTINCTIVE_LENGTH:
            max_distance += 2 * len(match.text)
        span = next(filter(prompt.is_whole_lines, prompt.occurrences(line, cursor)), None)
        if span and span.start - cursor < max_distance:
            match.claim(prompt, span, MatchKind.PARTIAL)
            match.sent_lines.append(line)
            cursor = span.end
        elif not match.first_missing_line:
            match.first_missing_line = line


def _first_distinctive_line(lines: Sequence[str], prompt: Transcript, after: int) -> Span | None:
    for line in lines:
        if len(line) >= _DISTINCTIVE_LENGTH and (span := prompt.find(line, after, whole_lines=True)):
            return span
    return None


def _belongs_to_duplicate(match: PartMatch, prompt: Transcript, span: Span, all_files: Sequence[CopiedFile]) -> bool:
    """Tells whether the frame around `span` names another file with the same text, and not the predicted file."""
    text_before = prompt.text[max(span.start - _MAX_FRAME_LENGTH, 0) : span.start]
    text_after = prompt.text[span.end : span.end + _MAX_FRAME_LENGTH]
    text = prompt.text[span.start : span.end]
    named_files = [file for file in all_files if file.has_path_in(text_before + text_after) and text in file.text]
    return bool(named_files) and match.file not in named_files
