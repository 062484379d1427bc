"""The widgets that draw their own lines share this base class, and this way of fitting text to a width."""

from functools import cached_property
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar

from whatloads.tui.widgets.tones import Tones

_ALL_THE_WAY = 1_000_000_000
"""No list has this many lines."""


class Lines(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "step(1)", "down", show=False, id="down"),
        Binding("up,k", "step(-1)", "up", show=False, id="up"),
        Binding("pagedown,ctrl+d", "page(1)", "page down", show=False, id="page-down"),
        Binding("pageup,ctrl+u", "page(-1)", "page up", show=False, id="page-up"),
        Binding("g,home", f"step({-_ALL_THE_WAY})", "top", show=False, id="top"),
        Binding("G,end", f"step({_ALL_THE_WAY})", "bottom", show=False, id="bottom"),
    ]

    @cached_property
    def _tones(self) -> Tones:
        return self.screen.query_one(Tones)

    def tone(self, name: str) -> Style:
        return self._tones.named(name)

    @cached_property
    def base_style(self) -> Style:
        """The widget's own style. It is cached, because Textual blends it from all the ancestors on each call."""
        return self.rich_style

    def notify_style_update(self) -> None:
        super().notify_style_update()
        vars(self).pop("base_style", None)

    def set_height(self, height: int) -> None:
        """Set the number of lines without a new layout, which would redraw every pane. The scroll bar always shows."""
        if height != self.virtual_size.height:
            self.set_reactive(Lines.virtual_size, Size(0, height))
            self.vertical_scrollbar.set_reactive(ScrollBar.window_virtual_size, height)
            self.vertical_scrollbar.refresh()
            self.scroll_y = min(self.scroll_y, self.max_scroll_y)

    def scroll_to_line(self, top: int) -> None:
        self.scroll_to(y=max(top, 0), animate=False, immediate=True, force=True)

    def action_step(self, lines: int) -> None:
        self.scroll_to(y=min(max(self.scroll_y + lines, 0), self.max_scroll_y), animate=False, immediate=True)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * max(self.size.height - 1, 1))


def shorten(text: str, width: int, *, in_middle: bool = False) -> str:
    """Fit the text into `width` cells with an ellipsis. `in_middle` is for paths, whose end says the most."""
    if cell_len(text) <= width:
        return text
    if width <= 0:
        return ""
    if width == 1:
        return "…"
    room = width - 1
    if not in_middle:
        return set_cell_size(text, room).rstrip() + "…"
    tail_width = _tail_width(text, room)
    tail = set_cell_size(text[::-1], tail_width)[::-1]
    return f"{set_cell_size(text, room - tail_width)}…{tail}"


def _tail_width(path: str, room: int) -> int:
    """Return how much of the room goes to the end of the path. Its last name is kept whole if that fits."""
    last_slash = path.rstrip("/").rfind("/")
    last_name = path[max(last_slash, 0) :]
    if not last_name.startswith("/"):
        return room // 3
    if cell_len(last_name) <= room:
        return max(cell_len(last_name), room // 2)
    return room * 2 // 3
