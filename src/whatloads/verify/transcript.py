"""A captured prompt, of which each stretch can be claimed for one file only."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENTITIES = {"&quot;": '"', "&apos;": "'", "&#39;": "'", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile(r"&(?:amp;)*+(?:quot;|apos;|#39;|lt;|gt;)?")
_SPACE = re.compile(r"[^\S\n]+")
_MARGIN = re.compile(r"(?:\d+(?:[.:→]| |$) ?|> ?)*+")


class Span(NamedTuple):
    start: int
    end: int


def normal(text: str) -> str:
    """Without what agents do to any text: escapes, line numbers, quotation marks at the margin, and blank space."""
    text = _ENTITY.sub(lambda match: _ENTITIES.get(match[0].replace("amp;", ""), "&"), text.replace("\ufeff", ""))
    lines = (line.strip() for line in _SPACE.sub(" ", text).split("\n"))
    return "\n".join(filter(None, (line[_margin(line) :] for line in lines)))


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

    def release(self, span: Span) -> None:
        self._claimed[span.start : span.end] = bytes(span.end - span.start)

    def find(self, needle: str, after: int = 0, *, whole_lines: bool = False) -> Span | None:
        """The first free place from `after` on, else the first at all."""
        for start in dict.fromkeys((after, 0)):
            for span in self.places(needle, start):
                if not whole_lines or self.is_whole_lines(span):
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
        return self.text[span.start - 1 : span.start] in ("", "\n") and self.text[span.end : span.end + 1] in ("", "\n")

    def free_lines(self) -> list[tuple[Span, str]]:
        """Each line, or the stretches of it, that no one has claimed."""
        found = []
        for stretch in re.finditer(b"\0+", self._claimed):
            for line in re.compile(r"\S(?:[^\n]*\S)?").finditer(self.text, *stretch.span()):
                found.append((Span(*line.span()), line[0]))
        return found

    def _splits_word(self, at: int) -> bool:
        pair = self.text[at - 1 : at + 1] if at else ""
        return len(pair) == 2 and pair.isalnum()
