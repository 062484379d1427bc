"""This module explains why a rule's patterns miss one file, and suggests patterns that match it."""

from collections.abc import Iterable, Iterator

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import GlobError
from whatloads.globs import syntax
from whatloads.globs.advice import dialect_features
from whatloads.globs.advice.fixes import apply_fix, cheapest_fix
from whatloads.globs.advice.matcher import RuleMatcher
from whatloads.globs.advice.mistakes import TargetFile
from whatloads.globs.advice.nearest_miss import describe_nearest_miss
from whatloads.globs.advice.suggestion import PatternSuggestion, quote, sentence
from whatloads.globs.index import FileIndex

_MOST_SUGGESTIONS = 3
_MOST_FIXES_TRIED = 6
_MOST_PATTERNS = 64
_COST_TOLERANCE = 2
"""A fix is suggested only if it costs at most this much more than the cheapest."""


def explain(index: FileIndex, dialect: Dialect, patterns: Patterns, base: str, path: str) -> list[PatternSuggestion]:
    """Return suggestions, the best first, or none if the patterns match the file.

    `path` is absolute or relative to the index's root, and the file need not exist.
    """
    target = TargetFile(RuleMatcher(index, dialect, base), paths.join(index.root, path))
    if target.is_matched_by(patterns):
        return []
    if _is_folder(index, base, target.absolute_path):
        return [PatternSuggestion("This is a folder, and patterns match only files.")]
    miss = _MissedFile(target, patterns)
    if not paths.is_within(target.absolute_path, base) and not dialect_features.ignores_base(dialect):
        folder = "the repository" if base == index.root else quote(paths.Naming(index.root, None).show(base), 40)
        return miss.add_a_pattern(f"the path is outside {folder}, to which the patterns are relative")
    return miss.undo_a_negation() or miss.fix_a_pattern() or miss.add_a_pattern(miss.cause())


def _is_folder(index: FileIndex, base: str, path: str) -> bool:
    if paths.is_within(base, path):
        return True
    return paths.is_within(path, index.root) and bool(index.under(paths.relative(path, index.root)))


class _MissedFile:
    """Each public method tries one way to make the patterns match the file."""

    def __init__(self, target: TargetFile, patterns: Patterns) -> None:
        self._target = target
        self._matcher = target.matcher
        self._patterns = patterns
        self._written = syntax.as_written(patterns)[:_MOST_PATTERNS]
        self._exact_pattern = target.matcher.escape(target.path)

    def undo_a_negation(self) -> list[PatternSuggestion]:
        negations = [pattern for pattern in dict.fromkeys(self._patterns) if pattern.startswith("!")]
        positive = tuple(pattern for pattern in self._patterns if pattern not in negations)
        if not negations or not self._target.is_matched_by(positive):
            return []
        excluding = [pattern for pattern in negations if not self._target.is_matched_by((*positive, pattern))]
        excluding = excluding or negations
        remaining = tuple(pattern for pattern in self._patterns if pattern not in excluding)
        removed = self._suggest(f"{quote(excluding[0], 44)} excludes the file", remaining)
        overridden = self._suggest(
            "or keep that pattern, and include this file again", (*self._patterns, self._exact_pattern)
        )
        return self._confirmed([removed, overridden])

    def fix_a_pattern(self) -> list[PatternSuggestion]:
        return self._confirmed(self._fixed_lists())

    def add_a_pattern(self, cause: str) -> list[PatternSuggestion]:
        """Suggest a pattern for the file's type in its folder, and one for the file alone."""
        folder, _, name = self._exact_pattern.rpartition("/")
        stem, _, extension = name.rpartition(".")
        additions = [self._exact_pattern]
        if folder and stem and extension.isalnum():
            additions.insert(0, f"{folder}/*.{extension}")
        suggestions = self._confirmed(self._suggest(cause, (*self._patterns, pattern)) for pattern in additions)
        if len(suggestions) == 2:
            suggestions[1] = suggestions[1]._replace(reason="Or add only this file's path.")
        return suggestions or [PatternSuggestion(sentence(cause))]

    def cause(self) -> str:
        """Return a clause that says why the file is missed, for the case that no fix helps."""
        for written in self._written:
            try:
                self._matcher.dialect.matches((written.text,), self._matcher.base, self._target.absolute_path)
            except GlobError as error:
                return f"{quote(written.text, 16)} cannot be used: {error.short_cause}"
        if not self._patterns:
            return "there is no pattern yet"
        if all(pattern.startswith("!") for pattern in self._patterns):
            return 'every pattern starts with "!", and none includes this file'
        nearest = describe_nearest_miss([written.text for written in self._written], self._target.path)
        return nearest or f"no pattern matches {quote(self._target.path, 60)}"

    def _fixed_lists(self) -> Iterator[PatternSuggestion | None]:
        fixes = []
        for position, pattern in self._written:
            if fix := cheapest_fix(pattern, self._target):
                fixes.append((position, fix))
        fixes.sort(key=lambda pair: pair[1].cost)
        for position, fix in fixes[:_MOST_FIXES_TRIED]:
            _, cheapest = fixes[0]
            if fix.cost <= cheapest.cost + _COST_TOLERANCE:
                yield apply_fix(self._matcher, self._patterns, position, fix)

    def _suggest(self, cause: str, patterns: Patterns) -> PatternSuggestion | None:
        files = self._matcher.select(patterns) if self._target.is_matched_by(patterns) else None
        return None if files is None else PatternSuggestion(sentence(cause), patterns, len(files))

    def _confirmed(self, suggestions: Iterable[PatternSuggestion | None]) -> list[PatternSuggestion]:
        """Return the first few distinct suggestions that do match the file."""
        by_patterns: dict[frozenset[str], PatternSuggestion] = {}
        for suggestion in suggestions:
            if suggestion and suggestion.patterns and self._target.is_matched_by(suggestion.patterns):
                by_patterns.setdefault(frozenset(suggestion.patterns), suggestion)
            if len(by_patterns) == _MOST_SUGGESTIONS:
                break
        return list(by_patterns.values())
