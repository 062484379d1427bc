"""Finds mistakes in the paths of `--attach` and `[[expect]]`.

An attachment with a typo loads nothing, so a test or a budget would pass without having checked anything.
"""

import re
import unicodedata
from fnmatch import fnmatchcase
from typing import NamedTuple

from whatloads import paths
from whatloads.project import Project

_WILDCARD = re.compile(r"[*?]|\{[^{}]*,[^{}]*\}|^!")
_DRIVE = re.compile(r"[A-Za-z]:/")
_MENTION_OR_LINE = re.compile(r"^@|(?::\d+)+$|#L?\d+(?:-L?\d+)?$")


class PathMistake(NamedTuple):
    cause: str
    """A predicate whose subject is the path, such as "is a folder"."""
    fix: str


def locate(project: Project, written: str) -> str:
    """Return the absolute path. As in a .gitignore, a leading slash stands for the root."""
    return project.naming.locate(written.replace("\\", "/").lstrip("/"))


def mistake_in_path(project: Project, written: str) -> PathMistake | None:
    """Return what is wrong with a path. A file that exists is never a mistake, however it is named."""
    if not written.strip():
        return PathMistake("is empty", "Write a path, or remove the entry.")
    path = locate(project, written)
    if project.disk().kind(path) is not None:
        return None
    written = written.replace("\\", "/")
    for name in written.split("/"):
        if name != name.strip() or any(unicodedata.category(letter) == "Cf" for letter in name[:1] + name[-1:]):
            return PathMistake("has a stray space or an invisible character", "Remove it from the path.")
    if _WILDCARD.search(written) or _brackets_match_a_file(project, path):
        return PathMistake("is a glob, and globs are not expanded here", "Name each file in full.")
    first_name = written.lstrip("/").partition("/")[0]
    is_from_the_system_root = (
        written.startswith("/") and project.disk().kind(paths.child(project.root, first_name)) is None
    )
    if is_from_the_system_root or _DRIVE.match(written):
        return PathMistake("is an absolute path", "Write the path from the repository's root.")
    return None


def mistake_in_attachment(project: Project, written: str, working_dir: str, *, home: bool) -> PathMistake | None:
    """Return why a path cannot be attached. A plain name of a file that does not exist yet is fine."""
    if mistake := mistake_in_path(project, written):
        return mistake
    disk, path = project.disk(), locate(project, written)
    if disk.is_folder(path) or written.endswith(("/", "\\")):
        return PathMistake("is a folder, and only files can be attached", "Name a file in that folder.")
    if not home and (written.startswith("~/") or not paths.is_within(path, project.root)):
        return PathMistake("is outside the repository", "Write the path from the repository's root.")
    if disk.kind(path) is not None:
        return None
    pieces = re.split(r"[,;\s]+", written)
    if len(pieces) > 1 and (", " in written or all(disk.is_file(locate(project, piece)) for piece in pieces)):
        return PathMistake("contains several paths", "Give each path as an entry of its own.")
    if meant := _meant_file(project, written, working_dir):
        return PathMistake(f"does not exist, but {meant} does", f"Write {meant}.")
    return None


def _brackets_match_a_file(project: Project, path: str) -> bool:
    """Brackets are common in real names, such as `app/[id]/page.tsx`, so they are a glob only if they work as one."""
    pattern = project.naming.show(path)
    return "[" in pattern and any(fnmatchcase(file, pattern) for file in project.tree().files)


def _meant_file(project: Project, written: str, working_dir: str) -> str | None:
    """Return the file that is meant by a mention, a line number, a path from `start` or another letter case."""
    disk, path = project.disk(), locate(project, written)
    for other in (locate(project, _MENTION_OR_LINE.sub("", written)), paths.join(working_dir, written.lstrip("/"))):
        if disk.is_file(other) and paths.is_within(other, project.root):
            return project.naming.show(other)
    folded = project.naming.show(path).casefold()
    return next((file for file in project.tree().files if file.casefold() == folded), None)
