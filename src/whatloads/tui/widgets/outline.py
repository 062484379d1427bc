"""An outline is a foldable list whose cursor keeps its place when the rows are rebuilt."""

import textwrap
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from whatloads.formats.text import visible_line
from whatloads.presentation.fitting import shorten
from whatloads.presentation.signs import bar, signed
from whatloads.tui.messages import FocusPreview, Select
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.lines import Lines

_FIGURE_WIDTH = 8
_NARROWEST_WITH_BARS = 60
_WRAP_MARGIN = 4
"""Wrapped text leaves this many columns free, so that it fits beside a row's margins and the scroll bar."""
_NARROWEST_WRAP = 10
_ARROWS = {None: "", True: "▾ ", False: "▸ "}


@dataclass(slots=True)
class Row:
    """One line of an outline. Its key identifies it when the rows are rebuilt. A tone names a style of `Tones`."""

    key: Hashable
    title: str
    selection: Selection | None = None
    """The cursor skips a row that has no selection."""
    _: KW_ONLY
    depth: int = 0
    is_open: bool | None = None
    """This is None for a row that cannot be folded."""
    glyph: str = ""
    glyph_tone: str = ""
    tone: str = ""
    note: str = ""
    figures: Callable[[], tuple[str, ...]] | tuple[str, ...] = ()
    """These are right-aligned columns. A function is called only when the row is drawn."""
    figure_tone: str = ""
    share: tuple[int, int] | None = None
    """The row shows a bar for these two numbers: its own tokens, and the tokens of a full bar."""
    change: int | None = None
    cells: Callable[[], list[tuple[str, str]]] | None = None
    """This returns further pieces of text for the right edge, each with its tone."""
    badge: tuple[str, str] | None = None
    """This word, in this tone, stands before the figures."""
    opens_here: bool = False
    """When a list gets its first rows, the cursor starts on the first row that has this."""


class Outline(Lines):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "unfold", "unfold", show=False, id="unfold"),
        Binding("left,h", "fold", "fold, or go to the parent", show=False, id="fold"),
        Binding("enter", "enter", "fold, or read in the preview", show=False, id="enter"),
    ]

    def __init__(self, make_rows: Callable[[], Iterable[Row]]) -> None:
        super().__init__()
        self._make_rows = make_rows
        self._folds: dict[Hashable, bool] = {}
        self.rows: list[Row] = []
        self.cursor = 0
        self.is_quiet_on_focus = False
        """If this is set, the selection stays as it is the next time that the list gets the focus."""
        self.looks_focused = False
        """This is set while an input has the focus and moves this list's cursor."""

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.cursor < len(self.rows) else None

    def is_open(self, key: Hashable, by_default: bool) -> bool:
        return self._folds.get(key, by_default)

    def set_open(self, key: Hashable, is_open: bool) -> None:
        self._folds[key] = is_open
        self.rebuild()

    def rebuild(self) -> None:
        """Make the rows again. The cursor stays on the row with the same key, at the same height on the screen."""
        previous_row = self.current
        height_on_screen = self.cursor - round(self.scroll_y)
        self.rows = list(self._make_rows())
        self.set_height(len(self.rows))
        new_index = None
        if previous_row and previous_row.selection:
            new_index = self.index_of(previous_row.key)
        else:  # The list was empty, or held only a remark such as "Checking the files…".
            self.cursor = next((index for index, row in enumerate(self.rows) if row.opens_here), self.cursor)
        self.cursor = self._selectable_near(self.cursor if new_index is None else new_index, 1)
        if new_index is not None and 0 <= height_on_screen < self.size.height and self.scroll_y:
            self.scroll_to_line(new_index - height_on_screen)
        if self.has_focus or self.looks_focused:
            self._reveal(self.cursor)
            if new_index is None:
                self.announce()
        self.refresh()

    def pin_open(self, keys: Iterable[Hashable]) -> None:
        """Unfold these rows from the next rebuild on."""
        self._folds.update(dict.fromkeys(keys, True))

    def ancestors_of_cursor(self) -> Iterator[Hashable]:
        depth = self.current.depth if self.current else 0
        for row in reversed(self.rows[: self.cursor]):
            if row.depth < depth:
                depth = row.depth
                yield row.key

    def move_to_first_match(self) -> None:
        """Move past the headings of the groups that a filter has opened."""
        self.move_to(next((index for index, row in enumerate(self.rows) if row.selection and not row.is_open), 0))

    def index_of(self, key: Hashable) -> int | None:
        return next((index for index, row in enumerate(self.rows) if row.key == key), None)

    def move_to(self, index: int, direction: int = 1) -> None:
        self.cursor = self._selectable_near(index, direction)
        is_below_headings_only = not any(row.selection for row in self.rows[: min(self.cursor, 3)])
        self._reveal(0 if is_below_headings_only else self.cursor)
        self._reveal(min(self.cursor + 1, len(self.rows) - 1))
        self._reveal(self.cursor)
        self.refresh()
        self.announce()

    def place_cursor(self, index: int) -> None:
        """Move the cursor without selecting its row, and show the rows around it."""
        self.cursor = self._selectable_near(index, 1)
        self.bring_into_view(max(self.cursor - 2, 0), min(self.cursor + 2, len(self.rows) - 1))
        self.refresh()

    def bring_into_view(self, first: int, last: int) -> None:
        self._reveal(last)
        self._reveal(first)

    def announce(self) -> None:
        """Select the row under the cursor."""
        if self.current and self.current.selection:
            # Textual stops a message once it has bubbled to its sender, which may be the pane that called this.
            self.post_message(Select(self.current.selection).set_sender(self))

    def on_focus(self) -> None:
        if not self.is_quiet_on_focus:
            self.announce()
        self.is_quiet_on_focus = False

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := offset.y + round(self.scroll_y)) < len(self.rows):
            self.move_to(index, -1)
            if self.rows[index].is_open is not None:
                self.toggle_fold()
            elif event.chain == 2:
                self.app.simulate_key("space")

    def action_step(self, lines: int) -> None:
        self.move_to(self.cursor + lines, 1 if lines > 0 else -1)

    def action_unfold(self) -> None:
        if (row := self.current) and row.is_open is False:
            self.set_open(row.key, True)
        elif row and row.is_open:
            self.action_step(1)

    def action_fold(self) -> None:
        if (row := self.current) and row.is_open:
            self.set_open(row.key, False)
        elif row and row.depth:
            parents = (index for index in range(self.cursor, -1, -1) if self.rows[index].depth < row.depth)
            self.move_to(next(parents, 0))

    def action_enter(self) -> None:
        if not self.toggle_fold():
            self.post_message(FocusPreview())

    def toggle_fold(self) -> bool:
        """Fold or unfold the current row, and return whether it is a row that folds."""
        if (row := self.current) and row.is_open is not None:
            self.set_open(row.key, not row.is_open)
            return True
        return False

    def _selectable_near(self, index: int, direction: int) -> int:
        """Return the nearest selectable row in this direction, or else in the opposite one."""
        if not self.rows:
            return 0
        index = min(max(index, 0), len(self.rows) - 1)
        downward, upward = range(index, len(self.rows)), range(index, -1, -1)
        candidates = chain(downward, upward) if direction > 0 else chain(upward, downward)
        return next((candidate for candidate in candidates if self.rows[candidate].selection), index)

    def _reveal(self, index: int) -> None:
        top = round(self.scroll_y)
        if self.size.height and not top <= index < top + self.size.height:
            self.scroll_to_line(index if index < top else index - self.size.height + 1)

    def render_line(self, y: int) -> Strip:
        index, width = y + round(self.scroll_y), self.scrollable_content_region.width
        base = self.base_style
        if index >= len(self.rows):
            return Strip.blank(width, base)
        row = self.rows[index]
        pieces = _pieces(row, width)
        if index == self.cursor and row.selection:
            is_active = self.has_focus or self.looks_focused
            if not self.app.current_theme.ansi:
                base += Style(bgcolor=self.tone("cursor" if is_active else "resting-cursor").bgcolor)
            elif is_active:  # the terminal's own colours cannot be blended
                base += Style(reverse=True)
                pieces = [(text, "") for text, _ in pieces]
        segments = [Segment(text, base + self.tone(tone)) for text, tone in pieces if text]
        return Strip(segments).adjust_cell_length(width, base)


