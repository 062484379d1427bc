"""This module writes a report, a prompt or a handout to the file that the user names."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from whatloads import paths
from whatloads.agents.registry import NAMES, SOURCES
from whatloads.disk.store import Kind, RealStore
from whatloads.edits import safe_write
from whatloads.project import Project
from whatloads.scenario import Scenario

_REPORT_MARK = b'<meta name="generator" content="whatloads '
"""Every report holds this text near its top."""
_HEAD_BYTES = 2048
_MAX_LINKS = 40
"""The system follows at most this many links, so a longer chain is a loop."""


class Export:
    """Represents a file to write. The constructor raises `SaveError` for an unsafe path, before any work is done."""

    def __init__(self, project: Project, file: str | os.PathLike[str], *, replace_ending: str | None = None) -> None:
        """An existing file is replaced only if its name ends with `replace_ending`, and nothing would be lost.

        An empty ending allows any name, and None never replaces a file.
        """
        self._name = os.fspath(file)
        self._project = project
        self._replace_ending = replace_ending
        self._check()

    def write(self, text: str) -> int:
        """Write the whole text or nothing, and return its size in bytes."""
        data = text.encode("utf-8", "replace")
        earlier = self._check()
        if _is_stream(self._name):
            with safe_write.reported(self._failure), open(self._name, "wb") as stream:
                stream.write(data)
        else:
            safe_write.save(self._name, earlier, data)
        return len(data)

    @property
    def _failure(self) -> str:
        return f"{self._name} cannot be written"

    def _check(self) -> bytes | None:
        """Refuse an unsafe path. Return the bytes of the file that would be replaced, if there is one."""
        with safe_write.reported(self._failure):
            folder = os.path.dirname(self._name) or "."
            if link := self._link_in_repository():
                raise safe_write.RefusedError(f"{self._project.naming.show(link)} is a link in the repository")
            if not os.path.isdir(folder):
                raise safe_write.RefusedError(f"there is no folder {folder}")
            if os.path.isdir(self._name):
                raise safe_write.RefusedError("it is a folder")
            target = paths.from_system(os.path.realpath(self._name))
            if _is_instruction_file(target) or _is_instruction_file(paths.from_system(self._name)):
                raise safe_write.RefusedError("agents read a file of that name as instructions")
            safe_write.refuse_git_folder(target)
            if not os.path.exists(self._name) or _is_stream(self._name):
                return None
            earlier = Path(target).read_bytes()
            if reason := self._reason_to_keep(target, earlier):
                raise safe_write.RefusedError(f"{reason}; choose another name, or delete it first")
            return earlier

    def _reason_to_keep(self, target: str, earlier: bytes) -> str | None:
        if self._replace_ending is None:
            return "it exists already"
        if earlier.startswith(b"<!DOCTYPE html>") and _REPORT_MARK in earlier[:_HEAD_BYTES]:
            return None
        project = self._project
        is_inside = paths.is_within(target, project.root)
        if is_inside and project.checkout and project.checkout.is_tracked(paths.relative(target, project.root)):
            return "git tracks it"
        if os.stat(target).st_nlink > 1:
            return "it is a hard link to another file"
        if earlier and not target.lower().endswith(self._replace_ending):
            return "it is not an earlier export"
        if _is_in_a_skill(target):
            return "it is a support file of a skill"
        if self._may_be_read(target):
            return "an agent may read it"
        return None

    def _may_be_read(self, target: str) -> bool:
        """Return whether any agent reads the file, or may import it because a file that it reads names it."""
        project = self._project
        for agent in NAMES:
            project.context(Scenario(project.working_dir, agent), explain_unread=False)
        for path in project.tree().candidate_files:
            with suppress(OSError):
                project.disk().content(paths.child(project.root, path))
        contents, name = project.store.contents, os.fsencode(paths.name(target))
        return target in contents or any(name in content.data for content in contents.values())

    def _link_in_repository(self) -> str | None:
        """Return the first link on the way to the file that lies in the repository, whose author chose its target."""
        links = islice(_links_on_the_way(Path(self._name).absolute()), _MAX_LINKS)
        return next((link for link in links if paths.is_within(link, self._project.root)), None)


def _links_on_the_way(path: Path) -> Iterator[str]:
    """Yield the real path of each link that the system would follow to reach the path."""
    for ancestor in (*reversed(path.parents), path):
        entry = Path(os.path.realpath(ancestor.parent), ancestor.name)
        node = RealStore().node(paths.from_system(entry))
        if node and node.kind is Kind.LINK:
            yield paths.from_system(entry)
            yield from _links_on_the_way(entry.parent / node.target)


def _is_instruction_file(path: str) -> bool:
    candidate = SOURCES.classify("/", path.lstrip("/"))
    return candidate is not None and bool(candidate.readers)


def _is_in_a_skill(path: str) -> bool:
    return any(os.path.isfile(paths.child(folder, "SKILL.md")) for folder in paths.upward(paths.parent(path)))


def _is_stream(path: str) -> bool:
    """Return whether the path is a pipe or a terminal, such as /dev/stdout, where nothing can be lost."""
    try:
        mode = os.stat(path).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)
