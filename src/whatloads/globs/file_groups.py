"""This module sums up a set of files in a few groups: by the shape of their names, and by folder."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.globs.name_shapes import NameShapes, shapes_of

MOST_UNGROUPED = 10
"""This many paths are as quick to read as their groups."""
MOST_PATHS_KEPT = 500
_MOST_GROUPS = 6
_BATCH_SIZE = 1000
_SMALLEST_SHARE = 1 / 25
"""A word that fewer of the files have in their names says nothing about the set."""


class FileGroup(NamedTuple):
    label: str
    """This is a shape such as `*Tests.cs`, or a folder with a closing slash. It is empty for the remaining files."""
    file_count: int
    first_paths: tuple[str, ...]
    is_remainder: bool = False
    """If this is set, some files that fit the label are in other groups."""


class FileGroups(NamedTuple):
    """Each file is in one group of each list. The largest group comes first, and the remaining files come last."""

    by_name: tuple[FileGroup, ...]
    by_folder: tuple[FileGroup, ...]


class FileGrouper:
    """It keeps the shapes of the names that it has met, so that the next set mostly has only to count them."""

    def __init__(self, index: FileIndex) -> None:
        self.index = index
        self._shapes: dict[str, NameShapes] = {}

    def group(self, files: FileSet, checkpoint: Callable[[], None] = lambda: None) -> FileGroups:
        """`checkpoint` is called between the steps, and may raise an exception to abandon the work."""
        if not files:
            return FileGroups((), ())
        all_paths = self.index.paths(files)
        for start in range(0, len(all_paths), _BATCH_SIZE):
            checkpoint()
            for path in all_paths[start : start + _BATCH_SIZE]:
                if path not in self._shapes:
                    self._shapes[path] = shapes_of(path.rpartition("/")[2])
        by_name = self._by_name(all_paths, checkpoint)
        checkpoint()
        return FileGroups(by_name, self._by_folder(files, all_paths, checkpoint))

    def _by_name(self, all_paths: list[str], checkpoint: Callable[[], None]) -> tuple[FileGroup, ...]:
        """Take the common endings first, then the common beginnings, and then the file types of what is left."""
        groups: list[FileGroup] = []
        remaining = all_paths
        for position, field in enumerate(NameShapes._fields):
            labels = [self._shapes[path][position] for path in remaining]
            least = 1 if field == "file_type" else max(2, len(all_paths) * _SMALLEST_SHARE)
            members: dict[str, list[str]] = {
                label: [] for label, count in Counter(labels).most_common(_MOST_GROUPS) if count >= least
            }
            others: list[str] = []
            for path, label in zip(remaining, labels, strict=True):
                members.get(label, others).append(path)
            types_so_far = {self._shapes[group.first_paths[0]].file_type for group in groups}
            groups += [_group(label, paths, is_remainder=label in types_so_far) for label, paths in members.items()]
            remaining = others
            checkpoint()
        return _largest(groups, _group("", remaining))

    def _by_folder(self, files: FileSet, all_paths: list[str], checkpoint: Callable[[], None]) -> tuple[FileGroup, ...]:
        """Starting from the root, replace the largest folder by its subfolders for as long as they all fit."""
        tree = _FolderTree(all_paths)
        whole = [tree.deepest_common("")]
        """The folders that count with all that lies below them."""
        opened: list[str] = []
        """The folders that count only with the files directly in them."""
        while True:
            room = _MOST_GROUPS + 1 - len(whole) - len(opened)
            fitting = [folder for folder in whole if 1 < tree.part_count(folder) <= room]
            fitting = [folder for folder in fitting if tree.totals[folder] > MOST_UNGROUPED or not folder]
            if not fitting and room == _MOST_GROUPS:
                fitting = [folder for folder in whole if tree.subfolders[folder]]  # One group alone would say nothing.
            if not fitting:
                break
            folder = max(fitting, key=tree.totals.__getitem__)
            whole.remove(folder)
            whole += map(tree.deepest_common, tree.subfolders[folder])
            if tree.own_counts[folder]:
                opened.append(folder)

        groups = []
        remaining = files
        for folder in sorted(whole, key=lambda folder: (-tree.totals[folder], folder))[:_MOST_GROUPS]:
            groups.append(self._folder_group(folder, files & self.index.under(folder)))
            remaining -= self.index.under(folder)
        for folder in opened:
            checkpoint()
            own = self.index.of(path for path in all_paths if path.rpartition("/")[0] == folder)
            groups.append(self._folder_group(folder, own)._replace(is_remainder=True))
            remaining -= own
        return _largest(groups, self._folder_group("", remaining)._replace(label=""))

    def _folder_group(self, folder: str, files: FileSet) -> FileGroup:
        return FileGroup(f"{folder or '.'}/", len(files), tuple(self.index.paths(files, MOST_PATHS_KEPT)))


class _FolderTree:
    """The folders that hold some files, at any depth. The root is `""`."""

    def __init__(self, files: Sequence[str]) -> None:
        self.own_counts = Counter(path.rpartition("/")[0] for path in files)
        self.totals: Counter[str] = Counter()
        self.subfolders: defaultdict[str, list[str]] = defaultdict(list)
        for folder, count in self.own_counts.items():
            while folder:
                parent = folder.rpartition("/")[0]
                if folder not in self.totals:
                    self.subfolders[parent].append(folder)
                self.totals[folder] += count
                folder = parent

    def part_count(self, folder: str) -> int:
        """Count the subfolders, and the folder's own files as one more part."""
        return len(self.subfolders[folder]) + bool(self.own_counts[folder])

    def deepest_common(self, folder: str) -> str:
        """Return the deepest folder that holds all files below this one."""
        while len(self.subfolders[folder]) == 1 and not self.own_counts[folder]:
            [folder] = self.subfolders[folder]
        return folder


def _group(label: str, paths: Sequence[str], *, is_remainder: bool = False) -> FileGroup:
    return FileGroup(label, len(paths), tuple(paths[:MOST_PATHS_KEPT]), is_remainder)


def _largest(groups: Sequence[FileGroup], remaining: FileGroup) -> tuple[FileGroup, ...]:
    """Keep the largest groups, and add the others to the remaining files."""
    ranked = sorted(groups, key=lambda group: (-group.file_count, group.label))
    kept, dropped = ranked[:_MOST_GROUPS], [*ranked[_MOST_GROUPS:], remaining]
    if count := sum(group.file_count for group in dropped):
        first_paths = sorted(path for group in dropped for path in group.first_paths)[:MOST_PATHS_KEPT]
        kept.append(FileGroup("", count, tuple(first_paths)))
    return tuple(kept)
