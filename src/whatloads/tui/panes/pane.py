"""What every pane is: a titled frame that follows the snapshot, and may have a line to filter or search with."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import Input

from whatloads.disk.memory import MemoryStore
from whatloads.disk.store import Store
from whatloads.formats.text import visible_line
from whatloads.live.extras import Extras
from whatloads.live.snapshot import Snapshot
from whatloads.tui.panes.chat_rows import sentence_rows
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.entry import Entry
from whatloads.tui.widgets.outline import Outline, Row

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft

FOLD = Binding("space", "toggle_fold", "fold", id="toggle-fold")


class Pane(Vertical):
    TITLE: ClassVar[str]
    HELP: ClassVar[str]
    FOLLOWS: ClassVar[tuple[str, ...]] = ("snapshot",)
    """The screen's reactive values that are bound to the pane's own of the same name."""

    snapshot: var[Snapshot] = var(Snapshot())

    def __init__(self, source: Store, view: Widget) -> None:
        super().__init__(id=type(self).__name__.lower())
        self.border_title = self.TITLE
        self._source = source
        self._view = view
        self._said = ""

    def on_mount(self) -> None:
        for name in self.FOLLOWS:
            self.watch(self.screen, name, self._setter(name))

    def _setter(self, name: str) -> Callable[[object], None]:
        return lambda value: setattr(self, name, value)

    @property
    def is_made_up(self) -> bool:
        """Then nothing is written: its paths are not those of real files."""
        return isinstance(self._source, MemoryStore)

    def wants(self, wanted: Extras) -> Extras:
        """With the extras that this pane shows."""
        return wanted

    @property
    def unsaved_draft(self) -> "Draft | None":
        """The pattern that the user has changed in this pane and not saved."""
        return None

    def take_focus(self) -> None:
        self.screen.set_focus(self._view)

    def reveal(self, path: str) -> Selection | None:
        """Put the cursor on a file without selecting it; the row's selection, if the pane has such a row."""
        return None

    def say(self, status: str) -> None:
        """In the lower border."""
        if status != self._said:
            self._said, self.border_subtitle = status, Content(visible_line(status))


class SearchablePane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "end_search", "clear", tooltip="end the search")]

    def __init__(self, source: Store, view: Widget, placeholder: str) -> None:
        super().__init__(source, view)
        self.entry = Entry(placeholder)
        self.entry.display = False

    @property
    def typed(self) -> str:
        return self.entry.value

    def searched(self) -> None:
        """The typed text has changed."""
        raise NotImplementedError

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.entry.display if action == "end_search" else True

    def action_search(self) -> None:
        self.entry.display = True
        self.screen.set_focus(self.entry)

    def action_end_search(self) -> None:
        self.entry.value = ""
        self.take_focus()
        self.entry.display = False

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.searched()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.take_focus()
        self.entry.display = bool(self.typed)


class ListPane(SearchablePane):
    """A pane around an outline, which typing filters."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "filter", id="filter", tooltip="filter by typing", priority=True),
        Binding("down", "step(1)", show=False, system=True),
        Binding("up", "step(-1)", show=False, system=True),
    ]

    def __init__(self, source: Store) -> None:
        self.outline = Outline(self._rows_or_no_match)
        super().__init__(source, self.outline, "filter; enter goes to the list")
        self._by_size = False
        self._is_on_show = True
        self._is_stale = False

    def compose(self) -> ComposeResult:
        yield self.outline
        yield self.entry

    def rows(self) -> Iterable[Row]:
        raise NotImplementedError

    def status(self) -> str:
        raise NotImplementedError

    def watch_snapshot(self, before: Snapshot, snapshot: Snapshot) -> None:
        self.redraw()

    def choose(self, is_chosen: bool) -> None:
        """Of the tabs, only the chosen one keeps its rows current."""
        self.set_class(is_chosen, "-chosen")
        self._is_on_show = is_chosen
        if is_chosen and self._is_stale:
            self.redraw()

    def redraw(self) -> None:
        self._is_stale = not self._is_on_show
        if self._is_on_show:
            self.outline.rebuild()
            self.say("out of date" if self.snapshot.blocking_error else self.status())

    def reveal(self, path: str) -> Selection | None:
        for at, row in enumerate(self.outline.rows):
            if row.selection and row.selection.kind != "run" and path in (row.selection.path, row.selection.detail):
                self.outline.place_cursor(at)
                return row.selection
        return None

    def searched(self) -> None:
        self.redraw()
        if self.typed:
            self.outline.move_to_first_match()

    def action_step(self, lines: int) -> None:
        self.outline.action_step(lines)

    def action_toggle_fold(self) -> None:
        self.outline.toggle_fold()

    def action_sort(self) -> None:
        self._by_size = not self._by_size
        self.redraw()

    def action_end_search(self) -> None:
        self.outline.pin_open(self.outline.ancestors_of_cursor())  # what was found stays in sight
        super().action_end_search()

    def _rows_or_no_match(self) -> list[Row]:
        rows = list(self.rows())
        if not rows and self.snapshot.blocking_error:
            return list(sentence_rows(self.snapshot.blocking_error, 0, self.content_size.width or 60))
        is_empty = self.typed and not any(row.selection for row in rows)
        return [Row(None, "No match. Esc ends the filter.", tone="dim")] if is_empty else rows
