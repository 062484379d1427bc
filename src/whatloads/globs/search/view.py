"""This module matches plain wcmatch globs, one segment at a time, against the files as seen from some folder."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.formats.globs.engine import SIMPLE_CLASS, escape
from whatloads.globs.search import bits
from whatloads.globs.search.limits import Deadline
from whatloads.globs.search.names import NameGlob, fold_case
from whatloads.globs.search.table import FileTable

FilesByDepth = dict[int, int]
"""This maps a depth to the files whose name at that depth is matched next. Depths above the root are negative."""


@dataclass(frozen=True, slots=True)
class FolderView:
    """The files as seen from a base folder. The table's paths are relative to `root`, and the base may lie anywhere."""

    table: FileTable
    deadline: Deadline
    root: str
    base: str
    files: int
    """These files lie inside the base."""
    above_root: Sequence[str] = ()
    """If the base lies above the root, these names lead from the base down to the root."""
    base_prefix: str = ""
    """If the base lies below the root, this is its path from the root, with a closing slash."""

    @classmethod
    def of(cls, table: FileTable, deadline: Deadline, root: str, base: str) -> "FolderView":
        if paths.is_within(root, base):
            return cls(table, deadline, root, base, table.everything, above_root=_names(paths.relative(root, base)))
        if paths.is_within(base, root):
            prefix = paths.child(paths.relative(base, root), "")
            return cls(table, deadline, root, base, table.starting_with(prefix), base_prefix=prefix)
        return cls(table, deadline, root, base, files=0)

    def from_folder(self, folder: str) -> "FolderView":
        """Return the view from another base, which is absolute or relative to this one."""
        return FolderView.of(self.table, self.deadline, self.root, paths.join(self.base, folder))

    def from_disk_root(self) -> "FolderView":
        """Return the view in which every file has its absolute path, without a leading slash."""
        return replace(self, files=self.table.everything, above_root=_names(self.root), base_prefix="")

    @property
    def first_depth(self) -> int:
        """The depth of the first name of each path in this view."""
        return self.base_prefix.count("/") - len(self.above_root)

    def matching(self, globs: Iterable[str], *, ignore_case: bool) -> int:
        """Return the files whose whole path matches one of the globs."""
        matches = 0
        for glob in globs:
            if segments := split_segments(glob):
                reached = self.descend(segments[:-1], ignore_case)
                matches |= self.with_file_name(segments[-1], reached, ignore_case)
        return matches

    def descend(self, segments: Sequence[str], ignore_case: bool) -> FilesByDepth:
        """Return the files whose first folders match the segments, by the depth of the name that comes next."""
        reached = {self.first_depth: self.files}
        for segment in segments:
            self.deadline.check()
            if segment == "**":
                reached = self._skip_any_folders(reached)
            else:
                inside = self.with_folder_name(segment, reached, ignore_case)
                reached = {depth + 1: files for depth, files in inside.items()}
        return reached

    def _skip_any_folders(self, reached: FilesByDepth) -> FilesByDepth:
        if not reached:
            return {}
        result = {}
        files = 0
        for depth in range(min(reached), len(self.table.at_depth)):
            files |= reached.get(depth, 0)
            result[depth] = files
            if depth >= 0:
                files &= self.table.deeper_than[depth]
        return result

    def with_folder_name(self, segment: str, reached: FilesByDepth, ignore_case: bool) -> FilesByDepth:
        """Keep the files whose next name is a folder that matches the segment."""
        glob = NameGlob(segment, ignore_case)
        result = {
            depth: files for depth, files in reached.items() if depth < 0 and glob.matches(self.above_root[depth])
        }
        if any(files for depth, files in reached.items() if depth >= 0):
            for depth, in_folder in enumerate(self.table.in_folders_named(glob, self.deadline)):
                if files := in_folder & reached.get(depth, 0):
                    result[depth] = files
        return result

    def with_file_name(self, segment: str, reached: FilesByDepth, ignore_case: bool) -> int:
        """Return the files whose next name is their own name and matches the segment."""
        self.deadline.check()
        among = bits.union(files & reached.get(depth, 0) for depth, files in enumerate(self.table.at_depth))
        return self.table.named(NameGlob(segment, ignore_case), among, self.deadline)

    def containing(self, pieces: Iterable[str], among: int, *, name_only: bool = False) -> int:
        """Return the files whose path, or name, contains every piece in any letter case. No piece may have a slash."""
        for piece in sorted(set(pieces), key=len, reverse=True):
            is_above_root = not name_only and any(fold_case(piece) in fold_case(name) for name in self.above_root)
            if among and not is_above_root:
                among = self._with_any_name(NameGlob(f"*{escape(piece)}*", ignore_case=True), among, name_only)
        return among

    def prefiltered(
        self, matches: int, globs: Iterable[str], required_text: Iterable[Sequence[str]], *, name_only: bool = False
    ) -> int:
        """Return the matches that `may_match` lets through, so that the index agrees with a matcher that asks it.

        `may_match` rejects a true match only if `required_text` has misread an unusual class or a closing backslash.
        """
        if not matches or not any("[" in re.sub(SIMPLE_CLASS, "", glob) or glob.endswith("\\") for glob in globs):
            return matches
        # It lets every path through that is not ASCII.
        if not name_only and not all(name.isascii() for name in self.above_root):
            return matches
        passed = 0
        for pieces in required_text:
            passed |= self.containing(filter(str.isascii, pieces), matches, name_only=name_only)
        not_ascii = NameGlob("*[!\x01-\x7f]*", ignore_case=False)
        return passed | self._with_any_name(not_ascii, matches & ~passed & self.table.not_ascii, name_only)

    def _with_any_name(self, glob: NameGlob, among: int, name_only: bool) -> int:
        """Return the files whose own name matches or, unless `name_only`, one of whose folders in this view does."""
        matches = self.table.named(glob, among, self.deadline)
        if not name_only:
            by_depth = self.table.in_folders_named(glob, self.deadline)
            matches |= among & bits.union(by_depth[max(0, self.first_depth) :])
        return matches


def split_segments(glob: str) -> list[str]:
    """Split a glob as wcmatch does, so that the last segment is never `**`. A glob that matches no path has none."""
    if "\\" in glob:
        # An escaped slash is a slash, and a backslash at the end is dropped.
        glob = re.sub(r"\\(.|\Z)", lambda match: match[1] if match[1] in ("/", "") else match[0], glob, flags=re.DOTALL)
    segments = re.split("/+", glob)
    if not all(segments):
        return []
    if segments[-1] == "**":
        segments.append("*")
    return segments


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name]
