"""A document shows a long text in blocks, wrapped, with a gutter, light highlighting and a search."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, islice
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from textual.strip import Strip

from whatloads.formats.reveal import STAND_IN, revealed
from whatloads.formats.text import visible_line
from whatloads.presentation.fitting import shorten
from whatloads.tui.widgets.lines import Lines

_GUTTER = 2
_MOST_MATCHES = 10_000
_HIGHLIGHT_CONTEXT = 2000  # Highlighting looks this many characters either way, however long the line is.
_WHOLE_LINE = re.compile(r"(?P<heading>#{1,6} )|(?P<frame>Contents of /|Base directory for |---$|```)")
_WITHIN_LINE = re.compile(
    r"(?P<code>`[^`]+`|(?<!\S)@[\w./~-]*\w)|(?P<frame></?[A-Za-z][^<>]*>)|(?P<strong>\*\*[^*]+\*\*)"
)


@dataclass(frozen=True, slots=True)
class Block:
    key: Hashable
    text: str
    tone: str
    """The gutter is drawn in this tone."""
    heading: str = ""
    """The heading is drawn as a divider above the block. It is not part of the text."""
    figure: str = ""
    cut: str = ""
    faint: bool = False
    changed: bool = False
    path: str | None = None


class _Wrapped(NamedTuple):
    text: str
    starts: list[int]
    """Each row on the screen starts at one of these offsets."""


class Document(Lines):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: Sequence[Block] = ()
        self._marked: frozenset[int] = frozenset()
        self._wrapped: dict[str, _Wrapped] = {}
        self._width = 0
        self._tops = [0]
        """This holds the first row of each block, and then the total number of rows."""
        self._search_pattern: re.Pattern[str] | None = None
        self.matches: list[tuple[int, int]] = []
        """Each match is a block's index and an offset in its text."""
        self.match = 0

    def show(self, blocks: Sequence[Block], marked: Sequence[int] = (), *, jump: bool, lead: int = 0) -> None:
        """Show the blocks. With `jump`, scroll to `lead` lines above the first marked one, or to the top."""
        anchor = self._anchor()
        if blocks is not self.blocks:
            self.blocks = blocks
            self._lay_out()
        self._marked = frozenset(marked)
        if jump or not self._return_to(anchor):
            self.scroll_to_line(self._tops[marked[0]] - lead if marked else 0)
        self.refresh()

    def search(self, text: str) -> None:
        """Go to the first match at or after the top of the view."""
        self._search_pattern = re.compile(re.escape(text), re.IGNORECASE) if text else None
        self._find()
        rows = (self._row_of(*match) for match in self.matches)
        self.match = next((index for index, row in enumerate(rows) if row >= self.scroll_y), 0)
        self.next_match(0)

    def next_match(self, step: int) -> None:
        if self.matches:
            self.match = (self.match + step) % len(self.matches)
            row = self._row_of(*self.matches[self.match])
            if not self.scroll_y <= row < self.scroll_y + self.size.height:
                self.scroll_to_line(row - self.size.height // 3)
        self.refresh()

    def line_in_view(self) -> tuple[Block, str] | None:
        """Return the block and the text of the line with the current match, or else of the top line."""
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
        heights = (
            len(self._wrapped[block.text].starts) + bool(block.heading) + bool(block.cut) for block in self.blocks
        )
        self._tops = list(accumulate(heights, initial=0))
        self._fit_height()
        self._find()

    def _fit_height(self) -> None:
        # Room below the last block lets any block be scrolled to the top.
        total, height = self._tops[-1], self.size.height
        self.set_height(max(total, self._tops[-2] + height) if total > height else total)

    def _find(self) -> None:
        self.matches = list(islice(self._all_matches(), _MOST_MATCHES))
        self.match = min(self.match, max(len(self.matches) - 1, 0))

    def _all_matches(self) -> Iterator[tuple[int, int]]:
        if self._search_pattern:
            for index, block in enumerate(self.blocks):
                for match in self._search_pattern.finditer(self._wrapped[block.text].text):
                    yield index, match.start()

    def _position(self, row: int) -> tuple[int, int]:
        """Return the index of the block that is drawn in this row, and the row's offset in its text."""
        index = min(bisect_right(self._tops, row), len(self.blocks)) - 1
        block = self.blocks[index]
        starts = self._wrapped[block.text].starts
        return index, starts[min(max(row - self._tops[index] - bool(block.heading), 0), len(starts) - 1)]

    def _row_of(self, index: int, offset: int) -> int:
        block = self.blocks[index]
        return self._tops[index] + bool(block.heading) + bisect_right(self._wrapped[block.text].starts, offset) - 1

    def _anchor(self) -> tuple[Hashable, int] | None:
        """Return the key of the block at the top of the view, and the offset in it."""
        if not self.blocks:
            return None
        index, offset = self._position(round(self.scroll_y))
        return self.blocks[index].key, offset

    def _return_to(self, anchor: tuple[Hashable, int] | None) -> bool:
        """Scroll to the anchor, and return whether its block is still there."""
        if anchor is None:
            return False
        key, offset = anchor
        for index, block in enumerate(self.blocks):
            if block.key == key:
                self.scroll_to_line(self._row_of(index, offset) if offset else self._tops[index])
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
            figure = f" {block.figure}" if block.figure else ""
            heading = shorten(visible_line(block.heading), self._width - len(figure) - 2, in_middle=True)
            rule = "─" * (self._width - cell_len(heading) - len(figure) - 1)
            return [("┏ " if marked else "╭ ", tone), (f"{heading} ", tone), (rule + figure, "dim")]
        text, starts = self._wrapped[block.text]
        line = row - bool(block.heading)
        if line == len(starts):
            return [(shorten(f"✂ cut here: {block.cut}", self._width + _GUTTER), "truncated")]
        if marked:
            gutter = "┃ " if row else "┣ "
        elif block.faint:
            gutter = "  "
        else:
            gutter = "│ " if row else "├ "
        start = starts[line]
        end = starts[line + 1] if line + 1 < len(starts) else len(text)
        if text.endswith("\n", start, end):
            end -= 1
        return [(gutter, tone), *self._highlighted(index, text, start, end)]

    def _highlighted(self, index: int, text: str, start: int, end: int) -> list[tuple[str, str]]:
        """Split `text[start:end]`, which is one row of a wrapped line, into pieces with their tones."""
        line_start, line_end = _line_around(text, start, end)
        line_tone = ""
        if self.blocks[index].faint:
            line_tone = "dim"
        elif whole_line := _WHOLE_LINE.match(text, line_start, line_end):
            line_tone = whole_line.lastgroup or ""
        tones = [line_tone] * (end - start)

        def paint(match: re.Match[str], tone: str) -> None:
            for at in range(max(match.start(), start), min(match.end(), end)):
                tones[at - start] = tone

        if not line_tone:
            for match in _WITHIN_LINE.finditer(text, line_start, line_end):
                paint(match, match.lastgroup or "")
        for match in STAND_IN.finditer(text, line_start, line_end):
            paint(match, "hidden")
        if self._search_pattern and self.matches:
            for match in self._search_pattern.finditer(text, line_start, line_end):
                paint(match, "this-match" if self.matches[self.match] == (index, match.start()) else "match")
        runs = groupby(range(start, end), key=lambda offset: tones[offset - start])
        return [("".join(text[offset] for offset in offsets), tone) for tone, offsets in runs]


def _line_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the offsets of the line that contains this range, within `_HIGHLIGHT_CONTEXT` of it."""
    earliest = max(start - _HIGHLIGHT_CONTEXT, 0)
    latest = min(end + _HIGHLIGHT_CONTEXT, len(text))
    newline_before, newline_after = text.rfind("\n", earliest, start), text.find("\n", end, latest)
    return max(newline_before + 1, earliest), latest if newline_after < 0 else newline_after


def _wrap(source: str, width: int) -> _Wrapped:
    text = revealed(source).expandtabs(4)
    starts = []
    # A row ends at a newline, at the end of the text, after the last space that fits, or else at the full width.
    for row in re.finditer(rf".{{0,{width}}}\n|.{{1,{width}}}\Z|.{{1,{width}}} |.{{{width}}}", text):
        if row[0].isascii() or cell_len(row[0].rstrip()) <= width:
            starts.append(row.start())
        else:
            pieces = chop_cells(row[0].rstrip(), width)
            starts += accumulate(map(len, pieces[:-1]), initial=row.start())
    return _Wrapped(text, starts or [0])
