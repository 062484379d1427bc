"""The overview of a repository's solutions and applications, which `show` prints for Intent Architect."""

from collections.abc import Sequence
from itertools import groupby

from whatloads.analysis.applications import Application, by_main_listing
from whatloads.cli.folding import Listing, Page
from whatloads.cli.output import JsonObject, Row, Span, bold, dim, paragraph, titled
from whatloads.presentation.signs import application_files, application_title, solution_title
from whatloads.wording import plural

_MOST_ROWS_UNFOLDED = 12
_MOST_SOLUTIONS_FOLDED = 5
_NAME_COLUMN = 12
_HINT = "To choose one, use --attach FILE or --set application=NAME, or give its folder."


def application_json(application: Application) -> JsonObject:
    return {
        "solution": application.solution,
        "name": application.name,
        "root": application.root,
        "tokens": application.tokens,
    }


def page(applications: Sequence[Application], *, unfold: bool) -> Page:
    """A long list is folded to each solution's modeling context and its most expensive application."""
    listings = by_main_listing(applications)
    rows = [row for row in applications if row.destination in listings]
    solutions = [list(group) for _, group in groupby(rows, lambda row: row.solution)]
    if not solutions:
        return []
    is_folded = not unfold and len(rows) > _MOST_ROWS_UNFOLDED
    solution_count = sum(modeling.destination.solution_count for modeling, *_ in solutions)
    counts = f"{plural(len(rows) - len(solutions), 'application')} in {plural(solution_count, 'solution')}"
    listing = Listing(
        title=titled(counts, dim(", with new-chat tokens and their own files")),
        items=solutions,
        rows_of=lambda solution: _solution_rows(solution, is_folded=is_folded),
        summarise=lambda folded: paragraph(dim(folded.label("solution folder")), indent=10),
        least=1,
        most=_MOST_SOLUTIONS_FOLDED,
        share=3,
    )
    hint = f"{_HINT} --all lists every application." if is_folded else _HINT
    if any(len(same) > 1 for same in listings.values()):
        hint = f"An application that several solutions share is listed once. {hint}"
    return [listing, paragraph(dim(hint))]


def _solution_rows(solution: Sequence[Application], *, is_folded: bool) -> list[Row]:
    modeling, *applications = solution
    head: list[Span] = [
        f"{modeling.tokens:>8,}  ",
        bold(solution_title(modeling.solution, modeling.destination.solution_count)),
    ]
    rows = [Row(head, [f"  {application_title(modeling)}{_own_files(modeling)}"], _NAME_COLUMN)]
    if is_folded and len(applications) > 1:
        costliest = max(applications, key=lambda application: application.tokens or 0)
        return [*rows, _application_row(costliest, f"the most expensive of {len(applications):,}")]
    return [*rows, *(_application_row(application, application.root) for application in applications)]


def _application_row(application: Application, remark: str) -> Row:
    head = f"{application.tokens:>8,}    {application_title(application)}"
    return Row([head], [f"{_own_files(application)}  ", dim(remark)], _NAME_COLUMN + 2)


def _own_files(application: Application) -> str:
    return f" ({application_files(application)})" if application.own_files else ""
