"""The main screen: it binds the snapshot down to the panes, and acts on what they send up."""

import threading
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.message import Message
from textual.reactive import var
from textual.screen import Screen
from textual.widgets import Static

from whatloads.analysis import what_if
from whatloads.analysis.changes import Changes
from whatloads.live.change_monitor import POLL_SECONDS
from whatloads.live.snapshot import Snapshot
from whatloads.live.worker import Worker
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.tui import edits
from whatloads.tui.agent_menu import AgentMenu
from whatloads.tui.arrangement import CLASS_PREFIXES, Arrangement
from whatloads.tui.edits import Edit
from whatloads.tui.footer import Footer
from whatloads.tui.handoff import Handoff
from whatloads.tui.header import Header
from whatloads.tui.keys import EVERYWHERE
from whatloads.tui.messages import Change, Go, Light, Reveal, Select
from whatloads.tui.panes.files import Files
from whatloads.tui.panes.pane import Pane
from whatloads.tui.selection import Selection
from whatloads.tui.verifier import Verifier
from whatloads.tui.widgets.tones import Tones

if TYPE_CHECKING:
    from whatloads.globs.workbench import GlobResults
    from whatloads.tui.panes.globs import Globs
    from whatloads.tui.panes.pattern_editor import PatternEditor

_NARROWEST_WITH_ALL_PANES = 100
_SMALLEST = (50, 14)


@dataclass
class _Published(Message):
    snapshot: Snapshot


