"""What a source of files must answer, and the real file system's answers. A store follows no link."""

import errno
import os
import stat
from collections.abc import Callable, Hashable
from enum import Enum
from typing import Any, NamedTuple, Protocol, TypeVar

T = TypeVar("T")

LARGEST_FILE = 16 * 1024 * 1024


class Kind(Enum):
    FILE = "file"
    FOLDER = "folder"
    LINK = "link"
    OTHER = "pipe, socket or device"


class Node(NamedTuple):
    kind: Kind
    size: int = 0
    target: str = ""
    stamp: Hashable = None
    """Differs once the content may differ."""
    inode: tuple[int, int] | None = None
    """With its device, where the file system has one."""


class Listing(NamedTuple):
    folders: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """All that is no folder, links included."""


class Content:
    """A file's bytes. What is parsed from them is kept for as long as they are."""

    __slots__ = ("_parsed", "data")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._parsed: dict[Callable[[bytes], Any], Any] = {}

    def parsed(self, parser: Callable[[bytes], T]) -> T:
        if parser not in self._parsed:
            self._parsed[parser] = parser(self.data)
        result: T = self._parsed[parser]
        return result


class Store(Protocol):
    def node(self, path: str) -> Node | None: ...

    def listing(self, folder: str) -> Listing:
        """Sorted. Raises `OSError`."""

    def content(self, path: str) -> Content:
        """Raises `OSError`."""


class RealStore:
    def node(self, path: str) -> Node | None:
        try:
            found = os.lstat(path)
            if stat.S_ISLNK(found.st_mode):
                return Node(Kind.LINK, target=os.readlink(path).removeprefix("\\\\?\\").replace(os.sep, "/"))
        except (OSError, ValueError):
            return None
        stamp = (found.st_ino, found.st_mtime_ns, found.st_ctime_ns)
        if stat.S_ISDIR(found.st_mode):
            return Node(Kind.FOLDER, stamp=stamp)
        kind = Kind.FILE if stat.S_ISREG(found.st_mode) else Kind.OTHER
        return Node(kind, found.st_size, stamp=stamp, inode=(found.st_dev, found.st_ino) if found.st_ino else None)

    def listing(self, folder: str) -> Listing:
        folders: list[str] = []
        files: list[str] = []
        with os.scandir(folder) as entries:
            for entry in entries:
                (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.name)
        return Listing(tuple(sorted(folders)), tuple(sorted(files)))

    def content(self, path: str) -> Content:
        # Without blocking: the file may have been swapped for a pipe since it was looked at.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
            found = os.fstat(file.fileno())
            if not stat.S_ISREG(found.st_mode):
                raise OSError(errno.EINVAL, "not a regular file")
            if found.st_size > LARGEST_FILE:
                raise OSError(errno.EFBIG, f"it is larger than the {LARGEST_FILE >> 20} MiB that whatloads reads")
            return Content(file.read(found.st_size))
