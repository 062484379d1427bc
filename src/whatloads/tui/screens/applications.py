"""The picker of solutions and applications. It opens at once, and fills in as the worker lists and counts them."""

from collections.abc import Iterator, Sequence

from whatloads.analysis.applications import Application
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
    listings: dict[tuple[str | None, str], list[Application]] = {}  # Several solutions may list one application.
    for row in rows:
        listings.setdefault((row.name, row.root), []).append(row)
    for row in rows:
        if row.name is None:
            yield Choice(solution_title(row.solution), "", None)
        same = listings[row.name, row.root]
        if row is _main_listing(same):
            tokens = "…" if row.tokens is None else f"{row.tokens:,}"
            title = application_title(row)
            yield Choice(
                f"{tokens:>7}  {title}",
                " · ".join(filter(None, (application_files(row), row.root))),
                row.destination,
                is_current=context is not None and any(listing.is_shown_by(context) for listing in same),
                keywords=" ".join([title, row.root, *(listing.solution for listing in same)]),
            )


def _main_listing(listings: Sequence[Application]) -> Application:
    """Prefer the solution to which the application's folder leads without any option."""
    return next((listing for listing in listings if not listing.destination.settings), listings[0])