class PriorityOutline(Outline):
    """The list of a pane whose Enter has priority. Its moves need that too, or Enter would overtake them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True) for binding in Binding.make_bindings(Lines.BINDINGS)
    ]


def wrapped_rows(text: str, depth: int, width: int, *, tone: str = "dim") -> Iterator[Row]:
    """Wrap the text into rows that the cursor skips."""
    lines = textwrap.wrap(text, max(width - depth - _WRAP_MARGIN, _NARROWEST_WRAP), break_on_hyphens=False)
    return (Row(None, line, depth=depth, tone=tone) for line in lines)


def path_rows(row: Row, width: int) -> list[Row]:
    """Split a row whose title is a long path into its name and its folder, because its middle may matter too."""
    folder, _, name = row.title.rstrip("/").rpartition("/")
    room = width - 5 - len(row.note)
    if row.figures:
        room -= 6
    if not folder or cell_len(row.title) <= room:
        return [row]
    row.title = f"{name}/" if row.title.endswith("/") else name
    return [row, Row(None, shorten(visible_line(folder), width - 6), depth=row.depth + 3, tone="dim")]


def _pieces(row: Row, width: int) -> list[tuple[str, str]]:
    """Return the row as pieces of text, each with its tone. The title and the note get the room that is left."""
    left, right = _left_pieces(row, width), _right_pieces(row, width)
    room = width - sum(cell_len(text) for text, _ in left + right) - 1
    is_path = " " not in row.title or "/" in row.title[:40]
    title = shorten(visible_line(row.title), room, in_middle=is_path)
    room -= cell_len(title)
    note = f"  {shorten(visible_line(row.note), room - 2)}" if row.note and room > 6 else ""
    padding = " " * (room - cell_len(note))
    return [*left, (title, row.tone), (note + padding, "dim"), *right]


def _left_pieces(row: Row, width: int) -> list[tuple[str, str]]:
    indent_per_level = 1 if width < _NARROWEST_WITH_BARS else 2
    indent = " " * min(indent_per_level * row.depth + 1, width // 3)
    pieces = [(indent + _ARROWS[row.is_open], "dim")]
    if row.glyph:
        pieces.append((f"{row.glyph} ", row.glyph_tone))
    return pieces


def _right_pieces(row: Row, width: int) -> list[tuple[str, str]]:
    is_narrow = width < _NARROWEST_WITH_BARS
    pieces = []
    if row.change is not None:
        change = signed(row.change) if row.change else "changed"
        pieces.append((f" {change} " if is_narrow else f" {change}", "changed"))
    if row.badge:
        pieces.append(row.badge)
    if row.share and not is_narrow:
        bar_width = width // 6
        pieces.append((f" {bar(*row.share, bar_width):{bar_width}}", "bar"))
    figures = row.figures() if callable(row.figures) else row.figures
    figure_width = 0 if is_narrow and len(figures) == 1 else _FIGURE_WIDTH - 1
    pieces.append(("".join(f" {figure:>{figure_width}}" for figure in figures), row.figure_tone))
    if row.cells:
        pieces += row.cells()
    return pieces
