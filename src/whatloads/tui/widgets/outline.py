"""A foldable list with a cursor that keeps its place when the rows are made anew."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from whatloads.formats.text import visible_line
from whatloads.presentation.signs import bar, signed
from whatloads.tui.messages import FocusPreview, Select
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.lines import Lines, shorten

_FIGURE_WIDTH = 8
_NARROWEST_WITH_BARS = 60


@dataclass(slots=True)
class Row:
    key: Hashable
    title: str
    selection: Selection | None = None
    """None for a row that the cursor passes over."""
    depth: int = 0
    is_open: bool | None = None
    glyph: str = ""
    glyph_tone: str = ""
    tone: str = ""
    note: str = ""
    figures: Callable[[], tuple[str, ...]] | tuple[str, ...] = ()
    """Right-aligned columns; a function if they are worth working out only once the row is seen."""
    figure_tone: str = ""
    share: tuple[int, int] | None = None
    """A bar: this row's tokens, and those of a full bar."""
    change: int | None = None
    cells: Callable[[], list[tuple[str, str]]] | None = None
    """Further pieces at the right, each with its tone."""
    badge: tuple[str, str] | None = None
    """A word before the figures, with its tone."""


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
        self.looks_focused = False
        """For a list whose cursor is moved from an input."""

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.cursor < len(self.rows) else None

    def is_open(self, key: Hashable, by_default: bool) -> bool:
        return self._folds.get(key, by_default)

    def set_open(self, key: Hashable, is_open: bool) -> None:
        self._folds[key] = is_open
        self.rebuild()

    def rebuild(self) -> None:
        before, height_on_screen = self.current, self.cursor - round(self.scroll_y)
        self.rows = list(self._make_rows())
        self.set_height(len(self.rows))
        found = self.index_of(before.key) if before else None
        self.cursor = self._selectable_near(self.cursor if found is None else found, 1)
        if found is not None and 0 <= height_on_screen < self.size.height and self.scroll_y:
            self._scroll(found - height_on_screen)
        if self.has_focus or self.looks_focused:
            self._reveal(self.cursor)
            if before and found is None:
                self.announce()
        self.refresh()

    def pin_open(self, keys: Iterable[Hashable]) -> None:
        self._folds.update(dict.fromkeys(keys, True))

    def ancestors_of_cursor(self) -> Iterator[Hashable]:
        depth = self.current.depth if self.current else 0
        for row in reversed(self.rows[: self.cursor]):
            if row.depth < depth:
                depth = row.depth
                yield row.key

    def move_to_first_match(self) -> None:
        """Past the headings of the groups that a filter has opened."""
        self.move_to(next((index for index, row in enumerate(self.rows) if row.selection and not row.is_open), 0))

    def index_of(self, key: Hashable) -> int | None:
        return next((index for index, row in enumerate(self.rows) if row.key == key), None)

    def move_to(self, index: int, direction: int = 1) -> None:
        self.cursor = self._selectable_near(index, direction)
        self._reveal(0 if not any(row.selection for row in self.rows[: min(self.cursor, 3)]) else self.cursor)
        self._reveal(min(self.cursor + 1, len(self.rows) - 1))
        self._reveal(self.cursor)
        self.refresh()
        self.announce()

    def place_cursor(self, index: int) -> None:
        """Quietly, with a little of what is around it in view."""
        self.cursor = self._selectable_near(index, 1)
        self.bring_into_view(max(self.cursor - 2, 0), min(self.cursor + 2, len(self.rows) - 1))
        self.refresh()

    def bring_into_view(self, first: int, last: int) -> None:
        self._reveal(last)
        self._reveal(first)

    def announce(self) -> None:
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
            self.move_to(next((at for at in range(self.cursor, -1, -1) if self.rows[at].depth < row.depth), 0))

    def action_enter(self) -> None:
        if not self.toggle_fold():
            self.post_message(FocusPreview())

    def toggle_fold(self) -> bool:
        if (row := self.current) and row.is_open is not None:
            self.set_open(row.key, not row.is_open)
            return True
        return False

    def _selectable_near(self, index: int, direction: int) -> int:
        index = min(max(index, 0), max(len(self.rows) - 1, 0))
        ahead = range(index, len(self.rows) if direction > 0 else -1, direction)
        behind = range(index, -1 if direction > 0 else len(self.rows), -direction)
        return next((at for way in (ahead, behind) for at in way if self.rows and self.rows[at].selection), index)

    def _reveal(self, index: int) -> None:
        top = round(self.scroll_y)
        if self.size.height and not top <= index < top + self.size.height:
            self._scroll(index if index < top else index - self.size.height + 1)

    def render_line(self, y: int) -> Strip:
        index, width = y + round(self.scroll_y), self.scrollable_content_region.width
        base = self.base_style
        if index >= len(self.rows):
            return Strip.blank(width, base)
        row = self.rows[index]
        cells = _cells(row, width)
        if index == self.cursor and row.selection:
            is_active = self.has_focus or self.looks_focused
            if not self.app.current_theme.ansi:
                base += Style(bgcolor=self.tone("cursor" if is_active else "resting-cursor").bgcolor)
            elif is_active:  # the terminal's own colours cannot be blended
                base, cells = base + Style(reverse=True), [(text, "") for text, _ in cells]
        segments = [Segment(text, base + self.tone(tone)) for text, tone in cells if text]
        return Strip(segments).adjust_cell_length(width, base)


def path_rows(row: Row, width: int) -> list[Row]:
    """A row whose title is a path. One that does not fit takes two: its middle may be what tells it from others."""
    folder, _, name = row.title.rstrip("/").rpartition("/")
    room = width - 5 - 6 * bool(row.figures) - len(row.note)
    if not folder or cell_len(row.title) <= room:
        return [row]
    row.title = name + "/" * row.title.endswith("/")
    return [row, Row(None, shorten(visible_line(folder), width - 6), depth=row.depth + 3, tone="dim")]


def _cells(row: Row, width: int) -> list[tuple[str, str]]:
    """A row as pieces of text, each with its tone."""
    figures = row.figures() if callable(row.figures) else row.figures
    narrow = width < _NARROWEST_WITH_BARS
    right = [
        (
            "".join(f" {figure:>{0 if narrow and len(figures) == 1 else _FIGURE_WIDTH - 1}}" for figure in figures),
            row.figure_tone,
        )
    ]
    right += row.cells() if row.cells else ()
    if row.share and not narrow:
        cells = width // 6
        right.insert(0, (f" {bar(*row.share, cells):{cells}}", "bar"))
    if row.badge:
        right.insert(0, row.badge)
    if row.change is not None:
        right.insert(0, (f" {signed(row.change) if row.change else 'changed'}" + " " * narrow, "changed"))
    arrow = "" if row.is_open is None else "▾ " if row.is_open else "▸ "
    indent = " " * min((1 if narrow else 2) * row.depth + 1, width // 3)
    left = [(indent + arrow, "dim"), (f"{row.glyph} " * bool(row.glyph), row.glyph_tone)]
    room = width - sum(cell_len(text) for text, _ in left + right) - 1
    title = shorten(visible_line(row.title), room, in_middle=" " not in row.title or "/" in row.title[:40])
    room -= cell_len(title)
    note = f"  {shorten(visible_line(row.note), room - 2)}" if row.note and room > 6 else ""
    return [*left, (title, row.tone), (note + " " * (room - cell_len(note)), "dim"), *right]
