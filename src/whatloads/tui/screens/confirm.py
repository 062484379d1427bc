"""This dialog shows a diff, and asks whether to write it."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from whatloads.formats.text import visible_line
from whatloads.tui.screens.modal import Dialog

_COLOURS = {"+": "$text-success", "-": "$text-error", "@": "$text-muted"}


class ConfirmDiff(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,ctrl+s", "dismiss(True)"),
        Binding("escape,q", "dismiss(False)"),
    ]

    def __init__(self, path: str, lines: Sequence[str], warnings: Sequence[str]) -> None:
        super().__init__()
        self._path, self._lines, self._warnings = path, lines, warnings

    def compose(self) -> ComposeResult:
        lines = [Content.styled(visible_line(line), _COLOURS.get(line[:1], "")) for line in self._lines]
        lines += [Content.styled(f"\n⚠ {visible_line(warning)}", "$text-warning") for warning in self._warnings]
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = Content(visible_line(f"Save {self._path}"))
            dialog.border_subtitle = "enter saves, esc goes back"
            yield Static(Content("\n").join(lines))
