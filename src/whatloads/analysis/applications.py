"""Lists each solution's modeling context and its applications, with the tokens of a new chat in each."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from whatloads import paths
from whatloads.agents import registry
from whatloads.engine.family import Destination
from whatloads.engine.source_table import as_regex
from whatloads.engine.sources import FileKind
from whatloads.model import Context
from whatloads.project import Project
from whatloads.question import candidate_paths
from whatloads.scenario import Scenario

_COUNTED_KINDS = (FileKind.INSTRUCTIONS, FileKind.RULE, FileKind.SKILL)


@dataclass(frozen=True, slots=True)
class Application:
    """One row of the overview. Its own paths are written as they are shown."""

    solution: str
    name: str | None
    """It is None for the solution's modeling context."""
    root: str
    destination: Destination
    own_files: Mapping[FileKind, int]
    """How many files of each kind it has in `root`, as opposed to those that it shares from a folder above."""
    tokens: int | None = None
    """It is None until the row has been through `measured`."""

    def is_shown_by(self, context: Context) -> bool:
        target = context.target
        if target is None or (context.agent, context.base) != (self.destination.agent, self.root):
            return False
        return (target.solution, target.application) == (self.solution, self.name)


def is_in_solution(context: Context) -> bool:
    return context.target is not None and context.target.solution is not None


def has_any(project: Project, context: Context) -> bool:
    """Whether the repository has a solution, or the context belongs to one above it."""
    if is_in_solution(context):
        return True
    return any(map(registry.SOURCES.solution_owners, project.tree().candidate_files))


def listed(project: Project, scenario: Scenario) -> Iterator[Application]:
    """Yield the rows without their tokens, each solution's own before its applications."""
    show, disk = project.naming.show, project.disk(scenario)
    counts = {agent: _file_counts(project, agent) for agent in registry.expanded(registry.FAMILIES)}
    for family in map(registry.family_named, registry.FAMILIES):
        for destination in family.destinations(disk, scenario.working_dir, partial(candidate_paths, project)):
            root = show(destination.root)
            own_files = counts[destination.agent].get(root, Counter())
            yield Application(show(destination.solution), destination.name, root, destination, own_files)


def _file_counts(project: Project, agent: str) -> dict[str, Counter[FileKind]]:
    """For each folder, count the files that the agent would find there if that were its root."""
    counts: dict[str, Counter[FileKind]] = {}
    for kind in _COUNTED_KINDS:
        for source in registry.PROFILES[agent].sources_of(kind):
            pattern = re.compile(f"(?:(.+)/)?{as_regex(source)}")
            for match in filter(None, map(pattern.fullmatch, project.tree().candidate_files)):
                counts.setdefault(match[1] or ".", Counter())[kind] += 1
    return counts


def measured(project: Project, scenario: Scenario, application: Application) -> Application:
    new_chat = replace(scenario.new_chat(), compacted=False)
    return replace(application, tokens=project.measure(switched_to(application.destination, new_chat)).tokens)


def overview(project: Project, scenario: Scenario) -> list[Application]:
    return [measured(project, scenario, application) for application in listed(project, scenario)]


def switched_to(destination: Destination, scenario: Scenario) -> Scenario:
    """Return the scenario of another chat. It loses the last one's subagent, options and attachments."""
    family = registry.family_of(destination.agent)
    other_agents_settings = [
        setting for setting in scenario.settings if setting.agent and registry.family_of(setting.agent) != family
    ]
    return replace(
        scenario,
        agent=destination.agent,
        chosen_because="",
        working_dir=destination.working_dir,
        persona=None,
        subagent=None,
        settings=(*other_agents_settings, *destination.settings),
        attachments=tuple(path for path in scenario.attachments if paths.is_within(path, destination.root)),
    )
