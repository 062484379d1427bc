"""The files that can be attached, sorted by the folders and patterns that an agent tells them apart by.

Paths count from the root.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from whatloads import paths
from whatloads.checks.budget.weights import UNKNOWN, Weight
from whatloads.disk.disk import Disk
from whatloads.disk.tree import Tree
from whatloads.engine.cost_probe import ScopedFile
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import check_count
from whatloads.formats.tokens import count_tokens
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex

_LAST_CHARACTER = "\U0010ffff"


class Region(NamedTuple):
    """The files whose nearest folder with nested instruction files is the same."""

    chain: tuple[str, ...]
    """That folder and the others of its kind above it, each with a closing slash. The root is `""`."""
    files: FileSet


class Regions:
    """Splits the attachable files into one `Region` for each of some folders."""

    def __init__(self, index: FileIndex, folders: Iterable[str], attachable: FileSet) -> None:
        self._folders = sorted({"", *(paths.child(folder, "") for folder in folders)})
        self._by_folder: dict[str, Region] = {}
        known = set(self._folders)
        for folder in reversed(self._folders):
            files = index.under(folder.removesuffix("/")) & attachable
            attachable -= files
            self._by_folder[folder] = Region(tuple(above for above in _way_to(folder) if above in known), files)

    def starting_with(self, prefix: str) -> list[Region]:
        first, end = bisect_left(self._folders, prefix), bisect_left(self._folders, prefix + _LAST_CHARACTER)
        return [self._by_folder[folder] for folder in self._folders[first:end]]

    def on_the_way(self, folder: str) -> list[Region]:
        """Return the regions of this folder and of those above it."""
        return [self._by_folder[above] for above in _way_to(paths.child(folder, "")) if above in self._by_folder]


class Layout:
    """Answers the search's questions about the repository's files. It is the same for every working directory."""

    def __init__(self, tree: Tree, index: FileIndex, disk: Disk, attachable: FileSet, *, has_drafts: bool) -> None:
        self.index = index
        self.attachable = attachable
        self._tree = tree
        self._disk = disk
        self._has_drafts = has_drafts
        self._regions: dict[tuple[str, ...], Regions] = {}
        self._matching = lru_cache(maxsize=4096)(self._select)

    def regions(self, nested_names: tuple[str, ...]) -> Regions:
        """Return the regions of the folders that hold one of these names."""
        if nested_names not in self._regions:
            self._regions[nested_names] = Regions(self.index, self.folders_with(nested_names), self.attachable)
        return self._regions[nested_names]

    def names_in(self, path: str) -> tuple[str, ...]:
        """Return a folder's entries, with the ignored ones, which agents read all the same.

        The disk keeps every answer, so it is asked only where the file list cannot tell.
        """
        folder = self._tree.folders.get(path)
        if folder is None or folder.differs_from_disk or self._has_drafts:
            return tuple(self._disk.names(paths.join(self.index.root, path)))
        return folder.folders + folder.files

    def from_root(self, prefixes: Iterable[str]) -> list[str]:
        """Turn the beginnings of absolute paths into beginnings of paths from the root, the longest first."""
        root = paths.child(self.index.root, "")
        relevant = {prefix[len(root) :] for prefix in prefixes if prefix.startswith(root) or root.startswith(prefix)}
        return sorted(relevant, key=lambda prefix: (-len(prefix), prefix))

    def starting_with(self, prefix: str) -> FileSet:
        return self.index.starting_with(prefix) & self.attachable

    @cached_property
    def links(self) -> list[str]:
        files = self.index.paths(self.index.of(self._tree.possible_links) & self.attachable)
        return [path for path in files if self._disk.is_link(paths.child(self.index.root, path))]

    def matching(self, scoped: ScopedFile) -> FileSet:
        """Raises `GlobError`."""
        return self._matching(scoped.dialect, scoped.patterns, scoped.base)

    def weight(self, scoped: ScopedFile) -> Weight:
        """Raises `GlobError`."""
        tokens = UNKNOWN if scoped.text is None else count_tokens(scoped.text)
        return Weight(self.matching(scoped), tokens)

    def plainest_first(self, files: FileSet) -> Iterator[str]:
        """Order the files so that a report names an ordinary source file where several cost the same.

        The search mostly takes only the first, so a large set is never listed in full.
        """
        for equally_plain in self._files_by_plainness:
            if some := files & equally_plain:
                yield from self.index.paths(some)

    @cached_property
    def _files_by_plainness(self) -> list[FileSet]:
        candidate_files = frozenset(self._tree.candidate_files)

        def plainness(path: str) -> tuple[bool, bool, int]:
            is_hidden = "/." in f"/{path}"
            return path in candidate_files, is_hidden, len(path)

        groups = self.index.grouped(self.attachable, plainness)
        return [groups[key] for key in sorted(groups)]

    def folders_with(self, names: tuple[str, ...]) -> Iterator[str]:
        """Yield the folders that hold one of these names, in any letter case."""
        if not names:
            return
        first_names = {name.partition("/")[0].lower() for name in names}
        is_every_folder = not first_names.isdisjoint((".", ".."))
        for path, folder in self._tree.folders.items():
            if folder.ignored and not self.index.under(path):
                continue
            if is_every_folder or not first_names.isdisjoint(map(str.lower, self.names_in(path))):
                yield path

    def _select(self, dialect: Dialect, patterns: Patterns, base: str) -> FileSet:
        """Match pattern by pattern where that gives the same files, since the index already holds those answers."""
        check_count(patterns)
        if any("!" in pattern or not pattern.strip("*/") for pattern in patterns):
            return self.index.select(dialect, patterns, base)
        return FileSet.union(self.index.select(dialect, (pattern,), base) for pattern in patterns)


def _way_to(folder: str) -> list[str]:
    """For `a/b/`, return `""`, `a/` and `a/b/`."""
    return ["", *(folder[: at + 1] for at, character in enumerate(folder) if character == "/")]
