"""The header's first line shows the working directory, the agent and the totals. Its second line shows the tabs."""

import time
from enum import IntEnum

from rich.cells import cell_len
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
from whatloads.presentation.signs import EVIDENCE, about, signed, supposition
from whatloads.tui.tabs import Tab
from whatloads.tui.widgets.lines import shorten
from whatloads.wording import plural

_PREFERRED_DIRECTORY_WIDTH = 18
_MIN_DIRECTORY_WIDTH = 8
_LABEL_PADDING = 2


class _Detail(IntEnum):
    """How much the first line says. Each level includes the ones before it."""

    TOTAL = 0
    LABELS = 1
    UNIT = 2
    BUILTIN_TOKENS = 3
    CLOCK = 4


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


class Header(Widget):
    snapshot: var[Snapshot] = var(Snapshot())
    tab: var[Tab] = var(Tab.PROMPT)
    chosen_because: var[str] = var("")
    verification: var[Content] = var(Content())

    def __init__(self, *, is_watching: bool) -> None:
        super().__init__()
        self._is_watching = is_watching
        self._directory = Button(action="focus_files", id="place")
        self._agent = Button(action="pick_agent", id="agent")
        self._totals = Button(action=Tab.PROMPT.action, id="totals")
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
            yield self._totals
            yield self._notices
            yield self._verification
            yield self._watch_state
        with Horizontal(id="tabs"):
            yield self._files_tab
            yield from self._tabs.values()
            yield self._scope
        yield self._chat
        yield self._what_if
        yield self._error

    def watch_tab(self, open_tab: Tab) -> None:
        for tab, button in self._tabs.items():
            button.set_class(tab is open_tab, "-open")

    def watch_snapshot(self) -> None:
        self._redraw()

    def watch_chosen_because(self) -> None:
        self._redraw()

    def on_resize(self) -> None:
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
            self._show_scope(context)
            self._chat.show(_chat_text(context, self.snapshot.chat_losses))
            self._what_if.show(_what_if_text(context))

    def _show_first_line(self, context: Context) -> None:
        """Show the highest level of detail that leaves room for the working directory."""
        is_narrow = self.screen.has_class("-narrow")
        agent = Content.styled(f"{AGENTS[context.agent].name} ▾", "bold")
        notices = _notices_text(len(context.warnings), is_narrow=is_narrow)
        directory = visible_line(context.naming.from_home(context.scenario.working_dir))
        fixed_width = _width_of(agent, notices, self._verification.shown)
        if not is_narrow:
            fixed_width += len("whatloads") + _LABEL_PADDING
        for detail in reversed(_Detail):
            totals = _totals_text(context, self.snapshot.changes.total, detail)
            watch_state = self._watch_state_text(detail)
            room = self.size.width - fixed_width - _width_of(totals, watch_state) - _LABEL_PADDING
            if room >= min(cell_len(directory), _PREFERRED_DIRECTORY_WIDTH):
                break
        if room < min(cell_len(directory), _MIN_DIRECTORY_WIDTH):
            self._directory.show(Content(""))
        else:
            self._directory.show(Content(shorten(directory, room, in_middle=True)))
        self._agent.show(agent)
        self._totals.show(totals)
        self._notices.show(notices)
        self._watch_state.show(watch_state)

    def _show_scope(self, context: Context) -> None:
        """Show the first fact about the scenario beside the tabs, and each later one that fits whole."""
        tabs = [button.shown for button in (self._files_tab, *self._tabs.values()) if button.display]
        room = self.size.width - _width_of(*tabs) - 2 * _LABEL_PADDING
        text, *later_facts = (visible_line(fact) for fact in self._scope_facts(context))
        for fact in later_facts:
            longer_text = f"{text} · {fact}"
            if cell_len(longer_text) <= room:
                text = longer_text
        self._scope.show(Content(text))

    def _scope_facts(self, context: Context) -> list[str]:
        agent, scenario = AGENTS[context.agent], context.scenario
        facts = [f"as if {paths.name(path)} were saved" for path, _ in scenario.drafts]
        if context.scope:
            facts.append(context.scope)
        options = scenario.options
        if context.target and context.target.application == options.get("application"):
            options.pop("application", None)  # The scope names it.
        facts += [f"{key}={value}" for key, value in options.items()]
        if not scenario.home:
            facts.append("no home")
        facts.append(f"{EVIDENCE[agent.evidence]} {agent.version}")
        if self.chosen_because:
            facts.append(f"chosen because {self.chosen_because}")
        return facts

    def _watch_state_text(self, detail: _Detail) -> Content:
        if not self._is_watching:
            return Content("")
        if self.snapshot.watch_error:
            return Content.styled("◌ timer", "$text-warning")
        label = " live" if detail >= _Detail.LABELS else ""
        if detail >= _Detail.CLOCK and self.snapshot.changed_at:
            label += time.strftime(" %H:%M:%S", time.localtime(self.snapshot.changed_at))
        return Content.assemble(("●", "$text-success"), (label, "$text-muted"))


def _notices_text(count: int, *, is_narrow: bool) -> Content:
    if not count:
        return Content("")
    return Content(f"⚠ {count if is_narrow else plural(count, 'notice')}")


def _chat_text(context: Context, losses: ChatLosses | None) -> Content:
    title = visible_line(chat_text.chat_title(context))
    if not title:
        return Content("")
    way_back = "K undoes" if kind_of(context).is_compacted else "D changes"
    summary = f": {chat_text.lost_share(losses)}" if losses else ""
    return Content.assemble((title, "bold"), f" ({way_back}){summary}")


def _what_if_text(context: Context) -> Content:
    description = supposition(context)
    if not description:
        return Content("")
    return Content.assemble(("What if ", "bold"), "(not on disk; X resets): ", visible_line(description))


def _totals_text(context: Context, change: int, detail: _Detail) -> Content:
    pieces = []
    if detail >= _Detail.LABELS:
        pieces.append(("yours ", "$text-muted"))
    pieces.append((about(context.tokens) + chat_text.more_mark(context), "bold"))
    if detail >= _Detail.UNIT:
        pieces.append((" tokens", "$text-muted"))
    if change:
        pieces.append((f" {signed(change)}", "bold $text-accent"))
    if detail >= _Detail.BUILTIN_TOKENS:
        pieces.append((f"   vendor {about(context.vendor_tokens)}", "$text-muted"))
    return Content.assemble(*pieces)


def _width_of(*labels: Content) -> int:
    return sum(label.cell_length + _LABEL_PADDING for label in labels if label.plain)
