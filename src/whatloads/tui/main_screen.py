"""The main screen owns the app's state. It binds that state down to the panes, and handles their messages."""

import threading
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content
from textual.message import Message
from textual.reactive import var
from textual.screen import Screen
from textual.widget import AwaitMount
from textual.widgets import Static

from whatloads.agents.registry import AGENTS
from whatloads.analysis import applications, what_if
from whatloads.analysis.changes import Changes
from whatloads.engine.family import Destination
from whatloads.live.change_monitor import POLL_SECONDS
from whatloads.live.snapshot import Snapshot
from whatloads.live.worker import Worker
from whatloads.model import Context
from whatloads.presentation import chat_text
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.tui import edits, messages
from whatloads.tui.agent_menu import AgentMenu
from whatloads.tui.edits import Edit
from whatloads.tui.footer import Footer
from whatloads.tui.handoff import Handoff
from whatloads.tui.header import Header
from whatloads.tui.keys import SCREEN_BINDINGS, Keymap
from whatloads.tui.panes.pane import Pane, TabPane
from whatloads.tui.panes.pane_set import PaneSet
from whatloads.tui.screens.applications import ApplicationPicker
from whatloads.tui.selection import Selection
from whatloads.tui.tabs import Tab
from whatloads.tui.verifier import Verifier
from whatloads.tui.widgets.tones import Tones

if TYPE_CHECKING:
    from whatloads.globs.workbench import GlobResults

MIN_WIDTH = 50
MIN_HEIGHT = 14
_FULL_WIDTH = 100  # From this width, all four panes are shown at once.
SOLUTION_ACTIONS = ("pick_application", "both_contexts")
"""These actions are offered only where there is a solution."""


@dataclass
class _NewSnapshot(Message):
    snapshot: Snapshot


