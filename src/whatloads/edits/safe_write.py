"""Writing a file so that a failure loses nothing, and undoing that. Every edit and export goes through here."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NamedTuple

from whatloads import paths
from whatloads.errors import SaveError

_PAUSES = (0.02, 0.05, 0.1, 0.3) if os.name == "nt" else ()


class Saved(NamedTuple):
    path: str
    """Absolute."""
    before: bytes | None
    """None: the file did not exist."""
    after: bytes
    target: str
    """The file that was written, once links are followed."""
    folders: tuple[str, ...] = ()
    """Those made for a new file, innermost first."""


class RefusedError(OSError):
    """The write would be unsafe. The message is the cause, as a clause."""


def save_within(root: str, path: str, before: bytes | None, after: bytes) -> Saved:
    """Like `save`, for an edit, which must stay among the repository's own files wherever a link may lead."""
    with reported(f"{os.path.basename(path)} was not saved"):
        target = paths.from_system(os.path.realpath(path))
        if not paths.is_within(target, root):
            raise RefusedError(f"{paths.native(target)} lies outside the repository")
        refuse_git_folder(paths.relative(target, root))
    return save(path, before, after)


def refuse_git_folder(path: str) -> None:
    """Raise `RefusedError` for a path inside `.git`. Letter case is ignored, as it is on macOS and Windows."""
    if ".git" in path.lower().split("/"):
        raise RefusedError("it lies among git's own files")


def save(path: str, before: bytes | None, after: bytes) -> Saved:
    """Puts `after` in the file, if it still holds `before`. Raises `SaveError`, and then nothing has changed.

    A whole new file takes the old one's place in one step, with its mode, owner and extended attributes. That would
    part a file from its hard links, so such a file is written in place, with a backup that is restored on failure.
    """
    with reported(f"{os.path.basename(path)} was not saved"):
        target = os.path.realpath(path)
        if before is None:
            return Saved(path, None, after, target, _create(target, after))
        _change(target, before, after)
        return Saved(path, before, after, target)


def undo(saved: Saved) -> None:
    """Brings back what was there, if the file still holds what was saved. Raises `SaveError`."""
    with reported(f"The change to {os.path.basename(saved.path)} was not undone"):
        if saved.before is None:
            _check(saved.target, saved.after)
            os.unlink(saved.target)
            _remove_if_empty(saved.folders)
        else:
            _change(saved.target, saved.after, saved.before)


@contextmanager
def reported(outcome: str) -> Iterator[None]:
    """Turn a failure into a `SaveError` whose message is `outcome` and the cause."""
    try:
        yield
    except (OSError, ValueError) as error:  # ValueError: a name that the system cannot take
        raise SaveError(f"{outcome}: {_cause(error)}.") from error


def _cause(error: Exception) -> str:
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:].rstrip(".")


def _check(target: str, expected: bytes) -> os.stat_result:
    try:
        status = os.stat(target)
    except FileNotFoundError:
        raise RefusedError("it was moved or deleted meanwhile") from None
    if not stat.S_ISREG(status.st_mode):
        raise RefusedError("it is not an ordinary file")
    with open(target, "rb") as file:
        if file.read(len(expected) + 1) != expected:
            raise RefusedError("it was changed on disk meanwhile")
    # A rename needs no right to the file, and root has them all.
    if not status.st_mode & 0o222 or not os.access(target, os.W_OK):
        raise RefusedError("it is read-only")
    return status


def _change(target: str, old: bytes, new: bytes) -> None:
    status = _check(target, old)
    if new == old:
        return
    if status.st_nlink > 1:
        _change_in_place(target, old, new)
        return
    with _temporary(target, new, 0o600) as temporary:
        _copy_attributes(target, status, temporary)
        _replace(target, old, temporary)
    _sync_folder(target)


def _replace(target: str, old: bytes, temporary: str) -> None:
    """Windows refuses while any program has either file open, as a virus scanner does for a moment."""
    for pause in (*_PAUSES, None):
        _check(target, old)  # again, as syncing can take long
        try:
            os.replace(temporary, target)
            return
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)


