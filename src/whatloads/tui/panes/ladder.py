"""The Ladder tab lists every location where the agent looks, in order of precedence."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from whatloads import paths
from whatloads.analysis import ladder as model
from whatloads.analysis import what_if
from whatloads.analysis.ladder import State, Stop, runs
from whatloads.engine.agent import Holds, LookupGroup
from whatloads.model import Context
from whatloads.presentation import ladder_text
from whatloads.presentation.signs import GLYPHS
from whatloads.tui.messages import EditScenario, SaveHandout
from whatloads.tui.panes.chat_rows import sentence_rows
from whatloads.tui.panes.pane import FOLD, TabPane
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row
from whatloads.wording import plural

_MOST_UNFOLDED = 2
_NARROWEST_WITH_ONE_LINE_STEPS = 100


class Ladder(TabPane):
    TITLE = "3 Ladder"
    HELP = "Every place where the agent looks, in its order. Move down, and the preview builds the prompt step by step."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "imagine", "imagine", id="imagine", tooltip="what if a file lay in this empty location?"),
        Binding("M", "export", "Markdown", show=False, id="export", tooltip="save the ladder as Markdown"),
        FOLD,
    ]

    def on_resize(self) -> None:
        self.redraw()

    def status(self) -> str:
        context = self.snapshot.context
        return f"{plural(len(context.lookups), 'place')}, in the agent's order; M exports" if context else ""

    def reveal(self, path: str) -> Selection | None:
        """Unfold the rows above the path first, so that an empty location can be revealed too."""
        for step, stops in self.snapshot.ladder.steps.items():
            for run in runs(stops):
                if any(stop.lookup.place == path for stop in run):
                    self.outline.pin_open([step, _run_key(run)])
        self.redraw()
        return super().reveal(path)

    def action_imagine(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        if not (row and row.selection and context):
            return
        ladder = self.snapshot.ladder
        stop = ladder.stop_at(row.selection.layer, row.selection.detail)
        if row.is_open is False and (stop is None or row.selection.kind == "empty_places"):
            self.outline.toggle_fold()
            self.outline.action_step(1)
            self.notify("Choose one of these places, and press i again.")
        elif stop is None or row.selection.kind == "empty_places" or not (stop.is_empty or stop.lookup.names):
            self.notify("Move to an empty place first.", severity="warning")
        elif imagined := what_if.file_for(context, ladder, stop):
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
        for step, stops in ladder.steps.items():
            if wanted := self.search_text.lower():
                yield from (self._stop(context, stop, 0) for stop in stops if wanted in stop.lookup.place.lower())
            else:
                yield from self._step(context, ladder, step)

    def _step(self, context: Context, ladder: model.Ladder, step: LookupGroup) -> Iterator[Row]:
        stops, width = ladder.steps[step], self.content_size.width or 80
        has_no_instructions = step.holds is Holds.SETTINGS or all(stop.is_empty for stop in stops)
        # With nothing loaded at all, the question is where to put the first file.
        is_open = self.outline.is_open(
            step, not has_no_instructions or not (context.layers or step.holds is Holds.SETTINGS)
        )
        is_wide = width >= _NARROWEST_WITH_ONE_LINE_STEPS
        note = step.sentence if is_wide else f"for {step.purpose}"
        title = step.title.ljust(max(len(other.title) for other in ladder.steps)) if is_wide else step.title
        badge = None if is_open or is_wide else (f" {step.combine}", "listed")
        yield Row(
            step, title, Selection("lookup", layer=step.title), is_open=is_open, tone="strong", note=note, badge=badge
        )
        if not is_open:
            return
        if not is_wide:
            yield from sentence_rows(step.sentence, 1, width, tone="listed")
        if not stops:
            yield Row(None, f"({ladder_text.NO_PLACES})", depth=1, tone="dim")
        for run in runs(stops):
            is_outside = len(stops) > len(run) > 1 and all(paths.is_outside(stop.lookup.path) for stop in run)
            if is_outside or len(run) > _MOST_UNFOLDED * (2 if has_no_instructions else 1):
                yield from self._run(context, ladder, run)
            else:
                yield from (row for stop in run for row in self._with_files(context, stop))

    def _run(self, context: Context, ladder: model.Ladder, run: Sequence[Stop]) -> Iterator[Row]:
        """Yield one foldable row for a run of consecutive empty locations."""
        key, first = _run_key(run), run[0]
        # A run stays open while the cursor is in it, though a what-if has just changed where it begins.
        current = self.outline.current
        is_open = self.outline.is_open(key, any(current and current.key == _key(stop) for stop in run))
        title = plural(len(run), "empty place") if is_open else ladder_text.empty_places(context, ladder, run)
        selection = Selection("empty_places", layer=first.lookup.step, detail=first.lookup.place)
        yield Row(key, title, selection, depth=1, is_open=is_open, tone="dim")
        if is_open:
            yield from (self._stop(context, stop, 2) for stop in run)

    def _with_files(self, context: Context, stop: Stop) -> Iterator[Row]:
        row = self._stop(context, stop, 1)
        yield row
        if not (stop.lookup.names and (stop.files or stop.hidden)):
            return
        row.is_open = self.outline.is_open(row.key, bool(stop.hidden))
        if not row.is_open:
            return
        for path in sorted(_paths_at(stop)):
            file_status, tokens = context.file_statuses.get(path), context.tokens_of(path)
            yield Row(
                (row.key, path),
                paths.relative_if_within(path, stop.lookup.path),
                Selection("lookup", path, stop.lookup.step, stop.lookup.place),
                depth=3,
                glyph=GLYPHS[file_status.status] if file_status else ladder_text.ABSENT,
                glyph_tone=file_status.status if file_status else "dim",
                note=ladder_text.fate(file_status) if file_status else "hidden",
                figures=(f"{tokens:,}",) if tokens else (),
                change=self.snapshot.changes.files.get(path),
            )

    def _stop(self, context: Context, stop: Stop, depth: int) -> Row:
        files = _paths_at(stop)
        changes = [self.snapshot.changes.files[path] for path in files if path in self.snapshot.changes.files]
        is_absent = stop.state is State.ABSENT
        return Row(
            _key(stop),
            stop.lookup.place,
            Selection("lookup", files[0] if len(files) == 1 else None, stop.lookup.step, stop.lookup.place),
            depth=depth,
            glyph=ladder_text.sign(stop),
            glyph_tone=stop.status or "dim",
            tone="dim" if is_absent else "",
            note=ladder_text.outcome(context, stop),
            figures=(f"{stop.tokens:,}",) if stop.tokens else (),
            change=sum(changes) if changes else None,
        )


def _paths_at(stop: Stop) -> list[str]:
    return [*(file_status.path for file_status in stop.files), *stop.hidden]


def _run_key(run: Sequence[Stop]) -> tuple[str, str, str]:
    return "run", *_key(run[0])


def _key(stop: Stop) -> tuple[str, str]:
    return stop.lookup.step, stop.lookup.place
