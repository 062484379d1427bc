"""Files down, agents across."""

from collections.abc import Iterable, Mapping, Sequence

from whatloads import paths
from whatloads.analysis.compare import Column, Comparison, Row
from whatloads.model import Context, Status
from whatloads.presentation.signs import GLYPHS, MEANINGS, sentence
from whatloads.report.markup import Child, Html, fold, path, table, tag
from whatloads.report.overview import agent_heading
from whatloads.wording import plural

_MEANINGS = {**MEANINGS, Status.WAITING: "sent later, if a matching file or a request calls for it"}
_MOST_ROWS = 40
_FEWEST_FOLDED = 3
_MOST_NAMED = 300


def sign(status: Status) -> Html:
    return tag(f"span.sign.{status}", GLYPHS[status], role="img", aria_label=status)


def names(files: Sequence[str]) -> Html:
    more = tag("li.muted", f"and {len(files) - _MOST_NAMED:,} more") if len(files) > _MOST_NAMED else None
    return tag("ul.places", (tag("li", path(file)) for file in files[:_MOST_NAMED]), more)


def files(contexts: Mapping[str, Context]) -> Child:
    comparison = Comparison(tuple(contexts), {agent: Column(context, ()) for agent, context in contexts.items()})
    if not comparison.rows:
        return tag("p.intro", "The repository holds no file that steers an agent.")
    rows = [row for row in comparison.rows if set(row.statuses.values()) != {Status.IGNORED}]
    unread = [row.path for row in comparison.rows if set(row.statuses.values()) == {Status.IGNORED}]
    shown = {status for row in rows for status in row.statuses.values()}
    keys = (tag("li", sign(status), tag("b", status), _MEANINGS[status]) for status in _MEANINGS if status in shown)
    heads = (tag("th", "File"), map(agent_heading, contexts))
    totals = tag("tr", tag("th", "Tokens", scope="row"), (tag("td", f"{each.tokens:,}") for each in contexts.values()))
    about = "Each agent has its own rules, so one file can fare differently with each. This is a new chat."
    return (
        tag("p.intro", about),
        tag("ul.legend.signs", keys),
        table("matrix", heads, (_row(comparison, group) for group in _folded(rows)), totals) if rows else None,
        fold(f"{plural(len(unread), 'file')} that all of these agents ignore", names(unread)) if unread else None,
    )


def _folded(rows: Sequence[Row]) -> list[list[Row]]:
    """Files that fare alike share a row, by ever shorter folders until the table is short."""
    found = [[row] for row in rows]
    for depth in range(max(row.path.count("/") for row in rows), -1, -1):
        if len(found) <= _MOST_ROWS:
            break
        groups: dict[tuple[str, ...], list[Row]] = {}
        for row in rows:
            groups.setdefault((*row.path.split("/")[:-1][:depth], "", *row.statuses.values()), []).append(row)
        found = [part for group in groups.values() for part in _unless_few(group)]
    return found


def _unless_few(group: list[Row]) -> Iterable[list[Row]]:
    return [group] if len(group) >= _FEWEST_FOLDED else ([row] for row in group)


def _row(comparison: Comparison, group: list[Row]) -> Html:
    first = group[0]
    label: Child = path(first.path)
    if len(group) > 1:
        members = [row.path for row in group]
        folder = paths.common_folder(members)
        where = (" in ", path(f"{folder}/")) if folder else (", such as ", path(first.path))
        label = fold((plural(len(group), "file"), where), names(members))
    cells = (
        tag("td", sign(status), title=status if len(group) > 1 else sentence(comparison.file_status(agent, first.path)))
        for agent, status in first.statuses.items()
    )
    return tag("tr", tag("th", label, scope="row"), cells)
