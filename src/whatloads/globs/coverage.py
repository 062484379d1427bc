"""This module works out which files each rule covers, which rules each file loads, and which files no rule reaches."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.tree import Tree
from whatloads.engine.scoping import Reach
from whatloads.formats.globs.engine import GlobError, check_count
from whatloads.globs.file_set import FileSet, FileTotals
from whatloads.globs.index import FileIndex, Interrupted, ShouldStop
from whatloads.globs.rules import Rule
from whatloads.wording import series

MOST_TRIED_APART = 200
"""In a rule with a negation, each pattern is judged by matching all the others, which takes quadratic time."""
_MOST_COSTLIEST = 20
_LONGEST_QUOTE = 60
_UNANCHORED_START = re.compile(r"(?:\*\*/|\./|/)*")
_GLOB_SYNTAX = re.compile(r"[*?\[{!]")


class CoverageFlag(StrEnum):
    DEAD = "dead"
    EVERYTHING = "everything"
    REDUNDANT = "redundant"
    IGNORED = "git-ignored"
    GIVEN_UP = "given-up"


class RuleCoverage(NamedTuple):
    rule: Rule
    selected: FileSet
    """The rule applies to these files."""
    counts: tuple[int, ...]
    """Each pattern alone matches this many files."""
    flag: CoverageFlag | None = None
    note: str = ""
    """These sentences explain the flag."""
    redundant: tuple[int, ...] = ()
    """The patterns at these positions could all be removed without changing what the rule matches."""


class Coverage:
    """The coverage of all of an agent's rules. A rule that always loads reaches no file and adds to no file's cost."""

    def __init__(self, index: FileIndex, rules: list[RuleCoverage]) -> None:
        self.index = index
        self.rules = rules
        scoped = [covered for covered in rules if not covered.rule.loads_anyway]
        self.reached = FileSet.union(covered.selected for covered in scoped)
        self._tokens = FileTotals((covered.selected, covered.rule.tokens) for covered in scoped)
        self.costliest = self._costliest_files()
        """These are the files that load the most tokens, each with that number."""
        self.unreached_folders = _largest_first(_unreached_folders(index, self.reached))
        """These are the topmost folders in which no file is reached, each with its number of files."""
        self.unreached_types = _largest_first(
            {extension: len(files) for extension, files in index.by_extension.items() if not files & self.reached}
        )
        """These are the extensions of which no file is reached, each with its number of files."""

    def rules_for(self, path: str) -> list[RuleCoverage]:
        """Return the rules that apply to this file, including those that always load."""
        file = self.index.of([path])
        return [covered for covered in self.rules if covered.selected & file]

    def cost(self, path: str) -> int:
        """Return the tokens of the scoped rules that this file loads."""
        return self._tokens.largest(self.index.of([path]))

    def _costliest_files(self) -> list[tuple[str, int]]:
        costliest: list[tuple[str, int]] = []
        for files, tokens in self._tokens.largest_first(self.reached):
            room = _MOST_COSTLIEST - len(costliest)
            if room == 0 or tokens == 0:
                break
            costliest += [(path, tokens) for path in self.index.paths(files, room)]
        return costliest


def cover(
    index: FileIndex, rules: Iterable[Rule], should_stop: ShouldStop = lambda: False, tree: Tree | None = None
) -> Coverage | None:
    """Measure all rules, or return None once `should_stop` returns True."""
    measured = []
    try:
        for rule in rules:
            if should_stop():
                return None
            measured.append(measure(index, rule, tree, should_stop))
    except Interrupted:
        return None
    return None if should_stop() else Coverage(index, measured)


def measure(index: FileIndex, rule: Rule, tree: Tree | None, should_stop: ShouldStop | None = None) -> RuleCoverage:
    """Measure one rule. With a `tree`, a pattern for files that git ignores counts as neither dead nor redundant.

    Raises `Interrupted` once `should_stop` returns True.
    """
    patterns = rule.scope.patterns
    try:
        check_count(patterns)
    except GlobError as error:
        return _given_up(rule, (0,) * len(patterns), "its patterns", error)
    by_pattern = []
    errors = {}
    for pattern in patterns:
        try:
            by_pattern.append(rule.matching(index, (pattern,), should_stop))
        except GlobError as error:
            by_pattern.append(FileSet())
            errors[pattern] = error
    counts = tuple(len(files) for files in by_pattern)
    if rule.scope.reach is not Reach.MATCHING:
        return _regardless_of_patterns(index, rule, counts)
    if errors:
        pattern = next(iter(errors))
        return _given_up(rule, counts, _quoted([pattern]), errors[pattern])
    try:
        selected = by_pattern[0] if len(patterns) == 1 else rule.select(index, should_stop)
        redundant = _redundant_patterns(index, rule, selected, by_pattern, should_stop)
    except GlobError as error:
        return _given_up(rule, counts, "its patterns", error)
    covered = _flagged(index, rule, selected, counts, redundant)
    if tree and covered.flag in (CoverageFlag.DEAD, CoverageFlag.REDUNDANT):
        return _excuse_ignored_patterns(covered, tree)
    return covered


def ignored_prefix(tree: Tree, base: str, pattern: str) -> str | None:
    """If git ignores a file or folder among the literal names that start a pattern, return its path from the root.

    Such a pattern matches no file of the index, and yet it is not dead.
    """
    if not paths.is_within(base, tree.root) or "" not in tree.folders:
        return None
    segments = _UNANCHORED_START.sub("", pattern, count=1).split("/")
    literal = list(takewhile(lambda segment: segment and not _GLOB_SYNTAX.search(segment), segments))
    base_names = [] if base == tree.root else paths.relative(base, tree.root).split("/")
    return tree.ignored_part("/".join(base_names + literal), is_folder=len(literal) < len(segments))


def _given_up(rule: Rule, counts: tuple[int, ...], subject: str, error: GlobError) -> RuleCoverage:
    return RuleCoverage(rule, FileSet(), counts, CoverageFlag.GIVEN_UP, f"whatloads gave up on {subject}, as {error}.")


def _regardless_of_patterns(index: FileIndex, rule: Rule, counts: tuple[int, ...]) -> RuleCoverage:
    """The rule applies always or never. That is flagged only if its author meant to scope it."""
    if rule.scope.reach is Reach.ALWAYS:
        flag, label = CoverageFlag.EVERYTHING, "Always on"
    else:
        flag, label = CoverageFlag.DEAD, "Never applied"
    # The clause follows a label, because it may start with a key that must not be capitalised.
    note = f"{label}: {rule.scope.why}." if rule.scope.why else ""
    return RuleCoverage(rule, rule.select(index), counts, flag if rule.is_scoped else None, note)


def _flagged(
    index: FileIndex, rule: Rule, selected: FileSet, counts: tuple[int, ...], redundant: list[int] | None
) -> RuleCoverage:
    if not selected:
        return RuleCoverage(rule, selected, counts, CoverageFlag.DEAD, "It matches no file.")
    flag = CoverageFlag.REDUNDANT if redundant else None
    notes = []
    if selected == index.everything:
        flag = CoverageFlag.EVERYTHING
        notes.append("It matches every file.")
    if redundant is None:
        notes.append(f"whatloads looks for redundant patterns only in a rule that has up to {MOST_TRIED_APART}.")
        redundant = []
    patterns = rule.scope.patterns
    dead = [patterns[number] for number in redundant if not counts[number] and not patterns[number].startswith("!")]
    covered_by_others = [patterns[number] for number in redundant if patterns[number] not in dead]
    if dead:
        verb = "matches" if len(set(dead)) == 1 else "match"
        notes.append(f"{_quoted(dead)} {verb} no file.")
    if covered_by_others:
        verb = "adds" if len(set(covered_by_others)) == 1 else "add"
        notes.append(f"{_quoted(covered_by_others)} {verb} nothing to the other patterns.")
    return RuleCoverage(rule, selected, counts, flag, " ".join(notes), tuple(redundant))


def _excuse_ignored_patterns(covered: RuleCoverage, tree: Tree) -> RuleCoverage:
    patterns = covered.rule.scope.patterns
    ignored = {}
    for number, count in enumerate(covered.counts):
        if count == 0 and (prefix := ignored_prefix(tree, *covered.rule.anchored(patterns[number]))):
            ignored[number] = prefix
    if not ignored:
        return covered
    redundant = tuple(number for number in covered.redundant if number not in ignored)
    note = f"git ignores {series(dict.fromkeys(ignored.values()))}, so files there are not counted."
    flag = None if covered.selected else CoverageFlag.IGNORED
    if redundant:
        note = f"{_quoted([patterns[number] for number in redundant])} can go without losing a file. {note}"
        flag = CoverageFlag.REDUNDANT
    return covered._replace(flag=flag, note=note, redundant=redundant)


def _redundant_patterns(
    index: FileIndex, rule: Rule, selected: FileSet, by_pattern: list[FileSet], should_stop: ShouldStop | None
) -> list[int] | None:
    """Return the positions of patterns that can all be removed together, or None if there are too many to tell.

    Of two patterns that match the same files, the first stays.
    """
    patterns = rule.scope.patterns
    if not selected:
        return []
    if selected == FileSet.union(by_pattern) and not any(pattern.startswith("!") for pattern in patterns):
        return _redundant_in_a_union(by_pattern)
    if len(patterns) > MOST_TRIED_APART:
        return None
    redundant: list[int] = []
    for number in reversed(range(len(patterns))):
        removed = {number, *redundant}
        others = tuple(pattern for position, pattern in enumerate(patterns) if position not in removed)
        if others and rule.matching(index, others, should_stop) == selected:
            redundant.append(number)
    return sorted(redundant)


def _redundant_in_a_union(by_pattern: list[FileSet]) -> list[int]:
    matched_earlier = [FileSet()]
    for files in by_pattern:
        matched_earlier.append(matched_earlier[-1] | files)
    redundant = []
    matched_later = FileSet()
    for number in reversed(range(len(by_pattern))):
        if by_pattern[number] - matched_earlier[number] - matched_later:
            matched_later |= by_pattern[number]
        else:
            redundant.append(number)
    return sorted(redundant)


def _quoted(patterns: Sequence[str]) -> str:
    quotes = []
    for pattern in dict.fromkeys(patterns):
        shortened = pattern if len(pattern) <= _LONGEST_QUOTE else f"{pattern[: _LONGEST_QUOTE - 1]}…"
        quotes.append(f'"{shortened}"')
    return series(quotes, most=4)


def _unreached_folders(index: FileIndex, reached: FileSet) -> Counter[str]:
    """Count the files of each topmost folder in which no file is reached."""
    reached_folders = {""}
    for folder in {_folder_of(path) for path in index.paths(reached)}:
        while folder not in reached_folders:
            reached_folders.add(folder)
            folder = _folder_of(folder)
    topmost: Counter[str] = Counter()
    for folder, count in Counter(_folder_of(path) for path in index.paths(index.everything - reached)).items():
        if folder not in reached_folders:
            while _folder_of(folder) not in reached_folders:
                folder = _folder_of(folder)
            topmost[folder] += count
    return topmost


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def _largest_first(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
