"""Finds by how many tokens the chat with each attachment differs between two sides, from one working directory.

The files are split into groups that neither side's `CostProbe` tells apart, and one file of each group is attached
on both sides. The budget's upper bounds cannot skip a group here, because they do not bound a difference.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from whatloads import paths
from whatloads.checks.budget.layout import Layout, Regions
from whatloads.checks.budget.worst_case import NewChat
from whatloads.engine.cost_probe import CostProbe, ScopedFile
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import is_binary
from whatloads.globs.file_set import FileSet, WeightedFiles
from whatloads.model import LimitHit, Measurement, Owner
from whatloads.project import Project
from whatloads.scenario import Scenario

_LONGEST_WHOLE_READ = 2000
"""An agent's read tool may cut a file with more lines than this, or a line with more characters."""


class Detail(Enum):
    """What tells two attachments apart."""

    EVERYTHING = auto()
    UNREAD_TEXT = auto()
    """Only what makes the agent read further files. That is enough if no file that it has read so far has changed."""
    CHANGES = auto()
    """Only the changed rules and folders, which gives an estimate."""


class TooManyTrialsError(Exception):
    pass


@dataclass(frozen=True)
class Chats:
    """One side's chats in one working directory."""

    project: Project
    layout: Layout
    new: NewChat

    @classmethod
    def started(cls, project: Project, layout: Layout, scenario: Scenario) -> "Chats":
        probe = CostProbe()
        return cls(project, layout, NewChat(project.measure(replace(scenario, attachments=()), probe), probe))

    def attach(self, path: str) -> tuple[Measurement, CostProbe]:
        probe = CostProbe()
        scenario = replace(self.new.prompt.scenario, attachments=(paths.child(self.project.root, path),))
        return self.project.measure(scenario, probe), probe

    def refuses(self, path: str) -> bool:
        refuses = self.new.probe.refuses
        return refuses is not None and refuses(paths.child(self.project.root, path))


class ChangedFiles(NamedTuple):
    """What is known about the change before any file is attached. Paths count from the root."""

    folders: frozenset[str]
    """The folders that hold a changed file of an agent's, at any depth."""
    may_include_settings: bool
    links: FileSet
    """The files that are symlinks on either side."""


class _Trial(NamedTuple):
    """What attaching one file on both sides shows."""

    tokens: int
    is_partial: bool
    scoped_files: frozenset[ScopedFile]
    """The scoped files that lie in the folders on its way."""
    loaded_files: frozenset[str]
    loads_anything: bool
    changed_files: frozenset[str | None]
    """The files whose text it loads on one side only, or in another form."""


