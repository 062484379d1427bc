"""The style sheet's colours, for the widgets that draw their own lines."""

from typing import ClassVar

from rich.style import Style
from textual.widget import Widget

from whatloads.model import Status

_WITH_BACKGROUND = ("cursor", "resting-cursor", "match", "this-match", "hidden")
_TONES = (*Status, *_WITH_BACKGROUND, "bar", "changed", "code", "dim", "frame", "heading", "strong")


class Tones(Widget):
    """One unseen widget has them for all: Textual works each out anew whenever its widget is restyled."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {f"tone--{tone}" for tone in _TONES}

    def __init__(self) -> None:
        super().__init__()
        self._known: dict[str, Style] = {}

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._known = {}

    def named(self, name: str) -> Style:
        if name not in self._known:
            style = self.get_component_rich_style(f"tone--{name}") if name else Style()
            background = style.bgcolor if name in _WITH_BACKGROUND else None
            self._known[name] = Style(color=style.color, bgcolor=background, bold=style.bold, dim=style.dim)
        return self._known[name]
