"""The base classes of the panes. Each adds one thing: a titled frame, a search line, a list, a tab."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from textual import on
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
from whatloads.tui.selection import Selection
from whatloads.tui.tabs import Tab
from whatloads.tui.widgets.entry import Entry
from whatloads.tui.widgets.outline import Outline, Row, wrapped_rows

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft

FOLD = Binding("space", "toggle_fold", "fold", id="toggle-fold")


class Pane(Vertical):
    """A titled frame that draws the snapshot. `focus_target` is the widget that gets the focus for it."""

    TITLE: ClassVar[str]
    HELP: ClassVar[str]

    snapshot: var[Snapshot] = var(Snapshot())

    def __init__(self, store: Store, focus_target: Widget, *, id: str) -> None:
        super().__init__(id=id)
        self.border_title = self.TITLE
        self._store = store
        self._focus_target = focus_target
        self._status_shown = ""

    @property
    def is_in_memory(self) -> bool:
        """Whether the project exists only in memory, as a lesson's does. Nothing may be written for it."""
        return isinstance(self._store, MemoryStore)

    @property
    def unsaved_draft(self) -> "Draft | None":
        """The pattern that the user has changed in this pane and not saved."""
        return None

    def take_focus(self) -> None:
        self.screen.set_focus(self._focus_target)

    def reveal(self, path: str) -> Selection | None:
        """Put the cursor on a file without selecting it. Return the row's selection, or None if there is no row."""
        return None

    def show_status(self, status: str) -> None:
        """Write a short status into the lower border."""
        if status != self._status_shown:
            self._status_shown = status
            self.border_subtitle = Content(visible_line(status))


class SearchablePane(Pane):
    """A pane with a search line, which is hidden until it is needed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "end_search", "clear", tooltip="end the search")]

    def __init__(self, store: Store, focus_target: Widget, placeholder: str, *, id: str) -> None:
        super().__init__(store, focus_target, id=id)
        self.entry = Entry(placeholder)
        self.entry.display = False

    @property
    def search_text(self) -> str:
        return self.entry.value

    def apply_search(self) -> None:
        """Update the pane after `search_text` has changed."""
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

    @on(Input.Changed)
    def _search_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.apply_search()

    @on(Input.Submitted)
    def _search_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.take_focus()
        self.entry.display = bool(self.search_text)


class ListPane(SearchablePane):
    """A pane that shows an outline, which the search line filters. A subclass supplies `rows` and `status`."""

    OUTLINE: ClassVar[type[Outline]] = Outline
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "filter", id="filter", tooltip="filter by typing", priority=True),
        Binding("down", "step(1)", show=False, system=True),
        Binding("up", "step(-1)", show=False, system=True),
    ]

    def __init__(self, store: Store, *, id: str) -> None:
        self.outline = self.OUTLINE(self._rows_or_placeholder)
        super().__init__(store, self.outline, "filter; enter goes to the list", id=id)
        self._sorts_by_size = False

    def compose(self) -> ComposeResult:
        yield self.outline
        yield self.entry

    def rows(self) -> Iterable[Row]:
        raise NotImplementedError

    def status(self) -> str:
        raise NotImplementedError

    def watch_snapshot(self, previous: Snapshot, snapshot: Snapshot) -> None:
        self.redraw()

    def redraw(self) -> None:
        self.outline.rebuild()
        self.show_status("out of date" if self.snapshot.blocking_error else self.status())

    def reveal(self, path: str) -> Selection | None:
        for index, row in enumerate(self.outline.rows):
            selection = row.selection
            if selection and selection.kind != "empty_places" and path in (selection.path, selection.detail):
                self.outline.place_cursor(index)
                return selection
        return None

    def apply_search(self) -> None:
        self.redraw()
        if self.search_text:
            self.outline.move_to_first_match()

    def action_step(self, lines: int) -> None:
        self.outline.action_step(lines)

    def action_toggle_fold(self) -> None:
        self.outline.toggle_fold()

    def action_sort(self) -> None:
        self._sorts_by_size = not self._sorts_by_size
        self.redraw()

    def action_end_search(self) -> None:
        self.outline.pin_open(self.outline.ancestors_of_cursor())  # This keeps the match in view.
        super().action_end_search()

    def _rows_or_placeholder(self) -> list[Row]:
        rows = list(self.rows())
        if not rows and self.snapshot.blocking_error:
            return list(wrapped_rows(self.snapshot.blocking_error, 0, self.content_size.width or 60))
        if self.search_text and not any(row.selection for row in rows):
            return [Row(None, "No match. Esc ends the filter.", tone="dim")]
        return rows


class TabPane(ListPane):
    """The pane of one tab. It is shown, and keeps its rows up to date, only while that tab is open."""

    tab: var[Tab] = var(Tab.PROMPT)
    """This is the open tab, which need not be this pane's own."""

    def __init__(self, store: Store, own_tab: Tab) -> None:
        super().__init__(store, id=own_tab.pane_id)
        self.own_tab = own_tab
        self._is_stale = False

    @property
    def extras(self) -> Extras:
        """The extras that the worker must compute while this tab is open."""
        return Extras()

    def watch_tab(self, tab: Tab) -> None:
        self.set_class(tab is self.own_tab, "-open")
        if tab is self.own_tab and self._is_stale:
            self.redraw()

    def redraw(self) -> None:
        self._is_stale = self.tab is not self.own_tab
        if not self._is_stale:
            super().redraw()
