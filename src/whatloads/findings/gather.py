"""All that is wrong for one agent: what its own code flags, and what the shared checks find in its contexts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.findings import duplicates, fallback, hidden_text, secrets, skill_format, untracked
from whatloads.findings.dead_globs import DeadGlobs
from whatloads.findings.finding import Progress
from whatloads.findings.sent import sent_by
from whatloads.findings.sweep import View
from whatloads.model import Code, Context, Evidence, Problem, Status
from whatloads.project import Project


class Raised(NamedTuple):
    problem: Problem
    agent: str
    other: str = ""
    """A second file without which there would be no flaw."""
    is_vague: bool = False
    """It is worded from a verdict, and gives way to what another agent says of the file."""

    @property
    def key(self) -> tuple[Code, str, str]:
        return self.problem.code, self.problem.path, self.problem.key


def gather(
    project: Project, asked: Context, views: Iterable[View], dead_globs: DeadGlobs, progress: Progress
) -> list[Raised]:
    """The views are taken one at a time, so that their prompts need not all be in memory."""
    disk = project.disk(asked.scenario)
    explained: set[str] = set()
    with_losses: list[View] = []
    read: set[tuple[str, bool]] = set()
    skills: set[str] = set()
    skills_with_files: set[str] = set()
    by_key: dict[tuple[Code, str, str], Raised] = {}
    for view in views:
        context = view.context
        progress(view.start or context.agent)
        raised = [Raised(problem, asked.agent) for problem in (*secrets.problems(disk, context), *context.problems)]
        raised += (Raised(problem, asked.agent, other) for problem, other in duplicates.problems(disk, context))
        raised = [each._replace(problem=_seen_from(view, asked, each.problem)) for each in raised]
        from_anywhere = [*_in_texts(disk, context, read), *_in_skills(disk, context, skills)]
        from_anywhere += _in_patterns(view, dead_globs)
        from_anywhere += _in_support_files(disk, context, skills_with_files)
        from_anywhere += untracked.problems(project, context)
        for each in raised + [Raised(problem, asked.agent) for problem in from_anywhere]:
            by_key.setdefault(each.key, each)
        explained |= fallback.explained_by(context.problems)
        lost = tuple(
            file_status for file_status in context.files if file_status.status in (Status.BROKEN, Status.TRUNCATED)
        )
        if lost or context.limits_hit:
            slim = replace(
                context, files=lost, parts=(), lookups=(), skills=(), agent_definitions=(), notices=(), problems=()
            )
            with_losses.append(View(slim, [], view.start))
    # Only now is it known which of the lost files no view has explained.
    for view in with_losses:
        for problem in fallback.problems(view.context, explained):
            vague = Raised(_seen_from(view, asked, problem), asked.agent, is_vague=True)
            by_key.setdefault(vague.key, vague)
    return list(by_key.values())


def _in_texts(disk: Disk, context: Context, read: set[tuple[str, bool]]) -> Iterator[Problem]:
    """Each file is looked at once, and again when it is known what of it is sent."""
    for sent in sent_by(context):
        if (key := (sent.path, sent.text is None)) not in read:
            read.add(key)
            yield from hidden_text.problems(disk, context, sent)
            yield from secrets.credential_problems(disk, context, sent)


def _in_skills(disk: Disk, context: Context, seen: set[str]) -> Iterator[Problem]:
    for file_status in context.files:
        is_skill = paths.name(file_status.path) == skill_format.FILE_NAME and not paths.is_outside(file_status.path)
        if (
            is_skill
            and file_status.status is not Status.IGNORED
            and not file_status.link
            and file_status.path not in seen
        ):
            seen.add(file_status.path)
            yield from skill_format.problems(disk, context.naming.locate(file_status.path), file_status.path)


def _in_support_files(disk: Disk, context: Context, seen: set[str]) -> Iterator[Problem]:
    for skill in context.skills:
        file_status = context.file_statuses.get(skill.path)
        may_be_used = skill.is_usable or (file_status is not None and file_status.status is Status.WAITING)
        if may_be_used and skill.path not in seen:
            seen.add(skill.path)
            yield from hidden_text.in_support_files(disk, context, skill)


def _in_patterns(view: View, dead_globs: DeadGlobs) -> Iterator[Problem]:
    """Where it is not known how the agent reads a rule, neither is it that a pattern is dead."""
    doubted = {notice.path for notice in view.context.notices if notice.guess}
    for rule in view.rules:
        file_status = view.context.file_statuses.get(rule.path)
        is_assumption = rule.path in doubted or (file_status is not None and file_status.evidence is Evidence.ASSUMED)
        yield from (
            replace(problem, is_hint=True) if is_assumption else problem for problem in dead_globs.problems(rule)
        )


def _seen_from(view: View, asked: Context, problem: Problem) -> Problem:
    """A file that is sound from the start that was asked for is at fault only if someone starts elsewhere."""
    file_status = asked.file_statuses.get(problem.path)
    is_elsewhere = not paths.is_within(problem.path, view.start) and problem.code is not Code.AGENT_REFUSES
    is_reached = file_status is not None and file_status.status is not Status.IGNORED
    if not view.start or not (is_reached or (is_elsewhere and file_status is None)):
        return problem
    if f"{view.start}/" in problem.message and "start" in problem.message:  # the agent's own words say so already
        return replace(problem, is_hint=True)
    sentence = re.sub(r"^(?:This|These|The|It|Its|An?|Part)\b", lambda word: word[0].lower(), problem.effect)
    return replace(problem, effect=f"In a session started in {view.start}/, {sentence}", is_hint=True)
