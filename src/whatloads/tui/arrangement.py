"""The panes, and which of them are in use. The style sheet shows and hides them by the classes given here."""

import importlib
from typing import TYPE_CHECKING

from whatloads.disk.store import Store
from whatloads.live.extras import Extras
from whatloads.tui.panes.attached import Attached
from whatloads.tui.panes.files import Files
from whatloads.tui.panes.layers import Layers
from whatloads.tui.panes.pane import ListPane, Pane
from whatloads.tui.panes.preview import Preview

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft

CLASS_PREFIXES = ("-tab-", "-side-", "-ladder-")
TABS = ("layers", "skills", "globs", "compare", "findings", "ladder")
"""Each is a module of `panes`, with a class of its name. It is made when first opened, for a quick start."""


def tab_class(name: str) -> type[ListPane]:
    found: type[ListPane] = getattr(importlib.import_module(f"whatloads.tui.panes.{name}"), name.capitalize())
    return found


class Arrangement:
    def __init__(self, source: Store) -> None:
        self.files = Files(source)
        self.attached = Attached(source)
        self.layers = Layers(source)
        self.preview = Preview(source)
        self.side: tuple[Pane, ...] = (self.files, self.attached)
        self.tabs: dict[str, ListPane] = {"layers": self.layers}
        self.tab: Pane = self.layers
        self.active: Pane = self.files
        self.above_preview: Pane = self.files
        self._source = source

    @property
    def all(self) -> tuple[Pane, ...]:
        return (*self.side, *self.tabs.values(), self.preview)

    @property
    def wanted(self) -> Extras:
        return self.files.wants(self.tab.wants(Extras()))

    @property
    def unsaved_draft(self) -> "Draft | None":
        return next((pane.unsaved_draft for pane in self.all if pane.unsaved_draft), None)

    def named(self, name: str) -> Pane:
        if name in TABS and name not in self.tabs:
            self.tabs[name] = tab_class(name)(self._source)
        return self.tab if name == "tab" else next(pane for pane in self.all if pane.id == name)

    def activate(self, pane: Pane) -> None:
        self.active = pane
        if pane is not self.preview:
            self.above_preview = pane
        if pane.id in TABS:
            self.tab = pane
        for other in self.all:
            other.set_class(other is pane, "-active")
        for tab in self.tabs.values():
            tab.choose(tab is self.tab)
        if self.tab.id != "globs":
            self.files.light(None)

    def screen_classes(self, *, narrow: bool) -> set[str]:
        is_side_on_top = self.above_preview in self.side
        conditions = {
            f"-tab-{self.tab.id}": True,
            "-side-on-top": is_side_on_top,
            "-side-active": self.active in self.side,
            "-ladder-beside": self.tab.id == "ladder" and not (narrow or is_side_on_top),
        }
        return {name for name, holds in conditions.items() if holds}

    def next_pane(self, step: int) -> str:
        ring = (*self.side, self.tab, self.preview)
        return ring[(ring.index(self.active) + step) % len(ring)].id or ""

    def current_tab(self, *, narrow: bool) -> str:
        """In a narrow window, Files is a tab too."""
        return "files" if narrow and self.above_preview in self.side else self.tab.id or ""

    def next_tab(self, step: int, *, narrow: bool) -> str:
        ring = ("files",) * narrow + TABS
        return ring[(ring.index(self.current_tab(narrow=narrow)) + step) % len(ring)]
