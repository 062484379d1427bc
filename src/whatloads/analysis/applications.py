"""Lists each solution's modeling context and its applications, with the tokens of a new chat in each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from whatloads import paths
from whatloads.agents import registry
from whatloads.engine.family import Destination
from whatloads.model import Context
from whatloads.project import Project
from whatloads.question import candidate_paths
from whatloads.scenario import Scenario


@dataclass(frozen=True, slots=True)
class Application:
    """One row of the overview. Its own paths are written as they are shown."""

    solution: str
    name: str | None
    """It is None for the solution's modeling context."""
    root: str
    destination: Destination
    tokens: int | None = None
    """It is None until the row has been through `measured`."""

    def is_shown_by(self, context: Context) -> bool:
        target = context.target
        if target is None or (context.agent, context.base) != (self.destination.agent, self.root):
            return False
        return (target.solution, target.application) == (self.solution, self.name)


def has_any(project: Project, context: Context) -> bool:
    """Whether the repository has a solution, or the context belongs to one above it."""
    if context.target and context.target.solution:
        return True
    return any(map(registry.SOURCES.solution_owners, project.tree().candidate_files))


def listed(project: Project, scenario: Scenario) -> Iterator[Application]:
    """Yield the rows without their tokens, each solution's own before its applications."""
    show, disk = project.naming.show, project.disk(scenario)
    for family in map(registry.family_named, registry.FAMILIES):
        for destination in family.destinations(disk, scenario.working_dir, partial(candidate_paths, project)):
            yield Application(show(destination.solution), destination.name, show(destination.root), destination)


def measured(project: Project, scenario: Scenario, application: Application) -> Application:
    new_chat = replace(scenario, attachments=(), skills=(), message="")
    return replace(application, tokens=project.measure(switched_to(application.destination, new_chat)).tokens)


def overview(project: Project, scenario: Scenario) -> list[Application]:
    return [measured(project, scenario, application) for application in listed(project, scenario)]


def switched_to(destination: Destination, scenario: Scenario) -> Scenario:
    """Return the scenario of another chat. It loses the options and the attachments that belong to the last one."""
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
        settings=(*other_agents_settings, *destination.settings),
        attachments=tuple(path for path in scenario.attachments if paths.is_within(path, destination.root)),
    )
