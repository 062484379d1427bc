"""What git ignores, read from its files: running git would run programs that the repository names."""

from collections.abc import Callable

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


def ignores(files: Ignores, folder: str, name: str, is_folder: bool) -> bool:
    """Whether an entry is ignored, given that its folder is not. `folder` ends in a slash, or is empty."""
    for base, file in files:
        if (decision := file.decide(folder[len(base) :], name, is_folder)) is not None:
            return decision
    return False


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
        if ignores(files, paths.child(above, ""), paths.name(step), True):
            return True
    return False
