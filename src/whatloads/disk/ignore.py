"""Which files are ignored, decided without git from the `.gitignore` files alone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.disk.store import Listing, Store
from whatloads.disk.tree import Membership
from whatloads.formats.globs.gitignore import IgnoreFile, ignore_file

_InForce = tuple[tuple[str, IgnoreFile], ...]
"""The ignore files that apply in a folder, strongest first, each with the folder that its patterns count from."""


class IgnoreFiles(Membership):
    """Serves a folder outside git, a machine without git, and stores that are not the real disk."""

    def __init__(self, store: Store, root: str) -> None:
        self._store = store
        self._root = root
        self._in_force: dict[str, _InForce] = {}

    def ignored(self, listings: Mapping[str, Listing]) -> dict[str, Collection[str]]:
        ignored: dict[str, Collection[str]] = {}
        for folder, listing in listings.items():
            in_force, prefix = self._in_force_in(folder), paths.child(folder, "")
            files = _ignored_names(in_force, prefix, listing.files, are_folders=False)
            ignored[folder] = files | _ignored_names(in_force, prefix, listing.folders, are_folders=True)
        return ignored

    def refresh(self) -> None:
        self._in_force.clear()

    def with_filter(self, files: Iterable[str]) -> set[str]:
        """Return the files that any line of a `.gitattributes` gives a filter. In doubt, a file has one."""
        filtered = set()
        for path in files:
            parent, _, name = path.rpartition("/")
            in_force: _InForce = ()
            for folder in {"", *paths.upward(parent)}:
                attributes = paths.child(self._root, paths.child(folder, ".gitattributes"))
                in_force = _with_file(in_force, folder, partial(self._filter_patterns, attributes))
            if _ignored_names(in_force, paths.child(parent, ""), [name], are_folders=False):
                filtered.add(path)
        return filtered

    def _filter_patterns(self, attributes_file: str) -> IgnoreFile:
        lines = (line.split() for line in self._store.content(attributes_file).data.splitlines())
        patterns = [words[0] for words in lines if any(word.startswith(b"filter=") for word in words[1:])]
        return ignore_file(b"\n".join(patterns))

    def _in_force_in(self, folder: str) -> _InForce:
        if "" not in self._in_force:
            self._in_force[""] = self._with_file(self._with_file((), "", ".git/info/exclude"), "", ".gitignore")
        unknown = []
        ancestor = folder
        while ancestor not in self._in_force:
            unknown.append(ancestor)
            ancestor = paths.parent(ancestor)
        for inner in reversed(unknown):
            self._in_force[inner] = self._with_file(self._in_force[paths.parent(inner)], inner, ".gitignore")
        return self._in_force[folder]

    def _with_file(self, outer: _InForce, folder: str, name: str) -> _InForce:
        path = paths.child(self._root, paths.child(folder, name))
        return _with_file(outer, folder, lambda: ignore_file(self._store.content(path).data))


def is_ignored_folder(disk: Disk, folder: str) -> bool:
    """Return whether git ignores a folder. It reads `disk` alone, so it holds for a revision or a draft too."""
    root = disk.git_root(paths.parent(folder))
    if root is None:
        return False

    def reader(path: str) -> Callable[[], IgnoreFile]:
        return lambda: disk.content(path).parsed(IgnoreFile)

    in_force = _with_file((), root, reader(paths.child(root, ".git/info/exclude")))
    for step in [*paths.between(root, folder), folder]:
        above = paths.parent(step)
        in_force = _with_file(in_force, above, reader(paths.child(above, ".gitignore")))
        if _ignored_names(in_force, paths.child(above, ""), [paths.name(step)], are_folders=True):
            return True
    return False


def _with_file(outer: _InForce, folder: str, read: Callable[[], IgnoreFile]) -> _InForce:
    """Put a folder's ignore file before those of the folders around it, if it can be read."""
    try:
        return ((paths.child(folder, ""), read()), *outer)
    except OSError:
        return outer


def _ignored_names(in_force: _InForce, folder: str, names: Sequence[str], *, are_folders: bool) -> set[str]:
    """Return the entries that are ignored, given that their folder is not. `folder` ends in a slash, or is empty."""
    if not names:
        return set()
    decisions: dict[str, bool] = {}
    for base, file in in_force:
        if weaker := file.decide(folder[len(base) :], names, are_folders=are_folders):
            decisions = weaker | decisions
    return {name for name, is_ignored in decisions.items() if is_ignored}
