"""The base class of the tabs whose rows lead to a place in a file."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from whatloads.tui.messages import RevealFile
from whatloads.tui.panes.pane import FOLD, TabPane
from whatloads.tui.widgets.outline import PriorityOutline


class FileLinkPane(TabPane):
    """A tab whose rows say something about a place in a file. Enter goes to that place."""

    OUTLINE = PriorityOutline
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "jump", "go there", id="go-there", tooltip="show the file, at the line", priority=True),
        FOLD,
    ]

    def redraw(self) -> None:
        super().redraw()
        if self.outline.has_focus:
            self.outline.announce()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not self.entry.has_focus if action == "jump" else super().check_action(action, parameters)

    def action_jump(self) -> None:
        row = self.outline.current
        if not self.outline.toggle_fold() and row and row.selection and row.selection.path:
            self.post_message(RevealFile(row.selection.path))
