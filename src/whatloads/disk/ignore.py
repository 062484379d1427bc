"""What git ignores, read from its files: running git would run programs that the repository names."""

from collections.abc import Callable, Sequence

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.globs.gitignore import IgnoreFile

Ignores = tuple[tuple[str, IgnoreFile], ...]
"""The ignore files in force with the folders that they count from, strongest first."""


def with_file(outer: Ignores, folder: str, read: Callable[[], IgnoreFile]) -> Ignores:
    try:
        return ((paths.child(folder, ""), read()), *outer)
    except OSError:
        return outer


def ignored(files: Ignores, folder: str, names: Sequence[str], *, are_folders: bool) -> set[str]:
    """Which entries are ignored, given that their folder is not. `folder` ends in a slash, or is empty."""
    decisions: dict[str, bool] = {}
    for base, file in files if names else ():
        if weaker := file.decide(folder[len(base) :], names, are_folders=are_folders):
            decisions = weaker | decisions
    return {name for name, is_ignored in decisions.items() if is_ignored} if decisions else set()


def is_ignored_folder(disk: Disk, folder: str) -> bool:
    root = disk.git_root(paths.parent(folder))
    if root is None:
        return False

    def reader(path: str) -> Callable[[], IgnoreFile]:
        return lambda: disk.content(path).parsed(IgnoreFile)

    files = with_file((), root, reader(paths.child(root, ".git/info/exclude")))
    for step in [*paths.between(root, folder), folder]:
        above = paths.parent(step)
        files = with_file(files, above, reader(paths.child(above, ".gitignore")))
        if ignored(files, paths.child(above, ""), [paths.name(step)], are_folders=True):
            return True
    return False
