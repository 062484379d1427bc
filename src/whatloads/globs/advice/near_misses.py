"""This module finds a rule that nearly matches a file, and a pattern that misses the files which its rule is about."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.engine.scoping import Reach
from whatloads.globs import syntax
from whatloads.globs.advice.fixes import PatternFix, cheapest_fix
from whatloads.globs.advice.matcher import RuleMatcher
from whatloads.globs.advice.mistakes import Cost, TargetFile
from whatloads.globs.advice.suggestion import join_causes
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.globs.name_shapes import shapes_of
from whatloads.globs.rules import Rule

_MOST_PATTERNS = 64
_FILES_IN_A_FOLDER = re.compile(r"(?P<folder>(?:.*/)?(?P<name>[^/*]+))/(?P<files>\*[^/*]*)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HELPER_WORDS = frozenset(("config", "conftest", "fixture", "helper", "root", "setup", "support", "top", "util"))
"""One of these words in a rule's name shows that it may be meant only for the files beside the subfolders."""
_FEWEST_MISSED = 5
_LARGEST_MATCHED_SHARE = 1 / 5


class NearMiss(NamedTuple):
    """A pattern of a rule that would match a file after a small correction."""

    rule: Rule
    file: str
    """This is an absolute path."""
    pattern: str
    fix: PatternFix

    @property
    def suggested_pattern(self) -> str:
        """What to write in place of the pattern. Commas part several patterns."""
        return ", ".join(dict.fromkeys(self.fix.kept + self.fix.patterns))

    @property
    def cause(self) -> str:
        return join_causes(self.fix.causes)


class MissedTarget(NamedTuple):
    """A pattern that stops above the subfolders in which the files that its rule is about lie."""

    miss: NearMiss
    """The correction, for the first of the missed files."""
    shape: str
    """The missed files' names have this shape, such as `*Tests.cs`."""
    missed_count: int
    matched_count: int
    """The rule matches this many files of that shape."""


def near_miss(index: FileIndex, rule: Rule, file: str, most_cost: int = Cost.SPELLING) -> NearMiss | None:
    """Return the cheapest correction after which the rule matches an absolute path, or None if it matches already."""
    folders = (rule.nested_in, rule.matches_in)
    if rule.scope.reach is not Reach.MATCHING or not all(paths.is_within(file, each) for each in folders if each):
        return None
    target, patterns = TargetFile(RuleMatcher(index, rule.dialect, rule.base), file), rule.scope.patterns
    if target.is_matched_by(patterns):
        return None
    misses = []
    for position, pattern in syntax.as_written(patterns)[:_MOST_PATTERNS]:
        fix = cheapest_fix(pattern, target, may_add_file_type=False)
        # A negation among the other patterns may still take the file out.
        if fix and fix.cost <= most_cost and target.is_matched_by(syntax.replaced(patterns, position, fix.patterns)):
            misses.append(NearMiss(rule, file, pattern, fix))
    return min(misses, key=lambda miss: miss.fix.cost, default=None)


def missed_targets(index: FileIndex, rule: Rule, is_skipped: Callable[[str], bool]) -> Iterator[MissedTarget]:
    """Yield each pattern such as `Tests/*.cs` for which there is strong evidence that `Tests/**/*.cs` was meant.

    The evidence is that most of the files in the subfolders have a word in their names that the rule's name or the
    folder's name has too, and that the rule matches few of the files which are named so. A file that `is_skipped`,
    such as a fixture, is no evidence.
    """
    rule_words = _words(paths.name(rule.path).partition(".")[0])
    if rule_words & _HELPER_WORDS:
        return
    matcher, patterns = RuleMatcher(index, rule.dialect, rule.base), rule.scope.patterns
    for position, pattern in syntax.as_written(patterns)[:_MOST_PATTERNS]:
        parts = _FILES_IN_A_FOLDER.fullmatch(pattern)
        if not parts or pattern.startswith("!") or not matcher.select(patterns[position]):
            continue
        deeper = f"{parts['folder']}/**/{parts['files']}"
        matched = matcher.select(patterns) or FileSet()
        missed = (matcher.select(syntax.replaced(patterns, position, (deeper,))) or FileSet()) - matched
        if len(missed) < _FEWEST_MISSED:
            continue
        missed_paths = [path for path in index.paths(missed) if not is_skipped(path)]
        shape = _commonest_shape(missed_paths, subjects=rule_words | _words(parts["name"]))
        targets = _with_shape(missed_paths, shape)
        matched_count = len(_with_shape(index.paths(matched), shape))
        are_most_named_so = len(targets) >= max(_FEWEST_MISSED, len(missed_paths) / 2)
        if not are_most_named_so or matched_count > len(targets) * _LARGEST_MATCHED_SHARE:
            continue
        if miss := near_miss(index, rule, paths.child(index.root, targets[0])):
            yield MissedTarget(miss, shape, len(targets), matched_count)


def _commonest_shape(files: Sequence[str], subjects: set[str]) -> str:
    """Return the commonest shape whose word is one of the subjects, or nothing."""
    counts: Counter[str] = Counter()
    for path in files:
        shapes = shapes_of(paths.name(path))
        counts.update(sorted({shapes.ending, shapes.beginning}))
    fitting = (shape for shape, _ in counts.most_common() if _words(shape.rpartition(".")[0]) & subjects)
    return next(fitting, "")


def _with_shape(files: Sequence[str], shape: str) -> list[str]:
    return [path for path in files if shape in shapes_of(paths.name(path))]


def _words(name: str) -> set[str]:
    """Return the words in lower case and without a plural's "s"."""
    return {word.lower().removesuffix("s") for word in _WORD.findall(name)}
