"""Learning of changes on disk: from a watch, and by looking where the watch may have missed them."""

import os
import time
from collections.abc import Collection

from whatloads import paths
from whatloads.disk.tree import Tree
from whatloads.disk.watch import Listener, Watcher
from whatloads.live.inbox import Inbox, Work
from whatloads.project import Project

TIMER_SECONDS = 2.0
_COARSEST_CLOCK = 2.0  # FAT keeps times to two seconds


class Lookout:
    def __init__(self, project: Project, inbox: Inbox, *, watch: bool) -> None:
        self._project = project
        self._inbox = inbox
        self._watcher = Watcher(Listener(self.report, self._may_have_missed, self._fail)) if watch else None
        self._has_failed = False
        self._tree_folders: tuple[Tree | None, frozenset[str]] = (None, frozenset())
        self._read_since = time.time()

    @property
    def timer(self) -> float | None:
        """Once watching has failed, the seconds after which everything is looked at again."""
        return TIMER_SECONDS if self._has_failed else None

    def report(self, changed: Collection[str]) -> None:
        with self._inbox.posting() as work:
            work.changed.update(changed)

    def changes_in(self, work: Work) -> set[str]:
        self._has_failed |= bool(work.watch_fault)
        is_timer = work == Work()
        return work.changed | self._unreported(self._folders() or {self._project.root} if is_timer else work.unseen)

    def cover(self) -> None:
        """Watch all that the answers now rest on."""
        if self._watcher and not self._has_failed and not self._inbox.is_closed:
            self._watcher.cover(self._project.store.folders_asked(), self._folders())

    def stop(self) -> None:
        if self._watcher:
            self._watcher.stop()

    def _may_have_missed(self, folders: Collection[str]) -> None:
        with self._inbox.posting() as work:
            work.unseen.update(folders)

    def _fail(self, cause: str) -> None:
        with self._inbox.posting() as work:
            work.watch_fault = cause

    def _unreported(self, folders: Collection[str]) -> set[str]:
        if not folders:
            return set()
        found = self._project.store.outdated()
        for folder in folders:
            try:
                if os.stat(folder).st_mtime >= self._read_since - _COARSEST_CLOCK:
                    found.add(paths.child(folder, "."))  # stands for any entry of the folder
            except OSError:
                found.add(folder)
        if self._has_failed:
            self._read_since = time.time() - TIMER_SECONDS
        return found

    def _folders(self) -> frozenset[str]:
        tree = self._project.scanned
        if tree and tree is not self._tree_folders[0]:
            found = frozenset(paths.child(tree.root, path) if path else tree.root for path in tree.folders)
            self._tree_folders = tree, found
        return self._tree_folders[1]
