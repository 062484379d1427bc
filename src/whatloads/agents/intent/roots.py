"""Finds the solution and the application, which decide the folder from which a context reads."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from whatloads import paths
from whatloads.agents.intent import lookup_groups, solution
from whatloads.agents.intent.contexts import MODELING, IntentContext
from whatloads.agents.intent.solution import Application, Solution, XmlReader
from whatloads.disk.disk import Disk
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.model import Code, Status, Target
from whatloads.scenario import Scenario
from whatloads.wording import capitalised, did_you_mean, series

T = TypeVar("T")

_MOST_NAMED = 3


class Pool:
    """The solutions and applications from which a context is chosen."""

    def __init__(self, solution_folders: Iterable[str], applications: Iterable[Application]) -> None:
        self.solution_folders = {folder: folder for folder in solution_folders}
        self.applications = tuple(applications)
        self.names = tuple(dict.fromkeys(application.name for application in self.applications))
        self.by_output_folder: dict[str, Application] = {}
        """If several applications share an output folder, the first one stands for it."""
        for application in self.applications:
            self.by_output_folder.setdefault(application.output_folder, application)

    @classmethod
    def read(cls, disk: Disk, solutions: Sequence[Solution], read_xml: XmlReader) -> "Pool":
        """An application that several solutions list belongs to the one whose folder holds it, or else the first."""
        by_config_file: dict[str, Application] = {}
        for each in solutions:
            for application in solution.applications_of(disk, each, read_xml):
                config_file = application.config_file
                if config_file not in by_config_file or paths.is_within(config_file, each.folder):
                    by_config_file[config_file] = application
        return cls((each.folder for each in solutions), by_config_file.values())

    def application_at(self, path: str) -> Application | None:
        return _innermost(self.by_output_folder, path)

    def solution_folder_at(self, path: str) -> str | None:
        return _innermost(self.solution_folders, path)

    def solution_for(self, path: str) -> str | None:
        """Return the solution folder that holds a path, or else that of the application which holds it."""
        application = self.application_at(path)
        return self.solution_folder_at(path) or (application.solution_folder if application else None)


class Roots(NamedTuple):
    root: str
    """The solution folder for modeling, and the chosen application's output folder for coding."""
    solution_folder: str
    pool: Pool
    rivals: tuple[str, ...] = ()
    """The roots from which an attachment can pick, if there are several."""


def deciding_paths(scenario: Scenario) -> list[str]:
    """Return the paths that may pick a solution or an application, in order of precedence.

    Files below the working directory come before it. Of the files elsewhere, only the question's subject counts.
    """
    subjects = [scenario.subject] if scenario.subject else []
    below = [path for path in (*scenario.attachments, *subjects) if paths.is_within(path, scenario.working_dir)]
    return list(dict.fromkeys([*below, scenario.working_dir, *subjects]))


def find_roots(builder: ContextBuilder, context: IntentContext) -> Roots:
    pool = builder.shared(_read_pool, _find_solutions(builder))
    allowed = _narrowed_by_option(builder, pool)
    if not pool.solution_folders:
        builder.target = Target()
        builder.scope = f"the working directory is in no solution, so it serves as the {context.root_name}"
        return Roots(builder.working_dir, builder.working_dir, pool)
    if builder.probe:
        builder.probe.landmarks.update(pool.by_output_folder, pool.solution_folders)
    if context is MODELING:
        return _modeling_roots(builder, pool, allowed)
    if pool.applications:
        return _coding_roots(builder, pool, allowed)
    solution_folder = next(iter(pool.solution_folders))
    builder.target = Target(builder.show(solution_folder))
    builder.notice("The solution has no usable application, so the working directory serves as the output folder.")
    return Roots(builder.working_dir, solution_folder, pool)


def solution_folders(builder: ContextBuilder) -> list[str]:
    """Return every folder of the repository that holds a solution."""
    return [each.folder for each in _all_solutions(builder)]


def _modeling_roots(builder: ContextBuilder, pool: Pool, allowed: Pool) -> Roots:
    folders = tuple(allowed.solution_folders)
    picked = next(filter(None, map(allowed.solution_for, deciding_paths(builder.scenario))), None)
    # The default is the solution of coding's default, so that the two contexts belong together.
    folder = picked or (allowed.applications[0].solution_folder if allowed.applications else folders[0])
    is_arbitrary = picked is None and len(folders) > 1
    if is_arbitrary:
        builder.explain_later(_explain_first_solution, builder, folder, folders)
    builder.target = Target(builder.show(folder), None, is_arbitrary, is_one_of_several=len(pool.solution_folders) > 1)
    builder.scope = f"solution folder {_where(builder, folder)}"
    return Roots(folder, folder, pool, rivals=folders if len(folders) > 1 else ())


def _coding_roots(builder: ContextBuilder, pool: Pool, allowed: Pool) -> Roots:
    builder.choices["application"] = pool.names
    deciding_path = next(filter(allowed.application_at, deciding_paths(builder.scenario)), None)
    if deciding_path is None:
        allowed = _narrowed_by_subject(builder, allowed)
    application = (deciding_path and allowed.application_at(deciding_path)) or allowed.applications[0]
    name, output_folder = application.name, application.output_folder
    has_choice = len(allowed.applications) > 1
    is_arbitrary = has_choice and deciding_path is None

    solution_folder = builder.show(application.solution_folder)
    builder.target = Target(solution_folder, name, is_arbitrary, is_one_of_several=len(pool.applications) > 1)
    builder.scope = f"application {name}, output folder {_where(builder, output_folder)}"
    if has_choice and deciding_path in builder.scenario.attachments:
        builder.scope += ", which contains the attachment"
    elif has_choice and deciding_path and deciding_path == builder.scenario.subject:
        builder.scope += f", which contains {paths.name(deciding_path)}"
    if is_arbitrary:
        builder.explain_later(_explain_first_application, builder, allowed)
    if not builder.disk.is_folder(output_folder):
        builder.notice(f"The output folder of {name}, {builder.show(output_folder)}, does not exist.")
    for attachment in builder.scenario.attachments:
        owner = pool.application_at(attachment)
        if owner and not paths.is_within(attachment, output_folder):
            builder.notice(f"It belongs to the application {owner.name}, but this chat is about {name}.", attachment)
    rivals = tuple(allowed.by_output_folder) if has_choice else ()
    return Roots(output_folder, application.solution_folder, pool, rivals)


