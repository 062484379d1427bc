"""Searches for files as the npm `glob` package does.

It goes segment by segment, because each kind of segment treats symlinks in its own way.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.disk.store import Kind
from whatloads.formats.globs import engine

MOST_ENTRIES = 200_000
MOST_ENTRIES_IN_BRIEF = 5_000
_MAGIC = re.compile(r"[*?\[\\]|[+@!]\(")


def search(disk: Disk, folder: str, pattern: str, *, dot: bool) -> Iterator[list[str]]:
    """Yield a sorted list of files for each alternative of the pattern's braces. It may raise `GlobError`.

    With `dot`, wildcards also match names that begin with a dot.
    """
    return _Search(disk, MOST_ENTRIES, dot=dot, ignore_case=False).alternatives(folder, pattern)


def search_briefly(disk: Disk, folder: str, pattern: str, *, ignore_case: bool) -> list[str]:
    """Search for files that OpenCode itself does not look for. It gives up sooner, with a `GlobError`."""
    searcher = _Search(disk, MOST_ENTRIES_IN_BRIEF, dot=True, ignore_case=ignore_case)
    return [path for matches in searcher.alternatives(folder, pattern) for path in matches]


def split_at_wildcard(folder: str, pattern: str) -> tuple[str, str]:
    """Return the path to which the pattern's plain segments lead, and the rest of the pattern, which may be empty."""
    segments = pattern.split("/")
    plain = list(takewhile(lambda segment: not _MAGIC.search(segment) and "{" not in segment, segments))
    return paths.join(folder, "/".join(plain)), "/".join(segments[len(plain) :])


class _Search:
    def __init__(self, disk: Disk, most_entries: int, *, dot: bool, ignore_case: bool) -> None:
        self._disk = disk
        self._dot = dot
        self._ignore_case = ignore_case
        self._most_entries = self._entries_left = most_entries

    def alternatives(self, folder: str, pattern: str) -> Iterator[list[str]]:
        engine.check_length(pattern)
        for alternative in engine.expand_braces(pattern) if "{" in pattern else (pattern,):
            if alternative and not alternative.endswith("/"):
                top = "/" if alternative.startswith("/") else folder
                yield sorted(self._run(top, tuple(filter(None, alternative.split("/")))))

    def _run(self, top: str, segments: tuple[str, ...]) -> set[str]:
        reached = {top}
        for index, segment in enumerate(segments):
            is_last = index == len(segments) - 1
            if segment == "**":
                reached = self._below(reached, enters_link=index > 0, is_last=is_last)
            elif _MAGIC.search(segment):
                matches = engine.compile_globs((segment,), ignore_case=self._ignore_case, extended="(" in segment)
                with_dot_names = self._dot or segment.startswith(".")
                entries = (path for folder in reached for path, _ in self._children(folder, with_dot_names))
                reached = {path for path in entries if matches(paths.name(path))}
            elif self._ignore_case and segment not in (".", ".."):
                reached = {
                    paths.child(folder, name)
                    for folder in reached
                    for name in self._disk.names(folder)
                    if name.lower() == segment.lower()
                }
            else:
                reached = {paths.join(folder, segment) for folder in reached}
        return {path for path in reached if self._disk.kind(path) not in (None, Kind.FOLDER)}

    def _below(self, folders: set[str], *, enters_link: bool, is_last: bool) -> set[str]:
        """Return all that `**` matches. It enters a linked folder only in mid-pattern, and then goes no deeper."""
        matched = set(filter(self._disk.is_folder, folders))
        pending = list(matched)
        while pending:
            for path, kind in self._children(pending.pop(), self._dot):
                if kind is not Kind.FOLDER:
                    if is_last:
                        matched.add(path)
                elif self._disk.is_link(path):
                    if enters_link and not is_last:
                        matched.add(path)
                elif path not in matched:
                    matched.add(path)
                    pending.append(path)
        return matched

    def _children(self, folder: str, with_dot_names: bool) -> list[tuple[str, Kind | None]]:
        children = self._disk.children(folder)
        self._entries_left -= len(children) + 1
        if self._entries_left < 0:
            raise engine.GlobError(f"it searches more than {self._most_entries:,} files")
        return [(path, kind) for path, kind in children if with_dot_names or not paths.name(path).startswith(".")]
