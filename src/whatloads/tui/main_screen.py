"""The main screen: it lays out the panes, binds the snapshot down to them, and acts on what they send up."""

from dataclasses import dataclass, replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.message import Message
from textual.reactive import var
from textual.screen import Screen
from textual.widgets import Static

from whatloads.analysis.changes import Changes
from whatloads.analysis.support import file_text
from whatloads.disk.disk import Disk
from whatloads.globs.workbench import Bench
from whatloads.live import TIMER_SECONDS, Live, Snapshot
from whatloads.project import Project
from whatloads.situation import Situation
from whatloads.tui import edits, handoff
from whatloads.tui.agent_menu import AgentMenu
from whatloads.tui.edits import Edit
from whatloads.tui.footer import Footer
from whatloads.tui.header import Header
from whatloads.tui.messages import Change, Go, Light, Select
from whatloads.tui.panes.attached import Attached
from whatloads.tui.panes.compare import Compare
from whatloads.tui.panes.files import Files
from whatloads.tui.panes.globs import Globs
from whatloads.tui.panes.layers import Layers
from whatloads.tui.panes.pane import ListPane, Pane
from whatloads.tui.panes.pattern_editor import PatternEditor
from whatloads.tui.panes.preview import Preview
from whatloads.tui.panes.skills import Skills
from whatloads.tui.screens.help import Help
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.lines import Lines
from whatloads.tui.widgets.outline import Outline

_NARROWEST_WITH_ALL_PANES = 100
_SMALLEST = (50, 14)


@dataclass
class _Published(Message):
    snapshot: Snapshot


