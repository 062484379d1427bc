"""A long text in blocks, wrapped, with a gutter, light highlighting and a search."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from textual.strip import Strip

from whatloads.formats.reveal import STAND_IN, revealed
from whatloads.formats.text import visible_line
from whatloads.tui.widgets.lines import Lines, shorten

_GUTTER = 2
_MOST_MATCHES = 10_000
_WHOLE_LINE = re.compile(r"(?P<heading>#{1,6} )|(?P<frame>Contents of /|Base directory for |---$|```)")
_WITHIN_LINE = re.compile(
    r"(?P<code>`[^`]+`|(?<!\S)@[\w./~-]*\w)|(?P<frame></?[A-Za-z][^<>]*>)|(?P<strong>\*\*[^*]+\*\*)"
)


@dataclass(frozen=True, slots=True)
class Block:
    key: Hashable
    text: str
    tone: str
    """Of its gutter."""
    heading: str = ""
    """Drawn as a rule above it; no part of the text."""
    figure: str = ""
    cut: str = ""
    faint: bool = False
    changed: bool = False
    path: str | None = None


class _Wrapped(NamedTuple):
    text: str
    starts: list[int]


class Document(Lines):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: Sequence[Block] = ()
        self._marked: frozenset[int] = frozenset()
        self._wrapped: dict[str, _Wrapped] = {}
        self._width = 0
        self._tops = [0]
        self._wanted: re.Pattern[str] | None = None
        self.matches: list[tuple[int, int]] = []
        """Each as a block's index and an offset in its text."""
        self.match = 0

    def show(self, blocks: Sequence[Block], marked: Sequence[int] = (), *, jump: bool, lead: int = 0) -> None:
        """With `jump` it goes to `lead` lines above the first marked block, or to the top; else it stays put."""
        anchor = self._anchor()
        if blocks is not self.blocks:
            self.blocks = blocks
            self._lay_out()
        self._marked = frozenset(marked)
        if jump or not self._return_to(anchor):
            self._scroll(self._tops[marked[0]] - lead if marked else 0)
        self.refresh()

    def search(self, text: str) -> None:
        """Go to the first match at or after the top of the view."""
        self._wanted = re.compile(re.escape(text), re.IGNORECASE) if text else None
        self._find()
        rows = (self._row_of(*match) for match in self.matches)
        self.match = next((index for index, row in enumerate(rows) if row >= self.scroll_y), 0)
        self.next_match(0)

    def next_match(self, step: int) -> None:
        if self.matches:
            self.match = (self.match + step) % len(self.matches)
            row = self._row_of(*self.matches[self.match])
            if not self.scroll_y <= row < self.scroll_y + self.size.height:
                self._scroll(row - self.size.height // 3)
        self.refresh()

    def line_in_view(self) -> tuple[Block, str] | None:
        """The line of the current match, else the one at the top, and its block."""
        if not self.blocks:
            return None
        index, offset = self.matches[self.match] if self.matches else self._position(round(self.scroll_y))
        text = self._wrapped[self.blocks[index].text].text
        return self.blocks[index], text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0]

    def on_resize(self) -> None:
        if self._text_width() != self._width:
            anchor = self._anchor()
            self._lay_out()
            self._return_to(anchor)
        self._fit_height()

    def _text_width(self) -> int:
        return max((self.scrollable_content_region.width or 80) - _GUTTER - 1, 8)

    def _lay_out(self) -> None:
        known = self._wrapped if self._width == self._text_width() else {}
        self._width = self._text_width()
        self._wrapped = {block.text: known.get(block.text) or _wrap(block.text, self._width) for block in self.blocks}
        heights = (len(self._wrapped[b.text].starts) + bool(b.heading) + bool(b.cut) for b in self.blocks)
        self._tops = list(accumulate(heights, initial=0))
        self._fit_height()
        self._find()

    def _fit_height(self) -> None:
        # Room below the last block lets any block be scrolled to the top.
        total, height = self._tops[-1], self.size.height
        self.set_height(max(total, self._tops[-2] + height) if total > height else total)

    def _find(self) -> None:
        wanted = self._wanted
        found = (
            (index, match.start())
            for index, block in enumerate(self.blocks if wanted else ())
            for match in (wanted.finditer(self._wrapped[block.text].text) if wanted else ())
        )
        self.matches = list(islice(found, _MOST_MATCHES))
        self.match = min(self.match, max(len(self.matches) - 1, 0))

    def _position(self, row: int) -> tuple[int, int]:
        index = min(bisect_right(self._tops, row), len(self.blocks)) - 1
        block = self.blocks[index]
        starts = self._wrapped[block.text].starts
        return index, starts[min(max(row - self._tops[index] - bool(block.heading), 0), len(starts) - 1)]

    def _row_of(self, index: int, offset: int) -> int:
        block = self.blocks[index]
        return self._tops[index] + bool(block.heading) + bisect_right(self._wrapped[block.text].starts, offset) - 1

    def _anchor(self) -> tuple[Hashable, int] | None:
        if not self.blocks:
            return None
        index, offset = self._position(round(self.scroll_y))
        return self.blocks[index].key, offset

    def _return_to(self, anchor: tuple[Hashable, int] | None) -> bool:
        for index, block in enumerate(self.blocks if anchor else ()):
            if anchor and block.key == anchor[0]:
                self._scroll(self._row_of(index, anchor[1]) if anchor[1] else self._tops[index])
                return True
        return False

    def render_line(self, y: int) -> Strip:
        row, width = y + round(self.scroll_y), self.scrollable_content_region.width
        if row >= self._tops[-1]:
            return Strip.blank(width, self.base_style)
        index = bisect_right(self._tops, row) - 1
        pieces = self._pieces(index, row - self._tops[index])
        base = self.base_style
        segments = [Segment(text, base + self.tone(tone)) for text, tone in pieces if text]
        return Strip(segments).adjust_cell_length(width, base)

    def _pieces(self, index: int, row: int) -> list[tuple[str, str]]:
        block = self.blocks[index]
        marked = index in self._marked
        tone = "changed" if block.changed else block.tone
        if block.heading and row == 0:
            figure = f" {block.figure}" * bool(block.figure)
            heading = shorten(visible_line(block.heading), self._width - len(figure) - 2, in_middle=True)
            rule = "─" * (self._width - cell_len(heading) - len(figure) - 1)
            return [("┏ " if marked else "╭ ", tone), (f"{heading} ", tone), (rule + figure, "dim")]
        text, starts = self._wrapped[block.text]
        line = row - bool(block.heading)
        if line == len(starts):
            return [(shorten(f"✂ cut here: {block.cut}", self._width + _GUTTER), "truncated")]
        first, further = ("┣ ", "┃ ") if marked else ("  ", "  ") if block.faint else ("├ ", "│ ")
        gutter = further if row else first
        start, end = starts[line], starts[line + 1] if line + 1 < len(starts) else len(text)
        return [(gutter, tone), *self._highlighted(index, text, start, end - text.endswith("\n", start, end))]

    def _highlighted(self, index: int, text: str, start: int, end: int) -> list[tuple[str, str]]:
        line_start = max(text.rfind("\n", max(start - 2000, 0), start) + 1, start - 2000)
        line_end = found if (found := text.find("\n", end, end + 2000)) >= 0 else min(end + 2000, len(text))
        whole = _WHOLE_LINE.match(text, line_start, line_end)
        tones = ["dim" if self.blocks[index].faint else (whole and whole.lastgroup) or ""] * (end - start)

        def paint(match: re.Match[str], tone: str) -> None:
            for at in range(max(match.start(), start), min(match.end(), end)):
                tones[at - start] = tone

        if tones and not tones[0]:
            for match in _WITHIN_LINE.finditer(text, line_start, line_end):
                paint(match, match.lastgroup or "")
        for match in STAND_IN.finditer(text, line_start, line_end):
            paint(match, "hidden")
        for match in self._wanted.finditer(text, line_start, line_end) if self._wanted and self.matches else ():
            paint(match, "this-match" if self.matches[self.match] == (index, match.start()) else "match")
        pieces: list[tuple[str, str]] = []
        for char, tone in zip(text[start:end], tones, strict=True):
            if pieces and pieces[-1][1] == tone:
                pieces[-1] = (pieces[-1][0] + char, tone)
            else:
                pieces.append((char, tone))
        return pieces


def _wrap(source: str, width: int) -> _Wrapped:
    text = revealed(source).expandtabs(4)
    starts = []
    for row in re.finditer(rf".{{0,{width}}}\n|.{{1,{width}}}\Z|.{{1,{width}}} |.{{{width}}}", text):
        if row[0].isascii() or cell_len(row[0].rstrip()) <= width:
            starts.append(row.start())
        else:
            pieces = chop_cells(row[0].rstrip(), width)
            starts += accumulate(map(len, pieces[:-1]), initial=row.start())
    return _Wrapped(text, starts or [0])
