"""Lists each solution's modeling context and its applications, with the tokens of a new chat in each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from whatloads import paths
from whatloads.agents import registry
from whatloads.engine.family import Destination
from whatloads.engine.source_table import as_regex
from whatloads.engine.sources import FileKind
from whatloads.errors import UsageError
from whatloads.model import Context, Status, Target
from whatloads.project import Project
from whatloads.question import candidate_paths
from whatloads.scenario import Scenario, Setting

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


def by_main_listing(rows: Iterable[Application]) -> dict[Destination, Sequence[Application]]:
    """Several solutions may list one application. Map the row that stands for it to all of its rows.

    That is the row of the solution to which the application's folder leads without any option, or else the first.
    """
    listings: dict[tuple[str | None, str], list[Application]] = {}
    for row in rows:
        listings.setdefault((row.name, row.root), []).append(row)
    by_main: dict[Destination, Sequence[Application]] = {}
    for same in listings.values():
        main = next((row for row in same if not row.destination.settings), same[0])
        by_main[main.destination] = same
    return by_main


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


def is_only_for_another_context(project: Project, context: Context, path: str, data: bytes) -> bool:
    """Whether this agent would not read a file that were at `path`, while another of its family would."""
    family = registry.family_of(context.agent)
    if family is None or not is_in_solution(context):
        return False
    readers = []
    for agent in registry.expanded([family]):
        scenario = Scenario(
            context.scenario.working_dir, agent, home=context.scenario.home, imagined=((path, data),), subject=path
        )
        file_status = project.context(scenario, explain_unread=False).file_statuses.get(project.naming.show(path))
        if file_status and file_status.status is not Status.IGNORED:
            readers.append(agent)
    return bool(readers) and context.agent not in readers


def chosen_target(context: Context) -> Target | None:
    """Return the solution or application that the chat is about, unless it is only the first of several."""
    return context.target if context.target and context.target.solution and not context.target.is_arbitrary else None


def from_its_root(project: Project, context: Context) -> Scenario:
    """If an attachment or an option picked one of several roots from a folder above, start the same chat in it."""
    scenario, root = context.scenario, context.naming.locate(context.base)
    target = chosen_target(context)
    is_below = root != scenario.working_dir and paths.is_within(root, scenario.working_dir)
    if target is None or not target.is_one_of_several or not is_below:
        return scenario
    moved = replace(scenario, working_dir=root)
    try:
        there = project.context(moved.new_chat(), explain_unread=False)
    except UsageError:  # The folder is missing, or it leads to a solution that lacks the application.
        return scenario
    return moved if (there.target, there.base) == (target, context.base) else scenario


def with_application_named(target: Target, scenario: Scenario) -> Scenario:
    """Name the application, so that no attachment can pick another one whose folder lies inside its own."""
    if not target.application or scenario.options.get("application"):
        return scenario
    return replace(scenario, settings=(*scenario.settings, Setting(scenario.agent, "application", target.application)))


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
