"""What the line-drawing widgets share: styles from the sheet, the keys that scroll, and fitting text to cells."""

from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.scroll_view import ScrollView

from whatloads.model import Status

_WITH_BACKGROUND = ("cursor", "resting-cursor", "match", "this-match", "hidden")
_TONES = (*Status, *_WITH_BACKGROUND, "bar", "changed", "code", "dim", "frame", "heading", "strong")


class Lines(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"tone--{tone}" for tone in _TONES}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "step(1)", "down", show=False, id="down"),
        Binding("up,k", "step(-1)", "up", show=False, id="up"),
        Binding("pagedown,ctrl+d", "page(1)", "page down", show=False, id="page-down"),
        Binding("pageup,ctrl+u", "page(-1)", "page up", show=False, id="page-up"),
        Binding("g,home", "step(-1000000000)", "top", show=False, id="top"),
        Binding("G,end", "step(1000000000)", "bottom", show=False, id="bottom"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._tones: dict[str, Style] = {}

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._tones = {}

    def tone(self, name: str) -> Style:
        if name not in self._tones:
            style = self.get_component_rich_style(f"tone--{name}") if name else Style()
            background = style.bgcolor if name in _WITH_BACKGROUND else None
            self._tones[name] = Style(color=style.color, bgcolor=background, bold=style.bold, dim=style.dim)
        return self._tones[name]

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
