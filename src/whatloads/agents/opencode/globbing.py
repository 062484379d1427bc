"""The npm `glob` package's search: segment by segment, since each kind of segment treats links in its own way."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.disk.store import Kind
from whatloads.formats.globs import engine

MOST_ENTRIES = 200_000
_MAGIC = re.compile(r"[*?\[\\]|[+@!]\(")


def search(disk: Disk, folder: str, pattern: str, *, dot: bool) -> Iterator[list[str]]:
    """The files that each alternative of the braces finds, sorted. Raises `GlobError`."""
    searcher = _Search(disk, dot)
    for alternative in _alternatives(pattern):
        if alternative and not alternative.endswith("/"):
            top = "/" if alternative.startswith("/") else folder
            yield sorted(searcher.run(top, tuple(filter(None, alternative.split("/")))))


def anchored(folder: str, pattern: str) -> tuple[str, str]:
    """The path that a pattern's plain start leads to, and the glob that is left, if any."""
    segments = pattern.split("/")
    plain = list(takewhile(lambda segment: not _MAGIC.search(segment) and "{" not in segment, segments))
    return paths.join(folder, "/".join(plain)), "/".join(segments[len(plain) :])


@lru_cache(maxsize=1024)
def _alternatives(pattern: str) -> tuple[str, ...]:
    engine.check_length(pattern)
    return engine.expand_braces(pattern) if "{" in pattern else (pattern,)


class _Search:
    def __init__(self, disk: Disk, dot: bool) -> None:
        self._disk = disk
        self._dot = dot
        self._left = MOST_ENTRIES

    def run(self, top: str, segments: tuple[str, ...]) -> set[str]:
        reached = {top}
        for index, segment in enumerate(segments):
            is_last = index == len(segments) - 1
            if segment == "**":
                reached = self._below(reached, enters_link=index > 0, is_last=is_last)
            elif _MAGIC.search(segment):
                fits = engine.compile_globs((segment,), ignore_case=False, extended="(" in segment)
                hidden = self._dot or segment.startswith(".")
                entries = (path for folder in reached for path, _ in self._children(folder, hidden))
                reached = {path for path in entries if fits(paths.name(path))}
            else:
                reached = {paths.join(folder, segment) for folder in reached}
        return {path for path in reached if self._disk.kind(path) not in (None, Kind.FOLDER)}

    def _below(self, folders: set[str], *, enters_link: bool, is_last: bool) -> set[str]:
        """All that `**` stands for. Only in mid-pattern does it enter a linked folder, and then no deeper."""
        found = set(filter(self._disk.is_folder, folders))
        pending = list(found)
        while pending:
            for path, kind in self._children(pending.pop(), self._dot):
                if kind is not Kind.FOLDER:
                    if is_last:
                        found.add(path)
                elif self._disk.is_link(path):
                    if enters_link and not is_last:
                        found.add(path)
                elif path not in found:
                    found.add(path)
                    pending.append(path)
        return found

    def _children(self, folder: str, hidden: bool) -> list[tuple[str, Kind | None]]:
        children = self._disk.children(folder)
        self._left -= len(children) + 1
        if self._left < 0:
            raise engine.GlobError(f"it searches more than {MOST_ENTRIES:,} files")
        return [child for child in children if hidden or not paths.name(child[0]).startswith(".")]
