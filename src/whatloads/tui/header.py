"""The two lines at the top: who, where and how much; then the tabs."""

import time

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Label

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.formats.text import visible_line
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context
from whatloads.presentation.signs import EVIDENCE, about, signed, supposition
from whatloads.tui.widgets.lines import shorten
from whatloads.wording import plural

_TITLES = {
    "files": "Files",
    "layers": "Prompt",
    "skills": "Skills",
    "globs": "Globs",
    "compare": "Compare",
    "findings": "Findings",
    "ladder": "Ladder",
}
_ROOM_FOR_THE_PLACE = 18


class Button(Label):
    ALLOW_SELECT = False

    def __init__(self, text: str, action: str, id: str) -> None:
        super().__init__(Content(text), id=id)
        self._action = action
        self.shown = Content(text)

    async def on_click(self) -> None:
        await self.screen.run_action(self._action)

    def show(self, content: Content) -> None:
        self.display = bool(content.plain)
        if not content.is_same(self.shown):
            self.shown = content
            self.update(content, layout=any(size and size.is_auto for size in (self.styles.width, self.styles.height)))


class Header(Widget):
    snapshot: var[Snapshot] = var(Snapshot())

    def __init__(self, *, watching: bool) -> None:
        super().__init__()
        self._watching = watching
        self._place = Button("", "go('files')", "place")
        self._agent = Button("", "pick_agent", "agent")
        self._totals = Button("", "go('layers')", "totals")
        self._notices = Button("", "notices", "notices")
        self._liveness = Button("", "reread", "liveness")
        self._scope = Button("", "pick_agent", "scope")
        self._error = Button("", "reread", "error")
        self._what_if = Button("", "reset", "what-if")
        self._verified = Button("", "verify", "verified")
        self._tabs = {pane: Button(title, f"go('{pane}')", f"tab-{pane}") for pane, title in _TITLES.items()}
        for button in (self._error, self._what_if, self._verified):
            button.display = False
        self.chosen_because = ""

    def compose(self) -> ComposeResult:
        with Horizontal(id="status"):
            yield Label("whatloads", id="name")
            yield from (self._place, self._agent, self._totals, self._notices, self._verified, self._liveness)
        with Horizontal(id="tabs"):
            yield from (*self._tabs.values(), self._scope)
        yield from (self._what_if, self._error)

    def choose(self, tab: str) -> None:
        for pane, button in self._tabs.items():
            button.set_class(pane == tab, "-chosen")

    def show_verification(self, content: Content) -> None:
        self._verified.show(content)
        self.watch_snapshot(self.snapshot)

    def on_resize(self) -> None:
        self.watch_snapshot(self.snapshot)

    def watch_snapshot(self, snapshot: Snapshot) -> None:
        self._error.display = bool(snapshot.blocking_error)
        if snapshot.blocking_error:
            self._error.show(Content(visible_line(snapshot.error) + " What you see may be out of date."))
        if context := snapshot.context:
            self._show_status(snapshot, context)
            self._show_scope(context)
            self._what_if.show(_what_if(context))

    def _show_status(self, snapshot: Snapshot, context: Context) -> None:
        """What does not fit goes whole: the clock first, the total last."""
        agent = Content.styled(f"{AGENTS[context.agent].name} ▾", "bold")
        count, is_narrow = len(context.warnings), self.screen.has_class("-narrow")
        notices = Content(f"⚠ {count if is_narrow else plural(count, 'notice')}" * bool(count))
        place = visible_line(context.naming.from_home(context.scenario.working_dir))
        fixed = len(" whatloads ") * (not is_narrow) + _cells(agent, notices, self._verified.shown)
        for detail in range(4, -1, -1):
            totals, liveness = _totals(snapshot, context, detail), self._how_live(snapshot, detail)
            room = self.size.width - fixed - _cells(totals, liveness) - 2
            if room >= min(len(place), _ROOM_FOR_THE_PLACE):
                break
        place = shorten(place, room, in_middle=True) if room >= min(len(place), 8) else ""
        self._place.show(Content(place))
        self._agent.show(agent)
        self._totals.show(totals)
        self._notices.show(notices)
        self._liveness.show(liveness)

    def _show_scope(self, context: Context) -> None:
        agent, scenario = AGENTS[context.agent], context.scenario
        facts = [
            *(f"as if {paths.name(path)} were saved" for path, _ in scenario.drafts),
            context.scope,
            *(f"{key}={value}" for key, value in scenario.options.items() if f"{key} {value}," not in context.scope),
            "no home" * (not scenario.home),
            f"{EVIDENCE[agent.evidence]} {agent.version}",
            self.chosen_because and f"chosen because {self.chosen_because}",
        ]
        first, *others = (visible_line(fact) for fact in facts if fact)
        room = self.size.width - _cells(*(tab.shown for tab in self._tabs.values() if tab.display)) - 4
        for fact in others:  # a later fact that does not fit goes whole
            first += f" · {fact}" * (len(first) + len(fact) + 3 <= room)
        self._scope.show(Content(first))

    def _how_live(self, snapshot: Snapshot, detail: int) -> Content:
        if not self._watching:
            return Content("")
        if snapshot.watch_error:
            return Content.styled("◌ timer", "$text-warning")
        when = time.strftime(" %H:%M:%S", time.localtime(snapshot.changed_at)) if snapshot.changed_at else ""
        return Content.assemble(("●", "$text-success"), (" live" * (detail > 0) + when * (detail > 3), "$text-muted"))


def _what_if(context: Context) -> Content:
    if not (supposed := supposition(context)):
        return Content("")
    return Content.assemble(("What if ", "bold"), "(not on disk; X resets): ", visible_line(supposed))


def _totals(snapshot: Snapshot, context: Context, detail: int) -> Content:
    return Content.assemble(
        ("yours " * (detail > 0), "$text-muted"),
        (about(context.tokens), "bold"),
        (" tokens" * (detail > 1), "$text-muted"),
        (f" {signed(snapshot.changes.total)}" * bool(snapshot.changes.total), "bold $text-accent"),
        (f"   vendor {about(context.vendor_tokens)}" * (detail > 2), "$text-muted"),
    )


def _cells(*labels: Content) -> int:
    return sum(label.cell_length + 2 for label in labels if label.plain)
