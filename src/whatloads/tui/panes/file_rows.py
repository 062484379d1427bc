"""The rows of the Files pane: the repository's tree merged with the verdicts."""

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
    """Of a folder and all below it."""

    worth_opening: int = 0
    tokens: int = 0
    is_pinned: bool = False

    def add(self, other: "_Totals") -> None:
        self.worth_opening += other.worth_opening
        self.tokens += other.tokens
        self.is_pinned |= other.is_pinned


class FileRows:
    def __init__(
        self, snapshot: Snapshot, context: Context, disk: Disk, is_open: Callable[[object, bool], bool]
    ) -> None:
        self._snapshot = snapshot
        self._context = context
        self._disk = disk
        self._is_open = is_open
        self._attached = {attachment.path for attachment in context.attachments}
        self._start = context.naming.show(context.scenario.working_dir)
        self._hidden = {context.naming.show(path) for path in context.scenario.without}
        self._imagined = {context.naming.show(path) for path, _ in context.scenario.imagined}
        self._steering = context.file_statuses.keys() | self._hidden
        self._outside = sorted(filter(paths.is_outside, self._steering))
        self._files: dict[str, list[str]] = {}
        self._subfolders: dict[str, set[str]] = {}
        self._totals: defaultdict[str, _Totals] = defaultdict(_Totals)
        self._index()

    def tree(self, *, only_steering: bool) -> Iterator[Row]:
        if self._outside:
            is_open = self._is_open(_OUTSIDE, len(self._outside) <= _MOST_IN_AN_OPEN_FOLDER)
            about = Selection("text", detail="Files outside the repository that this agent looks at.")
            yield Row(_OUTSIDE, "Home and parent folders", about, is_open=is_open, tone="strong")
            yield from (self.file(path, path, 1) for path in self._outside if is_open)
        name = paths.name(self._context.naming.root) or self._context.naming.root
        is_open = self._is_open("", True)
        note = "start" * (self._start == ".")
        yield Row("", f"{name}/", Selection("folder", "."), is_open=is_open, tone="strong", note=note)
        if is_open:
            yield from self._below("", 1, only_steering)

    def found(self, path: str) -> Row:
        """A match of the filter; a folder's path ends in a slash."""
        if path.endswith("/"):
            return Row(path[:-1], path, Selection("folder", path[:-1]), glyph=" ")
        return self.file(path, path)

    def file(self, path: str, title: str, depth: int = 0) -> Row:
        row = Row(path, title, Selection("file", path), depth, glyph=" ")
        if file_status := self._context.file_statuses.get(path):
            row.glyph, row.glyph_tone = GLYPHS[file_status.status], file_status.status
            row.tone = "dim" * (file_status.status is Status.IGNORED)
            row.figures = partial(self._figure, file_status)
            row.figure_tone = "dim" * (not self._adds(file_status))
            row.note = "imaginary" if path in self._imagined else "by a link" * bool(file_status.link)
            row.change = self._snapshot.changes.files.get(path)
        if path in self._hidden:
            row.tone, row.note = "dim", "hidden"
        if path in self._attached:
            row.tone = "strong"
            row.glyph, row.glyph_tone = "+", "changed"
        return row

    def _index(self) -> None:
        context = self._context
        pinned = self._attached | self._hidden | self._imagined
        for path in sorted((self._steering | self._attached).difference(self._outside)):
            if path in self._attached and paths.is_outside(path):
                continue
            folder = path.rpartition("/")[0]
            self._files.setdefault(folder, []).append(path)
            totals = self._totals[folder]
            totals.is_pinned |= path in pinned
            if (file_status := context.file_statuses.get(path)) and file_status.status is not Status.IGNORED:
                totals.worth_opening += file_status.status in _WORTH_OPENING and not path.endswith("/SKILL.md")
                totals.tokens += 0 if file_status.link else context.tokens_of(path)
        for folder in self._files:
            while folder and folder not in (siblings := self._subfolders.setdefault(folder.rpartition("/")[0], set())):
                siblings.add(folder)
                folder = folder.rpartition("/")[0]
        for folder in sorted(self._subfolders, key=len, reverse=True):
            for subfolder in self._subfolders[folder]:
                self._totals[folder].add(self._totals[subfolder])

    def _children(self, folder: str, only_steering: bool) -> tuple[list[str], list[str], list[str]]:
        """Files that steer agents, subfolders, and the other files."""
        steering = [path for path in self._files.get(folder, ()) if path in self._steering]
        subfolders = set(self._subfolders.get(folder, ()))
        others = set(self._files.get(folder, ()))
        tree = self._snapshot.tree
        if tree and not only_steering and (listed := tree.folders.get(folder)):
            inside = (paths.child(folder, name) for name in listed.folders)
            subfolders.update(path for path in inside if path in tree.folders and not tree.folders[path].ignored)
            others.update(paths.child(folder, name) for name in listed.files)
        return steering, sorted(subfolders, key=str.lower), sorted(others - subfolders - set(steering), key=str.lower)

    def _below(self, folder: str, depth: int, only_steering: bool) -> Iterator[Row]:
        steering, subfolders, others = self._children(folder, only_steering)
        yield from (self.file(path, paths.name(path), depth) for path in steering)
        for path in subfolders:
            while path != self._start and self._has_one_subfolder(path, only_steering):
                path = self._children(path, only_steering)[1][0]
            totals = self._totals[path]
            few = 0 < totals.worth_opening <= _MOST_IN_AN_OPEN_FOLDER
            on_the_way = totals.is_pinned or paths.is_within(self._start, path)
            is_open = self._is_open(path, few or on_the_way or (only_steering and depth == 1 and totals.tokens > 0))
            figures = (f"{totals.tokens:,}",) if totals.tokens and not is_open else ()
            title = f"{paths.relative(path, folder)}/"
            note = "start" if path == self._start else "agent's root" * (path == self._context.base)
            yield Row(path, title, Selection("folder", path), depth, is_open, note=note, figures=figures)
            if is_open:
                yield from self._below(path, depth + 1, only_steering)
        yield from (self.file(path, paths.name(path), depth) for path in others)

    def _has_one_subfolder(self, folder: str, only_steering: bool) -> bool:
        listed = self._snapshot.tree.folders.get(folder) if self._snapshot.tree and not only_steering else None
        if folder in self._files or (listed and listed.files):
            return False
        return len(self._children(folder, only_steering)[1]) == 1

    def _adds(self, file_status: FileStatus) -> int:
        """A link's target adds nothing of its own: its tokens stand on the link."""
        is_sent = file_status.status in (Status.LOADED, Status.TRUNCATED) and not file_status.link
        return self._context.tokens_of(file_status.path) if is_sent else 0

    def _figure(self, file_status: FileStatus) -> tuple[str, ...]:
        """What it adds if it is loaded; else its size. An ignored file is read only now that it is seen."""
        tokens: int | None = self._adds(file_status)
        if not tokens and self._snapshot.tree is None:  # the vocabulary may not have been loaded yet
            return ()
        if not tokens:
            path = self._context.naming.locate(file_status.path)
            tokens = count_tokens(file_status.text) if file_status.text else file_tokens(self._disk, path)
        return () if tokens is None else (f"{tokens:,}",)
