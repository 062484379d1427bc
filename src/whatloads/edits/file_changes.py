"""Describes what a fix does to one file, and writes that to the disk, to a patch, or back again."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from whatloads import paths
from whatloads.edits import safe_write
from whatloads.edits.safe_write import RefusedError

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
"""git ends a line only at a line feed."""
_NEEDS_ESCAPE = re.compile(rb"[^\w./@+ -]")


@dataclass(frozen=True, slots=True)
class FileChange:
    """The paths count from the repository's root, and lead through no link. Both lie in one folder."""

    path: str
    new_path: str
    before: bytes = field(repr=False)
    after: bytes = field(repr=False)

    @property
    def is_rename(self) -> bool:
        return self.new_path != self.path

    def reversed(self) -> "FileChange":
        return FileChange(self.new_path, self.path, self.after, self.before)


def write(root: str, change: FileChange) -> None:
    """Make the change. If this raises `SaveError`, the file is as it was."""
    path = paths.child(root, change.path)
    saved = safe_write.save_within(root, path, change.before, change.after)
    if change.is_rename:
        try:
            with safe_write.reported(f"{paths.name(path)} was not renamed"):
                _rename(path, paths.child(root, change.new_path))
        except BaseException:
            safe_write.undo(saved)
            raise


def is_writable(root: str, change: FileChange) -> bool:
    path = paths.child(root, change.path)
    try:
        has_write_bit = bool(os.stat(path).st_mode & 0o222)  # `os.access` always says yes to root.
    except OSError:
        return False
    return has_write_bit and os.access(path, os.W_OK) and os.access(paths.parent(path), os.W_OK)


def is_name_taken(name: str, new_name: str, names_in_folder: Iterable[str]) -> bool:
    """Whether another file has the new name, or one that a checkout on macOS or Windows cannot tell from it."""
    return any(other != name and folded(other) == folded(new_name) for other in names_in_folder)


def folded(path: str) -> str:
    """Return a form that is equal for paths that differ only in letter case or in how their accents are encoded."""
    return unicodedata.normalize("NFC", path).casefold()


def patch(change: FileChange, context_lines: int = 3) -> bytes:
    """Return the change in the form that `git apply` reads."""
    old_name, new_name = _quoted(f"a/{change.path}"), _quoted(f"b/{change.new_path}")
    lines = [b"diff --git %b %b\n" % (old_name, new_name)]
    if change.is_rename:
        lines += [b"rename from %b\n" % _quoted(change.path), b"rename to %b\n" % _quoted(change.new_path)]
    old, new = _LINE.findall(change.before), _LINE.findall(change.after)
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, old_name, new_name, n=context_lines):
        lines.append(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
    return b"".join(lines)


def _quoted(path: str) -> bytes:
    name = os.fsencode(path)
    escaped = _NEEDS_ESCAPE.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name and b" " not in name else b'"%b"' % escaped


def _rename(path: str, new_path: str) -> None:
    """Give a file another name in its folder, unless that name is taken."""
    if os.path.islink(path):
        raise RefusedError("it has become a link meanwhile")
    taken = RefusedError(f"a file named {paths.name(new_path)} exists")
    if is_name_taken(paths.name(path), paths.name(new_path), os.listdir(paths.parent(path))):
        raise taken
    try:
        os.link(path, new_path)  # Unlike a rename, this fails if the name was taken meanwhile.
    except OSError:
        # The file system has no hard links, or it ignores letter case and takes both names for one.
        if os.path.lexists(new_path) and not os.path.samefile(path, new_path):
            raise taken from None
        os.rename(path, new_path)
        return
    try:
        os.unlink(path)
    except OSError:
        os.unlink(new_path)
        raise
