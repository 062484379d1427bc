"""This module writes a file so that a failure loses nothing, and undoes a write. Every edit and export uses it."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from whatloads import paths
from whatloads.errors import SaveError

_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.3) if os.name == "nt" else ()


class Saved(NamedTuple):
    """Records a write, so that it can be undone."""

    path: str
    """The absolute path that the caller gave."""
    before: bytes | None
    """This is None if the file did not exist."""
    after: bytes
    target: str
    """The file that was written, once links are followed."""
    folders: tuple[str, ...] = ()
    """The folders that were created for a new file, innermost first."""


class RefusedError(OSError):
    """The write would be unsafe. The message is the cause, as a clause."""


def save_within(root: str, path: str, before: bytes | None, after: bytes) -> Saved:
    """Save an edit. It is refused if the path leads out of the repository or into `.git`, even through a link."""
    with reported(f"{os.path.basename(path)} was not saved"):
        target = paths.from_system(os.path.realpath(path))
        if not paths.is_within(target, root):
            raise RefusedError(f"{paths.native(target)} is outside the repository")
        refuse_git_folder(paths.relative(target, root))
    return save(path, before, after)


def refuse_git_folder(path: str) -> None:
    """Raise `RefusedError` for a path inside `.git`. Letter case is ignored, as it is on macOS and Windows."""
    if ".git" in path.lower().split("/"):
        raise RefusedError("it is one of git's own files")


def save(path: str, before: bytes | None, after: bytes) -> Saved:
    """Write `after` to the file if it still holds `before`. If this raises `SaveError`, nothing has changed.

    A new file atomically replaces the old one, and gets its mode, owner and extended attributes. That would break hard
    links, so a file that has any is written in place, with a backup that is restored on failure.
    """
    with reported(f"{os.path.basename(path)} was not saved"):
        target = os.path.realpath(path)
        if before is None:
            created_folders = _create(target, after)
            return Saved(path, None, after, target, created_folders)
        _change(target, before, after)
        return Saved(path, before, after, target)


def undo(saved: Saved) -> None:
    """Restore the earlier state. This raises `SaveError` if the file has changed since it was saved."""
    with reported(f"The change to {os.path.basename(saved.path)} was not undone"):
        if saved.before is None:
            _check_unchanged(saved.target, saved.after)
            os.unlink(saved.target)
            _remove_if_empty(saved.folders)
        else:
            _change(saved.target, saved.after, saved.before)


@contextmanager
def reported(outcome: str) -> Iterator[None]:
    """Turn a failure into a `SaveError` whose message is `outcome` and the cause."""
    try:
        yield
    except (OSError, ValueError) as error:  # An invalid file name raises ValueError.
        raise SaveError(f"{outcome}: {_cause(error)}.") from error


def _cause(error: Exception) -> str:
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:].rstrip(".")


def _check_unchanged(target: str, expected: bytes) -> os.stat_result:
    """Raise `RefusedError` unless the target is a writable file that holds exactly the expected bytes."""
    try:
        status = os.stat(target)
    except FileNotFoundError:
        raise RefusedError("it was moved or deleted meanwhile") from None
    if not stat.S_ISREG(status.st_mode):
        raise RefusedError("it is not a regular file")
    with open(target, "rb") as file:
        if file.read(len(expected) + 1) != expected:
            raise RefusedError("it was changed on disk meanwhile")
    # A rename would succeed on a read-only file, and `os.access` always says yes to root.
    if not status.st_mode & 0o222 or not os.access(target, os.W_OK):
        raise RefusedError("it is read-only")
    return status


def _change(target: str, old: bytes, new: bytes) -> None:
    status = _check_unchanged(target, old)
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
    """Rename the temporary file over the target.

    Windows refuses while another program, such as a virus scanner, has either file open, so it gets several attempts.
    """
    for pause in (*_RETRY_SECONDS, None):
        _check_unchanged(target, old)  # The file may have changed while the temporary one was synced.
        try:
            os.replace(temporary, target)
            return
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)


def _change_in_place(target: str, old: bytes, new: bytes) -> None:
    with _temporary(target, old, 0o600) as backup:
        _check_unchanged(target, old)
        with open(target, "r+b", buffering=0) as file:
            try:
                _overwrite(file, new)
            except BaseException:
                try:
                    _overwrite(file, old)
                except OSError as error:
                    kept = backup.removesuffix(".tmp") + ".backup"
                    os.replace(backup, kept)
                    raise RefusedError(f"{_cause(error)}, and it may be damaged; its old text is in {kept}") from error
                raise


def _create(target: str, data: bytes) -> tuple[str, ...]:
    """Create a new file. Return the folders that were created for it, innermost first."""
    made: list[str] = []
    try:
        _check_absent(target)
        for folder in _missing_folders(target):
            os.mkdir(folder)
            made.insert(0, folder)
        with _temporary(target, data, 0o666) as temporary:
            try:
                os.link(temporary, target)  # Unlike a rename, this fails if the name was taken meanwhile.
            except OSError:
                _check_absent(target)
                os.replace(temporary, target)  # This file system has no hard links.
    except BaseException:
        _remove_if_empty(tuple(made))
        raise
    _sync_folder(target)
    return tuple(made)


def _check_absent(target: str) -> None:
    if os.path.lexists(target):
        raise RefusedError("a file of that name now exists")


def _missing_folders(target: str) -> list[str]:
    """Return the parent folders that do not exist yet, outermost first."""
    return [str(folder) for folder in reversed(Path(target).parents) if not os.path.lexists(folder)]


def _remove_if_empty(folders: tuple[str, ...]) -> None:
    with suppress(OSError):
        for folder in folders:
            os.rmdir(folder)


@contextmanager
def _temporary(target: str, data: bytes, mode: int) -> Iterator[str]:
    """Write and sync a file beside `target`, under a name that no agent reads. Delete it when the block ends."""
    path = os.path.join(os.path.dirname(target), f".whatloads-{os.urandom(6).hex()}.tmp")
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode)
    except PermissionError:
        raise RefusedError("its folder cannot be written to") from None
    try:
        with open(descriptor, "wb", buffering=0) as file:
            _overwrite(file, data)
        yield path
    finally:
        with suppress(OSError):
            os.unlink(path)


def _overwrite(file: BinaryIO, data: bytes) -> None:
    """Overwrite a file. It is truncated last, so that the old text can still be restored on a full disk."""
    file.seek(0)
    written = 0
    while written < len(data):
        written += os.write(file.fileno(), data[written:])
    file.truncate(len(data))
    os.fsync(file.fileno())


def _copy_attributes(source: str, status: os.stat_result, copy: str) -> None:
    if sys.platform != "win32":
        # These are two calls, because a user may be allowed to set the group but not the owner.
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
                        os.removexattr(copy, name)  # The copy inherited this access list from its folder.
    elif sys.platform == "darwin":
        import ctypes

        access_list_and_attributes = 0b101  # On macOS, Python has no function that copies these.
        ctypes.CDLL(None).copyfile(os.fsencode(source), os.fsencode(copy), None, access_list_and_attributes)
    with _where_allowed():
        os.chmod(copy, stat.S_IMODE(status.st_mode))  # This comes last, because `chown` clears some bits.


@contextmanager
def _where_allowed() -> Iterator[None]:
    """Ignore an operation that the user or the file system may not perform. A full or failing disk still raises."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
            raise


def _sync_folder(target: str) -> None:
    """Sync the target's folder. A failure is ignored: the file is in place, and Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(os.path.dirname(target), os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
