"""The files as seen from the folder that patterns count from, and plain wcmatch globs against them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from whatloads import paths
from whatloads.formats.globs.engine import escape
from whatloads.globs.search.limits import Pace
from whatloads.globs.search.names import SIMPLE_CLASS, Segment, fold
from whatloads.globs.search.tree import Tree

Levels = dict[int, int]
"""Files by a depth in their path. The folders down to the root, which all files share, have negative depths."""


@dataclass(frozen=True, slots=True)
class View:
    tree: Tree
    pace: Pace
    root: str
    files: int
    """Those in view."""
    above: Sequence[str] = ()
    """The names that a path has before those which count from the root."""
    inside: str = ""
    """What it lacks at its start, with a closing slash."""

    @classmethod
    def of(cls, tree: Tree, pace: Pace, root: str, base: str) -> "View":
        if paths.is_within(root, base):
            return cls(tree, pace, root, tree.everything, [n for n in paths.relative(root, base).split("/") if n])
        if paths.is_within(base, root):
            inside = paths.child(paths.relative(base, root), "")
            return cls(tree, pace, root, tree.starting_with(inside), inside=inside)
        return cls(tree, pace, root, 0)

    @property
    def top(self) -> int:
        """The depth of a path's first name."""
        return self.inside.count("/") - len(self.above)

    def matching(self, globs: Iterable[str], *, ignore_case: bool) -> int:
        """The files whose whole path fits one of the globs."""
        found = 0
        for glob in globs:
            if steps := segments(glob):
                found |= self.named(steps[-1], self.reach(steps[:-1], ignore_case), ignore_case)
        return found

    def reach(self, steps: Sequence[str], ignore_case: bool) -> Levels:
        """The files whose first folders fit the steps, by the depth of the name that comes next."""
        levels = {self.top: self.files}
        for step in steps:
            self.pace()
            if step != "**":
                levels = {depth + 1: files for depth, files in self.in_folder(step, levels, ignore_case).items()}
            elif levels:
                carried, before, levels = 0, levels, {}
                for depth in range(min(before), len(self.tree.deeper)):
                    levels[depth] = carried = carried | before.get(depth, 0)
                    if depth >= 0:
                        carried &= self.tree.deeper[depth]
        return levels

    def in_folder(self, step: str, levels: Levels, ignore_case: bool) -> Levels:
        """Those whose name at their depth is a folder's, and fits."""
        segment = Segment(step, ignore_case)
        found = {d: files for d, files in levels.items() if d < 0 and (step == "*" or segment.fits(self.above[d]))}
        if any(files for depth, files in levels.items() if depth >= 0):
            below = enumerate(self.tree.below(segment, self.pace))
            found |= {depth: both for depth, files in below if (both := files & levels.get(depth, 0))}
        return found

    def named(self, step: str, levels: Levels, ignore_case: bool) -> int:
        """Those whose name at their depth is their own, and fits."""
        self.pace()
        among = union(files & levels.get(depth, 0) for depth, files in enumerate(self.tree.at_depth))
        return self.tree.named(Segment(step, ignore_case), among, self.pace)

    def holding(self, pieces: Iterable[str], among: int, *, in_name: bool = False) -> int:
        """Those whose path holds every piece in any letter case. No piece has a slash."""
        for piece in sorted(set(pieces), key=len, reverse=True):
            glob = f"*{escape(piece)}*"
            if not among or (not in_name and any(fold(piece) in fold(name) for name in self.above)):
                continue
            segment = Segment(glob, ignore_case=True)
            below = () if in_name else self.tree.below(segment, self.pace)[max(0, self.top) :]
            among = among & union(below) | self.tree.named(segment, among, self.pace)
        return among

    def screened(
        self, found: int, globs: Iterable[str], clues: Iterable[Sequence[str]], *, in_name: bool = False
    ) -> int:
        """What `may_match` lets through. It turns down a true match only where it misreads a class or an escape."""
        if not found or not any("[" in re.sub(SIMPLE_CLASS, "", glob) or glob.endswith("\\") for glob in globs):
            return found
        passed = union(self.holding(filter(str.isascii, pieces), found, in_name=in_name) for pieces in clues)
        foreign = Segment("*[!\x01-\x7f]*", ignore_case=False)
        rest = found & ~passed & self.tree.beyond_ascii
        if not in_name and not all(map(str.isascii, self.above)):
            return found
        below = () if in_name else self.tree.below(foreign, self.pace)[max(0, self.top) :]
        return passed | rest & union(below) | self.tree.named(foreign, rest, self.pace)


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def segments(glob: str) -> list[str]:
    """As wcmatch reads them; the last is never `**`. There are none if no path can fit."""
    if "\\" in glob:
        glob = re.sub(
            r"\\(.|\Z)", lambda escaped: escaped[1] if escaped[1] in "/" else escaped[0], glob, flags=re.DOTALL
        )
    steps = re.split("/+", glob)
    if not all(steps):
        return []
    return steps + ["*"] * (steps[-1] == "**")
