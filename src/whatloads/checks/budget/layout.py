"""The files that can be attached, sorted by the folders and patterns that an agent tells them apart by.

Paths count from the root.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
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
    def __init__(self, index: FileIndex, folders: Iterable[str], attachable: FileSet) -> None:
        self._folders = sorted({"", *(paths.child(folder, "") for folder in folders)})
        self._by_folder: dict[str, Region] = {}
        known = set(self._folders)
        for folder in reversed(self._folders):
            files = index.under(folder.removesuffix("/")) & attachable
            attachable -= files
            self._by_folder[folder] = Region(tuple(above for above in _way_to(folder) if above in known), files)

    def starting_with(self, prefix: str) -> list[Region]:
        return [self._by_folder[self._folders[number]] for number in _starting_with(self._folders, prefix)]

    def on_the_way(self, folder: str) -> list[Region]:
        """Return the regions of this folder and of those above it."""
        return [self._by_folder[above] for above in _way_to(paths.child(folder, "")) if above in self._by_folder]


class Layout:
    def __init__(self, tree: Tree, index: FileIndex, disk: Disk, attachable: FileSet) -> None:
        self.index = index
        self.attachable = attachable
        self._tree = tree
        self._disk = disk
        self._candidate_files = frozenset(tree.candidate_files)
        self._regions: dict[tuple[str, ...], Regions] = {}
        self._matching = lru_cache(maxsize=4096)(self._select)

    def regions(self, nested_names: tuple[str, ...]) -> Regions:
        if nested_names not in self._regions:
            self._regions[nested_names] = Regions(self.index, self._folders_with(nested_names), self.attachable)
        return self._regions[nested_names]

    def from_root(self, prefixes: Iterable[str]) -> list[str]:
        """Turn the beginnings of absolute paths into beginnings of paths from the root, the longest first."""
        root = paths.child(self.index.root, "")
        relevant = {prefix[len(root) :] for prefix in prefixes if prefix.startswith(root) or root.startswith(prefix)}
        return sorted(relevant, key=lambda prefix: (-len(prefix), prefix))

    def starting_with(self, prefix: str) -> FileSet:
        return self.index.starting_with(prefix) & self.attachable

    @cached_property
    def links(self) -> list[str]:
        files = self.index.paths(self.attachable)
        return [path for path in files if self._disk.is_link(paths.child(self.index.root, path))]

    def weight(self, scoped: ScopedFile) -> Weight:
        """Raises `GlobError`."""
        tokens = UNKNOWN if scoped.text is None else count_tokens(scoped.text)
        return Weight(self._matching(scoped.dialect, scoped.patterns, scoped.base), tokens)

    def plainest_first(self, files: FileSet) -> list[str]:
        """Order the files so that a report names an ordinary source file where several cost the same."""
        return sorted(
            self.index.paths(files), key=lambda path: (path in self._candidate_files, "/." in f"/{path}", len(path))
        )

    def _folders_with(self, names: tuple[str, ...]) -> Iterator[str]:
        """The disk is asked, because the file list lacks ignored files, which agents read all the same."""
        first_names = {name.partition("/")[0].lower() for name in names}
        is_every_folder = not first_names.isdisjoint((".", ".."))
        for path, folder in self._tree.folders.items() if names else ():
            if not folder.ignored or self.index.under(path):
                entries = self._disk.names(paths.join(self.index.root, path))
                if is_every_folder or not first_names.isdisjoint(map(str.lower, entries)):
                    yield path

    def _select(self, dialect: Dialect, patterns: Patterns, base: str) -> FileSet:
        """Match pattern by pattern where that gives the same files, since the index already holds those answers."""
        check_count(patterns)
        if any("!" in pattern or not pattern.strip("*/") for pattern in patterns):
            return self.index.select(dialect, patterns, base)
        return FileSet.union(self.index.select(dialect, (pattern,), base) for pattern in patterns)


def _starting_with(sorted_paths: Sequence[str], prefix: str) -> range:
    return range(bisect_left(sorted_paths, prefix), bisect_left(sorted_paths, prefix + _LAST_CHARACTER))


def _way_to(folder: str) -> list[str]:
    """For `a/b/`, return `""`, `a/` and `a/b/`."""
    return ["", *(folder[: at + 1] for at, character in enumerate(folder) if character == "/")]
