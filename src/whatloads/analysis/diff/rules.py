"""Finds the source files that gain or lose a rule between two sides."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.analysis.deferred_files import nested_folder
from whatloads.analysis.diff.omissions import Cause, NotCompared
from whatloads.analysis.diff.sides import Side
from whatloads.analysis.diff.text import Texts
from whatloads.formats.globs.dialects import Patterns
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule, rules_of
from whatloads.model import Context, Status

AppliesTo = Rule | str | None
"""Where a file applies: by a rule's patterns, below a nested file's folder (from the root), or nowhere."""


class PatternChange(NamedTuple):
    before: Patterns
    after: Patterns


class RuleChange(NamedTuple):
    path: str
    gained: tuple[str, ...]
    """The files of both sides to which it applies only now, because it changed or they moved."""
    lost: tuple[str, ...]
    new_files: tuple[str, ...]
    """The new files to which it applies."""
    scopes: PatternChange | None
    """Its patterns before and after, if they differ. That is a change even if no existing file is affected."""
    tokens: int
    """What it adds when it applies, or added if it no longer does."""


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

    @property
    def has_moves(self) -> bool:
        """Whether a file has moved, which can make it gain or lose a rule that has not changed."""
        return bool(self._moves)

    def changes(self, before: Texts, after: Texts) -> Iterator[RuleChange]:
        old, new = (dict(_where_files_apply(texts.side, texts.context)) for texts in (before, after))
        for path in sorted(old.keys() | new.keys()):
            was, now = old.get(path), new.get(path)
            if _is_scoped(was) or _is_scoped(now):
                change = self._change(path, was, now)
                if change.gained or change.lost or change.new_files or change.scopes:
                    yield change._replace(tokens=_tokens(after, path) or _tokens(before, path))

    def _change(self, path: str, was: AppliesTo, now: AppliesTo) -> RuleChange:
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
            path, _sorted_without(gained, path), _sorted_without(lost, path), new_files, _scopes(was, now), tokens=0
        )

    def _select(self, index: FileIndex, applies_to: AppliesTo) -> FileSet:
        if not isinstance(applies_to, Rule):
            return FileSet() if applies_to is None else index.under(applies_to)
        try:
            return applies_to.select(index)
        except GlobError as error:
            reason = f"The files that gain or lose this rule are unknown, because {error}."
            self.given_up[applies_to.path] = NotCompared(applies_to.path, Cause.LIMIT, None, reason)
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


def _where_files_apply(side: Side, context: Context) -> Iterator[tuple[str, AppliesTo]]:
    """Yield each nested instruction file and each rule, with where it applies."""
    for file_status in context.files:
        waits = file_status.status is Status.WAITING or any(part.trigger for part in context.parts_of(file_status.path))
        folder = nested_folder(context, file_status.path) if waits and not file_status.link else None
        if folder and not paths.is_within(context.scenario.working_dir, folder):
            yield file_status.path, paths.relative(folder, context.naming.root)
    yield from ((rule.path, rule) for rule in rules_of(side.project, context, with_tokens=False))


def _tokens(side: Texts, path: str) -> int:
    return side.tokens_later(path) or side.context.tokens_of(path)


def _is_scoped(applies_to: AppliesTo) -> bool:
    return not applies_to.loads_anyway if isinstance(applies_to, Rule) else applies_to is not None


def _what_decides_matches(applies_to: AppliesTo) -> object:
    if isinstance(applies_to, Rule):
        return (
            applies_to.scope.patterns,
            applies_to.scope.reach,
            applies_to.base,
            applies_to.nested_in,
            applies_to.matches_in,
        )
    return applies_to


def _scopes(was: AppliesTo, now: AppliesTo) -> PatternChange | None:
    if isinstance(was, Rule) and isinstance(now, Rule) and was.scope.patterns != now.scope.patterns:
        return PatternChange(was.scope.patterns, now.scope.patterns)
    return None


def _sorted_without(files: Iterable[str], rule: str) -> tuple[str, ...]:
    return tuple(sorted(file for file in files if file != rule))
