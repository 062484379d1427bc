"""Finds the source files that gain or lose a rule between two sides."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.analysis.deferred_files import nested_folder
from whatloads.analysis.diff.omissions import Cause, NotCompared
from whatloads.analysis.diff.sides import Side
from whatloads.formats.globs.dialects import Patterns
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule, rules_of
from whatloads.model import Context, Status

Span = Rule | str | None
"""Where a file applies: by a rule's patterns, below a nested file's folder (from the root), or nowhere."""


class RuleChange(NamedTuple):
    path: str
    gained: tuple[str, ...]
    """The files of both sides to which it applies only now, because it changed or they moved."""
    lost: tuple[str, ...]
    new_files: tuple[str, ...]
    """The new files to which it applies."""
    scopes: tuple[Patterns, Patterns] | None
    """Its patterns before and after, if they differ. That counts even where no file of today is touched."""


class SourceFiles:
    def __init__(self, before: Side, after: Side) -> None:
        self._sides = before, after
        self._root = after.project.root
        old, new = before.store.files, after.store.files
        self._added = new.keys() - old.keys()
        removed = old.keys() - new.keys()
        # A moved file is recognized by its blob, if no other added or removed file has that blob.
        blob_counts = Counter([*(old[path].id for path in removed), *(new[path].id for path in self._added)])
        origins = {old[path].id: path for path in removed if blob_counts[old[path].id] == 2}
        self._moves = {path: origins[new[path].id] for path in self._added if new[path].id in origins}
        self.given_up: dict[str, NotCompared] = {}
        """The rules whose patterns could not be matched, by path."""

    def changes(self, before: Context, after: Context) -> Iterator[RuleChange]:
        old, new = dict(_spans(self._sides[0], before)), dict(_spans(self._sides[1], after))
        for path in sorted(old.keys() | new.keys()):
            was, now = old.get(path), new.get(path)
            if _is_scoped(was) or _is_scoped(now):
                change = self._change(path, was, now)
                if change.gained or change.lost or change.new_files or change.scopes:
                    yield change

    def _change(self, path: str, was: Span, now: Span) -> RuleChange:
        gained: list[str] = []
        lost: list[str] = []
        if _what_decides_matches(was) != _what_decides_matches(now):
            old, new = self._select(self._kept, was), self._select(self._kept, now)
            gained, lost = self._kept.paths(new - old), self._kept.paths(old - new)
        arrived = set(self._added_index.paths(self._select(self._added_index, now))) if self._added else set()
        if self._moves:
            left = set(self._moved_from_index.paths(self._select(self._moved_from_index, was)))
            gained += [file for file in arrived & self._moves.keys() if self._moves[file] not in left]
            lost += [file for file, origin in self._moves.items() if origin in left and file not in arrived]
        new_files = _sorted_without(arrived - self._moves.keys(), path)
        return RuleChange(
            path, _sorted_without(gained, path), _sorted_without(lost, path), new_files, _scopes(was, now)
        )

    def _select(self, index: FileIndex, span: Span) -> FileSet:
        if not isinstance(span, Rule):
            return FileSet() if span is None else index.under(span)
        try:
            return span.select(index)
        except GlobError as error:
            reason = f"The files that gain or lose this rule are unknown, because {error}."
            self.given_up[span.path] = NotCompared(span.path, Cause.LIMIT, None, reason)
            return FileSet()

    @cached_property
    def _kept(self) -> FileIndex:
        """The files that both sides have."""
        before, after = (side.store.files for side in self._sides)
        return FileIndex(self._root, [path for path in after if path in before])

    @cached_property
    def _added_index(self) -> FileIndex:
        return FileIndex(self._root, list(self._added))

    @cached_property
    def _moved_from_index(self) -> FileIndex:
        return FileIndex(self._root, list(self._moves.values()))


def _spans(side: Side, context: Context) -> Iterator[tuple[str, Span]]:
    """Yield each nested instruction file and each rule, with where it applies."""
    for file_status in context.files:
        waits = file_status.status is Status.WAITING or any(part.trigger for part in context.parts_of(file_status.path))
        folder = nested_folder(context, file_status.path) if waits and not file_status.link else None
        if folder and not paths.is_within(context.scenario.working_dir, folder):
            yield file_status.path, paths.relative(folder, context.naming.root)
    yield from ((rule.path, rule) for rule in rules_of(side.project, context, with_tokens=False))


def _is_scoped(span: Span) -> bool:
    return not span.loads_anyway if isinstance(span, Rule) else span is not None


def _what_decides_matches(span: Span) -> object:
    if isinstance(span, Rule):
        return span.scope.patterns, span.scope.reach, span.base, span.nested_in, span.matches_in
    return span


def _scopes(was: Span, now: Span) -> tuple[Patterns, Patterns] | None:
    if isinstance(was, Rule) and isinstance(now, Rule) and was.scope.patterns != now.scope.patterns:
        return was.scope.patterns, now.scope.patterns
    return None


def _sorted_without(files: Iterable[str], rule: str) -> tuple[str, ...]:
    return tuple(sorted(file for file in files if file != rule))
