"""Files that look as if they steer an agent, under a name or in a folder where none looks."""

from collections.abc import Iterator, Sequence

from whatloads import paths
from whatloads.agents import places
from whatloads.agents.flaws.authors import is_about_its_folder
from whatloads.agents.places import Candidate
from whatloads.disk.disk import Disk
from whatloads.findings.likely_place import likely_place
from whatloads.formats import front_matter
from whatloads.model import Code, Context, Flaw, Status
from whatloads.project import Project


def flaws(project: Project, asked: Sequence[Context]) -> Iterator[tuple[Flaw, str]]:
    """Each with an agent that it was meant for. What lies in an ordinary folder is a catalogue, and no fault."""
    for path in project.tree().notable:
        candidate = places.classify(project.root, path)
        if not candidate or candidate.place.readers or is_about_its_folder(path):
            continue
        verdicts = filter(None, (context.verdicts.get(path) for context in asked))
        if any(verdict.status is not Status.IGNORED for verdict in verdicts):  # a setting points at it
            continue
        if not (meant := likely_place(path)) or not (proper := places.classify(project.root, meant)):
            continue
        readers = places.meant_for(project.root, meant) or proper.place.readers
        for context in asked:
            disk, start = project.disk(context.situation), context.situation.start
            is_in_view = paths.is_within(proper.base, start) or paths.is_within(start, proper.base)
            if context.agent in readers and is_in_view and disk.is_file(candidate.path):
                yield _flaw(disk, candidate, path, meant, is_taken=disk.is_file(proper.path)), context.agent


def _flaw(disk: Disk, candidate: Candidate, path: str, meant: str, *, is_taken: bool) -> Flaw:
    if paths.parent(meant) == paths.parent(path):
        cause, what, fix = "name", "of this name", f"Rename it to {paths.name(meant)}."
    else:
        cause, what, fix = "folder", "in this place", f"Move it to {meant}."
    message = f"This file is never sent, because no agent looks for one {what}."
    fix = f"Move its text into {meant}." if is_taken else fix
    is_personal = ".local." in paths.name(path)
    is_guess = is_personal or (candidate.place.kind == "skill" and _may_be_notes(disk, candidate.path))
    return Flaw(Code.NEVER_LOADS, path, cause, message, fix, is_hint=is_guess)


def _may_be_notes(disk: Disk, path: str) -> bool:
    try:
        return paths.name(path).lower() != "skill.md" and not disk.content(path).parsed(front_matter.read)[0].present
    except OSError:
        return True
