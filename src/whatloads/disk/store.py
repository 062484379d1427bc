"""The `Store` protocol, which every source of files follows, and the real file system. A store follows no link."""

import errno
import os
import re
import stat
from collections.abc import Callable, Hashable
from enum import Enum
from typing import Any, NamedTuple, Protocol, TypeVar

from whatloads import paths
from whatloads.disk.spelling import other_spelling

T = TypeVar("T")

LARGEST_FILE = 16 * 1024 * 1024

_WINDOWS = os.name == "nt"
_JUNCTION = 0xA0000003
# Windows would take these for the way to another folder, for a file's hidden stream, or for the name without its end.
_NO_NAME_ON_WINDOWS = re.compile(r"[\\:]|[. ]$")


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
    """It differs once the content may differ."""
    inode: tuple[int, int] | None = None
    """The device and the inode, where the file system has them."""
    name: str = ""
    """Its name on disk, if it was asked for in another spelling and the disk let that pass."""
    modified_ns: int | None = None
    """When a file was last changed. Only the file system keeps that, so a revision's or a draft's file has none."""


class Listing(NamedTuple):
    folders: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """The names of all other entries, links included."""
    possible_links: tuple[str, ...] = ()
    """Those of `files` that may be links. The others are known not to be, which saves asking about each."""


class Content:
    """A file's bytes. What is parsed from them is kept for as long as they are."""

    __slots__ = ("_parsed", "data")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._parsed: dict[Callable[[Any], Any], Any] = {}

    def parsed(self, parser: Callable[[bytes], T]) -> T:
        """Return what the parser makes of the bytes. Each parser runs once."""
        if parser not in self._parsed:
            self._parsed[parser] = parser(self.data)
        result: T = self._parsed[parser]
        return result

    def derived(self, derive: Callable[["Content"], T]) -> T:
        """Like `parsed`, for a function that builds on a parser's result."""
        if derive not in self._parsed:
            self._parsed[derive] = derive(self)
        result: T = self._parsed[derive]
        return result


class Store(Protocol):
    def node(self, path: str) -> Node | None: ...

    def listing(self, folder: str) -> Listing:
        """Return the folder's entries, sorted. Raises `OSError`."""

    def content(self, path: str) -> Content:
        """Raises `OSError`."""


class RealStore:
    def node(self, path: str) -> Node | None:
        if _WINDOWS and (paths.is_on_strange_share(path) or _NO_NAME_ON_WINDOWS.search(paths.name(path))):
            return None
        try:
            status = os.lstat(path)
            name = other_spelling(path)
            if stat.S_ISLNK(status.st_mode) or (_WINDOWS and _is_junction(path, status)):
                target = os.readlink(path)
                return Node(Kind.LINK, target=paths.with_slashes(target) if _WINDOWS else target, name=name)
        except (OSError, ValueError):
            return None
        stamp = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
        if stat.S_ISDIR(status.st_mode):
            return Node(Kind.FOLDER, stamp=stamp, name=name)
        kind = Kind.FILE if stat.S_ISREG(status.st_mode) else Kind.OTHER
        inode = (status.st_dev, status.st_ino) if status.st_ino else None
        return Node(kind, status.st_size, stamp=stamp, inode=inode, name=name, modified_ns=status.st_mtime_ns)

    def listing(self, folder: str) -> Listing:
        folders: list[str] = []
        files: list[str] = []
        possible_links: list[str] = []
        with os.scandir(folder) as entries:
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if _WINDOWS and is_folder:
                    is_folder = not _is_junction(entry.path, entry.stat(follow_symlinks=False))
                if is_folder:
                    folders.append(entry.name)
                else:
                    files.append(entry.name)
                    if not entry.is_file(follow_symlinks=False):
                        possible_links.append(entry.name)
        return Listing(tuple(sorted(folders)), tuple(sorted(files)), tuple(sorted(possible_links)))

    def content(self, path: str) -> Content:
        with open(path, "rb", opener=_open_without_blocking) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise OSError(errno.EINVAL, "not a regular file")
            if status.st_size > LARGEST_FILE:
                raise too_large()
            return Content(file.read(status.st_size))


def too_large() -> OSError:
    return OSError(errno.EFBIG, f"it is larger than the {LARGEST_FILE >> 20} MiB that whatloads reads")


def _open_without_blocking(path: str, flags: int) -> int:
    """The file may have been swapped for a pipe since it was looked at, and opening that would wait for a writer."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def _is_junction(path: str, status: os.stat_result) -> bool:
    """Whether a Windows folder is really a link. A mounted volume has the same tag, but is a folder."""
    try:
        return getattr(status, "st_reparse_tag", 0) == _JUNCTION and "\\Volume{" not in os.readlink(path)
    except (OSError, ValueError):
        return False
