"""The header has three lines: the working directory and the agent, the main figures, and the tabs."""

import time

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Label

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.analysis.chat_losses import ChatLosses, kind_of
from whatloads.formats.text import visible_line
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context
from whatloads.presentation import chat_text
from whatloads.presentation.fitting import shorten
from whatloads.presentation.signs import EVIDENCE, what_if_text
from whatloads.tui.keys import Keymap, binding_with_id
from whatloads.tui.summary import Detail, Summary
from whatloads.tui.tabs import Tab
from whatloads.wording import plural

_LEAST_DIRECTORY_WIDTH = 16
_SHORT_TITLE_LENGTH = 2
_FIGURE_GAP = 4
_LABEL_PADDING = 2
"""The style sheet gives each label this much."""


class Button(Label):
    """A label that runs an action of the screen when it is clicked."""

    ALLOW_SELECT = False

    def __init__(self, text: str = "", *, action: str, id: str) -> None:
        super().__init__(Content(text), id=id)
        self._action = action
        self.shown = Content(text)

    async def on_click(self) -> None:
        await self.screen.run_action(self._action)

    def show(self, content: Content) -> None:
        """Show the content, or hide the button if it is empty."""
        self.display = bool(content.plain)
        if not content.is_same(self.shown):
            self.shown = content
            fits_content = any(size and size.is_auto for size in (self.styles.width, self.styles.height))
            self.update(content, layout=fits_content)


