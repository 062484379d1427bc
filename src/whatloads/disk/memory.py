"""Files that lie only in memory."""

import errno
from collections.abc import Mapping

from whatloads import paths
from whatloads.disk.store import Content, Kind, Listing, Node


class MemoryStore:
    def __init__(self, files: Mapping[str, str]) -> None:
        """By their absolute paths."""
        self._files = {path: text.encode() for path, text in files.items()}
        self._folders = {folder for path in files for folder in paths.upward(paths.parent(path))}

    def node(self, path: str) -> Node | None:
        if path in self._files:
            return Node(Kind.FILE, len(self._files[path]))
        return Node(Kind.FOLDER) if path in self._folders else None

    def listing(self, folder: str) -> Listing:
        def inside(entries: set[str]) -> tuple[str, ...]:
            return tuple(sorted(paths.name(path) for path in entries if path != folder == paths.parent(path)))

        return Listing(inside(self._folders), inside(set(self._files)))

    def content(self, path: str) -> Content:
        if path not in self._files:
            raise FileNotFoundError(errno.ENOENT, "it does not exist")
        return Content(self._files[path])