@dataclass
class _NewGlobResults(Message):
    glob_results: "GlobResults"


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    SHOWS_SUMMARY: ClassVar[bool] = True
    """Whether the header has the worst case and the number of findings."""
    BINDINGS: ClassVar[list[BindingType]] = [*SCREEN_BINDINGS]
    # Textual's annotation of these two does not let a subclass declare them as ClassVar.
    HORIZONTAL_BREAKPOINTS = [(0, "-too-narrow"), (MIN_WIDTH, "-narrow"), (_FULL_WIDTH, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-too-low"), (MIN_HEIGHT, "-high-enough")]  # noqa: RUF012

    scenario: var[Scenario] = var(Scenario("/"), init=False)
    """This goes to the worker. Panes read the scenario of the snapshot's context, which matches what they draw."""
    snapshot: var[Snapshot] = var(Snapshot(), init=False)
    selection: var[Selection] = var(Selection(), init=False)
    tab: var[Tab] = var(Tab.PROMPT, init=False)
    glob_results: "var[GlobResults | None]" = var(None, init=False)
    """These are kept apart from the snapshot, so that a keystroke in a pattern redraws only what it changes."""
    highlighted_rule: var[str | None] = var(None, init=False)
    """The tree marks the files that this rule matches."""
    picked_file: var[str | None] = var(None, init=False)
    """This is the file, other than an instruction file, that was chosen last in the tree."""
    chosen_because: var[str] = var("", init=False)
    """This says why whatloads chose the agent. It is empty if the user did."""
    verification: var[Content] = var(Content(), init=False)
    """The header shows this progress or result of `verify`."""

    def __init__(
        self,
        project: Project,
        scenario: Scenario,
        *,
        watch: bool,
        keymap: Keymap,
        stop_requested: threading.Event | None = None,
    ) -> None:
        super().__init__()
        self.set_reactive(MainScreen.scenario, scenario)
        self.worker = Worker(
            project, self._post_snapshot, self._post_glob_results, watch=watch, summary=self.SHOWS_SUMMARY
        )
        self.header = Header(keymap, is_watching=watch, has_summary=self.SHOWS_SUMMARY)
        self.panes = PaneSet(project.source, keymap)
        self._keymap = keymap
        self._stop_requested = stop_requested or threading.Event()
        self._verifier = Verifier(self, project, self._show_verification)
        self._handoff = Handoff(self.panes.preview, project)
        self._pending_selection: Selection | None = None
        self._dismissed_changes: Changes | None = None
        self._application_picker: ApplicationPicker | None = None

    @property
    def tab_pane(self) -> TabPane:
        return self.panes.tabs[self.tab]

    def compose(self) -> ComposeResult:
        panes = self.panes
        self._set_initial_breakpoints()
        self.activate(panes.files if self.has_class("-wide") else panes.layers)
        yield self.header.data_bind(
            MainScreen.snapshot, MainScreen.tab, MainScreen.chosen_because, MainScreen.verification
        )
        side = Container(
            panes.files.data_bind(MainScreen.snapshot, MainScreen.glob_results, MainScreen.highlighted_rule),
            panes.attached.data_bind(MainScreen.snapshot),
            id="side",
        )
        main = Container(
            *(self._bind_tab_pane(pane) for pane in panes.tabs.values()),
            panes.preview.data_bind(MainScreen.snapshot, MainScreen.selection),
            id="main",
        )
        yield Container(side, main, id="body")
        yield Static(f"whatloads needs at least {MIN_WIDTH}×{MIN_HEIGHT}. Enlarge the window, or press q.", id="tiny")
        yield Footer()
        yield Tones()

    def _set_initial_breakpoints(self) -> None:
        """Textual sets the breakpoints' classes after the first layout, which would draw one frame without them."""
        width, height = self.app.size
        for length, breakpoints in ((width, self.HORIZONTAL_BREAKPOINTS), (height, self.VERTICAL_BREAKPOINTS)):
            reached = [class_name for minimum, class_name in breakpoints or () if length >= minimum]
            self.add_class(reached[-1])

    def _bind_tab_pane(self, pane: TabPane) -> TabPane:
        """Textual binds to the node whose code is running, so only `compose` and watchers may call this."""
        if pane.own_tab is Tab.GLOBS:
            return pane.data_bind(MainScreen.snapshot, MainScreen.glob_results, MainScreen.picked_file, MainScreen.tab)
        return pane.data_bind(MainScreen.snapshot, MainScreen.tab)

    def on_mount(self) -> None:
        self.panes.active.take_focus()
        self.worker.set_scenario(self.scenario)
        self.call_after_refresh(self.worker.start)  # Loading the vocabulary would delay the first frame.

    def on_unmount(self) -> None:
        self.worker.stop()
        self._verifier.close()

    # The scenario goes to the worker, and snapshots come back.

    def edit_scenario(self, edit: Edit) -> None:
        self.scenario = edit(self.scenario)

    def watch_scenario(self, previous: Scenario, scenario: Scenario) -> None:
        self.worker.set_scenario(scenario)
        if scenario.agent != previous.agent:
            self.chosen_because = ""

    def _post_snapshot(self, snapshot: Snapshot) -> None:
        self.post_message(_NewSnapshot(snapshot))

    def _post_glob_results(self, glob_results: "GlobResults") -> None:
        self.post_message(_NewGlobResults(glob_results))

    @on(_NewGlobResults)
    def _accept_glob_results(self, message: _NewGlobResults) -> None:
        self.glob_results = message.glob_results

    @on(_NewSnapshot)
    def _accept_snapshot(self, message: _NewSnapshot) -> None:
        previous, snapshot = self.snapshot, message.snapshot
        context = snapshot.context
        if context and previous.context is None:
            self._pin_agent(context)
        if context and snapshot.rejected_scenario == self.scenario:
            self.notify(snapshot.error, severity="error")
            self._leave_rejected_scenario(context)
        if snapshot.watch_error and not previous.watch_error:
            fallback = f"Files are checked every {POLL_SECONDS:g} seconds instead; r reads them now."
            self.notify(f"{snapshot.watch_error}. {fallback}", title="Watching failed", severity="warning", timeout=15)
        self._verifier.discard_if_outdated(context)
        if snapshot.changes is self._dismissed_changes:
            snapshot = replace(snapshot, changes=Changes())
        self.snapshot = snapshot
        if snapshot.has_solutions != previous.has_solutions:
            self.refresh_bindings()
        if self._application_picker and snapshot.applications is not previous.applications:
            self._application_picker.show(snapshot)
        if self._pending_selection and context is not previous.context:
            self.selection = self._pending_selection
            self._pending_selection = None

    def _pin_agent(self, first_context: Context) -> None:
        """Keep the agent that was chosen at the start, and tie each option to the agent that it was given for."""
        self.chosen_because = first_context.chosen_because
        settings = first_context.scenario.settings
        pinned = replace(self.scenario, agent=first_context.agent, settings=settings, persona=None, chosen_because="")
        self.set_reactive(MainScreen.scenario, pinned)

    def _leave_rejected_scenario(self, shown: Context) -> None:
        """Go back to the scenario on the screen, unless a switch of agent may work without that agent's options."""
        without_options = edits.drop_options(self.scenario)
        if without_options.agent != shown.agent and without_options != self.scenario:
            # An option that was set earlier may have become invalid since, and must not block the switch.
            self.scenario = without_options
        else:
            self.scenario = shown.scenario

    # Messages from the panes

    @on(messages.EditScenario)
    def _apply_edit(self, message: messages.EditScenario) -> None:
        previous = self.scenario
        self.edit_scenario(message.edit)
        if self.scenario != previous:
            self._pending_selection = message.then_select
        elif message.then_select:
            self.selection = message.then_select

    @on(messages.Select)
    def _select(self, message: messages.Select) -> None:
        self.selection = message.selection
        self._pending_selection = None

    @on(messages.FocusPreview)
    def _focus_preview(self) -> None:
        self.focus_pane(self.panes.preview)

    @on(messages.RevealFile)
    def _reveal_file(self, message: messages.RevealFile) -> None:
        self.panes.files.reveal(message.path)
        self.focus_pane(self.panes.preview)

    @on(messages.ShowInPromptTab)
    def _show_in_prompt_tab(self) -> None:
        if self.selection.path:
            self.selection = Selection("file", self.selection.path)
            self.panes.layers.outline.is_quiet_on_focus = True
        self.focus_pane(self.panes.layers)

    @on(messages.ExtrasChanged)
    def _request_extras(self) -> None:
        extras = self.tab_pane.extras
        if self.panes.files.marks.shows_cost:
            extras = replace(extras, coverage=True)
        self.worker.set_extras(replace(extras, applications=self._application_picker is not None))

    @on(messages.HighlightRule)
    def _highlight_rule(self, message: messages.HighlightRule) -> None:
        if self.tab is Tab.GLOBS:
            self.highlighted_rule = message.rule_path

    @on(messages.FilePicked)
    def _pick_file(self, message: messages.FilePicked) -> None:
        self.picked_file = message.path

    @on(messages.DraftChanged)
    def _try_draft(self, message: messages.DraftChanged) -> None:
        self.worker.set_draft(message.draft)
        if message.draft is None:
            self.picked_file = None  # The next, unrelated edit would otherwise explain this file.

    @on(messages.FilesWritten)
    def _reread_written_files(self, message: messages.FilesWritten) -> None:
        self.worker.report_changes(message.paths)

    @on(messages.SaveHandout)
    def _save_handout(self) -> None:
        self._handoff.save_handout()

    # Tabs and focus

    def watch_tab(self, tab: Tab) -> None:
        self.highlighted_rule = None
        if tab not in self.panes.tabs:
            pane = self._bind_tab_pane(self.panes.of_tab(tab))
            self.query_one("#main").mount(pane, before=self.panes.preview)

    async def open_tab(self, tab: Tab) -> None:
        is_switch = tab is not self.tab
        with self.app.batch_update():  # No frame is drawn between hiding one pane and showing the next.
            self.tab = tab
            pane = self.tab_pane
            if not pane.is_mounted:
                await AwaitMount(self, [pane])
            self.activate(pane)
        if is_switch and tab is Tab.LADDER and self.selection.file:
            pane.reveal(self.selection.file)
        if is_switch and not any(row.selection for row in pane.outline.rows):
            self.selection = Selection("text")  # Until the rows arrive, the last tab's selection would stay on show.
        pane.take_focus()

    def focus_pane(self, pane: Pane) -> None:
        self.activate(pane)
        pane.take_focus()

    def activate(self, pane: Pane) -> None:
        """Bring a pane into view without focusing it. The style sheet lays the panes out by the classes set here."""
        if isinstance(pane, TabPane):
            self.tab = pane.own_tab
        self.panes.activate(pane)
        self._request_extras()
        classes = {f"-tab-{tab.pane_id}": tab is self.tab for tab in Tab}
        classes["-side-in-use"] = self.panes.is_side_in_use
        classes["-side-active"] = pane in self.panes.side
        classes["-attaching"] = pane is self.panes.attached
        classes["-ladder-in-use"] = self.tab is Tab.LADDER and not self.panes.is_side_in_use
        self.update_classes(classes)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        pane = next((node for node in event.widget.ancestors if isinstance(node, Pane)), None)
        if pane and event.widget.has_focus:
            self.activate(pane)

    async def action_open_tab(self, name: str) -> None:
        await self.open_tab(Tab[name])

    async def action_switch_tab(self, step: int) -> None:
        """Open the next or the previous tab. In a narrow window the side is the first tab, which is None here."""
        order: list[Tab | None] = list(Tab)
        current: Tab | None = self.tab
        if self.has_class("-narrow"):
            order.insert(0, None)
            if self.panes.is_side_in_use:
                current = None
        target = order[(order.index(current) + step) % len(order)]
        if target is None:
            self.focus_pane(self.panes.files)
        else:
            await self.open_tab(target)

    def action_focus_files(self) -> None:
        self.focus_pane(self.panes.files)

    def action_focus_attached(self) -> None:
        self.focus_pane(self.panes.attached)

    def action_focus_tab(self) -> None:
        self.focus_pane(self.tab_pane)

    def action_focus_preview(self) -> None:
        self.focus_pane(self.panes.preview)

    def action_cycle(self, step: int) -> None:
        panes = (*self.panes.side, self.tab_pane, self.panes.preview)
        # While a tab is being opened, the pane of the tab before it is still the active one.
        current = self.tab_pane if isinstance(self.panes.active, TabPane) else self.panes.active
        self.focus_pane(panes[(panes.index(current) + step) % len(panes)])

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")

    def action_back(self) -> None:
        if self.has_class("-zoomed"):
            self.action_zoom()
        elif self.panes.active is self.panes.preview:
            self.focus_pane(self.panes.last_list)
        elif self.snapshot.changes:
            self._dismissed_changes = self.snapshot.changes
            self.snapshot = replace(self.snapshot, changes=Changes())

    # Solutions and applications

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in SOLUTION_ACTIONS or self.snapshot.has_solutions

    def action_pick_application(self) -> None:
        if self.is_active:
            self._application_picker = ApplicationPicker(self.snapshot)
            self.app.push_screen(self._application_picker, self._switch_to)
            self._request_extras()

    def _switch_to(self, destination: Destination | None) -> None:
        self._application_picker = None
        self._request_extras()
        if destination:
            self.edit_scenario(partial(applications.switched_to, destination))
            self.chosen_because = ""

    async def action_both_contexts(self) -> None:
        from whatloads.tui.panes.compare import Compare

        await self.open_tab(Tab.COMPARE)
        self.query_one(Compare).show_both_contexts()

    def action_pick_scope(self) -> None:
        """The header's summary of the scenario leads to the picker that can change it."""
        context = self.snapshot.context
        if context and context.target and self.check_action("pick_application", ()):
            self.action_pick_application()
        else:
            self.action_pick_agent()

    # Other actions

    def agent_menu(self) -> AgentMenu | None:
        """Return the menu of agents and options, or None until the first context has arrived."""
        context = self.snapshot.context
        return AgentMenu(self.app, context, self.edit_scenario) if context else None

    def action_pick_agent(self) -> None:
        if menu := self.agent_menu():
            menu.open(self.snapshot.agents_in_use)

    def action_pick_chat(self) -> None:
        context, menu = self.snapshot.context, self.agent_menu()
        if context is None or menu is None:
            return
        agent = AGENTS[context.agent]
        if agent.models_subagents or context.scenario.subagent is not None:
            menu.open_chats()
        else:
            self.notify(chat_text.subagents_unknown(agent.name), severity="warning")

    def action_toggle_compacted(self) -> None:
        if (context := self.snapshot.context) is None:
            return
        agent = AGENTS[context.agent]
        if agent.models_compaction or self.scenario.compacted:
            self.edit_scenario(edits.toggle_compacted)
        else:
            self.notify(f"whatloads does not know what survives a compaction in {agent.name}.", severity="warning")

    def action_hide(self) -> None:
        context, path = self.snapshot.context, self.selection.file
        if context and path:
            self.edit_scenario(partial(what_if.toggle_hidden, path=context.naming.locate(path)))
        else:
            self.notify("Select a file first.", severity="warning")

    def action_reset(self) -> None:
        self.edit_scenario(what_if.reset)

    def action_verify(self) -> None:
        if context := self.snapshot.context:
            self._verifier.toggle(context)

    def _show_verification(self, content: Content) -> None:
        self.verification = content

    def action_notices(self) -> None:
        self.focus_pane(self.panes.layers)
        self.panes.layers.show_notices()

    def action_only(self) -> None:
        self.panes.preview.toggle_whole_prompt()

    def action_reread(self) -> None:
        self.worker.reread()
        self.notify("Reading everything again.", timeout=1.5)

    def action_help(self) -> None:
        from whatloads.tui.screens.help import Help

        self.app.push_screen(Help(self.panes.active, self._keymap))

    def action_copy(self, whole: bool) -> None:
        self._handoff.copy(whole=whole)

    def action_save(self, whole: bool) -> None:
        self._handoff.save(whole=whole)

    def action_copy_path(self) -> None:
        self._handoff.copy_path()

    def action_edit(self) -> None:
        if edited_path := self._handoff.edit(self._stop_requested):
            self.worker.report_changes({edited_path})
