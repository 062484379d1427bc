"""Attaches every file of an `each` test alone, and builds one prompt for all the files that must give the same.

Files are alike if nothing in the agent's `CostProbe` tells them apart, and if the agent reads all of them in full.
`tests/test_each.py` compares the result with a prompt for every file.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from whatloads import paths
from whatloads.checks.budget.layout import Layout
from whatloads.checks.ignore_list import gitignore_lines
from whatloads.engine.cost_probe import CostProbe, ScopedFile
from whatloads.formats.globs import gitignore
from whatloads.formats.globs.engine import GlobError, may_match
from whatloads.globs.file_set import FileSet
from whatloads.globs.rules import index_of
from whatloads.model import Context
from whatloads.project import Project
from whatloads.scenario import Scenario

# Every agent reads a text file in full if it is within these limits.
_MOST_BYTES = 20_000
_MOST_LINES = 1999
_LONGEST_LINE = 1999
_CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def files_matching(files: Iterable[str], pattern: str) -> list[str]:
    """Match as git would match a line of the root's .gitignore, but expand braces. Raises `GlobError`."""
    parsed = map(gitignore.parse_line, gitignore_lines(pattern))
    lines = [line for line in parsed if line and not line.negated]

    def matches(path: str, *, is_folder: bool) -> bool:
        parent, slash, name = path.rpartition("/")
        if any(line.matches(parent + slash, name, is_folder, ignore_case=False) for line in lines):
            return True
        return bool(parent) and matches_folder(parent)

    @cache
    def matches_folder(folder: str) -> bool:
        return matches(folder, is_folder=True)

    likely = (file for file in files if any(may_match(line.required_text, file) for line in lines))
    return [file for file in likely if matches(file, is_folder=False)]


class Chat(NamedTuple):
    context: Context
    files: Sequence[str]
    """The files that load the same as the one that is attached, which is among them."""


class EachFile:
    """Works for one agent in one working directory. The files' paths count from the root."""

    def __init__(
        self, project: Project, scenario: Scenario, listed: Sequence[str], attach: Callable[[str, CostProbe], Context]
    ) -> None:
        """`listed` has the absolute paths that the test names. `attach` builds the context with one file attached."""
        self._root = project.root
        self._disk = project.disk(scenario)
        self._attach = attach
        self._index = index = index_of(project.tree())
        self._layout = Layout(project.tree(), index, self._disk, index.everything, has_drafts=bool(scenario.unsaved))
        self._probe = CostProbe()
        project.measure(scenario, self._probe)
        self._scoped_at_start = frozenset(self._probe.scoped_files)
        self._special = index.of((*project.tree().candidate_files, *self._layout.links)) | self._files_at(listed)
        """The files whose own name or target can matter, so that no other file can stand for them."""

    def chats(self, files: Sequence[str]) -> Iterator[Chat]:
        """Yield chats that together stand for each of the files exactly once."""
        everything = self._index.of(files)
        pending = [[file] for file in self._index.paths(everything & self._special)]
        for group in self._by_location(everything - self._special):
            pending += self._by_contents(self._index.paths(group))
        while pending:
            alike = pending.pop()
            probe = CostProbe()
            context = self._attach(alike[0], probe)
            same, others = self._split_further(alike, context, probe)
            yield Chat(context, same)
            pending += others

    def _by_location(self, files: FileSet) -> list[FileSet]:
        layout, probe = self._layout, self._probe
        regions = [region.files & files for region in layout.regions(probe.nested_names).starting_with("")]
        reaches = [layout.starting_with(prefix) for prefix in layout.from_root(probe.reach)]
        return _split(regions, [*reaches, *self._matches(self._scoped_at_start)])

    def _by_contents(self, files: Sequence[str]) -> list[list[str]]:
        """Group the files that an agent reads in the same way. The largest of each group comes first."""
        refuses = self._probe.refuses
        sizes_by_kind: dict[Hashable, dict[str, int]] = {}
        for file in files:
            path = paths.child(self._root, file)
            try:
                data = self._disk.content(path).data
            except OSError:
                sizes_by_kind[file] = {file: 0}
                continue
            kind = (paths.extension(file), refuses is not None and refuses(path), _is_short_text(data) or data)
            sizes_by_kind.setdefault(kind, {})[file] = len(data)
        return [sorted(sizes, key=sizes.__getitem__, reverse=True) for sizes in sizes_by_kind.values()]

    def _split_further(self, alike: list[str], context: Context, probe: CostProbe) -> tuple[list[str], list[list[str]]]:
        """Return the files for which the chat with the first one stands, and groups of the others."""
        first, *rest = alike
        if not rest:
            return alike, []
        # A file that the chat loads is not loaded a second time when it is attached itself.
        loaded = self._files_at(context.naming.locate(file_status.path) for file_status in context.files)
        # A smaller file may leave more room for what it loads.
        if probe.is_partial or self._index.contains(loaded, first):
            return [first], [rest]
        group = self._index.of(alike)
        others = [[file] for file in self._index.paths(group & loaded)]
        same = []
        nested_matches = self._matches(set(probe.scoped_files) - self._scoped_at_start)
        for part in _split([group - loaded], nested_matches):
            members = set(self._index.paths(part))
            largest_first = [file for file in alike if file in members]
            if first in members:
                same = largest_first
            else:
                others.append(largest_first)
        return same, others

    def _matches(self, scoped_files: Iterable[ScopedFile]) -> Iterator[FileSet]:
        for scoped in scoped_files:
            try:
                yield self._layout.matching(scoped)
            except GlobError:  # Nothing is known of these patterns, so no two files may be taken for alike.
                yield from (self._index.of([file]) for file in self._index.files)

    def _files_at(self, absolute_paths: Iterable[str]) -> FileSet:
        """Return those of the paths, and of their targets, that are files of the repository."""
        names = {name for path in absolute_paths for name in (path, self._disk.real(path))}
        return self._index.of(paths.relative(name, self._root) for name in names if paths.is_within(name, self._root))


def _split(groups: Sequence[FileSet], dividers: Iterable[FileSet]) -> list[FileSet]:
    """Split the groups until each lies wholly inside or wholly outside each divider."""
    parts = [group for group in groups if group]
    for divider in set(dividers):
        parts = [part for group in parts for part in (group & divider, group - divider) if part]
    return parts


def _is_short_text(data: bytes) -> bool:
    if not data.strip() or len(data) > _MOST_BYTES or _CONTROL_CHARACTER.search(data):
        return False
    lines = data.splitlines()
    is_utf8 = data.isascii() or "\ufffd" not in data.decode(errors="replace")
    return is_utf8 and len(lines) <= _MOST_LINES and max(map(len, lines)) <= _LONGEST_LINE
