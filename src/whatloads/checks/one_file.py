"""Finds what `check` would say about one file, from one scenario alone, so that `why` can print it."""

from dataclasses import replace

from whatloads import config, paths
from whatloads.checks import credentials, duplicate_text, hidden_text, misplaced_files, outside_imports, skill_format
from whatloads.checks.dead_globs import DeadGlobs
from whatloads.checks.finding import Finding
from whatloads.checks.ignore_list import is_ignored
from whatloads.checks.merge import FileMerger, in_display_order
from whatloads.checks.relevance import relevant_problems
from whatloads.checks.sent_text import sent_texts
from whatloads.engine.scoping import Reach
from whatloads.globs.rules import rules_of
from whatloads.model import Context, Status
from whatloads.project import Project


def findings_about(project: Project, context: Context, path: str) -> tuple[Finding, ...]:
    """`context` must have been built with `audit`. Findings at a link to the file count too."""
    disk, naming = project.disk(context.scenario), context.naming
    real_path = disk.real(naming.locate(path))

    def is_this_file(shown: str) -> bool:
        return disk.real(naming.locate(shown)) == real_path

    only_this_file = replace(context, files=tuple(file for file in context.files if is_this_file(file.path)))
    problems = [*outside_imports.problems(disk, context), *context.problems, *duplicate_text.problems(disk, context)]
    for sent in sent_texts(only_this_file):
        problems += [*hidden_text.problems(disk, context, sent), *credentials.problems(disk, context, sent)]
    for file in only_this_file.files:
        is_read_skill = paths.name(file.path) == skill_format.FILE_NAME and file.status is not Status.IGNORED
        if is_read_skill and not file.link and not paths.is_outside(file.path):
            problems += skill_format.problems(disk, naming.locate(file.path), file.path)
    if not paths.is_outside(path):
        rules = rules_of(project, only_this_file, with_tokens=False)
        scoped = [rule for rule in rules if rule.scope.reach is Reach.MATCHING and rule.scope.patterns]
        problems += DeadGlobs(project, context.scenario, lambda _: None).problems(context, scoped)
    problems = [problem for problem in problems if is_this_file(problem.path)]
    problems = problems or [problem for _, problem in misplaced_files.problems(project, [only_this_file])]

    ignore = config.load(project.disk(), project.root).ignore
    relevant = relevant_problems(project, {context.agent: context}, {context.agent: problems})
    merger = FileMerger(disk, naming, [context.agent])
    findings = merger.merge_problems(relevant, lambda finding: is_ignored(finding, ignore))
    return in_display_order(finding for finding in findings if not is_ignored(finding, ignore))