@dataclass
class _Benched(Message):
    bench: Bench


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "pick_agent", "agent", id="agent", tooltip="switch the agent, or set its options"),
        Binding("right_square_bracket", "switch_tab(1)", "next tab", id="next-tab"),
        Binding("left_square_bracket", "switch_tab(-1)", "previous tab", show=False, id="previous-tab"),
        Binding("e", "edit", "edit", id="edit", tooltip="open the file in $VISUAL or $EDITOR, at the line"),
        Binding("y", "copy(False)", "copy", id="copy", tooltip="copy the selected part"),
        Binding("Y", "copy(True)", "copy the whole prompt", show=False, id="copy-all"),
        Binding("p", "copy_path", "copy the selected file's path", show=False, id="copy-path"),
        Binding("w", "save(False)", "save the selected part to a file", show=False, id="save"),
        Binding("W", "save(True)", "save the whole prompt to a file", show=False, id="save-all"),
        Binding("o", "only", "preview only the selection, or the whole prompt", show=False, id="only"),
        Binding("exclamation_mark", "notices", "go to the notices", show=False, id="notices"),
        # With priority a pane has the focus before the next key, however fast that follows.
        Binding("1", "go('files')", "Files", show=False, id="pane-1", priority=True),
        Binding("2", "go('attached')", "Attached", show=False, id="pane-2", priority=True),
        Binding("3", "go('tab')", "the tab's own pane", show=False, id="pane-3", priority=True),
        Binding("4", "go('preview')", "Preview", show=False, id="pane-4", priority=True),
        Binding("tab", "cycle(1)", "next pane", show=False, id="next-pane"),
        Binding("shift+tab", "cycle(-1)", "previous pane", show=False, id="previous-pane"),
        Binding("z", "zoom", "zoom the pane", show=False, id="zoom"),
        Binding("r", "reread", "read everything again", show=False, id="reread"),
        Binding("t", "app.toggle_dark", "dark or light", show=False, id="theme"),
        Binding("escape", "back", "back out one step, or clear the marks of a change", show=False),
        Binding("question_mark,f1", "help", "help", id="help", tooltip="this page"),
        Binding("q", "app.quit", "quit", id="quit"),
    ]

    situation: var[Situation] = var(Situation("/"), init=False)
    snapshot: var[Snapshot] = var(Snapshot(), init=False)
    selection: var[Selection] = var(Selection(), init=False)
    bench: var[Bench | None] = var(None, init=False)
    """Apart from the snapshot, so that a key in a pattern redraws only what it changes."""

    def __init__(self, project: Project, situation: Situation, *, watch: bool, keymap: dict[str, str]) -> None:
        super().__init__()
        self.set_reactive(MainScreen.situation, situation)
        self.live = Live(project, self._receive, self._receive_bench, watch=watch)
        self._source = project.source
        self._remapped = keymap
        self.header = Header(watching=watch)
        self.files = Files(project.source)
        self.attached = Attached(project.source)
        self.layers_pane = Layers()
        self.skills = Skills()
        self.globs = Globs(project.source)
        self.compare = Compare()
        self.preview = Preview(project.source)
        self._tab: Pane = self.layers_pane
        self._pane: Pane = self.files
        self._above_preview: Pane = self.files
        self._dismissed: Changes | None = None

    def compose(self) -> ComposeResult:
        yield self.header.data_bind(MainScreen.snapshot)
        with Container(id="body"):
            with Container(id="side"):
                yield self.files.data_bind(MainScreen.snapshot, MainScreen.bench)
                yield self.attached.data_bind(MainScreen.snapshot)
            with Vertical(id="main"):
                yield self.layers_pane.data_bind(MainScreen.snapshot)
                yield self.skills.data_bind(MainScreen.snapshot)
                yield self.globs.data_bind(MainScreen.snapshot, MainScreen.bench)
                yield self.compare.data_bind(MainScreen.snapshot)
                yield self.preview.data_bind(MainScreen.snapshot, MainScreen.selection)
        yield Static(
            f"whatloads needs at least {_SMALLEST[0]}×{_SMALLEST[1]}. Enlarge the window, or press q.", id="tiny"
        )
        yield Footer()

    def on_mount(self) -> None:
        self._fit(*self.app.size)
        self.action_go("layers" if self.has_class("-narrow") else "files")
        self.live.ask(self.situation)
        self.call_after_refresh(self.live.start)  # after the first frame: loading the vocabulary would hold it up

    def on_unmount(self) -> None:
        self.live.stop()

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def watch_situation(self, situation: Situation) -> None:
        self.live.ask(situation)

    def change(self, edit: Edit) -> None:
        before, self.situation = self.situation, edit(self.situation)
        if self.situation.agent != before.agent:
            self.header.chosen_because = ""

    def agent_menu(self) -> AgentMenu | None:
        return AgentMenu(self.app, self.snapshot.context, self.change) if self.snapshot.context else None

    def on_change(self, message: Change) -> None:
        self.change(message.edit)

    def on_select(self, message: Select) -> None:
        self.selection = message.selection

    def on_go(self, message: Go) -> None:
        if message.keep_selection and self.selection.path:
            self.selection = Selection("file", self.selection.path)
            self.layers_pane.outline.is_quiet_on_focus = True
        self.action_go(message.pane)

    def on_compare_agents_chosen(self, message: Compare.AgentsChosen) -> None:
        self.live.want_comparison(message.all_agents)

    def on_light(self, message: Light) -> None:
        self.files.light(message.rule)

    def on_files_picked(self, message: Files.Picked) -> None:
        self.globs.picked = message.path

    def on_files_cost_toggled(self) -> None:
        self._arrange_for(self._pane)

    def on_pattern_editor_drafted(self, message: PatternEditor.Drafted) -> None:
        self.live.try_draft(message.draft)

    def on_globs_written(self, message: Globs.Written) -> None:
        self.live.changed(message.changed)

    def on__benched(self, message: _Benched) -> None:
        self.bench = message.bench

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        pane = next((node for node in event.widget.ancestors if isinstance(node, Pane)), None)
        if pane and event.widget.has_focus:
            self._arrange_for(pane)

    def on__published(self, message: _Published) -> None:
        before, snapshot = self.snapshot, message.snapshot
        if (context := snapshot.context) and before.context is None:
            # From here on the agent is fixed, and each option is tied to its agent.
            self.header.chosen_because = context.chosen_because
            pinned = replace(self.situation, agent=context.agent, settings=context.situation.settings, persona=None)
            self.set_reactive(MainScreen.situation, pinned)
        if context and snapshot.refused == self.situation:
            self.notify(snapshot.error, severity="error")
            # An option that another agent kept may have gone stale since, and must not bar the way back to it.
            retry = edits.drop_options(self.situation)
            is_stale = retry.agent != context.agent and retry != self.situation
            self.situation = retry if is_stale else context.situation
        if snapshot.watch_fault and not before.watch_fault:
            text = (
                f"{snapshot.watch_fault}. Files are checked every {TIMER_SECONDS:g} seconds instead; r reads them now."
            )
            self.notify(text, title="Watching failed", severity="warning", timeout=15)
        self.snapshot = replace(snapshot, changes=Changes()) if snapshot.changes is self._dismissed else snapshot

    def action_go(self, name: str) -> None:
        pane = self._tab if name == "tab" else self.query_one(f"#{name}", Pane)
        self._arrange_for(pane)
        pane.take_focus()

    def action_cycle(self, step: int) -> None:
        panes = [self.files, self.attached, self._tab, self.preview]
        self.action_go(panes[(panes.index(self._pane) + step) % len(panes)].id or "")

    def action_switch_tab(self, step: int) -> None:
        narrow = self.has_class("-narrow")
        tabs = ["files"] * narrow + ["layers", "skills", "globs", "compare"]
        current = "files" if narrow and self._above_preview in (self.files, self.attached) else self._tab.id
        self.action_go(tabs[(tabs.index(current or "") + step) % len(tabs)])

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")

    def action_back(self) -> None:
        if self.has_class("-zoomed"):
            self.action_zoom()
        elif self._pane is self.preview:
            self.action_go(self._above_preview.id or "")
        elif self.snapshot.changes:
            self._dismissed = self.snapshot.changes
            self.snapshot = replace(self.snapshot, changes=Changes())

    def action_pick_agent(self) -> None:
        if menu := self.agent_menu():
            menu.open()

    def action_notices(self) -> None:
        self.action_go("layers")
        self.layers_pane.show_notices()

    def action_only(self) -> None:
        self.preview.toggle_only_selection()

    def action_reread(self) -> None:
        self.live.reread()
        self.notify("Reading everything again.", timeout=1.5)

    def action_help(self) -> None:
        panes = dict.fromkeys(
            (
                self._pane,
                self.files,
                self.attached,
                self.layers_pane,
                self.skills,
                self.globs,
                self.compare,
                self.preview,
            )
        )
        first, *others = ((pane.TITLE, pane.HELP, pane.BINDINGS) for pane in panes)
        everywhere = ("Everywhere", "Ctrl+P opens the command palette.", self.BINDINGS)
        moving = ("Lists", "", [*Lines.BINDINGS, *Outline.BINDINGS, *ListPane.BINDINGS])
        editing = (
            "Editing a pattern",
            "Enter saves, or acts on the row chosen with the arrows.",
            PatternEditor.BINDINGS,
        )
        sections = [first, editing] if self._pane is self.globs else [first]
        self.app.push_screen(Help([*sections, everywhere, moving, *others], self._remapped))

    def action_copy(self, whole: bool) -> None:
        handoff.copy(self.app, *self._text(whole))

    def action_save(self, whole: bool) -> None:
        handoff.save(self.app, *self._text(whole))

    def action_copy_path(self) -> None:
        if path := self.selection.file or self.selection.path:
            handoff.copy(self.app, path, "the path")
        else:
            self.notify("Select a file first.", severity="warning")

    def action_edit(self) -> None:
        context, selection = self.snapshot.context, self.selection
        path, text = selection.file, ""
        if self._pane is self.preview and (in_view := self.preview.document.line_in_view()):
            path, text = in_view[0].path or path, in_view[1].strip()
        if not (context and path):
            self.notify("Select a file first.", severity="warning")
            return
        verdict, absolute = context.verdicts.get(path), context.naming.locate(path)
        before, found, _ = (file_text(Disk(self._source), absolute) or "").partition(text) if text else ("", "", "")
        line = before.count("\n") + 1 if found else selection.line or (verdict and verdict.line) or 1
        handoff.edit(self.app, absolute, line)
        self.live.changed({absolute})

    def _text(self, whole: bool) -> tuple[str, str]:
        prompt = self.snapshot.context.prompt if self.snapshot.context else ""
        text = prompt if whole else self.preview.selected_text
        return text, "the whole prompt" if text == prompt else "the selected part"

    def _receive(self, snapshot: Snapshot) -> None:
        """On the model's thread."""
        self.post_message(_Published(snapshot))

    def _receive_bench(self, bench: Bench) -> None:
        self.post_message(_Benched(bench))

    def _fit(self, width: int, height: int) -> None:
        self.set_class(width < _NARROWEST_WITH_ALL_PANES, "-narrow")
        self.set_class(width < _SMALLEST[0] or height < _SMALLEST[1], "-tiny")

    def _arrange_for(self, pane: Pane) -> None:
        """The style sheet shows and hides panes by these classes."""
        self._pane = pane
        if pane is not self.preview:
            self._above_preview = pane
        if pane in (self.layers_pane, self.skills, self.globs, self.compare):
            self._tab = pane
        if pane is self.skills:
            self.live.want_support()
        if self._tab is not self.globs:
            self.files.light(None)
        self.live.want_globs(self._tab is self.globs or self.files.marks.shows_cost)
        self.live.want_comparison(self.compare.all_agents if self._tab is self.compare else None)
        wanted = {f"-in-{pane.id}", f"-tab-{self._tab.id}"}
        wanted |= {"-side-on-top"} if self._above_preview in (self.files, self.attached) else set()
        classes = wanted | {name for name in self.classes if not name.startswith(("-in-", "-tab-", "-side-"))}
        if classes != self.classes:
            self.set_classes(classes)
