"""The solution folder, the application, and so the root of a context."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from whatloads import paths
from whatloads.agents.intent import audit, ladder, layout, solution
from whatloads.agents.intent.layout import Layout
from whatloads.engine.builder import ContextBuilder
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.model import Status
from whatloads.wording import capitalised, did_you_mean, series

T = TypeVar("T")


class Application(NamedTuple):
    name: str
    output: str


class Roots(NamedTuple):
    root: str
    solution_folder: str
    applications: list[Application]


def find(builder: ContextBuilder, context: Layout) -> Roots:
    found = solution.find(builder.disk, builder.working_dir)
    for folder in solution.search_order(builder.disk, builder.working_dir):
        if found and folder == found.folder:
            for file in found.files:
                builder.record_lookup(ladder.SOLUTION, file)
        else:
            builder.record_lookup(ladder.SOLUTION, folder, f"*{solution.SUFFIX}")
    applications = _applications(builder, found.files) if found else []
    named = _named(builder, applications)
    if found is None:
        builder.scope = f"the start folder is in no solution, so it serves as the {context.root_name}"
        _point_to_solutions(builder)
        return Roots(builder.working_dir, builder.working_dir, [])
    if context is layout.MODELING:
        builder.scope = f"solution folder {builder.show(found.folder)}"
        return Roots(found.folder, found.folder, applications)
    if not applications:
        builder.notice("The solution has no usable application, so the start folder stands in for an output folder.")
        return Roots(builder.working_dir, found.folder, [])
    builder.choices["application"] = tuple(dict.fromkeys(application.name for application in applications))
    chosen = named or _unnamed(builder, applications)
    builder.scope = f"application {chosen.name}, output folder {builder.show(chosen.output)}"
    if not builder.disk.is_folder(chosen.output):
        builder.notice(f"The output folder of {chosen.name}, {builder.show(chosen.output)}, does not exist.")
    return Roots(chosen.output, found.folder, applications)


def _applications(builder: ContextBuilder, solution_files: list[str]) -> list[Application]:
    found: dict[str, Application] = {}
    for file in solution_files:
        for entry in _xml(builder, file, solution.applications, "its applications are") or ():
            name = entry.get("name", "")
            config = _beside(file, entry.get("relativePath", ""))
            if config not in found and (
                location := _xml(builder, config, solution.location, f"the application {name} is")
            ):
                found[config] = Application(name, builder.disk.real(_beside(config, location)))
    return list(found.values())


@lru_cache(maxsize=8192)
def _beside(file: str, written: str) -> str:
    """Each start folder asks again for every application of its solution."""
    return paths.join(paths.parent(file), written.replace("\\", "/"))


def _xml(builder: ContextBuilder, path: str, parser: Callable[[bytes], T | ParseError], loser: str) -> T | None:
    content = builder.read(path)
    found = builder.parse(path, content, parser) if content else ParseError(None, "it is missing or unreadable")
    if not isinstance(found, ParseError):
        return found
    if content:
        builder.set_status(path, Status.BROKEN, f"{found}.", line=found.line)
        audit.solution_file(builder, path, found, loser)
    builder.notice(f"{capitalised(found.cause)}, so {loser} skipped.", path, found.line)
    return None


def _named(builder: ContextBuilder, applications: list[Application]) -> Application | None:
    name = builder.options.get("application")
    if not name:
        return None
    for application in applications:
        if application.name == name:
            return application
    raise UsageError(f'There is no application "{name}". {did_you_mean(name, (other.name for other in applications))}')


def _unnamed(builder: ContextBuilder, applications: list[Application]) -> Application:
    if builder.probe:
        builder.probe.landmarks.update(application.output for application in applications)
    around = [application for application in applications if paths.is_within(builder.working_dir, application.output)]
    if around:
        return max(around, key=lambda application: len(application.output))
    first, *others = applications
    if others:
        names = series(other.name for other in others)
        builder.notice(f"Showing the first application, {first.name}. The option application picks another: {names}.")
    return first


def _point_to_solutions(builder: ContextBuilder) -> None:
    if builder.explain_unread and (files := builder.find(lambda name: name.endswith(solution.SUFFIX))):
        folders = series(dict.fromkeys(builder.show(paths.parent(file)) for file in files))
        builder.notice(f"The repository's solutions lie elsewhere. To inspect one, start in its folder: {folders}.")
