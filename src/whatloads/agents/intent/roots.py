"""The solution folder, the application, and so the root of a context."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from whatloads import paths
from whatloads.agents import solution
from whatloads.agents.assembly import Assembly
from whatloads.agents.intent import audit, ladder, layout
from whatloads.agents.intent.layout import Layout
from whatloads.agents.places import SOLUTION_SUFFIX
from whatloads.errors import UsageError
from whatloads.formats.front_matter import Fault
from whatloads.model import Status
from whatloads.wording import capitalised, offer, series

T = TypeVar("T")


class Application(NamedTuple):
    name: str
    output: str


class Roots(NamedTuple):
    root: str
    solution_folder: str
    applications: list[Application]


def find(a: Assembly, context: Layout) -> Roots:
    found = solution.find(a.disk, a.start)
    for folder in solution.search_order(a.disk, a.start):
        if found and folder == found.folder:
            for file in found.files:
                a.look(ladder.SOLUTION, file)
        else:
            a.look(ladder.SOLUTION, folder, f"*{SOLUTION_SUFFIX}")
    applications = _applications(a, found.files) if found else []
    named = _named(a, applications)
    if found is None:
        a.scope = f"the start folder is in no solution, so it serves as the {context.root_name}"
        _point_to_solutions(a)
        return Roots(a.start, a.start, [])
    if context is layout.MODELING:
        a.scope = f"solution folder {a.show(found.folder)}"
        return Roots(found.folder, found.folder, applications)
    if not applications:
        a.notice("The solution has no usable application, so the start folder stands in for an output folder.")
        return Roots(a.start, found.folder, [])
    a.choices["application"] = tuple(dict.fromkeys(application.name for application in applications))
    chosen = named or _unnamed(a, applications)
    a.scope = f"application {chosen.name}, output folder {a.show(chosen.output)}"
    if not a.disk.is_folder(chosen.output):
        a.notice(f"The output folder of {chosen.name}, {a.show(chosen.output)}, does not exist.")
    return Roots(chosen.output, found.folder, applications)


def _applications(a: Assembly, solution_files: list[str]) -> list[Application]:
    found: dict[str, Application] = {}
    for file in solution_files:
        for entry in _xml(a, file, solution.applications, "its applications are") or ():
            name = entry.get("name", "")
            config = _beside(file, entry.get("relativePath", ""))
            if config not in found and (location := _xml(a, config, solution.location, f"the application {name} is")):
                found[config] = Application(name, a.disk.real(_beside(config, location)))
    return list(found.values())


@lru_cache(maxsize=8192)
def _beside(file: str, written: str) -> str:
    """Each start folder asks again for every application of its solution."""
    return paths.join(paths.parent(file), written.replace("\\", "/"))


def _xml(a: Assembly, path: str, parser: Callable[[bytes], T | Fault], loser: str) -> T | None:
    content = a.read(path)
    found = a.parse(path, content, parser) if content else Fault(None, "it is missing or unreadable")
    if not isinstance(found, Fault):
        return found
    if content:
        a.judge(path, Status.BROKEN, f"{found}.", line=found.line)
        audit.solution_file(a, path, found, loser)
    a.notice(f"{capitalised(found.cause)}, so {loser} skipped.", path, found.line)
    return None


def _named(a: Assembly, applications: list[Application]) -> Application | None:
    name = a.options.get("application")
    if not name:
        return None
    for application in applications:
        if application.name == name:
            return application
    raise UsageError(f'There is no application "{name}". {offer(name, (other.name for other in applications))}')


def _unnamed(a: Assembly, applications: list[Application]) -> Application:
    if a.probe:
        a.probe.landmarks.update(application.output for application in applications)
    around = [application for application in applications if paths.is_within(a.start, application.output)]
    if around:
        return max(around, key=lambda application: len(application.output))
    first, *others = applications
    if others:
        names = series(other.name for other in others)
        a.notice(f"Showing the first application, {first.name}. The option application picks another: {names}.")
    return first


def _point_to_solutions(a: Assembly) -> None:
    if a.survey and (files := a.find(lambda name: name.endswith(SOLUTION_SUFFIX))):
        folders = series(dict.fromkeys(a.show(paths.parent(file)) for file in files))
        a.notice(f"The repository's solutions lie elsewhere. To inspect one, start in its folder: {folders}.")