@dataclass
class _GlobResultsPublished(Message):
    glob_results: "GlobResults"


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = EVERYWHERE

    scenario: var[Scenario] = var(Scenario("/"), init=False)
    snapshot: var[Snapshot] = var(Snapshot(), init=False)
    selection: var[Selection] = var(Selection(), init=False)
    glob_results: "var[GlobResults | None]" = var(None, init=False)
    """Apart from the snapshot, so that a key in a pattern redraws only what it changes."""
    picked: var[str | None] = var(None, init=False)
    """The ordinary file last chosen in the tree."""

    def __init__(
        self,
        project: Project,
        scenario: Scenario,
        *,
        watch: bool,
        keymap: dict[str, str],
        stop_requested: threading.Event | None = None,
    ) -> None:
        super().__init__()
        self.set_reactive(MainScreen.scenario, scenario)
        self.worker = Worker(project, self._receive, self._receive_glob_results, watch=watch)
        self._stop_requested = stop_requested or threading.Event()
        self.header = Header(watching=watch)
        self.panes = Arrangement(project.source)
        self._verifier = Verifier(self, project, self.header.show_verification)
        self._handoff = Handoff(self.panes.preview, project)
        self._remapped = keymap
        self._selection_due: Selection | None = None
        self._dismissed: Changes | None = None

    def compose(self) -> ComposeResult:
        panes = self.panes
        # Now, while there is nothing to restyle.
        self._fit(*self.app.size)
        self.arrange_for(panes.layers if self.has_class("-narrow") else panes.files)
        yield self.header.data_bind(MainScreen.snapshot)
        main = Container(*panes.tabs.values(), panes.preview, id="main")
        yield Container(Container(*panes.side, id="side"), main, id="body")
        yield Static(
            f"whatloads needs at least {_SMALLEST[0]}×{_SMALLEST[1]}. Enlarge the window, or press q.", id="tiny"
        )
        yield from (Footer(), Tones())

    def on_mount(self) -> None:
        self.panes.active.take_focus()
        self.worker.set_scenario(self.scenario)
        self.call_after_refresh(self.worker.start)  # after the first frame: loading the vocabulary would hold it up

    def on_unmount(self) -> None:
        self.worker.stop()
        self._verifier.close()

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)
        self.arrange_for(self.panes.active)

    def watch_scenario(self, scenario: Scenario) -> None:
        self.worker.set_scenario(scenario)

    def change(self, edit: Edit) -> None:
        before, self.scenario = self.scenario, edit(self.scenario)
        if self.scenario.agent != before.agent:
            self.header.chosen_because = ""

    def agent_menu(self) -> AgentMenu | None:
        return AgentMenu(self.app, self.snapshot.context, self.change) if self.snapshot.context else None

    def on_change(self, message: Change) -> None:
        before = self.scenario
        self.change(message.edit)
        if self.scenario != before:
            self._selection_due = message.then_select
        elif message.then_select:
            self.selection = message.then_select

    def on_select(self, message: Select) -> None:
        self.selection, self._selection_due = message.selection, None

    async def on_go(self, message: Go) -> None:
        if message.keep_selection and self.selection.path:
            self.selection = Selection("file", self.selection.path)
            self.panes.layers.outline.is_quiet_on_focus = True
        await self.action_go(message.pane)

    async def on_reveal(self, message: Reveal) -> None:
        self.panes.files.reveal(message.path)
        await self.action_go("preview")

    def on_wants_changed(self) -> None:
        self.worker.set_extras(self.panes.wanted)

    def on_save_handout(self) -> None:
        self._handoff.save_handout()

    def on_light(self, message: Light) -> None:
        self.panes.files.light(message.rule)

    def on_files_picked(self, message: Files.Picked) -> None:
        self.picked = message.path

    def on_pattern_editor_drafted(self, message: "PatternEditor.Drafted") -> None:
        self.worker.set_draft(message.draft)
        if message.draft is None:
            self.picked = None  # it would explain itself in the next, unrelated edit

    def on_globs_written(self, message: "Globs.Written") -> None:
        self.worker.report_changes(message.changed)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        pane = next((node for node in event.widget.ancestors if isinstance(node, Pane)), None)
        if pane and event.widget.has_focus:
            self.arrange_for(pane)

    def on__glob_results_published(self, message: _GlobResultsPublished) -> None:
        self.glob_results = message.glob_results

    def on__published(self, message: _Published) -> None:
        before, snapshot = self.snapshot, message.snapshot
        if (context := snapshot.context) and before.context is None:
            # From here on the agent is fixed, and each option is tied to its agent.
            self.header.chosen_because = context.chosen_because
            pinned = replace(self.scenario, agent=context.agent, settings=context.scenario.settings, persona=None)
            self.set_reactive(MainScreen.scenario, pinned)
        if context and snapshot.rejected_scenario == self.scenario:
            self.notify(snapshot.error, severity="error")
            # An option that another agent kept may have gone stale since, and must not bar the way back to it.
            retry = edits.drop_options(self.scenario)
            is_stale = retry.agent != context.agent and retry != self.scenario
            self.scenario = retry if is_stale else context.scenario
        if snapshot.watch_error and not before.watch_error:
            instead = f"Files are checked every {POLL_SECONDS:g} seconds instead; r reads them now."
            self.notify(f"{snapshot.watch_error}. {instead}", title="Watching failed", severity="warning", timeout=15)
        self._verifier.follow(context)
        self.snapshot = replace(snapshot, changes=Changes()) if snapshot.changes is self._dismissed else snapshot
        if self._selection_due and context is not before.context:
            self.selection, self._selection_due = self._selection_due, None

    async def action_go(self, name: str) -> None:
        pane = self.panes.named(name)
        if pane.parent is None:
            await self.query_one("#main").mount(pane, before=self.panes.preview)
        is_new_tab = pane is not self.panes.tab
        self.arrange_for(pane)
        if is_new_tab and name == "ladder" and self.selection.file:
            pane.reveal(self.selection.file)
        pane.take_focus()

    async def action_cycle(self, step: int) -> None:
        await self.action_go(self.panes.next_pane(step))

    async def action_switch_tab(self, step: int) -> None:
        await self.action_go(self.panes.next_tab(step, narrow=self.has_class("-narrow")))

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")

    async def action_back(self) -> None:
        if self.has_class("-zoomed"):
            self.action_zoom()
        elif self.panes.active is self.panes.preview:
            await self.action_go(self.panes.above_preview.id or "")
        elif self.snapshot.changes:
            self._dismissed = self.snapshot.changes
            self.snapshot = replace(self.snapshot, changes=Changes())

    def action_pick_agent(self) -> None:
        if menu := self.agent_menu():
            menu.open()

    def action_hide(self) -> None:
        if (context := self.snapshot.context) and (path := self.selection.file):
            self.change(partial(what_if.toggle_hidden, path=context.naming.locate(path)))
        else:
            self.notify("Select a file first.", severity="warning")

    def action_reset(self) -> None:
        self.change(what_if.reset)

    def action_verify(self) -> None:
        if context := self.snapshot.context:
            self._verifier.press(context)

    async def action_notices(self) -> None:
        await self.action_go("layers")
        self.panes.layers.show_notices()

    def action_only(self) -> None:
        self.panes.preview.toggle_only_selection()

    def action_reread(self) -> None:
        self.worker.reread()
        self.notify("Reading everything again.", timeout=1.5)

    def action_help(self) -> None:
        from whatloads.tui.screens.help import Help

        self.app.push_screen(Help(self.panes, self._remapped))

    def action_copy(self, whole: bool) -> None:
        self._handoff.copy(whole=whole)

    def action_save(self, whole: bool) -> None:
        self._handoff.save(whole=whole)

    def action_copy_path(self) -> None:
        self._handoff.copy_path()

    def action_edit(self) -> None:
        if edited := self._handoff.edit(self._stop_requested):
            self.worker.report_changes({edited})

    def _receive(self, snapshot: Snapshot) -> None:
        """On the model's thread."""
        self.post_message(_Published(snapshot))

    def _receive_glob_results(self, glob_results: "GlobResults") -> None:
        self.post_message(_GlobResultsPublished(glob_results))

    def _fit(self, width: int, height: int) -> None:
        self.set_class(width < _NARROWEST_WITH_ALL_PANES, "-narrow")
        self.set_class(width < _SMALLEST[0] or height < _SMALLEST[1], "-tiny")

    def arrange_for(self, pane: Pane) -> None:
        narrow = self.has_class("-narrow")
        self.panes.activate(pane)
        self.header.choose(self.panes.current_tab(narrow=narrow))
        self.worker.set_extras(self.panes.wanted)
        classes = {name for name in self.classes if not name.startswith(CLASS_PREFIXES)}
        classes |= self.panes.screen_classes(narrow=narrow)
        if classes != self.classes:
            self.set_classes(classes)
