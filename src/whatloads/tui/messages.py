"""What panes ask of the screen."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from whatloads.scenario import Scenario
from whatloads.tui.selection import Selection


@dataclass
class Select(Message):
    selection: Selection


@dataclass
class Change(Message):
    """An edit rather than a new situation, so that two quick keys cannot undo each other."""

    edit: Callable[[Scenario], Scenario]
    then_select: Selection | None = None
    """Selected together with the answer, as it means nothing before."""


@dataclass
class Light(Message):
    """Mark this rule's files in the tree."""

    rule: str | None


@dataclass
class Reveal(Message):
    """Show this file in the tree, and read the selection in the preview."""

    path: str


class SaveHandout(Message):
    """The user asks to save the precedence view as Markdown."""


class WantsChanged(Message):
    """A pane needs more, or less, from the model."""


@dataclass
class Go(Message):
    """Focus the pane of that id."""

    pane: str
    keep_selection: bool = False
    """Go on showing the selected file, now under the chosen agent."""