class AttachmentSearch:
    def __init__(
        self,
        before: Chats,
        after: Chats,
        changed: ChangedFiles,
        detail: Detail,
        most_trials: int | None,
        tick: Callable[[], None],
    ) -> None:
        self.limits_hit: dict[LimitHit, None] = {}
        self._sides = before, after
        self._layout = after.layout
        self._index = after.layout.index
        self._changed = changed
        self._detail = detail
        self._most_trials = most_trials
        self._tick = tick
        self._new_chat_change = after.new.prompt.tokens - before.new.prompt.tokens
        self._scoped_at_start = frozenset((*before.new.probe.scoped_files, *after.new.probe.scoped_files))
        self._texts_at_start = [_user_texts(side.new.prompt) for side in self._sides]
        self._trials: dict[str, _Trial] = {}

    def changes(self, files: FileSet) -> Iterator[WeightedFiles]:
        """Yield groups of these files with their change in tokens. Files that load nothing may be left out.

        Raises `TooManyTrialsError`.
        """
        pending = self._first_groups(files)
        while pending:
            group = pending.pop()
            path = next(self._layout.plainest_first(group))
            if all(side.refuses(path) for side in self._sides):
                pending += [part for part in self._by_refusal(group) if not self._index.contains(part, path)]
                continue
            trial = self._try(path)
            parts = self._split_further(group, path, trial)
            if len(parts) > 1:
                pending += parts
            else:
                yield WeightedFiles(group, trial.tokens)

    def _first_groups(self, files: FileSet) -> list[FileSet]:
        """Split the files by all that the two new chats say."""
        probes = [side.new.probe for side in self._sides]
        prefixes = self._layout.from_root(prefix for probe in probes for prefix in probe.reach)
        reaches = [self._layout.starting_with(prefix) for prefix in prefixes]
        reachable = FileSet.union(reaches)
        links = FileSet()
        if any(probe.follows_links for probe in probes):
            links = files & self._changed.links

        groups = [region & files & reachable - links for region in self._regions()]
        groups = self._split(groups, [*reaches, *self._matches(self._telling_scoped_files())])
        return groups + self._one_by_one(self._index.paths(links))

    def _regions(self) -> list[FileSet]:
        folders = {folder for side in self._sides for folder in side.layout.folders_with(side.new.probe.nested_names)}
        if self._detail is Detail.CHANGES:
            folders &= self._changed.folders
        return [region.files for region in Regions(self._index, folders, self._layout.attachable).starting_with("")]

    def _telling_scoped_files(self) -> Iterable[ScopedFile]:
        if self._detail is Detail.CHANGES:
            before, after = (set(side.new.probe.scoped_files) for side in self._sides)
            return before ^ after
        if self._detail is Detail.UNREAD_TEXT:
            return [scoped for scoped in self._scoped_at_start if scoped.text is None]
        return self._scoped_at_start

    def _split_further(self, group: FileSet, path: str, trial: _Trial) -> list[FileSet]:
        """Split a group by the first thing that keeps the file which was tried from standing for all of it."""
        if len(group) == 1:
            return [group]
        by_nested_rules = self._split([group], self._matches(trial.scoped_files))
        if len(by_nested_rules) > 1 or self._detail is Detail.CHANGES:
            return by_nested_rules

        is_refused_once = any(side.refuses(path) for side in self._sides)
        is_affected = bool(trial.changed_files) or trial.tokens != self._new_chat_change
        if is_refused_once or is_affected or (trial.loads_anything and self._changed.may_include_settings):
            by_refusal = self._by_refusal(group)
            if len(by_refusal) > 1:
                return by_refusal

        exceptions = {path} if trial.is_partial else set()
        if is_affected:
            exceptions |= trial.loaded_files  # A file that is attached itself is not loaded a second time.
        scoped_paths = {self._shown(scoped.path) for scoped in self._scoped_at_start | trial.scoped_files}
        if trial.is_partial or trial.changed_files - scoped_paths:
            exceptions.update(self._read_in_part(group))
        apart = self._index.of(exceptions) & group
        return [part for part in (group - apart, *self._one_by_one(self._index.paths(apart))) if part]

    def _read_in_part(self, group: FileSet) -> Iterator[str]:
        """Yield the files whose own contents make the agent load less of a nested file.

        That takes a read which fails or leaves too little room. So among files of one kind, it holds for none that is
        smaller than a file for which it does not hold.
        """
        project = self._sides[1].project
        sizes_by_kind: dict[Hashable, dict[str, int]] = {}
        for path in self._index.paths(group):
            try:
                data = project.disk().content(paths.child(project.root, path)).data
            except OSError:
                data = b""
            sizes_by_kind.setdefault(_kind_of(path, data), {})[path] = len(data)
        for sizes in sizes_by_kind.values():
            for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
                if not self._try(path).is_partial:
                    break
                yield path

    def _by_refusal(self, group: FileSet) -> list[FileSet]:
        by_answers: dict[tuple[bool, ...], list[str]] = {}
        for path in self._index.paths(group):
            by_answers.setdefault(tuple(side.refuses(path) for side in self._sides), []).append(path)
        return [self._index.of(files) for files in by_answers.values()]

    def _one_by_one(self, files: Iterable[str]) -> list[FileSet]:
        return [self._index.of([path]) for path in files]

    def _matches(self, scoped_files: Iterable[ScopedFile]) -> set[FileSet]:
        matches = set()
        for scoped in scoped_files:
            try:
                matches.add(self._layout.matching(scoped))
            except GlobError as error:
                self.limits_hit[LimitHit(self._shown(scoped.path), error.limit)] = None
        return matches

    def _split(self, groups: Sequence[FileSet], dividers: Iterable[FileSet]) -> list[FileSet]:
        """Split the groups until each lies wholly inside or wholly outside each divider."""
        groups = [group for group in groups if group]
        everything = FileSet.union(groups)
        for divider in dividers:
            if divider & everything:
                groups = [part for group in groups for part in (group & divider, group - divider) if part]
                self._check_count(len(groups))
        return list(groups)

    def _try(self, path: str) -> _Trial:
        if path not in self._trials:
            self._check_count(len(self._trials) + 1)
            self._tick()
            self._trials[path] = self._attach(path)
        return self._trials[path]

    def _attach(self, path: str) -> _Trial:
        (before, old_probe), (after, new_probe) = (side.attach(path) for side in self._sides)
        self.limits_hit.update(dict.fromkeys((*before.limits_hit, *after.limits_hit)))
        old, new = _user_texts(before) - self._texts_at_start[0], _user_texts(after) - self._texts_at_start[1]
        return _Trial(
            tokens=after.tokens - before.tokens,
            is_partial=old_probe.is_partial or new_probe.is_partial,
            scoped_files=frozenset((*old_probe.scoped_files, *new_probe.scoped_files)) - self._scoped_at_start,
            loaded_files=frozenset(file for file, _ in old | new if file),
            loads_anything=bool(old or new),
            changed_files=frozenset(file for file, _ in old ^ new),
        )

    def _check_count(self, trials: int) -> None:
        if self._most_trials is not None and trials > self._most_trials:
            raise TooManyTrialsError

    def _shown(self, path: str) -> str:
        return self._sides[1].project.naming.show(path)


def _user_texts(prompt: Measurement) -> set[tuple[str | None, str]]:
    return {(part.path, part.text) for part in prompt.parts if part.owner is Owner.USER}


def _kind_of(path: str, data: bytes) -> Hashable:
    """Files of one kind are read in the same way. A file that may be cut is a kind of its own."""
    if not data or is_binary(data):
        return paths.extension(path), "binary" if data else "empty"
    lines = data.split(b"\n")
    if max(len(lines), *map(len, lines)) > _LONGEST_WHOLE_READ:
        return path
    return paths.extension(path), "text"
