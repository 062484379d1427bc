"""Intent Architect as a whole: which context a scenario is about, and which chats a repository offers."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from whatloads import paths
from whatloads.agents.intent import AGENT_DEFINITIONS, agent_definitions, solution
from whatloads.agents.intent.contexts import CODING, MODELING
from whatloads.agents.intent.roots import Pool, deciding_paths
from whatloads.agents.intent.solution import Application, Solution
from whatloads.disk.disk import Disk
from whatloads.engine.family import CandidateFiles, ChosenAgent, Destination, Family
from whatloads.formats import front_matter
from whatloads.formats.front_matter import ParseError
from whatloads.scenario import Scenario, Setting

T = TypeVar("T")

_CODING, _MODELING = CODING.profile.id, MODELING.profile.id


def _choose(disk: Disk, scenario: Scenario, candidate_files: CandidateFiles) -> ChosenAgent:
    options = {setting.key: setting.value for setting in scenario.settings if setting.agent in (None, _CODING)}
    persona = scenario.persona or options.get("persona")
    for context in (MODELING, CODING):
        if persona in context.built_in_agents:
            return ChosenAgent(context.profile.id, f"{persona} is an agent of the {context.name} context")
    if options.get("application"):
        return ChosenAgent(_CODING, "an application is named")

    nearest = solution.find(disk, scenario.working_dir)
    pool = _read_pool(disk, [nearest] if nearest else solution.among(disk, candidate_files()))
    for path in deciding_paths(scenario):
        if path != scenario.working_dir:
            chosen = _by_purpose(disk, pool, path) if path == scenario.subject else None
            chosen = chosen or _by_location(pool, path, paths.name(path))
        elif nearest and nearest.folder == path:
            chosen = ChosenAgent(_MODELING, "the working directory is the solution folder")
        else:
            chosen = _by_location(pool, path, "the working directory")
        if chosen:
            return chosen
    return ChosenAgent(_CODING, "the working directory is not a solution folder")


def _by_purpose(disk: Disk, pool: Pool, path: str) -> ChosenAgent | None:
    """Some files of a solution folder are for one context, whether or not that folder is an output folder too."""
    folder, name = pool.solution_folder_at(path), paths.name(path)
    if folder is None:
        return None
    if paths.relative(path, folder) in MODELING.main_files:
        return ChosenAgent(_MODELING, f"{name} is a file of the modeling context")
    if paths.parent(path) != AGENT_DEFINITIONS.folder_in(folder) or not name.endswith(agent_definitions.SUFFIX):
        return None
    try:
        header, _body = disk.content(path).parsed(front_matter.read)
    except OSError:
        return None
    contexts = agent_definitions.contexts_of(name.removesuffix(agent_definitions.SUFFIX), header)
    for context in (MODELING, CODING):
        if context.name in contexts:
            return ChosenAgent(context.profile.id, f"{name} defines an agent of the {context.name} context")
    return None


def _by_location(pool: Pool, path: str, what: str) -> ChosenAgent | None:
    """An output folder may lie in a solution folder, or the other way round. The inner one decides."""
    application, solution_folder = pool.application_at(path), pool.solution_folder_at(path)
    if application and len(application.output_folder) >= len(solution_folder or ""):
        return ChosenAgent(_CODING, f"{what} is in the application {application.name}")
    if solution_folder:
        return ChosenAgent(_MODELING, f"{what} is in a solution folder")
    return None


def _destinations(disk: Disk, working_dir: str, candidate_files: CandidateFiles) -> list[Destination]:
    solutions = {each.folder: each for each in solution.among(disk, candidate_files())}
    if nearest := solution.find(disk, working_dir):
        solutions.setdefault(nearest.folder, nearest)
    destinations = []
    for folder, each in solutions.items():
        modeling = Destination(folder, None, folder, _MODELING, working_dir=folder, solution_count=len(each.files))
        destinations.append(modeling)
        pool = _read_pool(disk, [each])
        namesakes = Counter(application.name for application in pool.applications)
        for application in sorted(pool.applications, key=lambda application: application.name.casefold()):
            destinations.append(_coding(disk, each, pool, application, is_unique=namesakes[application.name] == 1))
    return destinations


def _coding(disk: Disk, owner: Solution, pool: Pool, application: Application, *, is_unique: bool) -> Destination:
    """Start in the output folder if that is enough to pick the application. Otherwise an option has to name it."""
    output_folder = application.output_folder
    destination = Destination(owner.folder, application.name, output_folder, _CODING, working_dir=output_folder)
    leads_to_solution = disk.is_folder(output_folder) and solution.find(disk, output_folder) == owner
    if leads_to_solution and pool.by_output_folder[output_folder] is application:
        return destination
    value = application.name if is_unique and application.name else application.config_file
    return destination._replace(working_dir=owner.folder, settings=(Setting(_CODING, "application", value),))


def _read_pool(disk: Disk, solutions: Sequence[Solution]) -> Pool:
    return Pool.read(disk, solutions, partial(_read_xml, disk))


def _read_xml(disk: Disk, path: str, parser: Callable[[bytes], T | ParseError], consequence: str) -> T | None:
    """A file that cannot be used is passed over, because the solution's own contexts report it."""
    try:
        result = disk.content(path).parsed(parser)
    except OSError:
        return None
    return None if isinstance(result, ParseError) else result


FAMILY = Family(_choose, _destinations)
