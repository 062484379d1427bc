"""Completes a problem with what its reporter cannot know: when it arises, and what the file already has."""

from dataclasses import replace

from whatloads.disk.disk import Disk
from whatloads.engine.problems import headers
from whatloads.formats import front_matter
from whatloads.model import Code, Context, Problem

_DEPEND_ON_OTHER_FILES = (Code.DUPLICATE_TEXT, Code.TRUNCATED, Code.SHADOWED, Code.AGENT_REFUSES)
"""With other codes the file itself is at fault, from wherever it is loaded."""


def with_circumstances(disk: Disk, context: Context, problem: Problem) -> Problem:
    """Name what it takes to see a problem: the working directory, the attachment, or this agent's own parser."""
    if problem.key == "yaml" and _has_valid_front_matter(disk, context.naming.locate(problem.path)):
        problem = replace(problem, is_quirk=True)
    if problem.code not in _DEPEND_ON_OTHER_FILES and problem.key != "budget":
        return problem
    working_dir = None
    if context.scenario.working_dir != context.naming.root:
        working_dir = context.naming.show(context.scenario.working_dir)
    parts = [part for path in (problem.path, problem.related) if path for part in context.parts_of(path)]
    if problem.code is Code.TRUNCATED:
        parts = [part for part in parts if part.cut]
    attachment = next((part.trigger for part in parts if part.trigger), None)
    return replace(problem, working_dir=working_dir, attachment=attachment)


def _has_valid_front_matter(disk: Disk, path: str) -> bool:
    try:
        header, _ = disk.content(path).parsed(front_matter.read)
    except OSError:
        return False
    return header.present and not header.error


def with_fitting_fix(disk: Disk, path: str, problem: Problem) -> Problem:
    """Replace the advice to add a key, if the front matter has that key and the agent gets no value from it."""
    kind, _, name = problem.key.partition(":")
    if kind != "missing":
        return problem
    try:
        header = disk.content(path).parsed(headers.written)
    except OSError:
        return problem
    key = header.key(name)
    if key is None:
        return problem
    if header.misplaced:
        return replace(problem, fix=header.misplaced.fix)
    if key.value.strip("'\"|>~ ") in ("", "null"):
        return replace(problem, fix=f"Give `{name}` a value.")
    return replace(problem, fix=f"Write the value of `{name}` as text in quotes, on the line of its key.")
