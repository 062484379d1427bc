"""The question that is asked before an unsaved pattern is dropped."""

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from whatloads.formats.text import visible_line
from whatloads.tui.screens.modal import Dialog

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft


class ConfirmDiscard(Dialog[bool]):
    """No key that opens this dialog confirms it, so a double key loses nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)"),
        Binding("n,escape", "dismiss(False)"),
    ]

    def __init__(self, draft: "Draft", verb: str) -> None:
        super().__init__()
        self._draft = draft
        self._verb = verb

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = f"{self._verb} without saving?"
            dialog.border_subtitle = "y discards the pattern, n or esc goes back to it"
            yield Static(Content(visible_line(describe_unsaved(self._draft))), classes="hint")
            yield Static(Content.styled(visible_line(self._draft.typed or "(no pattern)"), "bold"))


def describe_unsaved(draft: "Draft") -> str:
    rule = "a new rule" if draft.saved is None else draft.path
    return f"The pattern for {rule} is not saved:"
