"""The Files pane shows the repository's tree, with the status of each instruction file."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.reactive import var

from whatloads import paths
from whatloads.analysis import fuzzy
from whatloads.disk.cache import CachedStore
from whatloads.disk.disk import Disk
from whatloads.disk.store import Store
from whatloads.live.snapshot import Snapshot
from whatloads.tui import edits
from whatloads.tui.latest import LatestJob
from whatloads.tui.messages import EditScenario, ExtrasChanged, FilePicked, Select
from whatloads.tui.panes.file_marks import FileMarks
from whatloads.tui.panes.file_rows import FileRows
from whatloads.tui.panes.pane import ListPane
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row, path_rows
from whatloads.wording import plural

if TYPE_CHECKING:
    from whatloads.globs.workbench import GlobResults

_MOST_MATCHES = 2000
_ROWS_BELOW_WORKING_DIR = 8


class Files(ListPane):
    TITLE = "1 Files"
    HELP = "Each instruction file has a sign for its status, and its tokens: bright if it is loaded, dim if not."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "attach", "attach", id="attach", tooltip="attach the file, or remove it again"),
        Binding("f", "toggle_all", "fewer/all", id="all-files", tooltip="show all files, or only instruction files"),
        Binding("d", "start_here", "work here", id="start-here", tooltip="make this folder the working directory"),
        Binding("c", "toggle_cost", "cost", id="cost", tooltip="show how many tokens attaching each file loads"),
    ]

    glob_results: "var[GlobResults | None]" = var(None)
    highlighted_rule: var[str | None] = var(None)

    def __init__(self, store: Store) -> None:
        super().__init__(store, id="files")
        self._only_instruction_files = False
        self._row_builder: FileRows | None = None
        self._matches: fuzzy.Matches | None = None
        self._search_job = LatestJob(self)
        self.marks = FileMarks()

    def watch_glob_results(self, glob_results: "GlobResults | None") -> None:
        self.marks.glob_results = glob_results
        self.outline.refresh()

    def watch_highlighted_rule(self, rule_path: str | None) -> None:
        self.marks.highlighted_rule = rule_path
        self.outline.refresh()
        self.show_status(self.status())

    @on(Select)
    def _report_picked_file(self, message: Select) -> None:
        kind, path, context = message.selection.kind, message.selection.path, self.snapshot.context
        if kind == "file" and path and context and path not in context.file_statuses:
            self.post_message(FilePicked(path))

    def action_toggle_cost(self) -> None:
        self.marks.shows_cost = not self.marks.shows_cost
        self.post_message(ExtrasChanged())
        self.redraw()

    def watch_snapshot(self, previous: Snapshot, snapshot: Snapshot) -> None:
        context = snapshot.context
        if self._row_builder and snapshot.differs_only_in_extras(previous):
            return
        if context:
            disk = Disk(CachedStore(self._store)).with_drafts(context.scenario.unsaved)
            self._row_builder = FileRows(snapshot, context, disk, self.outline.is_open)
        if self.search_text and (snapshot.tree is not previous.tree or self._only_instruction_files):
            self.apply_search()
        self.redraw()
        working_dir_before = previous.context.scenario.working_dir if previous.context else None
        has_switched = context and context.target and context.scenario.working_dir != working_dir_before
        if context and (has_switched or not previous.tree):
            index = self.outline.index_of(paths.relative(context.scenario.working_dir, context.naming.root)) or 0
            if has_switched or not previous.context or self.outline.cursor == index:
                self.outline.cursor = index
                self.outline.bring_into_view(index, min(index + _ROWS_BELOW_WORKING_DIR, len(self.outline.rows) - 1))

    def apply_search(self) -> None:
        typed, snapshot, only_instruction_files = self.search_text, self.snapshot, self._only_instruction_files

        def search() -> fuzzy.Matches:
            return fuzzy.search(typed, _searchable(snapshot, only_instruction_files), _MOST_MATCHES)

        if typed:
            self._search_job.run(search, partial(self._show_matches, typed))
        else:
            self._show_matches("", None)

    def action_attach(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        if row and row.selection and row.selection.kind != "file":
            self.outline.toggle_fold()
        elif context and row and row.selection and row.selection.path:
            self.post_message(EditScenario(edits.toggle_attachment(context.naming.locate(row.selection.path))))

    def action_toggle_all(self) -> None:
        self._only_instruction_files = not self._only_instruction_files
        self.apply_search()

    def action_start_here(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        selection = row.selection if row else None
        if not (context and selection and selection.path) or paths.is_outside(selection.path):
            self.notify("The working directory must lie in the repository.", severity="warning")
            return
        path = context.naming.locate(selection.path)
        self.post_message(
            EditScenario(edits.set_working_dir(path if selection.kind == "folder" else paths.parent(path)))
        )

    def action_end_search(self) -> None:
        if (row := self.outline.current) and isinstance(row.key, str):
            self._unfold_parents(row.key)
        super().action_end_search()

    def reveal(self, path: str) -> Selection | None:
        self._unfold_parents(path)
        self.redraw()
        return super().reveal(path)

    def _unfold_parents(self, path: str) -> None:
        names = path.split("/")
        self.outline.pin_open("/".join(names[:count]) for count in range(len(names)))

    def _show_matches(self, typed: str, matches: fuzzy.Matches | None) -> None:
        if typed != self.search_text:
            return
        is_new = matches != self._matches
        self._matches = matches
        self.redraw()
        if matches and is_new and self.entry.has_focus:
            self.outline.move_to(0)

    def status(self) -> str:
        tree, context = self.snapshot.tree, self.snapshot.context
        if self._matches is not None:
            return f"{self._matches.total:,} found"
        if not (tree and context):
            return "scanning…"
        if self.marks.highlighted_rule:
            return "◆ matches the rule"
        if self.marks.shows_cost:
            return "+ is what attaching it loads"
        if self._only_instruction_files:
            return f"instruction files: {len(context.files):,}"
        return plural(tree.file_count, "file")

    def rows(self) -> Iterable[Row]:
        for row in self._plain_rows():
            if row.selection:
                row.cells = partial(self.marks.cells, row.selection)
            yield row

    def _plain_rows(self) -> Iterable[Row]:
        if self._row_builder is None:
            return ()
        if self._matches is None:
            return self._row_builder.tree(only_instruction_files=self._only_instruction_files)
        matches = (self._row_builder.search_result(path) for path in self._matches.best)
        return (line for row in matches for line in path_rows(row, self.content_size.width))


def _searchable(snapshot: Snapshot, only_instruction_files: bool) -> list[str]:
    """Return the paths that the filter searches. A folder's path ends in a slash."""
    instruction_files = snapshot.context.file_statuses if snapshot.context else {}
    if only_instruction_files or snapshot.tree is None:
        return list(instruction_files)
    other_files = (path for path in snapshot.tree.files if path not in instruction_files)
    folders = (f"{path}/" for path, folder in snapshot.tree.folders.items() if path and not folder.ignored)
    return [*instruction_files, *other_files, *folders]
