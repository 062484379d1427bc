"""Finds the solution and the application, which decide the folder from which a context reads."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from whatloads import paths
from whatloads.agents.intent import lookup_groups, solution
from whatloads.agents.intent.contexts import MODELING, IntentContext
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.model import Code, Status
from whatloads.wording import capitalised, did_you_mean, series

T = TypeVar("T")


class Application(NamedTuple):
    name: str
    output_folder: str


class Roots(NamedTuple):
    root: str
    """The solution folder for modeling, and the chosen application's output folder for coding."""
    solution_folder: str
    applications: tuple[Application, ...] = ()


def find_roots(builder: ContextBuilder, context: IntentContext) -> Roots:
    nearest = _find_solution(builder)
    applications = builder.shared(_read_applications, nearest.files) if nearest else ()
    requested = _requested_application(builder, applications)
    if nearest is None:
        builder.scope = f"the working directory is in no solution, so it serves as the {context.root_name}"
        _point_to_other_solutions(builder)
        return Roots(builder.working_dir, builder.working_dir)
    if context is MODELING:
        builder.scope = f"solution folder {_where(builder, nearest.folder)}"
        return Roots(nearest.folder, nearest.folder, applications)
    if not applications:
        builder.notice("The solution has no usable application, so the working directory serves as the output folder.")
        return Roots(builder.working_dir, nearest.folder)

    builder.choices["application"] = tuple(dict.fromkeys(application.name for application in applications))
    name, output_folder = requested or _default_application(builder, applications)
    builder.scope = f"application {name}, output folder {_where(builder, output_folder)}"
    if not builder.disk.is_folder(output_folder):
        builder.notice(f"The output folder of {name}, {builder.show(output_folder)}, does not exist.")
    return Roots(output_folder, nearest.folder, applications)


def solution_folders(builder: ContextBuilder) -> list[str]:
    """Return every folder of the repository that holds a solution."""
    files = builder.find(lambda name: name.endswith(solution.SUFFIX))
    return list(dict.fromkeys(map(paths.parent, files)))


def _where(builder: ContextBuilder, folder: str) -> str:
    return "at the root" if folder == builder.naming.root else builder.show(folder)


def _find_solution(builder: ContextBuilder) -> solution.Solution | None:
    nearest = solution.find(builder.disk, builder.working_dir)
    for folder in solution.search_order(builder.disk, builder.working_dir):
        if nearest and folder == nearest.folder:
            for path in nearest.files:
                builder.record_lookup(lookup_groups.SOLUTION, path)
        else:
            builder.record_lookup(lookup_groups.SOLUTION, folder, f"*{solution.SUFFIX}")
    return nearest


def _read_applications(recorder: Recorder, solution_files: tuple[str, ...]) -> tuple[Application, ...]:
    by_config_file: dict[str, Application] = {}
    for solution_file in solution_files:
        entries = _read_xml(recorder, solution_file, solution.applications, "its applications are skipped")
        for entry in entries or ():
            name = entry.get("name", "")
            config_file = _resolve(solution_file, entry.get("relativePath", ""))
            if config_file in by_config_file:
                continue
            location = _read_xml(recorder, config_file, solution.location, f"the application {name} is skipped")
            if location:
                by_config_file[config_file] = Application(name, recorder.disk.real(_resolve(config_file, location)))
    return tuple(by_config_file.values())


def _resolve(file: str, written: str) -> str:
    """Make a path that is written in an XML file absolute. It may hold backslashes."""
    return paths.join(paths.parent(file), written.replace("\\", "/"))


def _read_xml(recorder: Recorder, path: str, parser: Callable[[bytes], T | ParseError], consequence: str) -> T | None:
    """Return None if the file cannot be used. `consequence` is a clause that says what is then lost."""
    content = recorder.read(path)
    if content is None:
        recorder.notice(f"It is missing or unreadable, so {consequence}.", path)
        return None
    result = recorder.parse(path, content, parser)
    if not isinstance(result, ParseError):
        return result
    recorder.set_status(path, Status.BROKEN, f"{result}.", line=result.line)
    recorder.notice(f"{capitalised(result.cause)}, so {consequence}.", path, result.line)
    effect, cause = f"{capitalised(consequence)}, instructions and all", f"this file does not parse: {result.cause}"
    fix = "Make it well-formed XML again."
    recorder.report(Code.IGNORED_SETTING, path, "syntax", effect, fix, cause=cause, line=result.line)
    return None


def _requested_application(builder: ContextBuilder, applications: tuple[Application, ...]) -> Application | None:
    name = builder.options.get("application")
    if not name:
        return None
    for application in applications:
        if application.name == name:
            return application
    suggestion = did_you_mean(name, (application.name for application in applications))
    raise UsageError(f'There is no application "{name}". {suggestion}')


def _default_application(builder: ContextBuilder, applications: tuple[Application, ...]) -> Application:
    """Return the innermost application that holds the working directory, or else the first."""
    if builder.probe:
        builder.probe.landmarks.update(application.output_folder for application in applications)
    enclosing = [
        application for application in applications if paths.is_within(builder.working_dir, application.output_folder)
    ]
    if enclosing:
        return max(enclosing, key=lambda application: len(application.output_folder))
    first, *others = applications
    if others:
        names = series(other.name for other in others)
        builder.notice(f"Showing the first application, {first.name}. The option application picks another: {names}.")
    return first


def _point_to_other_solutions(builder: ContextBuilder) -> None:
    if builder.explain_unread and (folders := solution_folders(builder)):
        shown = series(map(builder.show, folders))
        builder.notice(f"The repository's solutions lie elsewhere. To inspect one, start in its folder: {shown}.")
