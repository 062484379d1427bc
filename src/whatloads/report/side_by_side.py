"""This module renders the table of tokens and statuses, with a row for each file and a column for each agent."""

from collections.abc import Sequence

from whatloads.agents.registry import NAMES
from whatloads.analysis.compare import Comparison
from whatloads.analysis.compare_layout import Entry, Group, arrange
from whatloads.model import Status
from whatloads.presentation import grid
from whatloads.presentation.chat_text import more_mark
from whatloads.presentation.signs import GLYPHS, MEANINGS, sentence
from whatloads.report.markup import Child, Html, details, more_item, path, table, tag

_MAX_FILES_LISTED = 300


def section(comparison: Comparison) -> Child:
    if not comparison.rows:
        return tag("p.intro", "The repository has no instruction files.")
    groups = arrange(comparison, comparison.rows, comparison.agents)
    intro = f"Each agent has its own rules, so a file can load for one and not for another. {grid.ABOUT_NUMBERS}"
    notes = ["Files with the same statuses share a row. Point at a cell to see the reason."]
    if grid.has_symlinks(comparison):
        notes.append(grid.ABOUT_SYMLINKS)
    return tag("p.intro", intro), _legend(groups), _table(comparison, groups), tag("p.note", " ".join(notes))


def glyph(status: Status) -> Html:
    return tag(f"span.sign.{status}", GLYPHS[status], role="img", aria_label=status)


def agent_heading(agent: str) -> Html:
    return tag("th", NAMES[agent], scope="col")


def _legend(groups: Sequence[Group]) -> Html:
    items = [tag("li", glyph(status), tag("b", status), MEANINGS[status]) for status in grid.statuses_in(groups)]
    return tag("ul.legend.signs", items)


def _table(comparison: Comparison, groups: Sequence[Group]) -> Html:
    headings = [tag("th", "File"), *(agent_heading(agent) for agent in comparison.agents)]
    rows = []
    for group in groups:
        filler = tag("td", colspan=str(len(comparison.agents)))
        rows.append(tag("tr.group", tag("th", grid.group_title(group), scope="row"), filler))
        rows += [_entry_row(comparison, entry) for entry in group.entries]
    contexts = [column.context for column in comparison.columns.values()]
    totals = [tag("td", f"{context.tokens:,}", tag("span.sign", more_mark(context))) for context in contexts]
    return table("matrix", headings, rows, footer=tag("tr", tag("th", "Total tokens", scope="row"), totals))


def _entry_row(comparison: Comparison, entry: Entry) -> Html:
    label = details(grid.entry_title(entry), _file_list(entry.paths)) if entry.members else path(entry.paths[0])
    cells = []
    for agent, cell in entry.cells.items():
        reasons = {sentence(comparison.file_status(agent, file_path)) for file_path in entry.paths}
        tooltip = reasons.pop() if len(reasons) == 1 else f"These files are {cell.status} for different reasons."
        sign = glyph(cell.status) if cell.status else grid.MIXED_SIGN
        cells.append(tag("td", f"{cell.tokens:,}" if cell.tokens else None, sign, title=tooltip))
    return tag("tr", tag("th", label, scope="row"), cells)


def _file_list(file_paths: Sequence[str]) -> Html:
    items = [tag("li", path(file_path)) for file_path in file_paths[:_MAX_FILES_LISTED]]
    return tag("ul.places", items, more_item(len(file_paths) - len(items)))
