"""The repository's file list: what git does not ignore, and the files that steer agents even where it does."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.ignore import Ignores, ignored, with_file
from whatloads.disk.store import Listing, Store
from whatloads.formats.globs.gitignore import ignore_file

MOST_FILES = 500_000
DEEPEST_FOLDER = 100


class Interest(NamedTuple):
    """What must be listed whatever git says."""

    pick: Callable[[str, tuple[str, ...]], tuple[str, ...]]
    """Given a folder and its files' names, the notable ones."""
    folders: frozenset[str]
    """Names of folders that are searched to the bottom even when ignored."""


class Folder(NamedTuple):
    folders: tuple[str, ...]
    files: tuple[str, ...]
    notable: tuple[str, ...]
    ignore_files: Ignores
    ignored: bool
    ignored_folders: Collection[str] = ()
    gap: str = ""
    """Why what it holds is not listed."""


@dataclass(frozen=True)
class Tree:
    """Folders by their path from the root, which is `""`."""

    root: str
    folders: Mapping[str, Folder]
    complete: bool

    @cached_property
    def notable(self) -> list[str]:
        return sorted(paths.child(path, name) for path, folder in self.folders.items() for name in folder.notable)

    @cached_property
    def gaps(self) -> list[tuple[str, str]]:
        """The absolute paths of the folders whose files are not listed, each with the cause."""
        return sorted((paths.join(self.root, path), folder.gap) for path, folder in self.folders.items() if folder.gap)

    @cached_property
    def ignore_files(self) -> dict[str, Ignores]:
        """Those in force in each folder that has one of its own."""
        found = ((path, folder.ignore_files) for path, folder in self.folders.items())
        return {path: files for path, files in found if files and files[0][0] == paths.child(path, "")}

    @cached_property
    def file_count(self) -> int:
        return sum(len(folder.files) for folder in self.folders.values())

    @cached_property
    def files(self) -> list[str]:
        return [paths.child(path, name) for path, folder in self.folders.items() for name in folder.files]


class Scanner:
    def __init__(self, store: Store, root: str, interest: Interest) -> None:
        self._store = store
        self._root = root
        self._prefix = paths.child(root, "")
        self._interest = interest

    def scan(self) -> Tree:
        folders: dict[str, Folder] = {}
        return Tree(self._root, folders, self._descend("", folders))

    def update(self, tree: Tree, changed: Iterable[str]) -> Tree:
        """The tree after these absolute paths changed; the same object if it is no different."""
        inside = {paths.relative(path, self._root) for path in changed if paths.is_within(path, self._root)}
        # A folder that is itself reported may have been swapped for another, so all of it is read again.
        whole = {path for path in inside if path in tree.folders}
        whole |= {paths.parent(path) for path in inside if paths.name(path) == ".gitignore"}
        folders = dict(tree.folders)
        for path in sorted(whole | {paths.parent(path) for path in inside}):
            if path not in folders:
                continue
            if path in whole:
                _remove(path, folders)
                self._descend(path, folders)
                continue
            before, folders[path] = folders[path], self._read(path, folders)
            for name in set(before.folders) - set(folders[path].folders):
                _remove(paths.child(path, name), folders)
            for name in set(folders[path].folders) - set(before.folders):
                self._descend(paths.child(path, name), folders)
        return tree if folders == tree.folders else Tree(self._root, folders, tree.complete)

    def _descend(self, top: str, folders: dict[str, Folder]) -> bool:
        pending = [top]
        files = 0
        # Breadth first, so that a tree past the limit loses its depths, not its top.
        for path in pending:
            folder = folders[path] = self._read(path, folders)
            if folder.folders:
                pending += map(paths.child(path, "").__add__, folder.folders)
            if (files := files + len(folder.files) + 1) > MOST_FILES:
                return False
        return True

    def _read(self, path: str, folders: Mapping[str, Folder]) -> Folder:
        absolute = self._prefix + path if path else self._root
        listing, gap = self._listing(absolute, path.count("/"))
        if path:
            above, _, name = path.rpartition("/")
            outer = folders[above]
            rules, is_ignored = outer.ignore_files, outer.ignored or name in outer.ignored_folders
        else:
            rules, is_ignored = self._with_file((), "", ".git/info/exclude"), False
        notable = self._interest.pick(path, listing.files)
        if is_ignored:
            # One look into an ignored folder finds a private CLAUDE.md without walking a node_modules.
            wanted = self._interest.folders
            deep = not wanted.isdisjoint(path.split("/")) and paths.name(path) != "node_modules"
            entered = tuple(name for name in listing.folders if deep or name in wanted)
            return Folder(entered, notable, notable, (), True, gap=gap * deep)
        if ".gitignore" in listing.files:
            rules = self._with_file(rules, path, ".gitignore")
        files, prefix = listing.files, path and f"{path}/"
        if hidden := ignored(rules, prefix, files, are_folders=False):
            files = tuple(name for name in files if name not in hidden or name in notable)
        subfolders = listing.folders
        if ".git" in subfolders:
            subfolders = tuple(name for name in subfolders if name != ".git")
        ignored_folders = (subfolders and ignored(rules, prefix, subfolders, are_folders=True)) or ()
        return Folder(subfolders, files, notable, rules, False, ignored_folders, gap)

    def _listing(self, folder: str, levels_above: int) -> tuple[Listing, str]:
        if levels_above >= DEEPEST_FOLDER:
            return Listing(), f"it lies over {DEEPEST_FOLDER} folders deep"
        try:
            return self._store.listing(folder), ""
        except (FileNotFoundError, NotADirectoryError):  # it went during the scan
            return Listing(), ""
        except OSError as error:
            return Listing(), (error.strerror or str(error)).lower()

    def _with_file(self, outer: Ignores, folder: str, name: str) -> Ignores:
        path = paths.child(self._root, paths.child(folder, name))
        return with_file(outer, folder, lambda: ignore_file(self._store.content(path).data))


def _remove(top: str, folders: dict[str, Folder]) -> None:
    pending = [top]
    for path in pending:
        if folder := folders.pop(path, None):
            pending += [paths.child(path, name) for name in folder.folders]
