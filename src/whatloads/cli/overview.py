"""Prints the overview of a repository's solutions and applications, with which `show` may begin."""

from collections.abc import Sequence
from itertools import groupby

from whatloads.analysis.applications import Application
from whatloads.cli.output import JsonObject, bold, dim, line
from whatloads.presentation.signs import application_files, application_title, solution_title
from whatloads.wording import plural

_MOST_ROWS_UNFOLDED = 12
_MOST_SOLUTIONS_FOLDED = 5


def application_json(application: Application) -> JsonObject:
    return {
        "solution": application.solution,
        "name": application.name,
        "root": application.root,
        "tokens": application.tokens,
    }


def print_overview(rows: Sequence[Application], *, unfold: bool) -> None:
    """A long list is folded to each solution's modeling context and its most expensive application."""
    solutions = [list(group) for _, group in groupby(rows, lambda row: row.solution)]
    is_folded = not unfold and len(rows) > _MOST_ROWS_UNFOLDED
    distinct = {(row.name, row.root) for row in rows if row.name is not None}  # Solutions may share an application.
    counts = f"{plural(len(distinct), 'application')} in {plural(len(solutions), 'solution')}"
    line(bold(counts), dim(", with the tokens of a new chat and their own files"))
    shown = solutions[:_MOST_SOLUTIONS_FOLDED] if is_folded else solutions
    for modeling, *applications in shown:
        title = f"  {application_title(modeling)}{_own_files(modeling)}"
        line(f"{modeling.tokens:>8,}  ", bold(solution_title(modeling.solution)), title)
        if is_folded and len(applications) > 1:
            costliest = max(applications, key=lambda application: application.tokens or 0)
            _print_application(costliest, f"the most expensive of {plural(len(applications), 'application')}")
        else:
            for application in applications:
                _print_application(application, application.root)
    if len(shown) < len(solutions):
        line(dim(f"{'':10}and {plural(len(solutions) - len(shown), 'more solution')}"))
    line(dim("To choose one, use --attach FILE or --set application=NAME, or give its folder."))
    if is_folded:
        line(dim("--all lists them all. whatloads compare --agent intent shows both contexts side by side."))
    line()


def _print_application(application: Application, remark: str) -> None:
    line(f"{application.tokens:>8,}    {application_title(application)}{_own_files(application)}  ", dim(remark))


def _own_files(application: Application) -> str:
    return f" ({application_files(application)})" if application.own_files else ""