def _change_in_place(target: str, old: bytes, new: bytes) -> None:
    with _temporary(target, old, 0o600) as backup:
        _check(target, old)
        with open(target, "r+b", buffering=0) as file:
            try:
                _fill(file, new)
            except BaseException:
                try:
                    _fill(file, old)
                except OSError as error:
                    os.replace(backup, kept := backup.removesuffix(".tmp") + ".backup")
                    raise RefusedError(f"{_cause(error)}, and it may be damaged; its old text is in {kept}") from error
                raise


def _create(target: str, data: bytes) -> tuple[str, ...]:
    made: list[str] = []
    try:
        _check_absent(target)
        for folder in _missing_folders(target):
            os.mkdir(folder)
            made.insert(0, folder)
        with _temporary(target, data, 0o666) as temporary:
            try:
                os.link(temporary, target)  # unlike a rename, it fails if the name was taken meanwhile
            except OSError:
                _check_absent(target)
                os.replace(temporary, target)  # a file system without hard links
    except BaseException:
        _remove_if_empty(tuple(made))
        raise
    _sync_folder(target)
    return tuple(made)


def _check_absent(target: str) -> None:
    if os.path.lexists(target):
        raise RefusedError("a file of that name now exists")


def _missing_folders(target: str) -> list[str]:
    """Outermost first."""
    missing: list[str] = []
    while (folder := os.path.dirname(target)) != target and not os.path.lexists(folder):
        missing.insert(0, target := folder)
    return missing


def _remove_if_empty(folders: tuple[str, ...]) -> None:
    with suppress(OSError):
        for folder in folders:
            os.rmdir(folder)


@contextmanager
def _temporary(target: str, data: bytes, mode: int) -> Iterator[str]:
    """A synced file beside `target`, under a name that no agent reads. It is gone afterwards."""
    path = os.path.join(os.path.dirname(target), f".whatloads-{os.urandom(6).hex()}.tmp")
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode)
    except PermissionError:
        raise RefusedError("its folder cannot be written to") from None
    try:
        with open(descriptor, "wb", buffering=0) as file:
            _fill(file, data)
        yield path
    finally:
        with suppress(OSError):
            os.unlink(path)


def _fill(file: BinaryIO, data: bytes) -> None:
    """Cuts the file last, so that on a full disk the old text still has its room."""
    file.seek(0)
    written = 0
    while written < len(data):
        written += os.write(file.fileno(), data[written:])
    file.truncate(len(data))
    os.fsync(file.fileno())


def _copy_attributes(source: str, status: os.stat_result, copy: str) -> None:
    if sys.platform != "win32":
        # Apart, since a user may keep the group and not the owner.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with _where_allowed():
                os.chown(copy, owner, group)
    if sys.platform == "linux":
        with _where_allowed():
            names = os.listxattr(source)
            for name in {*names, *os.listxattr(copy)}:
                with _where_allowed():
                    if name in names:
                        os.setxattr(copy, name, os.getxattr(source, name))
                    else:
                        os.removexattr(copy, name)  # an access list handed down by the folder
    elif sys.platform == "darwin":
        import ctypes

        access_list_and_attributes = 0b101  # Python has no call of its own for these on macOS
        ctypes.CDLL(None).copyfile(os.fsencode(source), os.fsencode(copy), None, access_list_and_attributes)
    with _where_allowed():
        os.chmod(copy, stat.S_IMODE(status.st_mode))  # last, as a change of owner clears some bits


@contextmanager
def _where_allowed() -> Iterator[None]:
    """What this user or this file system cannot do is left out; a full or failing disk still counts."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
            raise


def _sync_folder(target: str) -> None:
    """The file is already in place, and Windows cannot open a folder, so a failure here is none."""
    with suppress(OSError):
        descriptor = os.open(os.path.dirname(target), os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