class FigureLine(Widget):
    """Figures side by side, each of which opens a tab. They share a widget, so that a new width needs no layout."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__(id="summary")
        self._figures: dict[Tab, Content] = {}

    def show(self, figures: dict[Tab, Content]) -> None:
        self._figures = figures
        self.refresh()

    def render(self) -> Content:
        return _side_by_side(self._figures)

    async def on_click(self, event: events.Click) -> None:
        end = self.styles.padding.left
        for tab, figure in self._figures.items():
            end += figure.cell_length + _FIGURE_GAP
            if event.x < end:
                await self.screen.run_action(tab.action)
                return


def _side_by_side(figures: dict[Tab, Content]) -> Content:
    return Content(" " * _FIGURE_GAP).join(figures.values())


class Header(Widget):
    snapshot: var[Snapshot] = var(Snapshot())
    tab: var[Tab] = var(Tab.PROMPT)
    chosen_because: var[str] = var("")
    verification: var[Content] = var(Content())

    def __init__(self, keymap: Keymap, *, is_watching: bool, has_summary: bool) -> None:
        super().__init__()
        self._keymap = keymap
        self._is_watching = is_watching
        self._directory = Button(action="focus_files", id="place")
        self._agent = Button(action="pick_agent", id="agent")
        self._has_summary = has_summary
        self._figures = FigureLine()
        self._notices = Button(action="notices", id="notices")
        self._verification = Button(action="verify", id="verified")
        self._watch_state = Button(action="reread", id="liveness")
        self._files_tab = Button("Files", action="focus_files", id="tab-files")
        self._tabs = {tab: Button(tab.title, action=tab.action, id=f"tab-{tab.pane_id}") for tab in Tab}
        self._scope = Button(action="pick_scope", id="scope")
        self._chat = Button(action="pick_chat", id="chat")
        self._what_if = Button(action="reset", id="what-if")
        self._error = Button(action="reread", id="error")
        for button in (self._error, self._chat, self._what_if, self._verification):
            button.display = False

    def compose(self) -> ComposeResult:
        with Horizontal(id="status"):
            yield Label("whatloads", id="name")
            yield self._directory
            yield self._agent
            yield self._scope
            yield self._notices
            yield self._verification
            yield self._watch_state
        yield self._figures
        with Horizontal(id="tabs"):
            yield self._files_tab
            yield from self._tabs.values()
        yield self._chat
        yield self._what_if
        yield self._error

    def watch_tab(self, open_tab: Tab) -> None:
        for tab, button in self._tabs.items():
            button.set_class(tab is open_tab, "-open")
        self._show_tabs()

    def watch_snapshot(self) -> None:
        self._redraw()

    def watch_chosen_because(self) -> None:
        self._redraw()

    def on_resize(self) -> None:
        self._show_tabs()
        self._redraw()

    def watch_verification(self, content: Content) -> None:
        self._verification.show(content)
        self._redraw()

    def _redraw(self) -> None:
        error = self.snapshot.blocking_error
        self._error.display = bool(error)
        if error:
            self._error.show(Content(f"{visible_line(error)} What you see may be out of date."))
        if context := self.snapshot.context:
            self._show_first_line(context)
            self._show_summary(context)
            self._chat.show(_chat_text(context, self.snapshot.chat_losses))
            self._what_if.show(_what_if_banner(context))

    def _show_first_line(self, context: Context) -> None:
        """Show the working directory and the agent, and then each fact about the scenario that fits whole."""
        is_narrow = self.screen.has_class("-narrow")
        agent = self._with_key("agent", Content.assemble("Agent ", (f"{AGENTS[context.agent].name} ▾", "bold")))
        notices = Content("")
        if context.warnings:
            notices = self._with_key("notices", Content(plural(len(context.warnings), "notice")))
        watch_state = self._watch_state_text(is_narrow=is_narrow)
        room = self.size.width - _width_of(agent, notices, self._verification.shown, watch_state)
        if not is_narrow:
            room -= _width_of(Content("whatloads"))

        facts = [visible_line(fact) for fact in self._scope_facts(context)]
        full_directory = visible_line(context.naming.from_home(context.scenario.working_dir))
        directory_width = min(max(room - _width_of(Content(facts[0])), _LEAST_DIRECTORY_WIDTH), room) - _LABEL_PADDING
        directory = Content(shorten(full_directory, directory_width, in_middle=True) if directory_width > 1 else "")
        room -= _width_of(directory) + _LABEL_PADDING
        scope = facts[0]
        for fact in facts[1:]:
            if cell_len(f"{scope} · {fact}") <= room:
                scope += f" · {fact}"

        self._directory.show(directory)
        self._agent.show(agent)
        self._scope.show(Content(scope))
        self._notices.show(notices)
        self._watch_state.show(watch_state)

    def _show_summary(self, context: Context) -> None:
        """Show the highest level of detail that fits."""
        for detail in reversed(Detail):
            summary = Summary(self.snapshot, context, detail)
            texts = {Tab.PROMPT: summary.tokens()}
            if self._has_summary:
                texts |= {Tab.COST: summary.worst_case(), Tab.FINDINGS: summary.findings()}
            figures = {tab: self._with_key(tab.binding_id, text) for tab, text in texts.items()}
            if _side_by_side(figures).cell_length + _LABEL_PADDING <= self.size.width:
                break
        self._figures.show(figures)

    def _show_tabs(self) -> None:
        """Show each tab with its key. In a window that is too narrow for that, only the open tab keeps its title."""
        titles = {self._files_tab: ("pane-1", "Files")}
        titles |= {button: (tab.binding_id, tab.title) for tab, button in self._tabs.items()}
        labels = {button: self._with_key(binding_id, Content(title)) for button, (binding_id, title) in titles.items()}
        if sum(label.cell_length + 1 for label in labels.values()) > self.size.width:
            for button, (binding_id, title) in titles.items():
                if button is not self._tabs[self.tab]:
                    labels[button] = self._with_key(binding_id, Content(title[:_SHORT_TITLE_LENGTH]))
        for button, label in labels.items():
            button.update(label)

    def _with_key(self, binding_id: str, label: Content) -> Content:
        key = self.app.get_key_display(binding_with_id(binding_id, self._keymap))
        return Content.assemble((key, "bold not underline $text-primary"), (" ", "not underline"), label)

    def _scope_facts(self, context: Context) -> list[str]:
        agent, scenario = AGENTS[context.agent], context.scenario
        facts = [f"as if {paths.name(path)} were saved" for path, _ in scenario.drafts]
        if context.scope:
            facts.append(context.scope)
        options = scenario.options
        application = context.target.application if context.target else None
        if application and application.casefold() == options.get("application", "").casefold():
            del options["application"]  # The scope names it.
        facts += [f"{key}={value}" for key, value in options.items()]
        if not scenario.home:
            facts.append("no home")
        facts.append(f"{agent.shown_version} ({EVIDENCE[agent.evidence]})")
        if self.chosen_because:
            facts.append(f"chosen because {self.chosen_because}")
        return facts

    def _watch_state_text(self, *, is_narrow: bool) -> Content:
        if not self._is_watching:
            return Content("")
        if self.snapshot.watch_error:
            return Content.styled("◌ polling", "$text-warning")
        label = " live"
        if self.snapshot.changed_at and not is_narrow:
            label += time.strftime(" %H:%M:%S", time.localtime(self.snapshot.changed_at))
        return Content.assemble(("●", "$text-success"), (label, "$text-muted"))


def _chat_text(context: Context, losses: ChatLosses | None) -> Content:
    title = visible_line(chat_text.chat_title(context))
    if not title:
        return Content("")
    way_back = "K undoes" if kind_of(context).is_compacted else "D changes"
    summary = f": {chat_text.lost_share(losses)}" if losses else ""
    return Content.assemble((title, "bold"), f" ({way_back}){summary}")


def _what_if_banner(context: Context) -> Content:
    description = what_if_text(context)
    if not description:
        return Content("")
    return Content.assemble(("What if ", "bold"), "(not on disk; X resets): ", visible_line(description))


def _width_of(*labels: Content) -> int:
    return sum(label.cell_length + _LABEL_PADDING for label in labels if label.plain)
