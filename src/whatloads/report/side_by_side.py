"""This module renders the table of statuses, with a row for each file and a column for each agent."""

from collections.abc import Mapping, Sequence

from whatloads import paths
from whatloads.agents.registry import NAMES
from whatloads.analysis.compare import Column, Comparison, Row
from whatloads.model import Context, Status
from whatloads.presentation.grid import is_ignored_by_all
from whatloads.presentation.signs import GLYPHS, MEANINGS, sentence
from whatloads.report.markup import Child, Html, details, more_item, path, table, tag
from whatloads.wording import plural

_MEANINGS = {**MEANINGS, Status.WAITING: "sent later, if a matching file or a request calls for it"}
_MAX_ROWS = 40
_MIN_FILES_IN_A_GROUP = 3
_MAX_FILES_LISTED = 300


def section(contexts: Mapping[str, Context]) -> Child:
    columns = {agent: Column(context, repeats=()) for agent, context in contexts.items()}
    comparison = Comparison(tuple(contexts), columns)
    if not comparison.rows:
        return tag("p.intro", "The repository has no instruction files.")
    rows = [row for row in comparison.rows if not is_ignored_by_all(row)]
    ignored_paths = [row.path for row in comparison.rows if is_ignored_by_all(row)]
    intro = "Each agent has its own rules, so the status of a file can differ between agents. This is a new chat."
    content = [tag("p.intro", intro), _legend(rows)]
    if rows:
        content.append(_table(comparison, rows))
    if ignored_paths:
        summary = f"{plural(len(ignored_paths), 'file')} that all of these agents ignore"
        content.append(details(summary, _file_list(ignored_paths)))
    return content


def glyph(status: Status) -> Html:
    return tag(f"span.sign.{status}", GLYPHS[status], role="img", aria_label=status)


def agent_heading(agent: str) -> Html:
    return tag("th", NAMES[agent], scope="col")


def _legend(rows: Sequence[Row]) -> Html:
    statuses = {status for row in rows for status in row.statuses.values()}
    items = [
        tag("li", glyph(status), tag("b", status), _MEANINGS[status]) for status in _MEANINGS if status in statuses
    ]
    return tag("ul.legend.signs", items)


def _table(comparison: Comparison, rows: Sequence[Row]) -> Html:
    headings = [tag("th", "File"), *(agent_heading(agent) for agent in comparison.agents)]
    totals = [tag("td", f"{column.context.tokens:,}") for column in comparison.columns.values()]
    body = [_file_row(comparison, group[0]) if len(group) == 1 else _group_row(group) for group in _grouped(rows)]
    return table("matrix", headings, body, footer=tag("tr", tag("th", "Tokens", scope="row"), totals))


def _grouped(rows: Sequence[Row]) -> list[list[Row]]:
    """Let files with the same statuses share a row, by ever higher folders, until the table is short enough."""
    groups = [[row] for row in rows]
    depth = max(row.path.count("/") for row in rows)
    while len(groups) > _MAX_ROWS and depth >= 0:
        groups = _grouped_at_depth(rows, depth)
        depth -= 1
    return groups


def _grouped_at_depth(rows: Sequence[Row], depth: int) -> list[list[Row]]:
    """Group the files that have the same statuses, and whose first `depth` folders are the same."""
    similar_rows: dict[tuple[str, tuple[Status, ...]], list[Row]] = {}
    for row in rows:
        folder_names = row.path.split("/")[:-1]
        folder = "/".join(folder_names[:depth])
        similar_rows.setdefault((folder, tuple(row.statuses.values())), []).append(row)
    groups = []
    for group in similar_rows.values():
        if len(group) >= _MIN_FILES_IN_A_GROUP:
            groups.append(group)
        else:
            groups += [[row] for row in group]
    return groups


def _file_row(comparison: Comparison, row: Row) -> Html:
    cells = [
        tag("td", glyph(status), title=sentence(comparison.file_status(agent, row.path)))
        for agent, status in row.statuses.items()
    ]
    return tag("tr", tag("th", path(row.path), scope="row"), cells)


def _group_row(group: Sequence[Row]) -> Html:
    file_paths = [row.path for row in group]
    folder = paths.common_folder(file_paths)
    location = (" in ", path(f"{folder}/")) if folder else (", such as ", path(file_paths[0]))
    label = details((plural(len(group), "file"), location), _file_list(file_paths))
    cells = [tag("td", glyph(status), title=status) for status in group[0].statuses.values()]
    return tag("tr", tag("th", label, scope="row"), cells)


def _file_list(file_paths: Sequence[str]) -> Html:
    items = [tag("li", path(file_path)) for file_path in file_paths[:_MAX_FILES_LISTED]]
    return tag("ul.places", items, more_item(len(file_paths) - len(items)))
