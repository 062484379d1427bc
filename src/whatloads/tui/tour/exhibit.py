"""The exhibit shows a turn's files side by side. It replaces the panes while they would give the answer away."""

from collections.abc import Mapping

from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from whatloads.presentation.fitting import shorten

_TITLE_MARGIN = 6


class Exhibit(Horizontal):
    def show(self, files: Mapping[str, str]) -> None:
        self.remove_children()
        title_width = self.app.size.width // max(len(files), 1) - _TITLE_MARGIN
        paths_fit = all(len(path) <= title_width for path in files)
        for path, text in files.items():
            box = Static(Content(text.rstrip()))
            if paths_fit or "/" not in path:
                box.border_title = Content(path)
            else:
                folder, _, name = path.rpartition("/")
                box.border_title = Content(name)
                box.border_subtitle = Content(shorten(f"{folder}/", title_width, in_middle=True))
            self.mount(box)
