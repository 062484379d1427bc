"""Paths as strings: absolute, normalised, with `/` on every system. Strings are several times cheaper than `Path`."""

import os
import posixpath
import re
from dataclasses import dataclass

_TOP = re.compile(r"[A-Za-z]:/|//[^/]+/[^/]+/?|/" if os.name == "nt" else "/")


def from_system(path: str | os.PathLike[str]) -> str:
    """A path as the user or the system gave it, counted from the shell's folder."""
    return join("/", os.path.abspath(path).replace(os.sep, "/"))


def is_absolute(path: str) -> bool:
    return _TOP.match(path) is not None


def join(folder: str, path: str) -> str:
    """`path` counted from `folder`, with `.` and `..` folded away as text."""
    whole = path if is_absolute(path) else child(folder, path)
    top = _TOP.match(whole)
    assert top, whole
    return top[0] + posixpath.normpath("/" + whole[top.end() :].lstrip("/"))[1:]


def child(folder: str, name: str) -> str:
    return folder + name if folder.endswith("/") or not folder else f"{folder}/{name}"


def parent(path: str) -> str:
    """The folder that holds `path`. The top of the file system is its own parent."""
    top = _TOP.match(path)
    return path[: max(path.rfind("/"), top.end() if top else 0)]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    """In lower case and without the dot; a dot file such as `.env` has none."""
    return posixpath.splitext(path)[1][1:].lower()


def is_within(path: str, folder: str) -> bool:
    return path.startswith(folder) and (path[len(folder) : len(folder) + 1] in ("", "/") or folder[-1:] in ("", "/"))


def relative(path: str, folder: str) -> str:
    """`path`, which lies within `folder`, counted from there."""
    return path[len(child(folder, "")) :]


def relative_if_within(path: str, folder: str) -> str:
    """A path outside `folder` stays as it is."""
    return relative(path, folder) if is_within(path, folder) else path


def upward(folder: str, stop: str | None = None) -> list[str]:
    """`folder` and its parents, nearest first, up to and including `stop` or the top."""
    found = [folder]
    while folder != stop and (folder := parent(folder)) != found[-1]:
        found.append(folder)
    return found


def between(top: str, path: str) -> list[str]:
    """The folders below `top` on the way to `path`, outermost first."""
    return upward(parent(path), top)[-2::-1]


@dataclass(frozen=True, slots=True)
class Naming:
    """How paths are shown: from the repository's root, else from `~`, else whole."""

    root: str
    home: str | None

    def show(self, path: str) -> str:
        if is_within(path, self.root):
            inside = relative(path, self.root) or "."
            return f"./{inside}" if is_within(inside, "~") else inside
        return self.from_home(path)

    def from_home(self, path: str) -> str:
        if self.home and is_within(path, self.home):
            return child("~", relative(path, self.home)).rstrip("/")
        return path

    def locate(self, shown: str, base: str | None = None) -> str:
        """The reverse of `show`; with `base`, a path that someone wrote from that folder."""
        if self.home and is_within(shown, "~"):
            return join(self.home, shown[2:])
        return join(base or self.root, shown)


def is_outside(shown: str) -> bool:
    """Whether a shown path lies outside the repository."""
    return is_absolute(shown) or is_within(shown, "~")
