"""Answers `whatloads why`: gives a file's status, or says what attaching the file would load."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.agents import registry
from whatloads.agents.registry import SOURCES
from whatloads.analysis.find.ignored_folders import with_statuses_for
from whatloads.engine.unread import why_outside
from whatloads.globs.advice.near_misses import NearMiss, near_miss
from whatloads.globs.rules import index_of, rules_of
from whatloads.model import Context, FileStatus, Part, Status
from whatloads.project import Project
from whatloads.scenario import Scenario


@dataclass(frozen=True, slots=True)
class FileExplanation:
    """What there is to say about one file."""

    path: str
    context: Context
    file_status: FileStatus | None
    """It is None for a file that is no instruction file. `context` then has that file attached."""
    group: str | None = None
    """The lookup group in which the agent reads the file although it adds no text, as a settings file does."""
    exists: bool = True
    lookalikes: tuple[str, ...] = ()
    """For a file that does not exist, the files with a status that may have been meant."""
    near_misses: tuple[NearMiss, ...] = ()
    """The rules that nearly match the file, the nearest first. For a rule, the attachments that it nearly matches."""

    @property
    def triggered(self) -> list[Part]:
        """The parts that attaching the file adds."""
        return self.context.triggered_by(self.path)

    @property
    def why_no_effect(self) -> str:
        """Why attaching the file adds nothing. It is empty if it adds something."""
        for attachment in self.context.attachments:
            if attachment.path == self.path:
                return attachment.why_no_effect
        return ""


def explain(project: Project, scenario: Scenario, path: str, *, audit: bool = False) -> FileExplanation:
    """With `audit`, the explanation's context has its problems."""
    scenario = replace(scenario, subject=path)
    context = project.context(scenario, audit=audit)
    shown = context.naming.show(path)
    if shown not in context.file_statuses and _is_deep_in_an_ignored_folder(project, path):
        with_the_file = with_statuses_for(project, context, [path], audit=audit)
        context = replace(with_the_file, scenario=context.scenario, chosen_because=context.chosen_because)
    if file_status := context.file_statuses.get(shown) or _status_outside_the_repository(project, context, path):
        only_this_file = replace(context, files=(file_status,))
        near_misses = _near_misses(project, only_this_file, context.scenario.attachments)
        return FileExplanation(shown, context, file_status, near_misses=near_misses)
    group = next((lookup.group for lookup in context.lookups if lookup.present and lookup.place == shown), None)
    exists = project.disk(context.scenario).kind(path) is not None
    lookalikes = () if exists else _with_similar_name(context, paths.name(path))
    attachments = tuple(dict.fromkeys((*scenario.attachments, path)))
    attached = project.context(replace(scenario, attachments=attachments), audit=audit)
    return FileExplanation(
        shown,
        attached,
        file_status=None,
        group=group,
        exists=exists,
        lookalikes=lookalikes,
        near_misses=_near_misses(project, attached, [path]),
    )


def _is_deep_in_an_ignored_folder(project: Project, path: str) -> bool:
    """Whether an agent may read the file, although the file list leaves it out."""
    if not paths.is_within(path, project.root):
        return False
    inside = paths.relative(path, project.root)
    return SOURCES.classify(project.root, inside) is not None and inside not in project.tree().candidate_files


def _near_misses(project: Project, context: Context, attachments: Sequence[str]) -> tuple[NearMiss, ...]:
    scoping = registry.AGENTS[context.agent].scoping
    if not scoping or scoping.caveat:  # No pattern would make an attachment load a rule.
        return ()
    disk = project.disk(context.scenario)
    files = [path for path in attachments if paths.is_within(path, project.root) and not disk.is_folder(path)]
    rules = rules_of(project, context, with_tokens=False) if files else []
    misses = (near_miss(index_of(project.tree()), rule, path) for rule in rules for path in files)
    return tuple(sorted(filter(None, misses), key=lambda miss: miss.fix.cost))


def _with_similar_name(context: Context, name: str) -> tuple[str, ...]:
    """Return the files, skills and agent definitions with the name that is closest to this one.

    A file also goes by its name without extensions. The files that the agent reads come first.
    """
    named = []
    for file_status in context.files:
        file_name = paths.name(file_status.path)
        stems = (file_name.rpartition(".")[0], file_name.partition(".")[0])
        named += [(other, file_status.path) for other in (file_name, *stems) if other]
    named += [(skill.name, skill.path) for skill in context.skills]
    named += [(definition.id, definition.path) for definition in context.agent_definitions if definition.path]
    closest = difflib.get_close_matches(name.lower(), {other.lower() for other, _ in named}, n=1, cutoff=0.85)
    similar = dict.fromkeys(path for other, path in named if other.lower() in closest)
    ignored = {file_status.path for file_status in context.files if file_status.status is Status.IGNORED}
    return tuple(sorted(similar, key=lambda path: (path in ignored, path.count("/"))))


def _status_outside_the_repository(project: Project, context: Context, path: str) -> FileStatus | None:
    """Explain an unread instruction file outside the repository. A context explains only those inside."""
    system_root = paths.upward(path)[-1]
    candidate = SOURCES.classify(system_root, paths.relative(path, system_root))
    if not candidate or paths.is_within(path, project.root) or not project.disk(context.scenario).is_file(path):
        return None
    agent = registry.AGENTS[context.agent]
    if mistake := SOURCES.mistake_in(agent.id, paths.relative(path, system_root)):
        reason = f"{mistake.cause}."
    elif why := why_outside(agent.profile, candidate, context.naming):
        reason = f"{why}."
    else:
        reason = SOURCES.not_read_here(agent.id, candidate.readers)
    return FileStatus(context.naming.show(path), Status.IGNORED, reason, agent.evidence)
