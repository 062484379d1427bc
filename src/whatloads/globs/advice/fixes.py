"""This module searches for the cheapest combination of corrections after which a pattern matches a file."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from whatloads.formats.globs.dialects import Patterns
from whatloads.globs import syntax
from whatloads.globs.advice.matcher import RuleMatcher
from whatloads.globs.advice.mistakes import CORRECTORS, Corrector, Cost, TargetFile
from whatloads.globs.advice.suggestion import PatternSuggestion, sentence

_MOST_CANDIDATES = 96
_HIGHEST_COST = 14


class PatternFix(NamedTuple):
    """The result of one or more corrections to one pattern."""

    cost: int
    causes: tuple[str, ...]
    patterns: Patterns
    kept: Patterns = ()
    """These stay beside `patterns`, because a correction only added to them."""


def cheapest_fix(pattern: str, target: TargetFile, *, may_add_file_type: bool = True) -> PatternFix | None:
    """Return the cheapest fix that matches the file, or None. As it is the cheapest, each of its causes is needed."""
    if len(pattern) > syntax.LONGEST_ANALYSED or pattern.startswith("!"):
        return None
    unchanged = PatternFix(cost=0, causes=(), patterns=(pattern,))
    candidates = [unchanged]
    for corrector in CORRECTORS:
        candidates += [longer for fix in candidates for longer in _extend(fix, corrector, target, may_add_file_type)]
        candidates = sorted(candidates, key=lambda fix: fix.cost)[:_MOST_CANDIDATES]
    return next((fix for fix in candidates if fix is not unchanged and target.is_matched_by(fix.patterns)), None)


def _extend(fix: PatternFix, corrector: Corrector, target: TargetFile, may_add_file_type: bool) -> Iterator[PatternFix]:
    """Yield the fix with each correction that the corrector proposes.

    If the fix has expanded braces, all of its patterns share the same mistake, so they are corrected together.
    """
    proposals = [
        [correction for correction in corrector(pattern, target) if correction.patterns != (pattern,)]
        for pattern in fix.patterns
    ]
    for corrections in zip_longest(*proposals):
        first = next(correction for correction in corrections if correction)
        if fix.cost + first.cost > _HIGHEST_COST or (first.cost is Cost.FILE_TYPE and not may_add_file_type):
            continue
        corrected: list[str] = []
        for pattern, correction in zip(fix.patterns, corrections, strict=True):
            corrected += correction.patterns if correction else [pattern]
        patterns = tuple(dict.fromkeys(corrected))
        if all(patterns) and len(patterns) <= syntax.MOST_CHOICES:
            kept = fix.kept + fix.patterns if first.keeps_original else fix.kept
            yield PatternFix(fix.cost + first.cost, (*fix.causes, first.cause), patterns, kept)


def apply_fix(matcher: RuleMatcher, patterns: Patterns, position: slice, fix: PatternFix) -> PatternSuggestion | None:
    """Suggest the rule's whole list with one pattern fixed, or return None if that list is too complex.

    The old pattern stays too if the rule would lose files without it.
    """
    replacement = tuple(dict.fromkeys(fix.kept + fix.patterns))
    new_patterns = syntax.replaced(patterns, position, replacement)
    new_files = matcher.select(new_patterns)
    if new_files is None:
        return None
    old_files = matcher.select(patterns)
    if old_files and old_files - new_files:
        new_patterns = syntax.replaced(patterns, position, tuple(dict.fromkeys(patterns[position] + replacement)))
        new_files = matcher.select(new_patterns)
        if new_files is None:
            return None
    return PatternSuggestion(sentence(*fix.causes), new_patterns, len(new_files))
