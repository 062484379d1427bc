"""Builds the rows of the Files pane from the repository's tree and the files' statuses."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from whatloads import paths
from whatloads.analysis.support import file_tokens
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import count_tokens
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context, FileStatus, Status
from whatloads.presentation.signs import GLYPHS
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row

_MOST_IN_AN_OPEN_FOLDER = 8
_WORTH_OPENING = frozenset(Status) - {Status.IGNORED, Status.LISTED}
_OUTSIDE = "\0outside"


@dataclass(slots=True)
class _Totals:
    """These are the totals of a folder and everything below it. They decide whether it starts unfolded."""

    worth_opening: int = 0
    tokens: int = 0
    is_pinned: bool = False

    def add(self, other: "_Totals") -> None:
        self.worth_opening += other.worth_opening
        self.tokens += other.tokens
        self.is_pinned |= other.is_pinned


@dataclass(frozen=True)
class _Children:
    instruction_files: list[str]
    subfolders: list[str]
    other_files: list[str]


class FileRows:
    def __init__(
        self, snapshot: Snapshot, context: Context, disk: Disk, is_open: Callable[[object, bool], bool]
    ) -> None:
        self._snapshot = snapshot
        self._context = context
        self._disk = disk
        self._is_open = is_open
        self._attached = {attachment.path for attachment in context.attachments}
        self._working_dir = context.naming.show(context.scenario.working_dir)
        self._hidden = {context.naming.show(path) for path in context.scenario.without}
        self._imagined = {context.naming.show(path) for path, _ in context.scenario.imagined}
        self._instruction_files = context.file_statuses.keys() | self._hidden
        self._outside = sorted(filter(paths.is_outside, self._instruction_files))
        self._files: dict[str, list[str]] = {}
        self._subfolders: dict[str, set[str]] = {}
        self._totals: defaultdict[str, _Totals] = defaultdict(_Totals)
        self._index()

    def tree(self, *, only_instruction_files: bool) -> Iterator[Row]:
        if self._outside:
            is_open = self._is_open(_OUTSIDE, len(self._outside) <= _MOST_IN_AN_OPEN_FOLDER)
            about = Selection("text", detail="The agent also looks at these files outside the repository.")
            yield Row(_OUTSIDE, "Home and parent folders", about, is_open=is_open, tone="strong")
            if is_open:
                yield from (self.file(path, path, 1) for path in self._outside)
        name = paths.name(self._context.naming.root) or self._context.naming.root
        is_open = self._is_open("", True)
        note = "working directory" if self._working_dir == "." else ""
        yield Row("", f"{name}/", Selection("folder", "."), is_open=is_open, tone="strong", note=note)
        if is_open:
            yield from self._below("", 1, only_instruction_files)

    def search_result(self, path: str) -> Row:
        """Return the row for a match of the filter. A folder's path ends in a slash."""
        if path.endswith("/"):
            return Row(path[:-1], path, Selection("folder", path[:-1]), glyph=" ")
        return self.file(path, path)

    def file(self, path: str, title: str, depth: int = 0) -> Row:
        row = Row(path, title, Selection("file", path), depth=depth, glyph=" ")
        if file_status := self._context.file_statuses.get(path):
            row.glyph, row.glyph_tone = GLYPHS[file_status.status], file_status.status
            row.tone = "dim" if file_status.status is Status.IGNORED else ""
            row.figures = partial(self._figure, file_status)
            row.figure_tone = "" if self._loaded_tokens(file_status) else "dim"
            if path in self._imagined:
                row.note = "imaginary"
            elif file_status.link:
                row.note = "by a symlink"
            row.change = self._snapshot.changes.files.get(path)
        if path in self._hidden:
            row.tone, row.note = "dim", "hidden"
        if path in self._attached:
            row.tone = "strong"
            row.glyph, row.glyph_tone = "+", "changed"
        return row

    def _index(self) -> None:
        """Group the instruction files and the attachments by folder, and add up each folder's totals."""
        context = self._context
        pinned = self._attached | self._hidden | self._imagined
        for path in sorted((self._instruction_files | self._attached).difference(self._outside)):
            if path in self._attached and paths.is_outside(path):
                continue
            folder = path.rpartition("/")[0]
            self._files.setdefault(folder, []).append(path)
            totals = self._totals[folder]
            totals.is_pinned |= path in pinned
            if (file_status := context.file_statuses.get(path)) and file_status.status is not Status.IGNORED:
                if file_status.status in _WORTH_OPENING and not path.endswith("/SKILL.md"):
                    totals.worth_opening += 1
                if not file_status.link:
                    totals.tokens += context.tokens_of(path)
        for folder in self._files:
            while folder:
                parent = folder.rpartition("/")[0]
                self._subfolders.setdefault(parent, set()).add(folder)
                folder = parent
        for folder in sorted(self._subfolders, key=len, reverse=True):
            for subfolder in self._subfolders[folder]:
                self._totals[folder].add(self._totals[subfolder])

    def _children(self, folder: str, only_instruction_files: bool) -> _Children:
        instruction_files = [path for path in self._files.get(folder, ()) if path in self._instruction_files]
        subfolders = set(self._subfolders.get(folder, ()))
        others = set(self._files.get(folder, ()))
        tree = self._snapshot.tree
        if tree and not only_instruction_files and (listed := tree.folders.get(folder)):
            inside = (paths.child(folder, name) for name in listed.folders)
            subfolders.update(path for path in inside if path in tree.folders and not tree.folders[path].ignored)
            others.update(paths.child(folder, name) for name in listed.files)
        other_files = others - subfolders - set(instruction_files)
        return _Children(instruction_files, sorted(subfolders, key=str.lower), sorted(other_files, key=str.lower))

    def _below(self, folder: str, depth: int, only_instruction_files: bool) -> Iterator[Row]:
        children = self._children(folder, only_instruction_files)
        yield from (self.file(path, paths.name(path), depth) for path in children.instruction_files)
        for path in children.subfolders:
            # A chain of folders that hold nothing else takes one row.
            while path != self._working_dir and self._has_one_subfolder(path, only_instruction_files):
                path = self._children(path, only_instruction_files).subfolders[0]
            totals = self._totals[path]
            has_few_files = 0 < totals.worth_opening <= _MOST_IN_AN_OPEN_FOLDER
            on_the_way = totals.is_pinned or paths.is_within(self._working_dir, path)
            is_open = self._is_open(
                path, has_few_files or on_the_way or (only_instruction_files and depth == 1 and totals.tokens > 0)
            )
            figures = (f"{totals.tokens:,}",) if totals.tokens and not is_open else ()
            title = f"{paths.relative(path, folder)}/"
            note = ""
            if path == self._working_dir:
                note = "working directory"
            elif path == self._context.base:
                note = "agent's root"
            yield Row(path, title, Selection("folder", path), depth=depth, is_open=is_open, note=note, figures=figures)
            if is_open:
                yield from self._below(path, depth + 1, only_instruction_files)
        yield from (self.file(path, paths.name(path), depth) for path in children.other_files)

    def _has_one_subfolder(self, folder: str, only_instruction_files: bool) -> bool:
        listed = self._snapshot.tree.folders.get(folder) if self._snapshot.tree and not only_instruction_files else None
        if folder in self._files or (listed and listed.files):
            return False
        return len(self._children(folder, only_instruction_files).subfolders) == 1

    def _loaded_tokens(self, file_status: FileStatus) -> int:
        """Return the tokens that the file adds to the prompt. Those of a link's target are shown on the link."""
        is_sent = file_status.status in (Status.LOADED, Status.TRUNCATED) and not file_status.link
        return self._context.tokens_of(file_status.path) if is_sent else 0

    def _figure(self, file_status: FileStatus) -> tuple[str, ...]:
        """Return the tokens that a loaded file adds, or the size of any other. This may read the file."""
        tokens: int | None = self._loaded_tokens(file_status)
        if not tokens and self._snapshot.tree is None:  # the vocabulary may not have been loaded yet
            return ()
        if not tokens:
            path = self._context.naming.locate(file_status.path)
            tokens = count_tokens(file_status.text) if file_status.text else file_tokens(self._disk, path)
        return () if tokens is None else (f"{tokens:,}",)
