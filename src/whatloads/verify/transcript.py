"""Searches a captured prompt. A matched span is claimed, so that the same text cannot count for two files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_XML_ENTITIES = {"&quot;": '"', "&apos;": "'", "&#39;": "'", "&lt;": "<", "&gt;": ">"}
# Text can be escaped more than once, as in `&amp;lt;`.
_XML_ENTITY = re.compile(r"&(?:amp;)*+(?:quot;|apos;|#39;|lt;|gt;)?")
_SPACES_AND_CONTROLS = re.compile(r"(?:[^\S\n]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd])+")
# This matches line numbers and Markdown's `>` at the start of a line.
_LINE_PREFIX = re.compile(r"\A(?:\d+(?:[.:→]| |$) ?|> ?)*+")
_TRIMMED_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_CLAIMED = b"\1"
_UNCLAIMED = b"\0"


class Span(NamedTuple):
    start: int
    end: int


class UnclaimedLine(NamedTuple):
    span: Span
    text: str


def normalize(text: str) -> str:
    """Removes the formatting that agents apply to any text, so that a file and a prompt can be compared.

    XML escapes are decoded and spaces are collapsed. Line numbers, quote markers and blank lines are removed.
    """
    text = text.replace("\ufeff", "")
    text = _XML_ENTITY.sub(lambda match: _XML_ENTITIES.get(match[0].replace("amp;", ""), "&"), text)
    text = _SPACES_AND_CONTROLS.sub(" ", text)
    lines = [_LINE_PREFIX.sub("", line.strip()) for line in text.split("\n")]
    text = "\n".join(line for line in lines if line)
    return text.replace("\n</description>", "</description>")


class Transcript:
    """Holds a normalized prompt, and tracks which of its characters are claimed."""

    def __init__(self, prompt: str) -> None:
        self.text = normalize(prompt)
        self._claims = bytearray(_UNCLAIMED * len(self.text))

    def is_unclaimed(self, span: Span) -> bool:
        return self._claims.find(_CLAIMED, span.start, span.end) < 0

    def claim(self, span: Span) -> None:
        self._claims[span.start : span.end] = _CLAIMED * (span.end - span.start)

    def claim_prefix(self, span: Span) -> None:
        """Claims a span from its start up to the first character that is already claimed."""
        end = min(span.end, len(self.text))
        first_claimed = self._claims.find(_CLAIMED, span.start, end)
        self.claim(Span(span.start, first_claimed if first_claimed >= 0 else end))

    def find(self, needle: str, after: int = 0, *, whole_lines: bool = False, ends_line: bool = False) -> Span | None:
        """Returns the first unclaimed occurrence from `after` on, or else the first one anywhere."""
        starts = (after, 0) if after else (0,)
        for start in starts:
            for span in self.occurrences(needle, start):
                if whole_lines and not self.is_whole_lines(span):
                    continue
                if ends_line and not self._is_line_boundary(span.end):
                    continue
                return span
        return None

    def occurrences(self, needle: str, start: int = 0) -> Iterator[Span]:
        """Yields each unclaimed occurrence that neither starts nor ends in the middle of a word."""
        if not needle:
            return
        while (start := self.text.find(needle, start)) >= 0:
            span = Span(start, start + len(needle))
            if self.is_unclaimed(span) and not self._splits_word(span.start) and not self._splits_word(span.end):
                yield span
            start += 1

    def is_whole_lines(self, span: Span) -> bool:
        return self._is_line_boundary(span.start - 1) and self._is_line_boundary(span.end)

    def unclaimed_lines(self) -> list[UnclaimedLine]:
        """Returns the unclaimed lines. Of a line that is partly claimed, it returns each unclaimed piece."""
        lines = []
        for unclaimed in re.finditer(_UNCLAIMED + b"+", self._claims):
            for line in _TRIMMED_LINE.finditer(self.text, unclaimed.start(), unclaimed.end()):
                lines.append(UnclaimedLine(Span(line.start(), line.end()), line[0]))
        return lines

    def _is_line_boundary(self, index: int) -> bool:
        return index < 0 or index >= len(self.text) or self.text[index] == "\n"

    def _splits_word(self, index: int) -> bool:
        return 0 < index < len(self.text) and self.text[index - 1 : index + 1].isalnum()
