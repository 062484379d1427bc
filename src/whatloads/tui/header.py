"""The two lines at the top: who, where and how much; then the tabs."""

import time

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Label

from whatloads.agents.registry import AGENTS
from whatloads.formats.text import visible_line
from whatloads.live import Snapshot
from whatloads.model import Context
from whatloads.presentation import EVIDENCE, about, signed
from whatloads.tui.widgets.lines import shorten

TABS = {"files": "Files", "layers": "Prompt", "skills": "Skills"}


class Button(Label):
    ALLOW_SELECT = False

    def __init__(self, text: str, action: str, id: str) -> None:
        super().__init__(Content(text), id=id)
        self._action = action

    async def on_click(self) -> None:
        await self.screen.run_action(self._action)

    def show(self, content: Content) -> None:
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
        self._liveness.show(self._how_live(snapshot))
        if context := snapshot.context:
            self._describe(snapshot, context, roomy=self.size.width >= 110)

    def _describe(self, snapshot: Snapshot, context: Context, *, roomy: bool) -> None:
        agent, situation = AGENTS[context.agent], context.situation
        place = visible_line(context.naming.from_home(situation.start))
        self._place.show(Content(shorten(place, max(self.size.width - (96 if roomy else 62), 12), in_middle=True)))
        self._agent.show(Content.assemble((f"{agent.name} ▾", "bold")))
        change = f" {signed(snapshot.changes.total)}" * bool(snapshot.changes.total)
        self._totals.show(
            Content.assemble(
                ("yours ", "$text-muted"),
                (about(context.tokens), "bold"),
                (" tokens" * roomy, "$text-muted"),
                (change, "bold $text-accent"),
                (f"   vendor {about(context.vendor_tokens)}" * roomy, "$text-muted"),
            )
        )
        self._notices.display = bool(context.notices)
        self._notices.show(Content(f"⚠ {len(context.notices)}"))
        facts = [
            context.scope,
            *(
                f"{key}={value}"
                for key, value in situation.options.items()
                if value not in context.scope.split(", ")[0].split()
            ),
            "no home" * (not situation.home),
            *(f"without {context.naming.show(path)}" for path in situation.without),
            f"{EVIDENCE[agent.evidence]} {agent.version}",
            self.chosen_because and f"chosen because {self.chosen_because}",
        ]
        self._scope.show(Content(visible_line(" · ".join(fact for fact in facts if fact))))

    def _how_live(self, snapshot: Snapshot) -> Content:
        if not self._watching:
            return Content("")
        if snapshot.watch_fault:
            return Content.styled("◌ timer", "$text-warning")
        when = (
            snapshot.changed_at
            and self.size.width >= 110
            and time.strftime(" %H:%M:%S", time.localtime(snapshot.changed_at))
        )
        return Content.assemble(("● ", "$text-success"), (f"live{when or ''}", "$text-muted"))
