"""Works out what a file's author meant it to be, and for which agent."""

import re

from whatloads import paths
from whatloads.engine.recorder import Recorder
from whatloads.formats import kinds
from whatloads.model import Code

_ABOUT_THE_FOLDER = re.compile(r"(?i)(?:readme\b|[_.]).*|(?:index|changelog|contributing|license)\.\w+")


def is_document(path: str) -> bool:
    """Whether a path names a text to be read, rather than a package, a person or a source file."""
    return paths.extension(path) in kinds.PROSE


def is_about_its_folder(path: str) -> bool:
    """Whether a file is a README, a template or the like, which nobody expects to load."""
    return is_document(path) and _ABOUT_THE_FOLDER.fullmatch(paths.name(path)) is not None


def is_inside_a_skill(recorder: Recorder, path: str, top: str) -> bool:
    """Whether a SKILL.md lies in another skill's folder below `top`, and so is that skill's material."""
    folders_above = paths.upward(paths.parent(paths.parent(path)), top)
    return any(recorder.disk.kind(paths.child(folder, "SKILL.md")) for folder in folders_above)


def is_for_others(recorder: Recorder, path: str) -> bool:
    """Whether a file lies in another agent's place, and so was written by that agent's rules."""
    for top in (recorder.naming.root, recorder.machine.home):
        if top and paths.is_within(path, top):
            inside = paths.relative(path, top)
            if owners := recorder.sources.meant_for(top, inside):
                return recorder.agent.id not in owners
            return False
    return False


def report(
    recorder: Recorder,
    code: Code,
    path: str,
    key: str,
    effect: str,
    fix: str,
    line: int | None = None,
    hint: bool = False,
    *,
    cause: str = "",
    related: str | None = None,
) -> None:
    """Like `Recorder.report`, but a file that was written for another agent gets a hint at most."""
    if not recorder.audit:
        return
    effect, cause, fix = (" ".join(text.split()) for text in (effect, cause, fix))  # A quotation may span lines.
    hint = hint or is_for_others(recorder, path)
    recorder.report(code, path, key, effect, fix, cause=cause, line=line, hint=hint, related=related)
