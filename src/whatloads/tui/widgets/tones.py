"""A tone is a named style from tones.tcss, for the widgets that draw their own lines. Each status is a tone too."""

from typing import ClassVar

from rich.style import Style
from textual.widget import Widget

from whatloads.model import Status
from whatloads.tui.theme import colour_of

_WITH_BACKGROUND = ("cursor", "resting-cursor", "match", "this-match", "hidden")
_TONES = (*Status, *_WITH_BACKGROUND, "bar", "changed", "code", "dim", "frame", "heading", "strong")


class Tones(Widget):
    """One hidden widget resolves the tones for all others, because Textual does so again on each restyle."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {f"tone--{tone}" for tone in _TONES}
    DEFAULT_CSS = "\n".join(f"Tones > .tone--{status} {{ color: {colour_of(status)}; }}" for status in Status)

    def __init__(self) -> None:
        super().__init__()
        self._resolved: dict[str, Style] = {}

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._resolved = {}

    def named(self, name: str) -> Style:
        if name not in self._resolved:
            style = self.get_component_rich_style(f"tone--{name}") if name else Style()
            background = style.bgcolor if name in _WITH_BACKGROUND else None
            self._resolved[name] = Style(color=style.color, bgcolor=background, bold=style.bold, dim=style.dim)
        return self._resolved[name]
