"""The picker of solutions and applications. It opens at once, and fills in as the worker lists and counts them."""

from collections.abc import Iterator

from whatloads.analysis.applications import by_main_listing
from whatloads.engine.family import Destination
from whatloads.live.snapshot import Snapshot
from whatloads.presentation.signs import application_files, application_title, solution_title
from whatloads.tui.screens.dialogs import Choice, Picker


class ApplicationPicker(Picker[Destination]):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(
            "Applications, with the tokens of a new chat and their own files", list(_choices(snapshot)), filtered=True
        )

    def show(self, snapshot: Snapshot) -> None:
        self.replace_choices(list(_choices(snapshot)))


def _choices(snapshot: Snapshot) -> Iterator[Choice[Destination]]:
    if not snapshot.applications:
        is_waiting = snapshot.applications is None
        yield Choice("Reading the solutions…" if is_waiting else "The repository has no solution.", "", None)
    rows, context = snapshot.applications or (), snapshot.context
    listings = by_main_listing(rows)
    for row in rows:
        if row.name is None:
            yield Choice(solution_title(row.solution, row.destination.solution_count), "", None)
        if same := listings.get(row.destination):
            tokens = "…" if row.tokens is None else f"{row.tokens:,}"
            title = application_title(row)
            yield Choice(
                f"{tokens:>7}  {title}",
                " · ".join(filter(None, (application_files(row), row.root))),
                row.destination,
                is_current=context is not None and any(listing.is_shown_by(context) for listing in same),
                keywords=" ".join([title, row.root, *(listing.solution for listing in same)]),
            )
