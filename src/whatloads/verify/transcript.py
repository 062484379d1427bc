"""A captured prompt, of which each stretch can be claimed for one file only."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENTITIES = {"&quot;": '"', "&apos;": "'", "&#39;": "'", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile(r"&(?:amp;)*+(?:quot;|apos;|#39;|lt;|gt;)?")
_SPACE = re.compile(r"(?:[^\S\n]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd])+")
_MARGIN = re.compile(r"(?:\d+(?:[.:→]| |$) ?|> ?)*+")


class Span(NamedTuple):
    start: int
    end: int


def normal(text: str) -> str:
    """Without what agents do to any text: escapes, line numbers, quotation marks at the margin, and blank space."""
    text = _ENTITY.sub(lambda match: _ENTITIES.get(match[0].replace("amp;", ""), "&"), text.replace("\ufeff", ""))
    lines = (line.strip() for line in _SPACE.sub(" ", text).split("\n"))
    return "\n".join(filter(None, (line[_margin(line) :] for line in lines))).replace(
        "\n</description>", "</description>"
    )


def _margin(line: str) -> int:
    match = _MARGIN.match(line)
    return match.end() if match else 0


class Transcript:
    def __init__(self, prompt: str) -> None:
        self.text = normal(prompt)
        self._claimed = bytearray(len(self.text))

    def is_free(self, span: Span) -> bool:
        return self._claimed.find(1, *span) < 0

    def claim(self, span: Span) -> Span:
        self._claimed[span.start : span.end] = b"\1" * (span.end - span.start)
        return span

    def claim_free(self, span: Span) -> None:
        """As much of it, from its start, as is free."""
        end = min(span.end, len(self.text))
        self.claim(Span(span.start, taken if (taken := self._claimed.find(1, span.start, end)) >= 0 else end))

    def find(self, needle: str, after: int = 0, *, whole_lines: bool = False, ends_line: bool = False) -> Span | None:
        """The first free place from `after` on, else the first at all."""
        for start in dict.fromkeys((after, 0)):
            for span in self.places(needle, start):
                if self.is_whole_lines(span) or not (whole_lines or (ends_line and not self._is_break(span.end))):
                    return span
        return None

    def places(self, needle: str, start: int = 0) -> Iterator[Span]:
        """Those that are free, and split no word."""
        while needle and (start := self.text.find(needle, start)) >= 0:
            span = Span(start, start + len(needle))
            if self.is_free(span) and not self._splits_word(span.start) and not self._splits_word(span.end):
                yield span
            start += 1

    def is_whole_lines(self, span: Span) -> bool:
        return self._is_break(span.start - 1) and self._is_break(span.end)

    def free_lines(self) -> list[tuple[Span, str]]:
        """Each line, or the stretches of it, that no one has claimed."""
        found = []
        for stretch in re.finditer(b"\0+", self._claimed):
            for line in re.compile(r"\S(?:[^\n]*\S)?").finditer(self.text, *stretch.span()):
                found.append((Span(*line.span()), line[0]))
        return found

    def _is_break(self, at: int) -> bool:
        return at < 0 or self.text[at : at + 1] in ("", "\n")

    def _splits_word(self, at: int) -> bool:
        pair = self.text[at - 1 : at + 1] if at else ""
        return len(pair) == 2 and pair.isalnum()
