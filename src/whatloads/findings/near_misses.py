"""Files that look as if they steer an agent, under a name or in a folder where none looks."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.disk import Disk
from whatloads.engine.near_misses import OTHER_TOOLS_FILE, with_right_name
from whatloads.engine.problems.authors import is_about_its_folder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.findings.likely_place import likely_place
from whatloads.formats import front_matter
from whatloads.model import Code, Context, Problem, Status
from whatloads.project import Project


def problems(project: Project, asked: Sequence[Context]) -> Iterator[tuple[Problem, str]]:
    """Each with an agent that it was meant for. What lies in an ordinary folder is a catalogue, and no fault."""
    for path in project.tree().candidate_files:
        candidate = SOURCES.classify(project.root, path)
        is_misspelt = with_right_name(path) is not None
        if not candidate or ((candidate.readers or is_about_its_folder(path)) and not is_misspelt):
            continue
        blind = [context for context in asked if not _is_read(context, path)]
        if len(blind) < len(asked) and not candidate.readers:  # a setting points at it
            continue
        if not (meant := likely_place(path)) or not (proper := SOURCES.classify(project.root, meant)):
            continue
        readers = SOURCES.meant_for(project.root, meant) or proper.readers
        is_main_file = is_misspelt or paths.name(path) == OTHER_TOOLS_FILE
        for context in blind:
            disk, start = project.disk(context.scenario), context.scenario.working_dir
            is_in_view = paths.is_within(proper.base, start) or paths.is_within(start, proper.base)
            if is_main_file and (context.agent in candidate.readers or _is_no_loss(disk, candidate, proper)):
                continue
            if context.agent in readers and is_in_view and disk.is_file(candidate.path):
                yield _problem(disk, candidate, path, meant, is_taken=disk.is_file(proper.path)), context.agent


def _is_read(context: Context, path: str) -> bool:
    file_status = context.file_statuses.get(path)
    return file_status is not None and file_status.status is not Status.IGNORED


def _is_no_loss(disk: Disk, misnamed: Candidate, proper: Candidate) -> bool:
    """A skill's material, an agent's definition, or a file that the proper one links, repeats or names."""
    folders = paths.parent(misnamed.path).split("/")
    if any(SOURCES.is_agents_folder(name) and below == "skills" for name, below in pairwise(folders)):
        return True
    try:
        content = disk.content(misnamed.path)
        if "name" in content.parsed(front_matter.read)[0].values:
            return True
        text, other = content.data.strip(), disk.content(proper.path).data
    except OSError:
        return False
    return (
        text in other or paths.name(misnamed.path).encode() in other or text == b"@" + paths.name(proper.path).encode()
    )


def _problem(disk: Disk, candidate: Candidate, path: str, meant: str, *, is_taken: bool) -> Problem:
    if paths.parent(meant) == paths.parent(path):
        cause, what, fix = "name", "of this name", f"Rename it to {paths.name(meant)}."
    else:
        cause, what, fix = "folder", "in this place", f"Move it to {meant}."
    message = f"This file is never sent, because no agent looks for one {what}."
    if candidate.readers:
        message = f"This file does not load where letter case counts, because its name is not `{paths.name(meant)}`."
    if is_for_other_tools := paths.name(path) == OTHER_TOOLS_FILE:
        message = f"None of these agents reads a file named {OTHER_TOOLS_FILE}, though some other tools do."
    fix = f"Move its text into {meant}." if is_taken else fix
    is_personal = ".local." in paths.name(path)
    may_be_a_spare = is_taken and with_right_name(path) is not None
    may_be_notes = candidate.kind is FileKind.SKILL and _may_be_notes(disk, candidate.path)
    is_assumption = is_personal or is_for_other_tools or may_be_a_spare or may_be_notes
    return Problem(Code.NEVER_LOADS, path, cause, message, fix, is_hint=is_assumption)


def _may_be_notes(disk: Disk, path: str) -> bool:
    try:
        return paths.name(path).lower() != "skill.md" and not disk.content(path).parsed(front_matter.read)[0].present
    except OSError:
        return True
