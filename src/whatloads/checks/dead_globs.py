"""Finds patterns that match no file or miss their target, and suggests the pattern that was probably meant."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whatloads.checks.finding import Progress
from whatloads.checks.ignore_list import how_to_ignore
from whatloads.engine.problems.imports import OUTSIDE_FOLDER_KEY
from whatloads.formats.globs.engine import GlobError, check_count
from whatloads.formats.globs.praisonai import InvalidExpressionError
from whatloads.formats.text import decode
from whatloads.globs import syntax
from whatloads.globs.advice.dead_patterns import find_fix
from whatloads.globs.advice.fixes import PatternFix
from whatloads.globs.advice.mistakes import Cost
from whatloads.globs.advice.near_misses import MissedTarget, missed_targets
from whatloads.globs.advice.suggestion import join_causes, quote
from whatloads.globs.coverage import ignored_prefix
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule, index_of
from whatloads.model import Code, Context, Evidence, LimitHit, Problem
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.skipped_folders import is_in_skipped_folder
from whatloads.wording import series

_LONGEST_QUOTE = 60


class DeadGlobs:
    """One instance serves all agents of an audit, because the search for a fix is slow and agents share rules."""

    def __init__(self, project: Project, scenario: Scenario, progress: Progress) -> None:
        self._project = project
        self._disk = project.disk(scenario)
        self._working_dir = project.naming.show(scenario.working_dir)
        self._progress = progress
        self._fixes: dict[tuple[str, str, tuple[str, ...]], PatternFix | None] = {}

    def problems(self, context: Context, rules: Sequence[Rule]) -> Iterator[Problem]:
        """Check some of the context's rules. Where it is only assumed how the agent reads one, the result is a hint."""
        if not rules or not self._project.tree().complete:
            return
        assumed = {notice.path for notice in context.notices if notice.is_assumption}
        assumed.update(file.path for file in context.files if file.evidence is Evidence.ASSUMED)
        has_outside_folder = any(
            problem.code is Code.OUTSIDE_IMPORT and problem.key.startswith(OUTSIDE_FOLDER_KEY)
            for problem in context.problems
        )
        for rule in rules:
            if rule.scope.why:  # Its patterns do not decide whether it loads.
                continue
            self._progress(rule.path)
            for problem in self._in_rule(rule):
                if has_outside_folder and problem.code is Code.DEAD_GLOB:
                    yield _for_the_repository_alone(problem)
                else:
                    yield replace(problem, is_hint=True) if rule.path in assumed else problem

    def _in_rule(self, rule: Rule) -> Iterator[Problem]:
        """A dead pattern beside a live one is often there for future files, so it counts only if it has a typo."""
        index, patterns = index_of(self._project.tree()), rule.scope.patterns
        written = [pattern for pattern in syntax.as_written(patterns) if not pattern.text.startswith("!")]
        try:
            check_count(patterns)
            dead = [pattern for pattern in written if self._is_dead(index, rule, pattern)]
            with_dead_choice = [
                pattern
                for pattern in written
                if pattern not in dead and syntax.trim_braces(pattern.text) != pattern.text
            ]
            rule_can_load = len(dead) < len(written)
            for pattern in dead + with_dead_choice:
                fix = self._find_fix(index, rule, patterns[pattern.position])
                if not rule_can_load or (fix and _matches_more_files(index, rule, fix)):
                    is_one_choice = pattern in with_dead_choice
                    yield self._problem(
                        rule, pattern.text, fix, rule_can_load=rule_can_load, is_one_choice=is_one_choice
                    )
            yield from (self._narrow_problem(target) for target in missed_targets(index, rule, self._is_skipped))
        except InvalidExpressionError:  # The agent fails on it too, and reports that itself.
            return
        except GlobError as error:
            yield LimitHit(rule.path, error.limit).as_problem(rule.scope.line)

    def _is_skipped(self, path: str) -> bool:
        return is_in_skipped_folder(path, self._working_dir)

    def _is_dead(self, index: FileIndex, rule: Rule, pattern: syntax.WrittenPattern) -> bool:
        # This is not `rule.matching`, because files beside the working directory count for those who start there.
        if index.select(rule.dialect, rule.scope.patterns[pattern.position], rule.base):
            return False
        return not ignored_prefix(self._project.tree(), *rule.anchored(pattern.text))

    def _find_fix(self, index: FileIndex, rule: Rule, pieces: tuple[str, ...]) -> PatternFix | None:
        key = (rule.dialect.id, rule.base, pieces)
        if key not in self._fixes:
            self._progress(rule.path)
            self._fixes[key] = find_fix(index, rule.dialect, rule.base, pieces)
        return self._fixes[key]

    def _problem(
        self, rule: Rule, pattern: str, fix: PatternFix | None, *, rule_can_load: bool, is_one_choice: bool
    ) -> Problem:
        subject = quote(pattern, _LONGEST_QUOTE)
        if is_one_choice:
            subject = f"One alternative in {subject}"
        if rule_can_load:
            result = "this rule does not load for the files that it was meant for"
        else:
            result = "this rule never loads for the repository's current files"
        advice = (
            "Correct the pattern, or delete the rule if it is obsolete. If it is meant for future files or other "
            f"repositories, {how_to_ignore(Code.DEAD_GLOB)}."
        )
        if fix:
            corrected = series((quote(text, 2 * _LONGEST_QUOTE) for text in fix.kept + fix.patterns), most=4)
            advice = f"Write {corrected}: {join_causes(fix.causes)}."
        return Problem(
            Code.DEAD_GLOB,
            rule.path,
            key=f"pattern:{pattern}",
            effect=f"{subject} matches no file, so {result}",
            fix=advice,
            line=self._line_of(rule, pattern),
            is_hint=rule_can_load and fix is not None and fix.cost > Cost.NOTATION,
        )

    def _narrow_problem(self, target: MissedTarget) -> Problem:
        miss = target.miss
        example = self._project.naming.show(miss.file)
        corrected = quote(miss.suggested_pattern, 2 * _LONGEST_QUOTE)
        matched = f"only {target.matched_count:,}" if target.matched_count else "none"
        effect = (
            f"{quote(miss.pattern, _LONGEST_QUOTE)} misses {target.missed_count:,} files named {target.shape} in "
            f"subfolders, such as {example}; the rule loads for {matched} of the files with such a name"
        )
        return Problem(
            Code.NARROW_GLOB,
            miss.rule.path,
            key=f"pattern:{miss.pattern}",
            effect=effect,
            fix=f"If the rule is meant for them, write {corrected}: {miss.cause}.",
            line=self._line_of(miss.rule, miss.pattern),
            is_hint=True,
        )

    def _line_of(self, rule: Rule, pattern: str) -> int | None:
        """Return the shortest line of the front matter that holds the pattern, or else the line of its key."""
        key_line = rule.scope.line or 1
        try:
            lines = self._disk.content(self._project.naming.locate(rule.path)).parsed(decode).split("\n")
        except OSError:
            return rule.scope.line
        lengths: dict[int, int] = {}
        for number, line in enumerate(lines[key_line - 1 :], key_line):
            if number > key_line and line.startswith("---"):
                break
            if pattern in line:
                lengths[number] = len(line.strip())
        return min(lengths, key=lambda number: lengths[number], default=rule.scope.line)


def _for_the_repository_alone(problem: Problem) -> Problem:
    """A pattern may be meant for a folder of the project whose files are not listed."""
    effect = "A pattern of this rule matches no file of the repository, and the folders outside it were not searched"
    return replace(problem, effect=effect, is_hint=True)


def _matches_more_files(index: FileIndex, rule: Rule, fix: PatternFix) -> bool:
    return bool(rule.matching(index, fix.patterns) - rule.select(index))
