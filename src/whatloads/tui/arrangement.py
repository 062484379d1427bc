"""The panes, and which of them are in use. The style sheet shows and hides them by the classes given here."""

from whatloads.disk.store import Store
from whatloads.live.snapshot import Wanted
from whatloads.tui.panes.attached import Attached
from whatloads.tui.panes.compare import Compare
from whatloads.tui.panes.files import Files
from whatloads.tui.panes.findings import Findings
from whatloads.tui.panes.globs import Globs
from whatloads.tui.panes.ladder import LadderPane
from whatloads.tui.panes.layers import Layers
from whatloads.tui.panes.pane import ListPane, Pane
from whatloads.tui.panes.preview import Preview
from whatloads.tui.panes.skills import Skills

CLASS_PREFIXES = ("-tab-", "-side-", "-ladder-")


class Arrangement:
    def __init__(self, source: Store) -> None:
        self.files = Files(source)
        self.attached = Attached(source)
        self.layers = Layers()
        self.skills = Skills()
        self.globs = Globs(source)
        self.compare = Compare()
        self.findings = Findings()
        self.ladder = LadderPane()
        self.preview = Preview(source)
        self.side: tuple[Pane, ...] = (self.files, self.attached)
        self.tabs: tuple[ListPane, ...] = (
            self.layers,
            self.skills,
            self.globs,
            self.compare,
            self.findings,
            self.ladder,
        )
        self.tab: Pane = self.layers
        self.active: Pane = self.files
        self.above_preview: Pane = self.files

    @property
    def all(self) -> tuple[Pane, ...]:
        return (*self.side, *self.tabs, self.preview)

    def screen_classes(self, *, narrow: bool) -> set[str]:
        is_side_on_top = self.above_preview in self.side
        conditions = {
            f"-tab-{self.tab.id}": True,
            "-side-on-top": is_side_on_top,
            "-side-active": self.active in self.side,
            "-ladder-beside": self.tab is self.ladder and not (narrow or is_side_on_top),
        }
        return {name for name, holds in conditions.items() if holds}

    @property
    def wanted(self) -> Wanted:
        return Wanted(
            support=self.tab is self.skills,
            coverage=self.tab is self.globs or self.files.marks.shows_cost,
            comparison=self.tab is self.compare,
            all_agents=self.compare.all_agents,
            audit=self.tab is self.findings,
        )

    def named(self, name: str) -> Pane:
        return self.tab if name == "tab" else next(pane for pane in self.all if pane.id == name)

    def activate(self, pane: Pane) -> None:
        self.active = pane
        if pane is not self.preview:
            self.above_preview = pane
        if pane in self.tabs:
            self.tab = pane
        for other in self.all:
            other.set_class(other is pane, "-active")
        for tab in self.tabs:
            tab.choose(tab is self.tab)
        if self.tab is not self.globs:
            self.files.light(None)

    def next_pane(self, step: int) -> Pane:
        ring = (*self.side, self.tab, self.preview)
        return ring[(ring.index(self.active) + step) % len(ring)]

    def current_tab(self, *, narrow: bool) -> Pane:
        """In a narrow window, Files is a tab too."""
        return self.files if narrow and self.above_preview in self.side else self.tab

    def next_tab(self, step: int, *, narrow: bool) -> Pane:
        ring: tuple[Pane, ...] = (self.files, *self.tabs) if narrow else self.tabs
        return ring[(ring.index(self.current_tab(narrow=narrow)) + step) % len(ring)]
