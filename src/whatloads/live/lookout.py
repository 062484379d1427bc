"""Learns of changes on disk: from a watch, and from a periodic check for those that raise no event.

An edit through another hard link raises none in the watched folder, and some network mounts raise none at all.
"""

import os
import time
from collections.abc import Collection
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.tree import Tree
from whatloads.disk.watch import Listener, Watcher
from whatloads.live.inbox import Inbox, Work
from whatloads.project import Project

TIMER_SECONDS = 2.0
_COARSEST_CLOCK = 2.0  # FAT keeps times to two seconds
# On a large tree or a slow disk the checks get rarer, so that they take at most this share of the time.
_SHARE_WHILE_WATCHING = 0.02
_SHARE_WITHOUT_A_WATCH = 0.2


class _Stamp(NamedTuple):
    """It differs once a file's content, or a folder's list of entries, may differ."""

    inode: int
    size: int
    modified: float
    changed: float


class _ListSources(NamedTuple):
    """The absolute paths from which the file list was made."""

    tree: Tree | None = None
    folders: frozenset[str] = frozenset()
    files: frozenset[str] = frozenset()


class Lookout:
    def __init__(self, project: Project, inbox: Inbox, *, watch: bool) -> None:
        self._project = project
        self._inbox = inbox
        self._watcher = Watcher(Listener(self.report, self._may_have_missed, self._note_fault)) if watch else None
        self._has_failed = False
        self._sources = _ListSources()
        self._stamps: dict[str, _Stamp | None] = {}
        """Each was taken before its path was last read."""
        self._to_read_again: set[str] = set()
        self._started_at = time.time()
        self._checked_at = time.monotonic()
        self._check_took = 0.0

    @property
    def seconds_until_check(self) -> float | None:
        """The time until everything is looked at again, or None if nothing is watched."""
        if self._watcher is None:
            return None
        share = _SHARE_WITHOUT_A_WATCH if self._has_failed else _SHARE_WHILE_WATCHING
        interval = max(TIMER_SECONDS, self._check_took / share)
        return max(self._checked_at + interval - time.monotonic(), 0.0)

    def report(self, changed: Collection[str]) -> None:
        with self._inbox.posting() as work:
            work.changed.update(changed)

    def changes_in(self, work: Work) -> set[str]:
        """Return the paths that were reported as changed, and those that a check finds if one is due."""
        if work.watch_fault is not None:
            self._has_failed = bool(work.watch_fault)
        # The reported paths are about to be read, so the next check need not report them again.
        for path in self._stamps.keys() & {*work.changed, *map(paths.parent, work.changed)}:
            self._stamps[path] = _stamp(path)
        # The user's question goes first, and the check follows at once.
        is_due = self.seconds_until_check == 0 and not (work.scenario or work.redrafted)
        if work.unseen or is_due:
            return work.changed | self._check()
        return work.changed

    def cover(self) -> None:
        """Watch all that the answers now rest on."""
        if self._watcher and not self._inbox.is_closed:
            tree = self._project.scanned
            git_folders = {_nearest_folder(path) for path in tree.git_files} if tree else set()
            self._watcher.cover(self._project.store.folders_asked() | git_folders, self._list_sources().folders)

    def stop(self) -> None:
        if self._watcher:
            self._watcher.stop()

    def _may_have_missed(self, folders: Collection[str]) -> None:
        with self._inbox.posting() as work:
            work.unseen.update(folders)

    def _note_fault(self, cause: str) -> None:
        with self._inbox.posting() as work:
            work.watch_fault = cause

    def _check(self) -> set[str]:
        """Compare everything that was read with the disk, and return the paths that differ."""
        began = self._checked_at = time.monotonic()
        sources = self._list_sources()
        stamps = {path: _stamp(path) for path in sources.folders | sources.files}
        differing = {path for path, stamp in stamps.items() if self._differs(path, stamp)}
        changed = self._project.store.outdated()
        for path in differing | (self._to_read_again & stamps.keys()):
            is_listed_folder = path in sources.folders and stamps[path] is not None
            changed.add(paths.child(path, ".") if is_listed_folder else path)  # "." stands for any entry
        # A second change within one tick of the file system's clock would leave the stamp as it is.
        self._to_read_again = {path for path in differing if _is_newer(stamps[path], time.time())}
        self._stamps = stamps
        self._checked_at = time.monotonic()
        self._check_took = self._checked_at - began
        return changed

    def _differs(self, path: str, stamp: _Stamp | None) -> bool:
        if path in self._stamps:
            return stamp != self._stamps[path]
        if stamp is None:
            return path in self._sources.folders
        return _is_newer(stamp, self._started_at)

    def _list_sources(self) -> _ListSources:
        tree = self._project.scanned
        if tree and tree is not self._sources.tree:
            folders = frozenset(paths.child(tree.root, path) if path else tree.root for path in tree.folders)
            ignore_files = {paths.child(folder, ".gitignore") for folder in folders}
            self._sources = _ListSources(tree, folders, tree.git_files | ignore_files)
        return self._sources


def _nearest_folder(path: str) -> str:
    """Return the folder in which the file's change shows, or in which its missing folders would be made."""
    folders = paths.upward(paths.parent(path))
    return next(filter(os.path.isdir, folders), folders[-1])


def _stamp(path: str) -> _Stamp | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return _Stamp(status.st_ino, status.st_size, status.st_mtime, status.st_ctime)


def _is_newer(stamp: _Stamp | None, moment: float) -> bool:
    return stamp is not None and max(stamp.modified, stamp.changed) >= moment - _COARSEST_CLOCK
