"""Files that lie only in memory."""

import errno
from collections.abc import Iterable, Mapping

from whatloads import paths
from whatloads.disk.store import Content, Kind, Listing, Node


class MemoryStore:
    def __init__(self, files: Mapping[str, str]) -> None:
        """`files` maps absolute paths to their texts."""
        self._files = {path: text.encode() for path, text in files.items()}
        self._folders = {folder for path in files for folder in paths.upward(paths.parent(path))}

    def node(self, path: str) -> Node | None:
        if path in self._files:
            return Node(Kind.FILE, len(self._files[path]))
        return Node(Kind.FOLDER) if path in self._folders else None

    def listing(self, folder: str) -> Listing:
        return Listing(names_in(folder, self._folders), names_in(folder, self._files))

    def content(self, path: str) -> Content:
        if path not in self._files:
            raise FileNotFoundError(errno.ENOENT, "it does not exist")
        return Content(self._files[path])


def names_in(folder: str, absolute_paths: Iterable[str]) -> tuple[str, ...]:
    """Return the sorted names of those paths that lie directly in the folder."""
    inside = (path for path in absolute_paths if path != folder and paths.parent(path) == folder)
    return tuple(sorted(map(paths.name, inside)))
