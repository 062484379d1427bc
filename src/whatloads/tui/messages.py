"""Panes send these messages up to the main screen, which alone changes the app's state."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

from whatloads.tui.edits import Edit
from whatloads.tui.selection import Selection

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft


@dataclass
class Select(Message):
    """A list's cursor has moved to a row with this selection."""

    selection: Selection


@dataclass
class EditScenario(Message):
    """The message carries an edit rather than a new scenario, so that two quick keys cannot undo each other."""

    edit: Edit
    then_select: Selection | None = None
    """This is selected when the new context arrives, because it means nothing in the old one."""


@dataclass
class HighlightRule(Message):
    """Mark the files that this rule matches in the tree. None removes the marks."""

    rule_path: str | None


@dataclass
class RevealFile(Message):
    """Show this file in the tree, and focus the preview."""

    path: str


@dataclass
class FilePicked(Message):
    """The tree's cursor is on a file that is not an instruction file."""

    path: str


@dataclass
class DraftChanged(Message):
    """The user has changed the pattern that is being edited. None means that the edit has ended."""

    draft: "Draft | None"


@dataclass
class FilesWritten(Message):
    """The app itself has changed these absolute paths."""

    paths: set[str]


class ExtrasChanged(Message):
    """A pane needs other extras from the worker than before."""


class FocusPreview(Message):
    """Move the focus to the preview."""


class ShowInPromptTab(Message):
    """Open the Prompt tab, and keep the selected file in the preview."""


class SaveHandout(Message):
    """Save the Precedence tab as Markdown."""
