"""The panes of the main screen, and which of them the user is working in."""

from typing import TYPE_CHECKING

from whatloads.disk.store import Store
from whatloads.tui.keys import Keymap
from whatloads.tui.panes.attached import Attached
from whatloads.tui.panes.files import Files
from whatloads.tui.panes.layers import Layers
from whatloads.tui.panes.pane import Pane, TabPane
from whatloads.tui.panes.preview import Preview
from whatloads.tui.tabs import Tab

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft


class PaneSet:
    """Files and Attached form the side. Next to it, the open tab's pane lies above the preview."""

    def __init__(self, store: Store, keymap: Keymap) -> None:
        self._store = store
        self.files = Files(store)
        self.attached = Attached(store, keymap)
        self.layers = Layers(store, Tab.PROMPT)
        self.preview = Preview(store)
        self.side: tuple[Pane, ...] = (self.files, self.attached)
        self.tabs: dict[Tab, TabPane] = {Tab.PROMPT: self.layers}
        """This holds the panes of the tabs that have been opened."""
        self.active: Pane = self.files
        self.last_list: Pane = self.files
        """This is the pane, other than the preview, that was active last. The preview shows its selection."""

    @property
    def all(self) -> tuple[Pane, ...]:
        return (*self.side, *self.tabs.values(), self.preview)

    @property
    def is_side_in_use(self) -> bool:
        return self.last_list in self.side

    @property
    def unsaved_draft(self) -> "Draft | None":
        return next((pane.unsaved_draft for pane in self.all if pane.unsaved_draft), None)

    def of_tab(self, tab: Tab) -> TabPane:
        """Return the tab's pane, which is made on the first call."""
        if tab not in self.tabs:
            pane_class = tab.pane_class()
            self.tabs[tab] = pane_class(self._store, tab)
        return self.tabs[tab]

    def activate(self, pane: Pane) -> None:
        self.active = pane
        if pane is not self.preview:
            self.last_list = pane
        for other in self.all:
            other.set_class(other is pane, "-active")
