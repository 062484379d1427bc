"""The Compare tab is a grid with a row for each file and a column for each agent."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from whatloads.agents.registry import FAMILIES, expanded
from whatloads.analysis import compare
from whatloads.disk.store import Store
from whatloads.formats.text import visible_line
from whatloads.live.extras import Extras
from whatloads.live.snapshot import Snapshot
from whatloads.presentation import grid
from whatloads.presentation.signs import GLYPHS, solution_title
from whatloads.tui import edits
from whatloads.tui.messages import EditScenario, ExtrasChanged, Select, ShowInPromptTab
from whatloads.tui.panes.pane import FOLD, TabPane
from whatloads.tui.selection import Selection
from whatloads.tui.tabs import Tab
from whatloads.tui.widgets.outline import Row
from whatloads.wording import plural

_NARROWEST_PATHS = 28
_WIDEST_PATHS = 64
_MOST_IN_AN_OPEN_GROUP = 5


class Compare(TabPane):
    TITLE = "3 Compare"
    HELP = "Each cell is a file's status under one agent, for the working directory and the chat as they are now."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "switch", "use agent", id="use-agent", tooltip="switch to this column's agent", priority=True),
        Binding(
            "f", "toggle_disagreeing", "disagreements", id="disagreements", tooltip="only rows on which agents disagree"
        ),
        Binding("A", "toggle_all", "all agents", id="all-agents", tooltip="all agents, or those that have files here"),
        Binding("right,l", "column(1)", "next agent", show=False, id="next-agent", priority=True),
        Binding("left,h", "column(-1)", "previous agent", show=False, id="previous-agent", priority=True),
        FOLD,
    ]

    def __init__(self, store: Store, own_tab: Tab) -> None:
        super().__init__(store, own_tab)
        self._all_agents = False
        self._both_contexts = False
        self._only_disagreeing = False
        self._awaits_both_contexts = False
        """Whether the cursor is to move to the first difference once both contexts are compared."""
        self._agent: str | None = None
        self._first_shown = 0
        self._head = Static(classes="edge")
        self._foot = Static(classes="edge")
        self._legend = Static(classes="edge legend")

    def compose(self) -> ComposeResult:
        yield from (self._head, self.outline, self._foot, self._legend, self.entry)

    @property
    def extras(self) -> Extras:
        return Extras(comparison=True, all_agents=self._all_agents, both_contexts=self._both_contexts)

    def watch_snapshot(self, previous: Snapshot, snapshot: Snapshot) -> None:
        if snapshot.comparison.agents or snapshot.error != previous.error:
            self.redraw()
            self._move_to_first_difference()
            if self.outline.has_focus:
                self.outline.announce()

    def on_resize(self) -> None:
        self.redraw()

    @on(Select)
    def _add_agent_to_selection(self, message: Select) -> None:
        """Add the column's agent to a row's selection, on its way up to the screen."""
        if message.selection.kind == "cell" and message.selection.agent is None:
            message.selection = Selection("cell", message.selection.path, agent=self._agent)

    def on_click(self, event: events.Click) -> None:
        shown = self._visible_agents()
        column = (event.screen_x - self.content_region.x - self._path_width(shown)) // grid.CELL
        if 0 <= column < len(shown):
            self._choose_column(shown[column])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("switch", "column"):
            return not self.entry.has_focus
        return super().check_action(action, parameters)

    def action_column(self, step: int) -> None:
        if self._agent in (agents := self.snapshot.comparison.agents):
            self._choose_column(agents[min(max(agents.index(self._agent) + step, 0), len(agents) - 1)])

    def action_switch(self) -> None:
        if self.outline.toggle_fold():
            return
        row = self.outline.current
        agent = self._agent
        if row and row.selection and row.selection.agent:
            agent = row.selection.agent
        if agent:
            self.post_message(EditScenario(edits.switch_agent(agent)))
            self.post_message(ShowInPromptTab())

    def action_toggle_disagreeing(self) -> None:
        self._only_disagreeing = not self._only_disagreeing
        self.redraw()

    def action_toggle_all(self) -> None:
        self._all_agents = not (self._all_agents or self._both_contexts)
        if self._both_contexts:
            self._both_contexts = self._only_disagreeing = self._awaits_both_contexts = False
        self.post_message(ExtrasChanged())

    def show_both_contexts(self) -> None:
        self._both_contexts = self._only_disagreeing = self._awaits_both_contexts = True
        self.post_message(ExtrasChanged())
        self.redraw()
        self._move_to_first_difference()

    def _move_to_first_difference(self) -> None:
        comparison = self.snapshot.comparison
        if self._awaits_both_contexts and comparison.agents == expanded(FAMILIES) and comparison.is_complete:
            self._awaits_both_contexts = False
            differing = {row.path for row in comparison.rows if row.disagrees}.difference(comparison.unread)
            self.outline.move_to(
                next((index for index, row in enumerate(self.outline.rows) if row.key in differing), 0)
            )

    def redraw(self) -> None:
        comparison, context = self.snapshot.comparison, self.snapshot.context
        if comparison.agents and self._agent not in comparison.agents:
            self._agent = context.agent if context and context.agent in comparison.agents else comparison.agents[0]
        super().redraw()
        shown = self._visible_agents()
        width = self._path_width(shown)
        hidden_left = self._first_shown
        hidden_right = len(comparison.agents) - hidden_left - len(shown)
        more = ""
        if hidden_left:
            more += f"‹ {hidden_left} more  "
        if hidden_right:
            more += f"{hidden_right} more ›  "
        top, bottom = grid.headings(shown)
        subject = Content(self._subject()).truncate(width, ellipsis=True, pad=True)
        self._head.update(subject + f"{top}\n{more:>{width}}{bottom}", layout=False)
        self._foot.update(Content(f"{' your tokens ≈':{width}}{grid.totals(comparison, shown)}"), layout=False)
        legend = "  ".join(f"{GLYPHS[status]} {status}" for status in grid.statuses_in(self._shown_rows()))
        self._legend.update(Content(f" {legend}"), layout=False)

    def _subject(self) -> str:
        """Name the application and the solution whose two contexts are compared."""
        targets = [column.context.target for column in self.snapshot.comparison.columns.values()]
        target = next((target for target in targets if target and target.application), None)
        if not (self._both_contexts and target and target.solution):
            return ""
        return visible_line(f" {solution_title(target.solution)}: {target.application}")

    def status(self) -> str:
        comparison = self.snapshot.comparison
        if not comparison.agents or not comparison.is_complete:
            return "comparing…"
        disagreeing = f"{sum(row.disagrees for row in comparison.rows):,} of {plural(len(comparison.rows), 'file')}"
        if self._both_contexts:
            hint = "f shows all files" if self._only_disagreeing else "A shows the other agents"
            return f"the two contexts differ on {disagreeing}; {hint}"
        if self._only_disagreeing:
            return f"only the {disagreeing} on which they disagree"
        return f"agents disagree on {disagreeing}"

    def rows(self) -> Iterator[Row]:
        comparison, filter_text = self.snapshot.comparison, self.search_text.lower()
        shown, unread = self._visible_agents(), set(comparison.unread)
        for agent, error in comparison.errors.items():
            yield Row(agent, error, Selection("text", detail=error), glyph="!", glyph_tone="broken")
        repeats = [
            Row(repeat, grid.repeat_sentence(repeat), Selection("cell", repeat.paths[0], agent=repeat.agent), depth=2)
            for repeat in comparison.repeats
            if filter_text in " ".join(repeat.paths).lower()
        ]
        yield from self._group("Sent more than once", repeats, "Text that one agent gets twice is paid for twice.")
        rows = self._shown_rows()
        yield from self._group(
            "Read by none of these agents",
            [self._row(row, shown, 2) for row in rows if row.path in unread],
            "None of these agents sends the text of these files, now or on any trigger.",
        )
        read_rows = [row for row in rows if row.path not in unread]
        if read_rows and (repeats or len(read_rows) < len(rows)):
            yield Row(None, f"Read by some ({len(read_rows):,})", tone="strong")
        yield from (self._row(row, shown, 0) for row in read_rows)
        if comparison.agents and comparison.is_complete and not rows:
            yield Row(
                None, "The agents agree on every file." if comparison.rows else "No agent has files here.", tone="dim"
            )

    def _shown_rows(self) -> list[compare.Row]:
        filter_text = self.search_text.lower()
        return [
            row
            for row in self.snapshot.comparison.rows
            if filter_text in row.path.lower() and (row.disagrees or not self._only_disagreeing)
        ]

    def _group(self, title: str, rows: list[Row], description: str) -> Iterable[Row]:
        is_open = bool(self.search_text) or self.outline.is_open(title, len(rows) <= _MOST_IN_AN_OPEN_GROUP)
        head = Row(
            title, f"{title} ({len(rows):,})", Selection("text", detail=description), is_open=is_open, tone="strong"
        )
        if rows:
            yield head
        if is_open:
            yield from rows

    def _row(self, row: compare.Row, shown: tuple[str, ...], depth: int) -> Row:
        return Row(row.path, row.path, Selection("cell", row.path), depth=depth, cells=partial(self._cells, row, shown))

    def _cells(self, row: compare.Row, shown: tuple[str, ...]) -> list[tuple[str, str]]:
        current = self.outline.current
        cells = []
        for agent in shown:
            status = row.statuses.get(agent)
            is_chosen = agent == self._agent and current is not None and current.key == row.path
            left, right = ("  [", "]  ") if is_chosen else ("   ", "   ")
            cells += [(left, "strong"), (GLYPHS[status] if status else " ", status or ""), (right, "strong")]
        spare = self.content_size.width - 2 - self._path_width(shown) - grid.CELL * len(shown)
        return [*cells, (" " * spare, "")]

    def _choose_column(self, agent: str) -> None:
        self._agent = agent
        self.redraw()
        self.outline.announce()

    def _visible_agents(self) -> tuple[str, ...]:
        """Return the agents whose columns fit, scrolled so that the chosen one is in view."""
        agents = self.snapshot.comparison.agents
        count = max((self.content_size.width - 2 - _NARROWEST_PATHS) // grid.CELL, 1)
        column = agents.index(self._agent) if self._agent in agents else 0
        self._first_shown = max(min(self._first_shown, column, len(agents) - count), column - count + 1, 0)
        return agents[self._first_shown : self._first_shown + count]

    def _path_width(self, shown: tuple[str, ...]) -> int:
        return max(min(self.content_size.width - 2 - grid.CELL * len(shown), _WIDEST_PATHS), 0)
