"""The Precedence tab lists every location where the agent looks, in order of precedence."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from whatloads import paths
from whatloads.analysis import ladder as model
from whatloads.analysis import what_if
from whatloads.analysis.ladder import Location, State, runs
from whatloads.engine.agent import Holds, LookupGroup
from whatloads.model import Context
from whatloads.presentation import ladder_text
from whatloads.presentation.signs import GLYPHS
from whatloads.tui.messages import EditScenario, SaveHandout
from whatloads.tui.panes.pane import FOLD, TabPane
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row, wrapped_rows
from whatloads.wording import plural

_MOST_UNFOLDED = 2
"""A longer run of empty locations is folded into one row."""
_MOST_UNFOLDED_IN_AN_EMPTY_GROUP = 4
_NARROWEST_WITH_ONE_LINE_GROUPS = 100


class Ladder(TabPane):
    TITLE = "3 Precedence"
    HELP = "Where the agent looks, in search order. The Prompt tab has the order in which the text is sent."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "imagine", "try a file here", id="imagine", tooltip="see what a file in this location would do"),
        Binding("M", "export", "save as Markdown", show=False, id="export", tooltip="save this list as Markdown"),
        FOLD,
    ]

    def on_resize(self) -> None:
        self.redraw()

    def status(self) -> str:
        context = self.snapshot.context
        return f"{plural(len(context.lookups), 'location')}, in search order" if context else ""

    def reveal(self, path: str) -> Selection | None:
        """Unfold the rows above the path first, so that an empty location can be revealed too."""
        for group, locations in self.snapshot.ladder.groups.items():
            for run in runs(locations):
                if any(location.lookup.place == path for location in run):
                    self.outline.pin_open([group, _run_key(run)])
        self.redraw()
        return super().reveal(path)

    def action_imagine(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        if not (row and row.selection and context):
            return
        ladder = self.snapshot.ladder
        location = ladder.location_at(row.selection.layer, row.selection.detail)
        is_heading = location is None or row.selection.kind == "empty_places"
        if is_heading and row.is_open is False:
            self.outline.toggle_fold()
            self.outline.action_step(1)
            self.notify("Choose one of these locations, and press i again.")
        elif is_heading or location is None or not (location.is_empty or location.lookup.names):
            self.notify("Move to an empty location first.", severity="warning")
        elif imagined := what_if.file_for(context, ladder, location):
            self.outline.pin_open(self.outline.ancestors_of_cursor())
            path, data = imagined
            self.post_message(EditScenario(partial(what_if.imagine, path=path, data=data)))
        else:
            self.notify("An empty settings file would change nothing. Press a to set an option.", severity="warning")

    def action_export(self) -> None:
        if self.is_in_memory:
            self.notify("Try this on a project of your own.")
        else:
            self.post_message(SaveHandout())

    def rows(self) -> Iterator[Row]:
        if not (context := self.snapshot.context):
            return
        ladder = self.snapshot.ladder
        for group, locations in ladder.groups.items():
            if wanted := self.search_text.lower():
                yield from (
                    self._location_row(context, location, 0)
                    for location in locations
                    if wanted in location.lookup.place.lower()
                )
            else:
                yield from self._group_rows(context, ladder, group)

    def _group_rows(self, context: Context, ladder: model.Ladder, group: LookupGroup) -> Iterator[Row]:
        locations = ladder.groups[group]
        width = self.content_size.width or 80
        has_no_instructions = group.holds is Holds.SETTINGS or all(location.is_empty for location in locations)
        # With nothing loaded at all, the question is where to put the first file.
        is_first_file_wanted = not context.layers and group.holds is not Holds.SETTINGS
        is_open = self.outline.is_open(group, is_first_file_wanted or not has_no_instructions)
        is_wide = width >= _NARROWEST_WITH_ONE_LINE_GROUPS
        note = group.sentence if is_wide else f"for {group.purpose}"
        title = group.title.ljust(max(len(other.title) for other in ladder.groups)) if is_wide else group.title
        yield Row(group, title, Selection("lookup", layer=group.title), is_open=is_open, tone="strong", note=note)
        if not is_open:
            return
        if not is_wide:
            yield from wrapped_rows(group.sentence, 1, width, tone="listed")
        if not locations:
            yield Row(None, f"({ladder_text.NO_PLACES})", depth=1, tone="dim")
        most_unfolded = _MOST_UNFOLDED_IN_AN_EMPTY_GROUP if has_no_instructions else _MOST_UNFOLDED
        for run in runs(locations):
            is_outside = all(paths.is_outside(location.lookup.path) for location in run)
            if len(run) > most_unfolded or (is_outside and len(locations) > len(run) > 1):
                yield from self._run_rows(context, ladder, run)
            else:
                yield from (row for location in run for row in self._with_files(context, location))

    def _run_rows(self, context: Context, ladder: model.Ladder, run: Sequence[Location]) -> Iterator[Row]:
        """Yield one foldable row for a run of consecutive empty locations."""
        key, first = _run_key(run), run[0]
        # A run stays open while the cursor is in it, though a what-if has just changed where it begins.
        current = self.outline.current
        is_open = self.outline.is_open(key, any(current and current.key == _key(location) for location in run))
        title = plural(len(run), "empty location") if is_open else ladder_text.empty_places(context, ladder, run)
        selection = Selection("empty_places", layer=first.lookup.group, detail=first.lookup.place)
        yield Row(key, title, selection, depth=1, is_open=is_open, tone="dim")
        if is_open:
            yield from (self._location_row(context, location, 2) for location in run)

    def _with_files(self, context: Context, location: Location) -> Iterator[Row]:
        row = self._location_row(context, location, 1)
        yield row
        if not (location.lookup.names and (location.files or location.hidden)):
            return
        row.is_open = self.outline.is_open(row.key, bool(location.hidden))
        if not row.is_open:
            return
        for path in sorted(_paths_at(location)):
            file_status, tokens = context.file_statuses.get(path), context.tokens_of(path)
            yield Row(
                (row.key, path),
                paths.relative_if_within(path, location.lookup.path),
                Selection("lookup", path, location.lookup.group, location.lookup.place),
                depth=3,
                glyph=GLYPHS[file_status.status] if file_status else ladder_text.ABSENT,
                glyph_tone=file_status.status if file_status else "dim",
                note=ladder_text.fate(file_status) if file_status else "hidden",
                figures=(f"{tokens:,}",) if tokens else (),
                change=self.snapshot.changes.files.get(path),
            )

    def _location_row(self, context: Context, location: Location, depth: int) -> Row:
        files = _paths_at(location)
        changes = [self.snapshot.changes.files[path] for path in files if path in self.snapshot.changes.files]
        is_absent = location.state is State.ABSENT
        return Row(
            _key(location),
            location.lookup.place,
            Selection("lookup", files[0] if len(files) == 1 else None, location.lookup.group, location.lookup.place),
            depth=depth,
            glyph=ladder_text.sign(location),
            glyph_tone=location.status or "dim",
            tone="dim" if is_absent else "",
            note=ladder_text.outcome(context, location),
            figures=(f"{location.tokens:,}",) if location.tokens else (),
            change=sum(changes) if changes else None,
            opens_here=bool(location.tokens),
        )


def _paths_at(location: Location) -> list[str]:
    return [*(file_status.path for file_status in location.files), *location.hidden]


def _run_key(run: Sequence[Location]) -> tuple[str, str, str]:
    return "run", *_key(run[0])


def _key(location: Location) -> tuple[str, str]:
    return location.lookup.group, location.lookup.place
