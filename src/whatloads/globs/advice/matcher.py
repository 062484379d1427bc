"""Advice tries out many patterns, some of them too complex. This module tries them without raising `GlobError`."""

from dataclasses import dataclass

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.advice import dialect_features
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex


@dataclass(frozen=True)
class RuleMatcher:
    """This matches patterns as they would be matched in one rule."""

    index: FileIndex
    dialect: Dialect
    base: str
    """The rule's patterns are relative to this absolute folder."""

    def matches(self, patterns: Patterns, path: str) -> bool:
        """Return whether the patterns match an absolute path. Patterns that are too complex match nothing."""
        return dialect_features.matches(self.dialect, patterns, self.base, path)

    def select(self, patterns: Patterns) -> FileSet | None:
        """Return the matching files, or None if the patterns are too complex."""
        try:
            return self.index.select(self.dialect, patterns, self.base)
        except GlobError:
            return None

    def path_in_pattern(self, path: str) -> str:
        """Return an absolute path as an author would write it in one of this rule's patterns."""
        if paths.is_within(path, self.base):
            return paths.relative(path, self.base)
        if dialect_features.ignores_base(self.dialect):
            return paths.relative_if_within(path, self.index.root)
        return path

    def escape(self, path: str) -> str:
        """Return the pattern for exactly this path, as nearly as the dialect can express it."""
        return dialect_features.escape(self.dialect, path)
