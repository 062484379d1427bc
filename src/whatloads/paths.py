"""Paths as strings: absolute, normalised, with `/` on every system. Strings are several times cheaper than `Path`."""

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

WINDOWS_TOP = re.compile(r"[A-Za-z]:[/\\]|[/\\]{2}[^/\\]+[/\\][^/\\]+[/\\]?|/")
_TOP = WINDOWS_TOP if os.name == "nt" else re.compile("/")
_TO_FOLD = re.compile(r"/(?:\.{0,2}/|\\)")
_LONG_FORM = re.compile(r"^//[?.]/(?:(?=[A-Za-z]:/)|(UNC)/)")

_named_shares: dict[str, str] = {}
"""The network shares that the user or the system has named, by their name in lower case."""


def from_system(path: str | os.PathLike[str]) -> str:
    """Make a path from the user or the system absolute, counting from the shell's folder."""
    whole = os.path.abspath(path)
    if _drive(whole):
        whole = with_slashes(whole)
        allow_share(whole)
    return join("/", whole)


def allow_share(path: str) -> None:
    """Allow access to the network share that holds this path, if it is on one."""
    top = _drive(with_slashes(path))
    if top.startswith("//"):
        _named_shares.setdefault(top.lower(), top)


def with_slashes(windows_path: str) -> str:
    r"""Write a Windows path with `/`, and without the prefix `\\?\`, which only lifts the limit on length."""
    return _LONG_FORM.sub(lambda prefix: "//" if prefix[1] else "", windows_path.replace("\\", "/"))


def native(path: str) -> str:
    """Write a path as the programs of its system do."""
    return path.replace("/", "\\") if _drive(path) else path


def is_absolute(path: str) -> bool:
    return _TOP.match(path) is not None


def is_on_strange_share(path: str) -> bool:
    """Whether a path is on a share that the user has not named.

    Windows signs in to a share on the first access, so a path that a repository's file gives must not lead there.
    """
    if not path.startswith("//"):
        return False
    share = _drive(path)
    return share != "" and share.lower() not in _named_shares


def join(folder: str, path: str) -> str:
    """Return `path` counted from `folder`, with `.` and `..` folded away as text.

    It is read by Windows' rules only from the top or on a drive or share, so `/repo` is the same on every system.
    """
    if folder.startswith("/") and not _TO_FOLD.search(f"{folder}/{path}/"):
        return f"{folder}/{path}"
    if drive := _drive(path if folder == "/" else folder):
        path = with_slashes(path)
        if _drive(path):
            whole = path
        elif path.startswith("/"):
            whole = drive + path
        else:
            whole = child(folder, path)
        top = _drive(whole)
    else:
        whole = path if path.startswith("/") else child(folder, path)
        top = "/"
        assert whole.startswith(top), whole
    return top + posixpath.normpath("/" + whole[len(top) :].lstrip("/"))[1:]


def _drive(path: str) -> str:
    """Return `C:/` or `//server/share/`, always spelt the same way, or nothing for any other path."""
    match = _TOP.match(path)
    if not match or match[0] == "/":
        return ""
    top = child(match[0].replace("\\", "/"), "")
    return top.upper() if top[1] == ":" else _named_shares.get(top.lower(), top)


def child(folder: str, name: str) -> str:
    """Append a name as it is. Unlike `join`, this folds nothing away, and the folder may be relative or empty."""
    return folder + name if folder.endswith("/") or not folder else f"{folder}/{name}"


def parent(path: str) -> str:
    """Return the folder that holds `path`. The top of the file system is its own parent."""
    last_slash = path.rfind("/")
    if last_slash > len("C:") and path[1] not in "/\\":  # the slash lies beyond the top, and the top is not a share
        return path[:last_slash]
    top = _TOP.match(path)
    return path[: max(last_slash, top.end() if top else 0)]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    """Return the extension in lower case and without the dot. A dot file such as `.env` has none."""
    stem, _, ending = path.rpartition("/")[2].lstrip(".").rpartition(".")
    return ending.lower() if stem else ""


def is_within(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies below it. The empty folder holds every path."""
    if not path.startswith(folder):
        return False
    return len(path) == len(folder) or path[len(folder)] == "/" or not folder or folder.endswith("/")


def relative(path: str, folder: str) -> str:
    """Count a path from a folder that holds it."""
    return path[len(child(folder, "")) :]


def relative_if_within(path: str, folder: str) -> str:
    """Like `relative`, but a path outside the folder stays as it is."""
    return relative(path, folder) if is_within(path, folder) else path


def upward(folder: str, stop: str | None = None) -> list[str]:
    """Return `folder` and its parents, nearest first, up to and including `stop` or the top."""
    folders = [folder]
    while folder != stop:
        folder = parent(folder)
        if folder == folders[-1]:
            break
        folders.append(folder)
    return folders


def common_folder(files: Sequence[str]) -> str:
    """Return the deepest folder that holds all the files, or nothing."""
    folders = (folder for folder in upward(parent(files[0])) if all(is_within(file, folder) for file in files))
    return next(folders, "")


def between(top: str, path: str) -> list[str]:
    """Return the folders below `top` on the way to `path`, outermost first."""
    folders = upward(parent(path), top)[:-1]
    return folders[::-1]


@dataclass(frozen=True, slots=True)
class Naming:
    """How paths are shown: from the repository's root, else from `~`, else whole."""

    root: str
    home: str | None
    _shown: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    """Every context shows the same few thousand paths, and this lets them share the strings."""

    def show(self, path: str) -> str:
        if path not in self._shown:
            self._shown[path] = self._show(path)
        return self._shown[path]

    def _show(self, path: str) -> str:
        if is_within(path, self.root):
            inside = relative(path, self.root) or "."
            return f"./{inside}" if is_within(inside, "~") else inside
        return self.from_home(path)

    def from_home(self, path: str) -> str:
        if self.home and is_within(path, self.home):
            return child("~", relative(path, self.home)).rstrip("/")
        return path

    def locate(self, shown: str, base: str | None = None) -> str:
        """Make a shown path absolute. With `base`, a relative path counts from that folder."""
        if self.home and (is_within(shown, "~") or (shown.startswith("~\\") and _drive(self.home))):
            return join(self.home, shown[2:])
        return join(base or self.root, shown)


def is_outside(shown: str) -> bool:
    """Whether a shown path lies outside the repository."""
    return is_absolute(shown) or is_within(shown, "~")
