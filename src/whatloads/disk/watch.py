"""Watching folders. On Linux one by one: a recursive watch cannot be pruned, and follows links out of the repository.

Starting a watch holds the interpreter's lock, so a big tree is watched by a child process that runs this module.
macOS and Windows watch a whole tree at no cost, and Windows cannot rename a folder while one inside it is watched.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from whatloads import paths

MOST_IN_PROCESS = 1500
WATCHES_WHOLE_TREES = sys.platform in ("darwin", "win32")
_MOST_FAILED_STARTS = 3

Batch = list[tuple[str, bool]]
"""Changed paths, each with whether it came or went. An empty batch says that the watch has started."""


class Listener(NamedTuple):
    changed: Callable[[set[str]], None]
    started: Callable[[Collection[str]], None]
    """Changes in these folders before now may have gone unseen."""
    failed: Callable[[str], None]


class Watcher:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._near: _Watch | None = None
        self._far: _Watch | None = None
        self._in_tree: set[str] = set()

    def cover(self, asked: set[str], tree: frozenset[str]) -> None:
        """Watch the folders that answers depend on, and those of the file list."""
        if WATCHES_WHOLE_TREES and tree:
            self._cover_from(min(tree, key=len), asked | tree)
            return
        rest = tree - self._far.alive if self._far else tree
        if len(rest) > MOST_IN_PROCESS:
            self._far, rest = self._replace(self._far, set(tree), _from_child), frozenset()
        if not (self._near and asked <= self._near.alive and rest <= self._near.alive):
            self._near = self._replace(self._near, asked | rest, _batches)

    def stop(self) -> None:
        for watch in filter(None, (self._near, self._far)):
            watch.stop.set()
            watch.thread.join(2)

    def _cover_from(self, root: str, folders: set[str]) -> None:
        inside = {folder for folder in folders if paths.is_within(folder, root)}
        added, self._in_tree = inside - self._in_tree, inside
        if not (self._far and self._far.alive):
            self._far = self._replace(self._far, {root}, self._from_tree)
        elif added:
            self._listener.started(added)
        outside = folders - inside
        if not (self._near and outside <= self._near.alive and root not in self._near.alive):
            self._near = self._replace(self._near, outside, _batches)

    def _from_tree(self, roots: list[str], stop: threading.Event) -> Iterator[Batch]:
        for batch in _batches(roots, stop, recursive=True):
            folders = self._in_tree
            if not batch:
                self._listener.started(folders)
            elif wanted := [change for change in batch if paths.parent(change[0]) in folders or change[0] in roots]:
                yield wanted

    def _replace(self, old: "_Watch | None", folders: set[str], source: "_Source") -> "_Watch":
        if old:
            old.stop.set()
        return _Watch(folders, source, self._listener)


_Source = Callable[[list[str], threading.Event], Iterator[Batch]]


class _Watch:
    def __init__(self, folders: set[str], source: _Source, listener: Listener) -> None:
        self.alive = frozenset(folders)
        """A watch dies with its folder, and does not come back with a new one of that name."""
        self.stop = threading.Event()
        self.thread = threading.Thread(target=self._run, args=(source, listener), daemon=True)
        self.thread.start()

    def _run(self, source: _Source, listener: Listener) -> None:
        failed_starts = 0
        while not self.stop.is_set():
            try:
                for batch in source([folder for folder in self.alive if _is_watchable(folder)], self.stop):
                    failed_starts = 0
                    self._report(batch, listener)
            except Exception as error:  # a folder vanished, a name is not UTF-8, or the system's limit is reached
                if (failed_starts := failed_starts + 1) >= _MOST_FAILED_STARTS:
                    listener.failed(str(error).partition("\n")[0] or type(error).__name__)
                    return

    def _report(self, batch: Batch, listener: Listener) -> None:
        if not batch:
            listener.started(self.alive)
            return
        if gone := tuple(paths.child(path, "") for path, moved in batch if moved and path in self.alive):
            self.alive = frozenset(folder for folder in self.alive if not paths.child(folder, "").startswith(gone))
        listener.changed({path for path, _ in batch})


def _is_watchable(folder: str) -> bool:
    """One folder that is missing, unreadable or not named in UTF-8 would fail the whole watch."""
    if paths.is_on_strange_share(folder):
        return False
    return folder.encode(errors="replace").decode() == folder and os.path.isdir(folder) and os.access(folder, os.R_OK)


def _batches(folders: list[str], stop: threading.Event, *, recursive: bool = False) -> Iterator[Batch]:
    import watchfiles

    events = watchfiles.watch(
        *folders,
        watch_filter=None,
        step=20,
        debounce=200,
        rust_timeout=100,
        yield_on_timeout=True,
        stop_event=stop,
        recursive=recursive,
        force_polling=False,
        raise_interrupt=False,
    )
    for count, changes in enumerate(events):
        if count == 0:
            yield []
        batch = [(path.replace(os.sep, "/"), change != watchfiles.Change.modified) for change, path in changes]
        if os.name == "nt":  # it calls a folder modified when an entry is, and all of the folder would be read again
            batch = [(path, moved) for path, moved in batch if moved or not os.path.isdir(path)]
        if batch:
            yield batch


def _from_child(folders: list[str], stop: threading.Event) -> Iterator[Batch]:
    # -P keeps the inspected repository, which may be the current folder, out of the child's import path.
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True) as child:
        assert child.stdin and child.stdout

        def end_on_stop() -> None:
            stop.wait()
            child.kill()

        threading.Thread(target=end_on_stop, daemon=True).start()
        child.stdin.write(json.dumps(folders).encode() + b"\n")
        child.stdin.flush()
        for line in child.stdout:
            if isinstance(message := json.loads(line), str):
                raise OSError(message)
            yield [(path, moved) for path, moved in message]
    if not stop.is_set():
        raise OSError("the watching process ended")


def _serve() -> None:
    folders = json.loads(sys.stdin.readline())
    stop = threading.Event()

    def end_with_parent() -> None:
        sys.stdin.read()
        stop.set()

    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        for batch in _batches(folders, stop):
            print(json.dumps(batch), flush=True)
    except Exception as error:
        print(json.dumps(str(error)), flush=True)
        os._exit(1)  # an orderly exit would wait for the thread that holds standard input


if __name__ == "__main__":
    _serve()
