"""Files that look as if they steer an agent, under a name or in a folder where none looks."""

import re
from collections.abc import Iterator, Sequence

from whatloads import paths
from whatloads.agents import places
from whatloads.agents.slips import likely_place
from whatloads.findings.finding import Progress
from whatloads.model import Code, Context, Flaw, Status
from whatloads.project import Project

_NOTES = re.compile(r"(?i)(?:readme|index|changelog|license|contributing|_).*")


def flaws(project: Project, asked: Sequence[Context], progress: Progress) -> Iterator[tuple[Flaw, tuple[str, ...]]]:
    """Each with the agents that it was meant for. What lies in an ordinary folder is a catalogue, and no fault."""
    if not asked:
        return
    progress("Misplaced files")
    start = asked[0].situation.start
    disk = project.disk(asked[0].situation)
    for path in project.tree().notable:
        candidate = places.classify(project.root, path)
        if not candidate or candidate.place.readers or _NOTES.fullmatch(paths.name(path)):
            continue
        verdicts = (context.verdicts.get(path) for context in asked)
        if any(verdict and verdict.status is not Status.IGNORED for verdict in verdicts) or not disk.kind(
            candidate.path
        ):
            continue
        if (meant := likely_place(path)) and _concerns(project, start, meant):
            readers = _readers(project, meant)
            agents = tuple(context.agent for context in asked if context.agent in readers)
            is_renamed = paths.parent(meant) == paths.parent(path)
            message = (
                f"No agent looks for a file {'of this name' if is_renamed else 'in this place'}, so it is never sent."
            )
            fix = f"Rename it to {paths.name(meant)}." if is_renamed else f"Move it to {meant}."
            if disk.kind(paths.child(project.root, meant)):
                fix = f"Move its text into {meant}."
            yield Flaw(Code.NEVER_LOADS, path, "name" if is_renamed else "folder", message, fix), agents


def _concerns(project: Project, start: str, meant: str) -> bool:
    proper = places.classify(project.root, meant)
    return proper is not None and (paths.is_within(proper.base, start) or paths.is_within(start, proper.base))


def _readers(project: Project, meant: str) -> tuple[str, ...]:
    proper = places.classify(project.root, meant)
    return places.meant_for(project.root, meant) or (proper.place.readers if proper else ())
