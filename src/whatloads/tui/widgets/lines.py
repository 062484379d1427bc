"""The widgets that draw their own lines share this base class."""

from functools import cached_property
from typing import ClassVar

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
