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
from whatloads.live import Snapshot
from whatloads.model import Context
from whatloads.presentation import EVIDENCE, about, signed
from whatloads.tui.widgets.lines import shorten

TABS = {"files": "Files", "layers": "Prompt", "skills": "Skills", "globs": "Globs", "compare": "Compare"}
_ROOM_FOR_THE_PLACE = 18


class Button(Label):
    ALLOW_SELECT = False

    def __init__(self, text: str, action: str, id: str) -> None:
        super().__init__(Content(text), id=id)
        self._action = action

    async def on_click(self) -> None:
        await self.screen.run_action(self._action)

    def show(self, content: Content) -> None:
        self.display = bool(content.plain)
        if not (isinstance(self.content, Content) and content.is_same(self.content)):
            self.update(content, layout=bool(self.styles.width and self.styles.width.is_auto) or self.id == "error")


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
        self._error.display = False
        self.chosen_because = ""

    def compose(self) -> ComposeResult:
        with Horizontal(id="status"):
            yield Label("whatloads", id="name")
            yield from (self._place, self._agent, self._totals, self._notices, self._liveness)
        with Horizontal(id="tabs"):
            for pane, title in TABS.items():
                yield Button(title, f"go('{pane}')", f"tab-{pane}")
            yield self._scope
        yield self._error

    def on_resize(self) -> None:
        self.watch_snapshot(self.snapshot)

    def watch_snapshot(self, snapshot: Snapshot) -> None:
        failed = bool(snapshot.error) and snapshot.refused is None
        self._error.display = failed
        if failed:
            self._error.show(Content(visible_line(snapshot.error) + " What you see may be out of date."))
        if context := snapshot.context:
            self._show_status(snapshot, context)
            self._show_scope(context)

    def _show_status(self, snapshot: Snapshot, context: Context) -> None:
        """What does not fit goes whole: the clock first, the total last."""
        agent = Content.styled(f"{AGENTS[context.agent].name} ▾", "bold")
        notices = Content(f"⚠ {len(context.warnings)}" * bool(context.warnings))
        place = visible_line(context.naming.from_home(context.situation.start))
        fixed = len(" whatloads ") * (not self.screen.has_class("-narrow")) + _cells(agent, notices)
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
        agent, situation = AGENTS[context.agent], context.situation
        facts = [
            *(f"as if {paths.name(path)} were saved" for path, _ in situation.drafts),
            context.scope,
            *(f"{key}={value}" for key, value in situation.options.items() if f"{key} {value}," not in context.scope),
            "no home" * (not situation.home),
            *(f"without {context.naming.show(path)}" for path in situation.without),
            f"{EVIDENCE[agent.evidence]} {agent.version}",
            self.chosen_because and f"chosen because {self.chosen_because}",
        ]
        self._scope.show(Content(visible_line(" · ".join(fact for fact in facts if fact))))

    def _how_live(self, snapshot: Snapshot, detail: int) -> Content:
        if not self._watching:
            return Content("")
        if snapshot.watch_fault:
            return Content.styled("◌ timer", "$text-warning")
        when = time.strftime(" %H:%M:%S", time.localtime(snapshot.changed_at)) if snapshot.changed_at else ""
        return Content.assemble(("●", "$text-success"), (" live" * (detail > 0) + when * (detail > 3), "$text-muted"))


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