def _narrowed_by_subject(builder: ContextBuilder, pool: Pool) -> Pool:
    """A subject in a solution folder, such as an agent definition, leaves only that solution's applications."""
    subject = builder.scenario.subject
    folder = pool.solution_folder_at(subject) if subject else None
    applications = [each for each in pool.applications if each.solution_folder == folder]
    return Pool([folder], applications) if folder and applications else pool


def _is_about_an_unread_file(builder: ContextBuilder) -> bool:
    """Whether the answer is only that a file is not read, so that the arbitrary choice of a root plays no part."""
    subject = builder.scenario.subject
    if subject is None or subject in builder.scenario.attachments:
        return False
    file_status = builder.status_of(subject)
    return file_status is None or file_status.status is Status.IGNORED


def _explain_first_solution(builder: ContextBuilder, folder: str, folders: Sequence[str]) -> None:
    if _is_about_an_unread_file(builder):
        builder.scope = ""
        return
    others = series((builder.show(other) for other in folders if other != folder), most=_MOST_NAMED)
    advice = f"An attachment or the working directory picks another: {others}."
    builder.notice(f"Showing the first solution, in {builder.show(folder)}. {advice}")


def _explain_first_application(builder: ContextBuilder, allowed: Pool) -> None:
    if _is_about_an_unread_file(builder):
        builder.scope = ""
        return
    first, *others = allowed.applications
    if builder.options.get("application"):
        files = series((builder.show(other.config_file) for other in others), "or", most=_MOST_NAMED)
        text = f"Several applications are named {first.name}. For another, give the option its file: {files}."
    else:
        names = series((other.name for other in others), most=_MOST_NAMED)
        advice = f"An attachment or the option application picks another: {names}."
        text = f"Showing the first application, {first.name}. {advice}"
    builder.notice(text)


def _innermost(by_folder: Mapping[str, T], path: str) -> T | None:
    return next((by_folder[folder] for folder in paths.upward(path) if folder in by_folder), None)


def _where(builder: ContextBuilder, folder: str) -> str:
    return "at the root" if folder == builder.naming.root else builder.show(folder)


def _find_solutions(builder: ContextBuilder) -> tuple[Solution, ...]:
    """Return the nearest solution or, if there is none, all those of the repository."""
    nearest = solution.find(builder.disk, builder.working_dir)
    for folder in solution.search_order(builder.disk, builder.working_dir):
        if nearest and folder == nearest.folder:
            _record_lookups(builder, [nearest])
        else:
            builder.record_lookup(lookup_groups.SOLUTION, folder, f"*{solution.SUFFIX}")
    if nearest:
        return (nearest,)
    solutions = _all_solutions(builder)
    _record_lookups(builder, solutions)
    return solutions


def _record_lookups(recorder: Recorder, solutions: Sequence[Solution]) -> None:
    for each in solutions:
        for path in each.files:
            recorder.record_lookup(lookup_groups.SOLUTION, path)


def _all_solutions(builder: ContextBuilder) -> tuple[Solution, ...]:
    return solution.among(builder.disk, builder.find(lambda name: name.endswith(solution.SUFFIX)))


def _read_pool(recorder: Recorder, solutions: tuple[Solution, ...]) -> Pool:
    return Pool.read(recorder.disk, solutions, partial(_read_xml, recorder))


def _read_xml(recorder: Recorder, path: str, parser: Callable[[bytes], T | ParseError], consequence: str) -> T | None:
    content = recorder.read(path)
    if content is None:
        recorder.notice(f"It is missing or unreadable, so {consequence}.", path)
        return None
    result = recorder.parse(path, content, parser)
    if not isinstance(result, ParseError):
        return result
    recorder.set_status(path, Status.BROKEN, f"{result}.", line=result.line)
    recorder.notice(f"{capitalised(result.cause)}, so {consequence}.", path, result.line)
    effect, cause = (
        f"{capitalised(consequence)}, including the instructions",
        f"this file does not parse: {result.cause}",
    )
    fix = "Make it well-formed XML again."
    recorder.report(Code.IGNORED_SETTING, path, "syntax", effect, fix, cause=cause, line=result.line)
    return None


def _narrowed_by_option(builder: ContextBuilder, pool: Pool) -> Pool:
    """The option holds a name, which several applications may have, or the path of a configuration file."""
    wanted = builder.options.get("application")
    if not wanted:
        return pool
    config_file = paths.join(builder.naming.root, wanted)
    in_any_case = [name for name in pool.names if name.casefold() == wanted.casefold()]
    name = in_any_case[0] if len(in_any_case) == 1 else wanted
    named = [each for each in pool.applications if each.name == name or each.config_file == config_file]
    if not named:
        advice = f"Did you mean {series(in_any_case, 'or')}?" if in_any_case else did_you_mean(wanted, pool.names)
        raise UsageError(f'There is no application "{wanted}". {advice}')
    return Pool((application.solution_folder for application in named), named)
