"""Pane 1: the repository's files, each with its status."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from whatloads import paths
from whatloads.analysis import fuzzy
from whatloads.disk.cache import CachedStore
from whatloads.disk.disk import Disk
from whatloads.disk.store import Store
from whatloads.live import Snapshot
from whatloads.tui import edits
from whatloads.tui.messages import Change
from whatloads.tui.panes.file_rows import FileRows
from whatloads.tui.panes.pane import SearchablePane
from whatloads.tui.widgets.outline import Outline, Row
from whatloads.wording import plural

_MOST_MATCHES = 2000


class Files(SearchablePane):
    TITLE = "1 Files"
    HELP = "Each instruction file has a sign for its status, and its tokens: bright if it is loaded, dim if not."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "attach", "attach", id="attach", tooltip="attach the file, or take it off again"),
        Binding("slash", "search", "filter", id="filter", tooltip="filter by typing", priority=True),
        Binding("f", "toggle_all", "fewer/all", id="all-files", tooltip="all files, or only those that steer agents"),
        Binding("d", "start_here", "start here", id="start-here", tooltip="make this folder the start folder"),
        Binding("down", "into_list", show=False, system=True),
    ]

    def __init__(self, source: Store) -> None:
        self.outline = Outline(self._rows)
        super().__init__("files", self.outline, "filter")
        self._source = source
        self._only_steering = False
        self._maker: FileRows | None = None
        self._matches: fuzzy.Matches | None = None

    def compose(self) -> ComposeResult:
        yield self.outline
        yield self.entry

    def watch_snapshot(self, before: Snapshot, snapshot: Snapshot) -> None:
        if context := snapshot.context:
            self._maker = FileRows(snapshot, context, Disk(CachedStore(self._source)), self.outline.is_open)
        if self.typed and (snapshot.tree is not before.tree or self._only_steering):
            self.searched()
        self._redraw()
        if snapshot.context and not before.context:
            self.outline.cursor = self.outline.index_of("") or 0

    def searched(self) -> None:
        typed, snapshot, only_steering = self.typed, self.snapshot, self._only_steering

        def search() -> None:
            matches = fuzzy.search(typed, _searchable(snapshot, only_steering), _MOST_MATCHES)
            self.app.call_from_thread(self._found, typed, matches)

        if typed:
            self.run_worker(search, thread=True, exit_on_error=False)
        else:
            self._found("", None)

    def action_attach(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        if not self.outline.toggle_fold() and context and row and row.selection and row.selection.path:
            self.post_message(Change(edits.toggle_attachment(context.naming.locate(row.selection.path))))

    def action_toggle_all(self) -> None:
        self._only_steering = not self._only_steering
        self.searched()

    def action_start_here(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        selection = row and row.selection
        if not (context and selection and selection.path) or paths.is_outside(selection.path):
            self.notify("The start folder must lie in the repository.", severity="warning")
            return
        path = context.naming.locate(selection.path)
        self.post_message(Change(edits.start_in(path if selection.kind == "folder" else paths.parent(path))))

    def action_into_list(self) -> None:
        self.take_focus()

    def _found(self, typed: str, matches: fuzzy.Matches | None) -> None:
        if typed != self.typed:
            return
        is_new, self._matches = matches != self._matches, matches
        self._redraw()
        if matches and is_new and self.entry.has_focus:
            self.outline.move_to(0)

    def _redraw(self) -> None:
        self.outline.rebuild()
        tree, context = self.snapshot.tree, self.snapshot.context
        if self._matches is not None:
            self.say(f"{self._matches.total:,} found")
        elif not (tree and context):
            self.say("scanning…")
        elif self._only_steering:
            self.say(f"only agents' files: {len(context.files):,}")
        else:
            self.say(plural(tree.file_count, "file"))

    def _rows(self) -> Iterable[Row]:
        if self._maker is None:
            return ()
        if self._matches is None:
            return self._maker.tree(only_steering=self._only_steering)
        rows = [self._maker.file(path, path) for path in self._matches.best]
        return rows or [Row(None, "No match. Esc ends the filter.", tone="dim")]


def _searchable(snapshot: Snapshot, only_steering: bool) -> list[str]:
    judged = snapshot.context.verdicts if snapshot.context else {}
    others = snapshot.tree.files if snapshot.tree and not only_steering else ()
    return [*judged, *(path for path in others if path not in judged)]
