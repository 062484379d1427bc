"""This module lays out the table of `whatloads compare` and its legend as lines of text."""

from collections.abc import Sequence

from rich.cells import set_cell_size

from whatloads.analysis import compare, compare_layout
from whatloads.analysis.compare import Comparison
from whatloads.analysis.compare_layout import Entry, Group
from whatloads.cli import common
from whatloads.cli.output import Row, Span, Styled, bold, dim, height, paragraph
from whatloads.formats.text import display_width
from whatloads.presentation import grid
from whatloads.presentation.chat_text import MORE_MARK_MEANING
from whatloads.presentation.fitting import shorten
from whatloads.presentation.signs import MEANINGS
from whatloads.presentation.status_colours import STATUS_COLOURS

_MIN_TITLE_WIDTH = 31
_TITLE_WIDTH_IN_SEVERAL_TABLES = 44
_TITLE_WIDTH_WITH_NAMES = 64
"""The first column is this wide if there is room, so that a fold can name some of its files."""
_MIN_ROOM_FOR_NAMES = 12
_MIN_ENTRIES = 5
"""A table keeps this many entries even if the output then gets too long."""

Tables = dict[tuple[str, ...], list[Group]]
"""The groups of each table, by its agents. Agents that do not fit side by side get further tables."""


def unfolded(comparison: Comparison, files: Sequence[compare.Row], width: int) -> list[Row]:
    """Return the tables with a line for every file."""
    tables = {
        agents: [Group(group.kind, tuple(group.files)) for group in groups]
        for agents, groups in _arrange(comparison, files, width).items()
    }
    return _lines(comparison, tables, width)


def folded(comparison: Comparison, files: Sequence[compare.Row], width: int, max_height: int) -> list[Row]:
    """Return the tables with their folds. The least important entries are merged until the result fits."""
    tables = _arrange(comparison, files, width)
    longest_table = max(sum(len(group.entries) for group in groups) for groups in tables.values())
    max_entries = max(min(longest_table, max_height), _MIN_ENTRIES)
    while True:
        shortened = {
            agents: compare_layout.shorten(comparison, groups, max_entries) for agents, groups in tables.items()
        }
        lines = _lines(comparison, shortened, width)
        excess = sum(height(line, width) for line in lines) - max_height
        if excess <= 0 or max_entries == _MIN_ENTRIES:
            return lines
        # An entry takes at most two lines in each table, so this step does not remove more than is needed.
        max_entries = max(max_entries - max(excess // (2 * len(tables)), 1), _MIN_ENTRIES)


def _arrange(comparison: Comparison, files: Sequence[compare.Row], width: int) -> Tables:
    max_columns = len(comparison.agents)
    if _MIN_TITLE_WIDTH + grid.CELL * max_columns > width:
        max_columns = max((width - _TITLE_WIDTH_IN_SEVERAL_TABLES) // grid.CELL, 1)
    tables = {}
    for first in range(0, len(comparison.agents), max_columns):
        agents = comparison.agents[first : first + max_columns]
        table_files = [file for file in files if not file.is_ignored_by(agents)]
        if agents[-1] == comparison.agents[-1]:  # A file that every agent ignores would otherwise be in no table.
            table_files += [file for file in files if file.is_ignored_by(comparison.agents)]
        tables[agents] = compare_layout.arrange(comparison, table_files, agents)
    return tables


def _lines(comparison: Comparison, tables: Tables, width: int) -> list[Row]:
    lines = []
    for agents, groups in tables.items():
        lines += [*_table(comparison, agents, groups, width), Row()]
    return lines + _legend(comparison, [group for groups in tables.values() for group in groups])


def _table(comparison: Comparison, agents: Sequence[str], groups: Sequence[Group], width: int) -> list[Row]:
    entries = [entry for group in groups for entry in group.entries]
    wanted_widths = [
        _TITLE_WIDTH_WITH_NAMES if entry.members else display_width(entry.paths[0]) + 2 for entry in entries
    ]
    title_width = min(max([_MIN_TITLE_WIDTH, *wanted_widths]), width - grid.CELL * len(agents))
    lines = [Row([" " * title_width, bold(heading)]) for heading in grid.headings(agents) if heading.strip()]
    for group in groups:
        lines.append(Row([bold(grid.group_title(group))]))
        for entry in group.entries:
            lines += _entry(entry, title_width)
    return [*lines, Row([bold(grid.TOTALS_TITLE.ljust(title_width) + grid.totals(comparison, agents))])]


def _entry(entry: Entry, title_width: int) -> list[Row]:
    cells: list[Span] = []
    for cell in entry.cells.values():
        colour = STATUS_COLOURS[cell.status].terminal if cell.status else ""
        cells += [f"{grid.figure(cell)} ".rjust(grid.CELL - 1), Styled(grid.sign(cell), colour)]
    title = f"  {grid.entry_title(entry)}"
    room = title_width - display_width(title)
    if room < 0:  # A long path stays whole on a line of its own, above its cells.
        return [Row([title]), Row([" " * title_width, *cells])]
    names = shorten(f"  {grid.member_names(entry)}", room) if room >= _MIN_ROOM_FOR_NAMES else ""
    return [Row([title, dim(set_cell_size(names, room)), *cells])]


def _legend(comparison: Comparison, groups: Sequence[Group]) -> list[Row]:
    entries = [entry for group in groups for entry in group.entries]
    lines = [
        Row([common.glyph(status), f"{status:11}"], [dim(MEANINGS[status])], indent=13)
        for status in grid.statuses_in(groups)
    ]
    if any(None in entry.statuses for entry in entries):
        lines.append(Row([f"{grid.MIXED_SIGN} {'mixed':11}"], [dim("the files have different statuses")], indent=13))
    notes = [grid.ABOUT_NUMBERS]
    if grid.has_symlinks(comparison):
        notes.append(grid.ABOUT_SYMLINKS)
    if any(column.context.unmeasured for column in comparison.columns.values()):
        notes.append(MORE_MARK_MEANING)
    next_steps = "whatloads why PATH --agent ID explains a cell."
    if any(entry.members for entry in entries):
        next_steps = f"--unfold lists every file. {next_steps}"
    return [*lines, *(paragraph(dim(note)) for note in notes), paragraph(next_steps)]
