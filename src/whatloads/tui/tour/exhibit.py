"""The exhibit shows a turn's files side by side. It replaces the panes while they would give the answer away."""

from collections.abc import Mapping

from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from whatloads.tui.widgets.lines import shorten


class Exhibit(Horizontal):
    def show(self, files: Mapping[str, str]) -> None:
        self.remove_children()
        for path, text in files.items():
            box = Static(Content(text.rstrip()))
            box.border_title = Content(shorten(path, self.app.size.width // len(files) - 6, in_middle=True))
            self.mount(box)
