"""The name that a file has on a disk that also answers to others, as on macOS and Windows."""

import os
import string
import unicodedata
from functools import lru_cache

from whatloads import paths

_OTHER_CASE = str.maketrans(string.ascii_letters, string.ascii_letters.swapcase())


def folded(text: str) -> str:
    """Return a form that is equal for names that differ only in letter case, or in how their accents are encoded."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFD", text).casefold()


def other_spelling(path: str) -> str:
    """Return the last name of an existing path as its folder lists it, or nothing if it is spelt that way."""
    folder, name = paths.parent(path), paths.name(path)
    # The disk is asked, not the system: Linux mounts Windows' drives, and macOS has disks of both kinds.
    if not name or not os.path.lexists(paths.child(folder, name.translate(_OTHER_CASE))):
        return ""
    try:
        status = os.stat(folder)
        if name in _names(folder, status.st_ino, status.st_mtime_ns):
            return ""
        names = os.listdir(folder)  # afresh, as a folder's time can lag
    except OSError:
        return ""
    if name in names:
        return ""
    wanted = folded(name)
    if on_disk := next((other for other in names if folded(other) == wanted), None):
        return on_disk
    # Windows also takes a short name, such as PROGRA~1.
    long = os.path.basename(os.path.realpath(path)) if os.name == "nt" else ""
    return long if long in names else ""


@lru_cache(maxsize=256)
def _names(folder: str, *_version: int) -> frozenset[str]:
    """List a folder once for all its files. `_version` only keeps a changed folder from getting the old answer."""
    return frozenset(os.listdir(folder))
