"""Collects one agent's problems: those that its own code reports, and those that the shared checks find."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from whatloads import paths
from whatloads.checks import (
    credentials,
    duplicate_text,
    forgotten_scopes,
    hidden_text,
    outside_imports,
    skill_format,
    untracked_imports,
)
from whatloads.checks.dead_globs import DeadGlobs
from whatloads.checks.finding import Progress
from whatloads.checks.probe_scenarios import probe_scenarios
from whatloads.checks.sent_text import sent_texts
from whatloads.model import Code, Context, Problem, Status
from whatloads.project import Project

_KEY_OF_ANY_SUBFOLDER = "subfolder"
"""An agent gives this key to a problem that arises in every subfolder, and its sentence says so already."""


def collect_problems(project: Project, asked: Context, dead_globs: DeadGlobs, progress: Progress) -> list[Problem]:
    """Check `asked` and the agent's other scenarios, one at a time, so that only one prompt is in memory."""
    disk = project.disk(asked.scenario)
    file_checks = _FileChecks(project, asked)
    problems: dict[tuple[Code, str, str], Problem] = {}

    def add(new_problems: Iterable[Problem]) -> None:
        for problem in new_problems:
            problems.setdefault((problem.code, problem.path, problem.key), problem)

    for probed in probe_scenarios(project, asked, progress):
        context = probed.context
        progress(probed.other_dir or context.agent)
        in_this_prompt = (
            *outside_imports.problems(disk, context),
            *context.problems,
            *duplicate_text.problems(disk, context),
        )
        add(_relative_to(asked, problem, probed.other_dir) for problem in in_this_prompt)
        # The remaining checks find faults of a file itself, which do not depend on the working directory.
        add(file_checks.in_sent_text(context))
        add(file_checks.in_skill_files(context))
        add(dead_globs.problems(context, probed.new_rules))
        add(file_checks.in_support_files(context))
        add(untracked_imports.problems(project, context))
    add(forgotten_scopes.problems(project, asked))
    return list(problems.values())


class _FileChecks:
    """Runs the checks that need to see each file only once, however many scenarios load it."""

    def __init__(self, project: Project, asked: Context) -> None:
        self._disk = project.disk(asked.scenario)
        self._checked_unread: set[str] = set()
        self._checked_as_sent: set[str] = set()
        self._checked_skills: set[str] = set()
        self._checked_skill_folders: set[str] = set()

    def in_sent_text(self, context: Context) -> Iterator[Problem]:
        """Check a file while it waits for a trigger, and again once it is known which of its text is sent."""
        unsettled = [
            file
            for file in context.files
            if file.path not in self._checked_as_sent or (file.status is Status.WAITING and not file.text)
        ]
        for sent in sent_texts(replace(context, files=tuple(unsettled))):
            checked = self._checked_unread if sent.text is None else self._checked_as_sent
            if sent.path not in checked:
                checked.add(sent.path)
                yield from hidden_text.problems(self._disk, context, sent)
                yield from credentials.problems(self._disk, context, sent)

    def in_skill_files(self, context: Context) -> Iterator[Problem]:
        for file in context.files:
            if file.path in self._checked_skills or file.status is Status.IGNORED or file.link:
                continue
            if paths.name(file.path) == skill_format.FILE_NAME and not paths.is_outside(file.path):
                self._checked_skills.add(file.path)
                yield from skill_format.problems(self._disk, context.naming.locate(file.path), file.path)

    def in_support_files(self, context: Context) -> Iterator[Problem]:
        for skill in context.skills:
            if skill.path in self._checked_skill_folders:
                continue
            file_status = context.file_statuses.get(skill.path)
            is_waiting = file_status is not None and file_status.status is Status.WAITING
            if skill.is_usable or is_waiting:
                self._checked_skill_folders.add(skill.path)
                yield from hidden_text.in_support_files(self._disk, context, skill)


def _relative_to(asked: Context, problem: Problem, other_dir: str | None) -> Problem:
    """Make a problem a hint if it arises only because the agent starts in `other_dir` rather than where it was asked.

    A problem in a file that belongs to `other_dir`, and that the agent reads only from there, stays as it is.
    """
    if other_dir is None:
        return problem
    if status_as_asked := asked.file_statuses.get(problem.path):
        is_due_to_the_directory = status_as_asked.status is not Status.IGNORED
    else:
        is_due_to_the_directory = problem.code is not Code.AGENT_REFUSES and not paths.is_within(
            problem.path, other_dir
        )
    if not is_due_to_the_directory:
        return problem
    if problem.key == _KEY_OF_ANY_SUBFOLDER:
        return replace(problem, is_hint=True)
    return replace(problem, is_hint=True, working_dir=other_dir)
