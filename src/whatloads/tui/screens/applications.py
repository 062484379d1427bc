"""The picker of solutions and applications. It opens at once, and fills in as the worker lists and counts them."""

from collections.abc import Iterator

from whatloads import paths
from whatloads.engine.family import Destination
from whatloads.live.snapshot import Snapshot
from whatloads.presentation.signs import application_title, solution_title
from whatloads.tui.screens.dialogs import Choice, Picker


class ApplicationPicker(Picker[Destination]):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__("Applications, with the tokens of a new chat", list(_choices(snapshot)), filtered=True)

    def show(self, snapshot: Snapshot) -> None:
        self.replace_choices(list(_choices(snapshot)))


def _choices(snapshot: Snapshot) -> Iterator[Choice[Destination]]:
    if not snapshot.applications:
        is_waiting = snapshot.applications is None
        yield Choice("Reading the solutions…" if is_waiting else "The repository has no solution.", "", None)
    rows = snapshot.applications or ()
    has_several_solutions = len({row.solution for row in rows}) > 1
    for row in rows:
        if row.name is None:
            yield Choice(solution_title(row), "", None)
        tokens = "…" if row.tokens is None else f"{row.tokens:,}"
        title = application_title(row)
        # A filter hides the headings, and two solutions may list the same application.
        names_solution = has_several_solutions and not paths.is_within(row.root, row.solution)
        yield Choice(
            f"{tokens:>7}  {title}",
            f"{row.solution} → {row.root}" if names_solution else row.root,
            row.destination,
            is_current=snapshot.context is not None and row.is_shown_by(snapshot.context),
            keywords=f"{title} {row.root} {row.solution}",
        )
