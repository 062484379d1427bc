"""Watches folders for changes.

On Linux they are watched one by one, because a recursive watch cannot be pruned, and follows links out of the
repository. Starting a watch holds the interpreter's lock, so a big tree is watched by a child process that runs this
module.

macOS and Windows watch a whole tree at no cost, and Windows cannot rename a folder while one inside it is watched.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Generator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from whatloads import paths

MOST_IN_PROCESS = 1500
WATCHES_WHOLE_TREES = sys.platform in ("darwin", "win32")
_MOST_FAILED_STARTS = 3
_SECONDS_BEFORE_RESTART = 0.2
_MOST_SECONDS_BETWEEN_TRIES = 60
_SECONDS_BETWEEN_CHECKS_ON_CHILD = 2
_SHORTEST_POLL_MS = 300
_STEP_MS = 20
"""watchfiles wakes this often to look for events, which is what a watch costs while nothing happens."""
_STEP_MS_IN_CHILD = 100
"""The child reports only changes to the file list. The files that an answer depends on have the quicker watch."""
_LARGEST_TRUSTED_BATCH = 2000
"""After more changes at once the system may have dropped some, so the watch starts again."""


class Change(NamedTuple):
    path: str
    came_or_went: bool
    """Whether the path was created or removed, rather than modified."""


Batch = list[Change]
"""An empty batch says that the watch has started."""


class Listener(NamedTuple):
    changed: Callable[[set[str]], None]
    started: Callable[[Collection[str]], None]
    """Changes in these folders before now may have gone unseen."""
    fault_changed: Callable[[str], None]
    """It is given the reason when watching keeps failing, and an empty string when it works again."""


class Watcher:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._tree_watch: _Watch | None = None
        """It covers the file list, either recursively or from a child process. A small list needs none."""
        self._folder_watch: _Watch | None = None
        """It covers all other folders one by one, and is cheap to replace."""
        self._in_tree: set[str] = set()
        self._faults: dict[_Source, str] = {}
        self._faults_lock = threading.Lock()

    def cover(self, asked: set[str], tree: frozenset[str]) -> None:
        """Watch the folders that answers depend on, and those of the file list."""
        if WATCHES_WHOLE_TREES and tree:
            self._cover_recursively(min(tree, key=len), asked | tree)
            return
        rest = tree - self._tree_watch.alive if self._tree_watch else tree
        if len(rest) > MOST_IN_PROCESS:
            self._tree_watch = self._replace(self._tree_watch, set(tree), _from_child)
            rest = frozenset()
        watch = self._folder_watch
        if not (watch and asked <= watch.alive and rest <= watch.alive):
            self._folder_watch = self._replace(watch, asked | rest, _batches)

    def stop(self) -> None:
        for watch in filter(None, (self._folder_watch, self._tree_watch)):
            watch.stop.set()
            watch.thread.join(2)

    def _cover_recursively(self, root: str, folders: set[str]) -> None:
        inside = {folder for folder in folders if paths.is_within(folder, root)}
        added = inside - self._in_tree
        self._in_tree = inside
        if not (self._tree_watch and self._tree_watch.alive):
            self._tree_watch = self._replace(self._tree_watch, {root}, self._from_tree)
        elif added:
            self._listener.started(added)
        outside = folders - inside
        watch = self._folder_watch
        if not (watch and outside <= watch.alive and root not in watch.alive):
            self._folder_watch = self._replace(watch, outside, _batches)

    def _from_tree(self, roots: list[str], stop: threading.Event) -> Generator[Batch, None, None]:
        for batch in _batches(roots, stop, recursive=True):
            folders = self._in_tree
            if not batch:
                self._listener.started(folders)
            wanted = [change for change in batch if paths.parent(change.path) in folders or change.path in roots]
            if wanted:
                yield wanted

    def _replace(self, old: "_Watch | None", folders: set[str], source: "_Source") -> "_Watch":
        if old:
            old.stop.set()
        return _Watch(folders, source, self._listener._replace(fault_changed=partial(self._note_fault, source)))

    def _note_fault(self, source: "_Source", fault: str) -> None:
        """Watching works only while the watches of all sources do."""
        with self._faults_lock:
            if fault != self._faults.get(source, ""):
                self._faults[source] = fault
                self._listener.fault_changed(next(filter(None, self._faults.values()), ""))


_Source = Callable[[list[str], threading.Event], Generator[Batch, None, None]]


class _Watch:
    """A thread that watches a set of folders, and starts again after any failure."""

    def __init__(self, folders: set[str], source: _Source, listener: Listener) -> None:
        self.alive = frozenset(folders)
        """A watch dies with its folder, and does not come back with a new one of that name."""
        self.stop = threading.Event()
        self._source = source
        self._listener = listener
        self._failures = 0
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def _run(self) -> None:
        while not self.stop.is_set():
            # Parents come first, so that a folder that is replaced during the start is reported by its parent.
            folders = sorted(filter(_is_watchable, self.alive))
            try:
                self._follow(folders)
            except Exception as error:  # a folder vanished, a name is not UTF-8, or the system's limit is reached
                if isinstance(error, FileNotFoundError) or not all(map(os.path.isdir, folders)):
                    self.stop.wait(_SECONDS_BEFORE_RESTART)  # a branch switch is under way, and will pass
                else:
                    self._wait_after_failure(error)

    def _follow(self, folders: list[str]) -> None:
        with closing(self._source(folders, self.stop)) as batches:
            for batch in batches:
                if not batch:
                    self._note_start(folders)
                    continue
                self._report(batch)
                if len(batch) > _LARGEST_TRUSTED_BATCH:
                    return

    def _note_start(self, folders: list[str]) -> None:
        self._failures = 0
        # A folder that appeared during the start has no watch yet. The next `cover` gives it one.
        asked = self.alive
        self.alive = asked - {folder for folder in asked.difference(folders) if _is_watchable(folder)}
        if not self.stop.is_set():
            self._listener.fault_changed("")
        self._listener.started(asked)

    def _wait_after_failure(self, error: Exception) -> None:
        self._failures += 1
        if self._failures < _MOST_FAILED_STARTS:
            self.stop.wait(_SECONDS_BEFORE_RESTART)
        elif not self.stop.is_set():
            self._listener.fault_changed(str(error).partition("\n")[0] or type(error).__name__)
            # Each try at the system's limit briefly takes every free watch from other programs, so tries get rarer.
            self.stop.wait(min(2 ** (self._failures - _MOST_FAILED_STARTS), _MOST_SECONDS_BETWEEN_TRIES))

    def _report(self, batch: Batch) -> None:
        replaced = (change.path for change in batch if change.came_or_went and change.path in self.alive)
        if gone := tuple(paths.child(folder, "") for folder in replaced):
            self.alive = frozenset(folder for folder in self.alive if not paths.child(folder, "").startswith(gone))
        self._listener.changed({change.path for change in batch})


def _is_watchable(folder: str) -> bool:
    """One folder that is missing, unreadable or not named in UTF-8 would fail the whole watch."""
    if paths.is_on_strange_share(folder):
        return False
    return folder.encode(errors="replace").decode() == folder and os.path.isdir(folder) and os.access(folder, os.R_OK)


def _batches(
    folders: list[str], stop: threading.Event, *, recursive: bool = False, step_ms: int = _STEP_MS
) -> Generator[Batch, None, None]:
    import watchfiles

    events = watchfiles.watch(
        *folders,
        watch_filter=None,
        step=step_ms,
        debounce=200,
        rust_timeout=100,
        yield_on_timeout=True,
        stop_event=stop,
        recursive=recursive,
        poll_delay_ms=max(_SHORTEST_POLL_MS, len(folders) // 2),  # where watchfiles chooses to poll, as under WSL
        raise_interrupt=False,
    )
    for count, changes in enumerate(events):
        if count == 0:
            yield []
        batch = [Change(path.replace(os.sep, "/"), kind != watchfiles.Change.modified) for kind, path in changes]
        # Windows and polling call a folder modified when an entry is, and all of the folder would be read again.
        batch = [change for change in batch if change.came_or_went or not os.path.isdir(change.path)]
        if batch:
            yield batch


def _from_child(folders: list[str], stop: threading.Event) -> Generator[Batch, None, None]:
    # -P keeps the inspected repository, which may be the current folder, out of the child's import path.
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True) as child:
        assert child.stdin and child.stdout

        def end_on_stop() -> None:
            while not stop.wait(_SECONDS_BETWEEN_CHECKS_ON_CHILD):
                if child.returncode is not None:
                    return
            child.kill()

        threading.Thread(target=end_on_stop, daemon=True).start()
        try:
            child.stdin.write(json.dumps(folders).encode() + b"\n")
            child.stdin.flush()
            for line in child.stdout:
                message = json.loads(line)
                if isinstance(message, dict):
                    error_class = FileNotFoundError if message["is_missing"] else OSError
                    raise error_class(message["error"])
                yield [Change(*fields) for fields in message]
        finally:
            child.kill()
    if not stop.is_set():
        raise OSError("the watching process ended")


def _serve() -> None:
    """Be the child process: read the folders from stdin, and print each batch as a line of JSON."""
    folders = json.loads(sys.stdin.readline())
    stop = threading.Event()

    def end_with_parent() -> None:
        sys.stdin.read()
        stop.set()

    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        for batch in _batches(folders, stop, step_ms=_STEP_MS_IN_CHILD):
            print(json.dumps(batch), flush=True)
    except Exception as error:
        print(json.dumps({"error": str(error), "is_missing": isinstance(error, FileNotFoundError)}), flush=True)
        os._exit(1)  # an orderly exit would wait for the thread that holds standard input


if __name__ == "__main__":
    _serve()
