"""The Compare tab is a grid with a row for each file and a column for each agent."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from whatloads.agents.registry import FAMILIES, expanded
from whatloads.analysis.compare_layout import Entry, Group, arrange
from whatloads.disk.store import Store
from whatloads.formats.text import display_width, visible_line
from whatloads.live.extras import Extras
from whatloads.live.snapshot import Snapshot
from whatloads.presentation import grid
from whatloads.presentation.signs import GLYPHS, solution_title
from whatloads.tui import edits
from whatloads.tui.messages import EditScenario, ExtrasChanged, Select, ShowInPromptTab
from whatloads.tui.panes.pane import FOLD, TabPane
from whatloads.tui.selection import Selection
from whatloads.tui.tabs import Tab
from whatloads.tui.theme import colour_of
from whatloads.tui.widgets.outline import PriorityOutline, Row
from whatloads.wording import plural

_NARROWEST_PATHS = 27
_USUAL_PATHS = 56
_DEEPEST_INDENT = 8
_ARROW_WIDTH = 2
_MARGINS = 3
"""The scroll bar, the space before it and the closing bracket of the last cell take this many characters."""
_REPEATS_KEY = ("group", "repeats")


class Compare(TabPane):
    TITLE = "3 Compare"
    OUTLINE = PriorityOutline
    HELP = (
        "Each cell shows the tokens that a file adds to one agent's prompt, and the file's status. "
        "Files with the same statuses are folded into one row."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "switch", "use agent", id="use-agent", tooltip="switch to this column's agent", priority=True),
        Binding(
            "f",
            "toggle_disagreeing",
            "disagreements",
            id="disagreements",
            tooltip="show only the disagreements",
        ),
        Binding("A", "toggle_all", "all agents", id="all-agents", tooltip="show all agents, or only those in use"),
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
        self._groups: list[Group] = []
        self._wanted_path_width = _USUAL_PATHS
        self._groups_inputs: object = None
        """`_groups` was arranged from these values. Choosing a column or folding a row does not change them."""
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
            # Each column that arrives can change the order. A cursor that the user has not moved stays at the top.
            is_filling = not (previous.comparison.agents and previous.comparison.is_complete)
            stays_at_top = is_filling and self.outline.cursor == self._first_file_index()
            self.redraw()
            if stays_at_top:
                self.outline.place_cursor(self._first_file_index())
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
        if action == "switch":
            return not self.entry.has_focus
        if action == "column":
            # On a row that folds, the same keys go to the outline, which folds and unfolds it.
            row = self.outline.current
            return not self.entry.has_focus and (row is None or row.is_open is None)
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
            self.outline.move_to(self._first_file_index())

    def _first_file_index(self) -> int:
        return next((index for index, row in enumerate(self.outline.rows) if row.cells), 0)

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
        subject = Content(self._subject() or " Tokens and status").truncate(width, ellipsis=True, pad=True)
        self._head.update(subject + f"{top}\n{more:>{width}}{bottom}", layout=False)
        self._foot.update(Content(f" {grid.TOTALS_TITLE}".ljust(width) + grid.totals(comparison, shown)), layout=False)
        self._legend.update(self._legend_line(), layout=False)

    def _legend_line(self) -> Content:
        """Name the signs that are in use. The last ones are dropped if the line is too short for all."""
        legend = Content(" ")
        for status in grid.statuses_in(self._arranged()):
            item = Content.assemble((GLYPHS[status], colour_of(status)), f" {status}")
            if legend.cell_length + item.cell_length <= self.content_size.width:
                legend += item + "  "
        return legend.rstrip()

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
        comparison, groups = self.snapshot.comparison, self._arranged()
        for agent, error in comparison.errors.items():
            yield Row(agent, error, Selection("text", detail=error), glyph="!", glyph_tone="broken")
        shown = self._visible_agents()
        for group in groups:
            yield from self._group_rows(group, shown)
        if comparison.agents and comparison.is_complete and not groups:
            sentence = "The agents agree on every file." if comparison.rows else "No agent has files here."
            yield Row(None, sentence, tone="dim")
        yield from self._repeat_rows()

    def _arranged(self) -> list[Group]:
        comparison, filter_text = self.snapshot.comparison, self.search_text.lower()
        inputs = (comparison, filter_text, self._only_disagreeing)
        if inputs != self._groups_inputs:
            rows = [row for row in comparison.rows if filter_text in row.path.lower()]
            if self._only_disagreeing:
                rows = [row for row in rows if row.disagrees]
            self._groups, self._groups_inputs = arrange(comparison, rows, comparison.agents), inputs
            longest_path = max((display_width(row.path) for row in comparison.rows), default=0)
            self._wanted_path_width = max(longest_path + _DEEPEST_INDENT, _USUAL_PATHS)
        return self._groups

    def _is_open(self, key: object, by_default: bool) -> bool:
        return bool(self.search_text) or self.outline.is_open(key, by_default)

    def _group_rows(self, group: Group, shown: tuple[str, ...]) -> Iterator[Row]:
        if group.kind:
            description = f"The table has {plural(len(group.files), group.kind)}. Loaded files come first."
        else:
            description = "None of these agents sends the text of these files, now or on any trigger."
        key = ("group", group.kind)
        is_open = self._is_open(key, by_default=True)
        yield Row(key, grid.group_title(group), Selection("text", detail=description), is_open=is_open, tone="strong")
        if not is_open:
            return
        for entry in group.entries:
            if entry.members:
                yield from self._fold_rows(group, entry, shown)
            else:
                yield self._file_row(entry, shown, depth=1)

    def _fold_rows(self, group: Group, fold: Entry, shown: tuple[str, ...]) -> Iterator[Row]:
        key = (group.kind, fold.is_loaded, fold.statuses)
        is_open = self._is_open(key, by_default=False)
        room = self._title_room(shown, depth=1) - _ARROW_WIDTH
        yield Row(
            key,
            grid.fitted_title(fold, room),
            Selection("text", detail=grid.fold_sentence(fold)),
            depth=1,
            is_open=is_open,
            note="" if is_open else grid.member_names(fold),
            cells=partial(self._cells, fold, shown),
        )
        if is_open:
            for member in fold.members:
                yield self._file_row(member, shown, depth=3)

    def _file_row(self, file: Entry, shown: tuple[str, ...], depth: int) -> Row:
        path = file.paths[0]
        cells = partial(self._cells, file, shown)
        title = grid.fitted_title(file, self._title_room(shown, depth))
        return Row(path, title, Selection("cell", path), depth=depth, cells=cells)

    def _title_room(self, shown: tuple[str, ...], depth: int) -> int:
        """Return the width that the outline leaves for a title after its indent."""
        return self._path_width(shown) - 2 * depth - 1

    def _repeat_rows(self) -> Iterator[Row]:
        filter_text = self.search_text.lower()
        repeats = [
            repeat for repeat in self.snapshot.comparison.repeats if filter_text in " ".join(repeat.paths).lower()
        ]
        if not repeats:
            return
        is_open = self._is_open(_REPEATS_KEY, by_default=True)
        about = Selection("text", detail="You pay twice for text that an agent gets twice.")
        yield Row(_REPEATS_KEY, grid.repeats_title(repeats), about, is_open=is_open, tone="strong")
        if is_open:
            for repeat in repeats:
                selection = Selection("cell", repeat.paths[0], agent=repeat.agent)
                yield Row(repeat, grid.repeat_sentence(repeat), selection, depth=1)

    def _cells(self, entry: Entry, shown: tuple[str, ...]) -> list[tuple[str, str]]:
        """Return the pieces of a row's cells. Brackets take the place of the spaces around the chosen cell."""
        current = self.outline.current
        has_cursor = current is not None and not entry.members and current.key == entry.paths[0]
        pieces = []
        closing_bracket = ""
        for agent in shown:
            cell = entry.cells.get(agent)
            figure, sign = (grid.figure(cell), grid.sign(cell)) if cell else ("", " ")
            number = f"{figure} " if figure else ""
            is_chosen = has_cursor and agent == self._agent
            padding_width = grid.CELL - len(closing_bracket + number + sign)
            padding = ("[" if is_chosen else "").rjust(padding_width)
            tone = cell.status if cell and cell.status else ""
            pieces += [(closing_bracket + padding, "strong"), (number, ""), (sign, tone)]
            closing_bracket = "]" if is_chosen else ""
        spare_width = self.content_size.width - 2 - self._path_width(shown) - grid.CELL * len(shown)
        return [*pieces, (closing_bracket.ljust(spare_width), "strong")]

    def _choose_column(self, agent: str) -> None:
        self._agent = agent
        self.redraw()
        self.outline.announce()

    def _visible_agents(self) -> tuple[str, ...]:
        """Return the agents whose columns fit, scrolled so that the chosen one is in view."""
        agents = self.snapshot.comparison.agents
        count = max((self.content_size.width - _MARGINS - _NARROWEST_PATHS) // grid.CELL, 1)
        column = agents.index(self._agent) if self._agent in agents else 0
        self._first_shown = max(min(self._first_shown, column, len(agents) - count), column - count + 1, 0)
        return agents[self._first_shown : self._first_shown + count]

    def _path_width(self, shown: tuple[str, ...]) -> int:
        return max(min(self.content_size.width - _MARGINS - grid.CELL * len(shown), self._wanted_path_width), 0)
