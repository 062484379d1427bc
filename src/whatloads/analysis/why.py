"""One file's story: its verdict, or what attaching it would load."""

import difflib
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.agents import places, registry
from whatloads.model import Context, Part, Status, Verdict
from whatloads.project import Project
from whatloads.situation import Situation


@dataclass(frozen=True, slots=True)
class Story:
    path: str
    context: Context
    verdict: Verdict | None
    """None for a file that steers no agent; `context` then has it attached."""
    step: str | None = None
    """The step in which the agent reads it, though it adds no text: its settings, say."""
    exists: bool = True
    lookalikes: tuple[str, ...] = ()
    """For a file that does not exist, the judged files that may have been meant."""

    @property
    def brought(self) -> list[Part]:
        return self.context.brought_by(self.path)

    @property
    def idle(self) -> str:
        return next((attachment.idle for attachment in self.context.attachments if attachment.path == self.path), "")


def explain(project: Project, situation: Situation, path: str) -> Story:
    context = project.context(situation)
    shown = context.naming.show(path)
    if verdict := context.verdicts.get(shown) or _unsurveyed(project, context, path):
        return Story(shown, context, verdict)
    step = next((rung.step for rung in context.rungs if rung.present and rung.place == shown), None)
    attachments = tuple(dict.fromkeys((*situation.attachments, path)))
    exists = project.disk(context.situation).kind(path) is not None
    attached = project.context(replace(situation, attachments=attachments))
    return Story(shown, attached, None, step, exists, () if exists else _lookalikes(context, paths.name(path)))


def _lookalikes(context: Context, name: str) -> tuple[str, ...]:
    named = [(paths.name(verdict.path), verdict.path) for verdict in context.files]
    named += [(skill.name, skill.path) for skill in context.skills]
    named += [(persona.id, persona.path) for persona in context.personas if persona.path]
    near = difflib.get_close_matches(name.lower(), {other.lower() for other, _ in named}, n=1, cutoff=0.85)
    return tuple(dict.fromkeys(path for other, path in named if other.lower() in near))


def _unsurveyed(project: Project, context: Context, path: str) -> Verdict | None:
    """A candidate outside the repository, where no survey reaches."""
    top = paths.upward(path)[-1]
    candidate = places.classify(top, paths.relative(path, top))
    if not candidate or paths.is_within(path, project.root) or not project.disk(context.situation).is_file(path):
        return None
    agent = registry.AGENTS[context.agent]
    reason = places.not_read_here(agent.id, candidate.place.readers)
    return Verdict(context.naming.show(path), Status.IGNORED, reason, agent.evidence)
