"""Detects changes on disk, with a watcher and by polling for the changes that raise no event.

An edit through another hard link raises no event in the watched folder, and some network mounts raise none at all.
"""

import math
import os
import time
from collections.abc import Collection
from typing import NamedTuple

from whatloads import paths
from whatloads.disk import watch as disk_watch
from whatloads.disk.tree import Tree
from whatloads.disk.watch import Listener, Watcher
from whatloads.live.inbox import Inbox, Work
from whatloads.project import Project

POLL_SECONDS = 2.0
_COARSEST_CLOCK = 2.0  # FAT keeps times to two seconds
# On a large tree or a slow disk the polls get rarer, so that they take at most this share of the time.
_SHARE_WHILE_WATCHING = 0.003
_SHARE_WITHOUT_A_WATCH = 0.2


class _Stamp(NamedTuple):
    """A path's stamp changes whenever the file's content, or the folder's list of entries, may have changed."""

    inode: int
    size: int
    modified: float
    changed: float


class _FileListSources(NamedTuple):
    """The absolute paths from which the file list was made."""

    tree: Tree | None = None
    folders: frozenset[str] = frozenset()
    files: frozenset[str] = frozenset()


class ChangeMonitor:
    """Posts the watcher's events to the inbox, and polls on the worker's thread."""

    def __init__(self, project: Project, inbox: Inbox, *, watch: bool) -> None:
        self._project = project
        self._inbox = inbox
        self._watcher: Watcher | None = None
        if watch:
            self._watcher = Watcher(Listener(self.report_changes, self._request_poll, self._report_watch_error))
        self._has_watch_failed = False
        self._sources = _FileListSources()
        self._stamps: dict[str, _Stamp | None] = {}
        """Each stamp was taken before its path was last read."""
        self._to_read_again: set[str] = set()
        self._started_at = time.time()
        self._polled_at = time.monotonic()
        self._poll_seconds = 0.0

    @property
    def seconds_until_poll(self) -> float | None:
        """The time until the next poll, or None if nothing is watched."""
        if self._watcher is None:
            return None
        share = _SHARE_WITHOUT_A_WATCH if self._has_watch_failed else _SHARE_WHILE_WATCHING
        interval = max(POLL_SECONDS, self._poll_seconds / share)
        return max(self._polled_at + interval - time.monotonic(), 0.0)

    def report_changes(self, changed_paths: Collection[str]) -> None:
        with self._inbox.posting() as work:
            work.changed_paths.update(changed_paths)

    def collect_changes(self, work: Work) -> set[str]:
        """Return the paths that were reported as changed, and those that a poll finds if one is due."""
        if work.watch_error is not None:
            self._has_watch_failed = bool(work.watch_error)
        # The reported paths are about to be read, so the next poll need not report them again.
        for path in self._stamps.keys() & {*work.changed_paths, *map(paths.parent, work.changed_paths)}:
            self._stamps[path] = _stamp(path)
        # The user's request goes first, and the poll follows at once.
        is_due = self.seconds_until_poll == 0 and not work.has_user_request
        if work.needs_poll or is_due:
            return work.changed_paths | self._poll()
        return work.changed_paths

    def update_watches(self) -> None:
        """Watch every folder that the current results depend on."""
        if self._watcher and not self._inbox.is_closed:
            tree = self._project.scanned
            git_folders = {_nearest_folder(path) for path in tree.git_files} if tree else set()
            asked = self._project.store.folders_asked() | git_folders
            listed = self._file_list_sources().folders
            if not disk_watch.WATCHES_WHOLE_TREES:
                # A folder in both sets would be watched twice, and each save in it would rebuild the context twice.
                listed -= asked
            self._watcher.cover(asked, listed)

    def stop(self) -> None:
        if self._watcher:
            self._watcher.stop()

    def _request_poll(self, folders: Collection[str]) -> None:
        with self._inbox.posting() as work:
            work.needs_poll |= bool(folders)

    def _report_watch_error(self, cause: str) -> None:
        with self._inbox.posting() as work:
            work.watch_error = cause

    def _poll(self) -> set[str]:
        """Compare everything that was read with the disk, and return the paths that differ.

        A poll of a large tree is slow, so it gives way to a request of the user, and is then due again at once.
        """
        started = self._polled_at = time.monotonic()
        sources = self._file_list_sources()
        stamps = {}
        for path in sources.folders | sources.files:
            if self._inbox.has_user_request:
                self._polled_at = -math.inf
                return set()
            stamps[path] = _stamp(path)
        differing = {path for path, stamp in stamps.items() if self._differs(path, stamp)}
        changed = self._project.store.outdated()
        for path in differing | (self._to_read_again & stamps.keys()):
            is_listed_folder = path in sources.folders and stamps[path] is not None
            changed.add(paths.child(path, ".") if is_listed_folder else path)  # "." stands for any entry
        # A second change within one tick of the file system's clock would leave the stamp as it is.
        self._to_read_again = {path for path in differing if _is_newer(stamps[path], time.time())}
        self._stamps = stamps
        self._polled_at = time.monotonic()
        self._poll_seconds = self._polled_at - started
        return changed

    def _differs(self, path: str, stamp: _Stamp | None) -> bool:
        if path in self._stamps:
            return stamp != self._stamps[path]
        if stamp is None:
            return path in self._sources.folders
        return _is_newer(stamp, self._started_at)

    def _file_list_sources(self) -> _FileListSources:
        tree = self._project.scanned
        known = self._sources.tree
        if tree is None or tree is known:
            return self._sources
        if known and tree.folders.keys() == known.folders.keys() and tree.git_files == known.git_files:
            # Most saves give a new tree with the same folders, because the editor writes a temporary file first.
            self._sources = self._sources._replace(tree=tree)
        else:
            folders = frozenset(paths.child(tree.root, path) if path else tree.root for path in tree.folders)
            ignore_files = {paths.child(folder, ".gitignore") for folder in folders}
            self._sources = _FileListSources(tree, folders, tree.git_files | ignore_files)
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
