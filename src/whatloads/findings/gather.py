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
from whatloads.model import Code, Context, Evidence, Flaw, Status
from whatloads.project import Project


class Raised(NamedTuple):
    flaw: Flaw
    agent: str
    other: str = ""
    """A second file without which there would be no flaw."""
    is_vague: bool = False
    """It is worded from a verdict, and gives way to what another agent says of the file."""

    @property
    def key(self) -> tuple[Code, str, str]:
        return self.flaw.code, self.flaw.path, self.flaw.cause


def gather(
    project: Project, asked: Context, views: Iterable[View], dead_globs: DeadGlobs, progress: Progress
) -> list[Raised]:
    """The views are taken one at a time, so that their prompts need not all be in memory."""
    disk = project.disk(asked.situation)
    explained: set[str] = set()
    with_losses: list[View] = []
    read: set[tuple[str, bool]] = set()
    skills: set[str] = set()
    skills_with_files: set[str] = set()
    by_key: dict[tuple[Code, str, str], Raised] = {}
    for view in views:
        context = view.context
        progress(view.start or context.agent)
        raised = [Raised(flaw, asked.agent) for flaw in (*secrets.flaws(disk, context), *context.flaws)]
        raised += (Raised(flaw, asked.agent, other) for flaw, other in duplicates.flaws(disk, context))
        raised = [each._replace(flaw=_seen_from(view, asked, each.flaw)) for each in raised]
        from_anywhere = [*_in_texts(disk, context, read), *_in_skills(disk, context, skills)]
        from_anywhere += _in_patterns(view, dead_globs)
        from_anywhere += _in_support_files(disk, context, skills_with_files)
        from_anywhere += untracked.flaws(project, context)
        for each in raised + [Raised(flaw, asked.agent) for flaw in from_anywhere]:
            by_key.setdefault(each.key, each)
        explained |= fallback.explained_by(context.flaws)
        lost = tuple(verdict for verdict in context.files if verdict.status in (Status.BROKEN, Status.TRUNCATED))
        if lost or context.limits_hit:
            slim = replace(context, files=lost, parts=(), rungs=(), skills=(), personas=(), notices=(), flaws=())
            with_losses.append(View(slim, [], view.start))
    # Only now is it known which of the lost files no view has explained.
    for view in with_losses:
        for flaw in fallback.flaws(view.context, explained):
            vague = Raised(_seen_from(view, asked, flaw), asked.agent, is_vague=True)
            by_key.setdefault(vague.key, vague)
    return list(by_key.values())


def _in_texts(disk: Disk, context: Context, read: set[tuple[str, bool]]) -> Iterator[Flaw]:
    """Each file is looked at once, and again when it is known what of it is sent."""
    for sent in sent_by(context):
        if (key := (sent.path, sent.text is None)) not in read:
            read.add(key)
            yield from hidden_text.flaws(disk, context, sent)
            yield from secrets.credential_flaws(disk, context, sent)


def _in_skills(disk: Disk, context: Context, seen: set[str]) -> Iterator[Flaw]:
    for verdict in context.files:
        is_skill = paths.name(verdict.path) == skill_format.FILE_NAME and not paths.is_outside(verdict.path)
        if is_skill and verdict.status is not Status.IGNORED and not verdict.link and verdict.path not in seen:
            seen.add(verdict.path)
            yield from skill_format.flaws(disk, context.naming.locate(verdict.path), verdict.path)


def _in_support_files(disk: Disk, context: Context, seen: set[str]) -> Iterator[Flaw]:
    for skill in context.skills:
        verdict = context.verdicts.get(skill.path)
        may_be_used = skill.is_usable or (verdict is not None and verdict.status is Status.WAITING)
        if may_be_used and skill.path not in seen:
            seen.add(skill.path)
            yield from hidden_text.in_support_files(disk, context, skill)


def _in_patterns(view: View, dead_globs: DeadGlobs) -> Iterator[Flaw]:
    """Where it is not known how the agent reads a rule, neither is it that a pattern is dead."""
    doubted = {notice.path for notice in view.context.notices if notice.guess}
    for rule in view.rules:
        verdict = view.context.verdicts.get(rule.path)
        is_guess = rule.path in doubted or (verdict is not None and verdict.evidence is Evidence.ASSUMED)
        yield from (replace(flaw, is_hint=True) if is_guess else flaw for flaw in dead_globs.flaws(rule))


def _seen_from(view: View, asked: Context, flaw: Flaw) -> Flaw:
    """A file that is sound from the start that was asked for is at fault only if someone starts elsewhere."""
    verdict = asked.verdicts.get(flaw.path)
    is_elsewhere = not paths.is_within(flaw.path, view.start) and flaw.code is not Code.AGENT_REFUSES
    is_reached = verdict is not None and verdict.status is not Status.IGNORED
    if not view.start or not (is_reached or (is_elsewhere and verdict is None)):
        return flaw
    if f"{view.start}/" in flaw.message and "start" in flaw.message:  # the agent's own words say so already
        return replace(flaw, is_hint=True)
    sentence = re.sub(r"^(?:This|These|The|It|Its|An?|Part)\b", lambda word: word[0].lower(), flaw.message)
    return replace(flaw, message=f"In a session started in {view.start}/, {sentence}", is_hint=True)
