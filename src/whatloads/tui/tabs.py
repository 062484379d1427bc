"""The table of tabs. The header, the command palette, the help page and the keys that switch tabs all read it."""

from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whatloads.tui.panes.pane import TabPane


# A tab's pane is imported when the tab is first opened, so that the app starts quickly.


def _layers() -> "type[TabPane]":
    from whatloads.tui.panes.layers import Layers

    return Layers


def _skills() -> "type[TabPane]":
    from whatloads.tui.panes.skills import Skills

    return Skills


def _globs() -> "type[TabPane]":
    from whatloads.tui.panes.globs import Globs

    return Globs


def _compare() -> "type[TabPane]":
    from whatloads.tui.panes.compare import Compare

    return Compare


def _findings() -> "type[TabPane]":
    from whatloads.tui.panes.findings import Findings

    return Findings


def _ladder() -> "type[TabPane]":
    from whatloads.tui.panes.ladder import Ladder

    return Ladder


def _cost() -> "type[TabPane]":
    from whatloads.tui.panes.cost import Cost

    return Cost


class Tab(Enum):
    """The tabs, from left to right. Each has a title, a key with its id, and the id and the class of its pane."""

    PROMPT = ("Prompt", "P", "prompt-tab", "layers", _layers)
    SKILLS = ("Skills", "S", "skills-tab", "skills", _skills)
    GLOBS = ("Globs", "asterisk", "globs-tab", "globs", _globs)
    COMPARE = ("Compare", "equals_sign", "compare-tab", "compare", _compare)
    FINDINGS = ("Findings", "F", "findings", "findings", _findings)
    LADDER = ("Precedence", "L", "ladder", "ladder", _ladder)
    COST = ("Cost", "dollar_sign", "cost-tab", "cost", _cost)

    def __init__(
        self, title: str, key: str, binding_id: str, pane_id: str, pane_class: "Callable[[], type[TabPane]]"
    ) -> None:
        self.title = title
        self.key = key
        self.binding_id = binding_id
        self.pane_id = pane_id
        self.pane_class = pane_class

    @property
    def action(self) -> str:
        """The main screen's action that opens this tab, for a key binding or a button."""
        return f"open_tab({self.name!r})"
