"""Patterns that match no file, with the workbench's diagnosis as the fix."""

from collections.abc import Iterator

from whatloads.findings.finding import Progress
from whatloads.formats.globs.engine import GlobError, check_count
from whatloads.formats.globs.praisonai import InvalidExpressionError
from whatloads.formats.text import decode
from whatloads.globs import syntax
from whatloads.globs.advice.dead_patterns import find_fix
from whatloads.globs.advice.fixes import PatternFix
from whatloads.globs.advice.mistakes import Cost
from whatloads.globs.advice.suggestion import join_causes, quote
from whatloads.globs.coverage import ignored_prefix
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule, index_of
from whatloads.model import Code, LimitHit, Problem
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import series

_LONGEST_QUOTE = 60


class DeadGlobs:
    def __init__(self, project: Project, scenario: Scenario, progress: Progress) -> None:
        self._project = project
        self._disk = project.disk(scenario)
        self._progress = progress
        self._diagnoses: dict[tuple[str, str, tuple[str, ...]], PatternFix | None] = {}

    def problems(self, rule: Rule) -> Iterator[Problem]:
        """A dead pattern beside a live one is often there for files to come, so it counts only if it is misspelt."""
        tree = self._project.tree()
        if rule.scope.why or not tree.complete:
            return
        self._progress(rule.path)
        index, patterns = index_of(tree), rule.scope.patterns
        written = [each for each in syntax.as_written(patterns) if not each[1].startswith("!")]
        try:
            check_count(patterns)
            # Not `rule.matching`: a pattern that fits files beside the start folder serves those who start there.
            dead = [each for each in written if not index.select(rule.dialect, patterns[each[0]], rule.base)]
            dead = [each for each in dead if not ignored_prefix(tree, rule.base, each.text)]
            lives = len(dead) < len(written)
            half_dead = [each for each in written if each not in dead and syntax.trim_braces(each[1]) != each[1]]
            for place, text in dead + half_dead:
                mended = self._diagnose(index, rule, patterns[place])
                if not lives or (mended and _adds_files(index, rule, mended)):
                    yield self._problem(rule, text, mended, lives=lives, in_part=(place, text) in half_dead)
        except InvalidExpressionError:  # the agent fails on it too, and has a finding of its own
            return
        except GlobError as error:
            yield LimitHit(rule.path, error.limit).as_problem(rule.scope.line)

    def _diagnose(self, index: FileIndex, rule: Rule, pieces: tuple[str, ...]) -> PatternFix | None:
        key = (rule.dialect.id, rule.base, pieces)
        if key not in self._diagnoses:
            self._progress(rule.path)
            self._diagnoses[key] = find_fix(index, rule.dialect, rule.base, pieces)
        return self._diagnoses[key]

    def _problem(self, rule: Rule, pattern: str, mended: PatternFix | None, *, lives: bool, in_part: bool) -> Problem:
        effect = "the files that it was meant for do not bring this rule" if lives else "nothing brings this rule"
        message = f"{'One choice in ' * in_part}{quote(pattern, _LONGEST_QUOTE)} matches no file, so {effect}."
        fix = "Correct the pattern, or delete the rule if its files are gone."
        if mended:
            better = series((quote(each, 2 * _LONGEST_QUOTE) for each in mended.kept + mended.patterns), most=4)
            fix = f"Write {better}: {join_causes(mended.causes)}."
        is_assumption = lives and mended is not None and mended.cost > Cost.NOTATION
        return Problem(
            Code.DEAD_GLOB, rule.path, f"pattern:{pattern}", message, fix, self._line(rule, pattern), is_assumption
        )

    def _line(self, rule: Rule, pattern: str) -> int | None:
        """Its own in a list; else, as when braces were expanded, the key's."""
        first = rule.scope.line or 1
        try:
            lines = self._disk.content(self._project.naming.locate(rule.path)).parsed(decode).split("\n")
        except OSError:
            return rule.scope.line
        holding = []
        for number, line in enumerate(lines[first - 1 :], first):
            if number > first and line.startswith("---"):
                break
            if pattern in line:
                holding.append((len(line.strip()), number))
        return min(holding)[1] if holding else rule.scope.line


def _adds_files(index: FileIndex, rule: Rule, mended: PatternFix) -> bool:
    return bool(rule.matching(index, mended.patterns) - rule.select(index))
