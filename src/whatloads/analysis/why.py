"""One file's story: its verdict, or what attaching it would load."""

import difflib
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.agents import registry
from whatloads.agents.registry import SOURCES
from whatloads.model import Context, FileStatus, Part, Status
from whatloads.project import Project
from whatloads.scenario import Scenario


@dataclass(frozen=True, slots=True)
class Story:
    path: str
    context: Context
    file_status: FileStatus | None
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


def explain(project: Project, scenario: Scenario, path: str) -> Story:
    context = project.context(scenario)
    shown = context.naming.show(path)
    if file_status := context.file_statuses.get(shown) or _unsurveyed(project, context, path):
        return Story(shown, context, file_status)
    step = next((lookup.step for lookup in context.lookups if lookup.present and lookup.place == shown), None)
    attachments = tuple(dict.fromkeys((*scenario.attachments, path)))
    exists = project.disk(context.scenario).kind(path) is not None
    attached = project.context(replace(scenario, attachments=attachments))
    return Story(shown, attached, None, step, exists, () if exists else _lookalikes(context, paths.name(path)))


def _lookalikes(context: Context, name: str) -> tuple[str, ...]:
    named = [(paths.name(file_status.path), file_status.path) for file_status in context.files]
    named += [(skill.name, skill.path) for skill in context.skills]
    named += [(persona.id, persona.path) for persona in context.agent_definitions if persona.path]
    near = difflib.get_close_matches(name.lower(), {other.lower() for other, _ in named}, n=1, cutoff=0.85)
    return tuple(dict.fromkeys(path for other, path in named if other.lower() in near))


def _unsurveyed(project: Project, context: Context, path: str) -> FileStatus | None:
    """A candidate outside the repository, where no survey reaches."""
    top = paths.upward(path)[-1]
    candidate = SOURCES.classify(top, paths.relative(path, top))
    if not candidate or paths.is_within(path, project.root) or not project.disk(context.scenario).is_file(path):
        return None
    agent = registry.AGENTS[context.agent]
    reason = SOURCES.not_read_here(agent.id, candidate.readers)
    return FileStatus(context.naming.show(path), Status.IGNORED, reason, agent.evidence)
