"""This module finds the files that a dialect's query describes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import INNERMOST_BRACES, escape
from whatloads.formats.globs.gitignore import IgnoreLine
from whatloads.formats.globs.query import AnyOf, Globs, IgnoreLines, InFolder, Not, Query, Scan, Subject
from whatloads.globs.search import bits
from whatloads.globs.search.limits import BATCH_SIZE
from whatloads.globs.search.names import NameGlob
from whatloads.globs.search.view import FolderView, split_segments

_MOST_BACKTRACKING_WILDCARDS = 6
_FEW_PATHS = 300
"""Testing this many paths is faster than narrowing them down further."""


def needs_plain_matcher(dialect: Dialect, patterns: Patterns) -> bool:
    """Return whether the dialect's own matcher may run out of time, which only running it can show."""

    def choice_with_most_stars(braces: re.Match[str]) -> str:
        return max(braces[1].split(","), key=lambda choice: choice.count("*"))

    for pattern in patterns:
        worst_case = INNERMOST_BRACES.sub(choice_with_most_stars, pattern)
        if len(re.findall(dialect.backtracking_wildcard, worst_case)) > _MOST_BACKTRACKING_WILDCARDS:
            return True
    return False


def candidates(dialect: Dialect, patterns: Patterns, view: FolderView) -> int:
    """Return a set that holds at least all matching files, without building a query."""
    view = view.from_disk_root()
    if not dialect.has_only_wildcards and any(re.search(r"[^\w*/.-]", pattern) for pattern in patterns):
        return view.files
    return bits.union(view.containing(re.findall(r"\w+", pattern, re.ASCII), view.files) for pattern in patterns)


def evaluate(query: Query, view: FolderView, already_matched: int = 0) -> int:
    """Return the files that match. The result need not include those that are `already_matched`."""
    match query:
        case Globs():
            return _match_globs(query, view)
        case IgnoreLines():
            return _match_ignore_lines(query.lines, view)
        case Scan():
            return _scan(query, view, view.files & ~already_matched)
        case Not():
            return view.files & ~evaluate(query.query, view)
        case InFolder():
            return evaluate(query.query, view.from_folder(query.folder), already_matched)
        case AnyOf():
            matches = already_matched
            for part in query.parts:
                matches |= evaluate(part, view, matches)
            return matches


def _match_globs(query: Globs, view: FolderView) -> int:
    globs = query.globs
    if query.subject is Subject.FILE_NAME:
        globs = _for_file_names(globs)
    elif query.subject is Subject.PATH_FROM_DISK_ROOT:
        view = view.from_disk_root()
    elif query.subject is Subject.ABSOLUTE_PATH_OUTSIDE_BASE:
        outside = view.table.everything & ~view.files
        if not outside:
            return 0
        # A leading slash makes the first name empty. NUL stands in for it, since no real name contains that.
        names = [name or "\0" for name in paths.child(view.root, "").split("/")[:-1]]
        view = replace(view, files=outside, above_root=names, base_prefix="")
        if view.root.startswith("/"):
            globs = _for_an_empty_first_name(globs)
    matches = view.matching(globs, ignore_case=query.ignore_case)
    if query.required_text is None:
        return matches
    return view.prefiltered(matches, query.globs, query.required_text, name_only=query.subject is Subject.FILE_NAME)


def _for_file_names(globs: Sequence[str]) -> list[str]:
    """Keep the globs that can match a bare name, and make them match that name in any folder."""
    split_globs = (split_segments(glob) for glob in globs)
    return [f"**/{segments[-1]}" for segments in split_globs if segments and set(segments[:-1]) <= {"**"}]


def _for_an_empty_first_name(globs: Sequence[str]) -> list[str]:
    """Keep the globs whose first segment can match an empty name, and make it match the stand-in for that name."""
    return [f"*/{glob.partition('/')[2]}" for glob in globs if glob.startswith(("/", "*/"))]


def _match_ignore_lines(lines: Sequence[IgnoreLine], view: FolderView) -> int:
    """For each name in a path, the last line that matches it decides. One ignored name is enough for the file."""
    matches = 0
    taken_back: dict[int, int] = defaultdict(int)
    for line in lines:
        segments = split_segments(line.glob if line.anchored else f"**/{line.glob}")
        if not segments:
            continue
        reached = view.descend(segments[:-1], ignore_case=True)
        by_depth = view.with_folder_name(segments[-1], reached, ignore_case=True)
        by_own_name = 0 if line.folders_only else view.with_file_name(segments[-1], reached, ignore_case=True)
        if by_own_name:
            for depth, files in enumerate(view.table.at_depth):
                by_depth[depth] = by_depth.get(depth, 0) | (files & by_own_name)
        allowed = view.prefiltered(bits.union(by_depth.values()), [line.glob], [line.required_text])
        for depth, files in by_depth.items():
            if line.negated:
                taken_back[depth] |= files & allowed
            else:
                matches |= files & allowed & ~taken_back[depth]
    return matches


def _scan(query: Scan, view: FolderView, among: int) -> int:
    above_root = "".join(f"{name}/" for name in view.above_root)
    if query.prefix.startswith(above_root):
        among &= view.table.starting_with(view.base_prefix + query.prefix.removeprefix(above_root))
    elif not above_root.startswith(query.prefix):
        return 0
    among = view.table.named(NameGlob(query.name_glob, ignore_case=False), among, view.deadline)
    for text in sorted(query.contains, key=len, reverse=True):
        among = _may_contain(text, view, among)
    if not among:
        return 0

    test, files, skipped = query.make_test(), view.table.files, len(view.base_prefix)
    matches: list[int] = []
    for batch in view.deadline.batches(bits.members(among), 1 if query.is_slow else BATCH_SIZE):
        subjects = list(map(files.__getitem__, batch))
        if above_root or skipped:
            subjects = [above_root + path[skipped:] for path in subjects]
        matches += compress(batch, map(test, subjects))
    return bits.of(matches, among.bit_length())


def _may_contain(text: str, view: FolderView, among: int) -> int:
    """Drop files whose paths cannot contain the text, as long as that is cheaper than testing them."""
    # The text before a slash ends a folder's name, and the text after a slash starts a name.
    segments = f"*{escape(text)}*".split("/")
    for position, segment in enumerate(segments, 1):
        glob = NameGlob(segment, ignore_case=False)
        if not segment.strip("*") or among.bit_count() <= _FEW_PATHS or any(map(glob.matches, view.above_root)):
            continue
        by_own_name = view.table.named(glob, among, view.deadline) if position == len(segments) else 0
        among = by_own_name | (among & bits.union(view.table.in_folders_named(glob, view.deadline)))
    return among
