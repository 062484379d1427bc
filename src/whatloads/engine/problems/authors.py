"""What a file's author meant it to be, and for which agent."""

import re

from whatloads import paths
from whatloads.engine.recorder import Recorder
from whatloads.formats import kinds
from whatloads.model import Code

_ABOUT_THE_FOLDER = re.compile(r"(?i)(?:readme\b|[_.]).*|(?:index|changelog|contributing|license)\.\w+")


def is_document(written: str) -> bool:
    """Whether a path names a text to be read, rather than a package, a person or a source file."""
    return paths.extension(written) in kinds.PROSE


def is_about_its_folder(path: str) -> bool:
    """A README, a template or the like, which nobody expects to load."""
    return is_document(path) and _ABOUT_THE_FOLDER.fullmatch(paths.name(path)) is not None


def is_inside_a_skill(recorder: Recorder, path: str, top: str) -> bool:
    """Such a SKILL.md is the other skill's material."""
    above = paths.upward(paths.parent(paths.parent(path)), top)
    return any(recorder.disk.kind(paths.child(folder, "SKILL.md")) for folder in above)


def is_for_others(recorder: Recorder, path: str) -> bool:
    """Whether the file lies in a place of another agent's, and so was written by that agent's rules."""
    top = next(
        (top for top in (recorder.naming.root, recorder.machine.home) if top and paths.is_within(path, top)), None
    )
    if top is None:
        return False
    inside = paths.relative(path, top)
    owners = recorder.sources.meant_for(top, inside)
    return recorder.agent.id not in owners if owners else "/.windsurf" in f"/{inside}"


def report(
    recorder: Recorder,
    code: Code,
    path: str,
    cause: str,
    message: str,
    fix: str,
    line: int | None = None,
    hint: bool = False,
) -> None:
    """As `Recorder.flag`, but what befalls a file that was written for another agent is a hint at most."""
    if recorder.audit:
        message, fix = " ".join(message.split()), " ".join(fix.split())  # a quoted pattern may hold line breaks
        recorder.report(code, path, cause, message, fix, line=line, hint=hint or is_for_others(recorder, path))
