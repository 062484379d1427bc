"""What the line-drawing widgets share: styles from the sheet, the keys that scroll, and fitting text to cells."""

from functools import cached_property
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar

from whatloads.tui.widgets.tones import Tones


class Lines(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "step(1)", "down", show=False, id="down"),
        Binding("up,k", "step(-1)", "up", show=False, id="up"),
        Binding("pagedown,ctrl+d", "page(1)", "page down", show=False, id="page-down"),
        Binding("pageup,ctrl+u", "page(-1)", "page up", show=False, id="page-up"),
        Binding("g,home", "step(-1000000000)", "top", show=False, id="top"),
        Binding("G,end", "step(1000000000)", "bottom", show=False, id="bottom"),
    ]

    @cached_property
    def _tones(self) -> Tones:
        return self.screen.query_one(Tones)

    def tone(self, name: str) -> Style:
        return self._tones.named(name)

    @cached_property
    def base_style(self) -> Style:
        """Textual blends it anew from all the ancestors, each time that it is asked."""
        return self.rich_style

    def notify_style_update(self) -> None:
        super().notify_style_update()
        vars(self).pop("base_style", None)

    def set_height(self, height: int) -> None:
        """Without a new layout, which would redraw every pane. The scroll bar is always there, so none is needed."""
        if height != self.virtual_size.height:
            self.set_reactive(Lines.virtual_size, Size(0, height))
            self.vertical_scrollbar.set_reactive(ScrollBar.window_virtual_size, height)
            self.vertical_scrollbar.refresh()
            self.scroll_y = min(self.scroll_y, self.max_scroll_y)

    def _scroll(self, top: int) -> None:
        self.scroll_to(y=max(top, 0), animate=False, immediate=True, force=True)

    def action_step(self, lines: int) -> None:
        self.scroll_to(y=min(max(self.scroll_y + lines, 0), self.max_scroll_y), animate=False, immediate=True)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * max(self.size.height - 1, 1))


def shorten(text: str, cells: int, *, in_middle: bool = False) -> str:
    """A path loses its middle, as its end says the most; a sentence loses its end."""
    if cell_len(text) <= cells:
        return text
    if cells < 2:
        return "…" * (cells > 0)
    if not in_middle:
        return set_cell_size(text, cells - 1).rstrip() + "…"
    name = text[max(text.rstrip("/").rfind("/"), 0) :]
    tail = cell_len(name) if cell_len(name) < cells else (cells - 1) * (2 if "/" in name[:1] else 1) // 3
    tail = max(tail, (cells - 1) // 2) if name.startswith("/") else tail
    return set_cell_size(text, cells - 1 - tail) + "…" + set_cell_size(text[::-1], tail)[::-1]
