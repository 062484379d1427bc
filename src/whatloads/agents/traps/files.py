"""Flaws of a whole file: whose it is, where it lies, how it is saved, and what beats it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from whatloads import paths
from whatloads.agents import places
from whatloads.agents.assembly import Assembly
from whatloads.disk.store import Kind
from whatloads.formats import markdown
from whatloads.formats.markdown import Reference
from whatloads.formats.text import decode, is_utf16
from whatloads.model import Code, Status

_ABOUT_THE_FOLDER = re.compile(r"(?i)(?:readme|index|changelog|contributing|license|agents|claude)\b|[_.]")
_DOCUMENT = re.compile(r"(?i)\.(?:md|mdc|mdx|markdown|txt)$")
_REACHED = (Status.LOADED, Status.SHADOWED, Status.WAITING, Status.LISTED)


def is_for_others(a: Assembly, path: str) -> bool:
    """Whether the file lies in a place of another agent's, and so was written by that agent's rules."""
    top = next((top for top in (a.naming.root, a.machine.home) if top and paths.is_within(path, top)), None)
    if top is None:
        return False
    inside = paths.relative(path, top)
    owners = places.meant_for(top, inside)
    return a.agent.id not in owners if owners else "/.windsurf" in f"/{inside}"


def flag(
    a: Assembly, code: Code, path: str, cause: str, message: str, fix: str, line: int | None = None, hint: bool = False
) -> None:
    """What befalls a file that was written for another agent is a hint at most."""
    if a.audit:
        message, fix = " ".join(message.split()), " ".join(fix.split())  # a quoted pattern may hold line breaks
        a.flag(code, path, cause, message, fix, line=line, hint=hint or is_for_others(a, path))


def leads_out(a: Assembly, source: str, target: str) -> bool:
    """Whether a file of the repository points beyond it."""
    root = a.naming.root
    return paths.is_within(source, root) and not paths.is_within(a.disk.real(target), root)


def link(a: Assembly, path: str, lost_as: Code = Code.NEVER_LOADS) -> None:
    """For a file that is about to be read."""
    if not a.audit or not (kind := a.disk.kind(path)):
        return
    if leads_out(a, path, path):
        message = "This file links out of the repository, so what the model gets differs from machine to machine."
        a.flag(Code.OUTSIDE_IMPORT, path, "link", message, "Replace the link with a file in the repository.")
    elif kind is Kind.LINK:
        message = "This link leads to no file, so the model gets nothing from it."
        a.flag(lost_as, path, "link", message, "Point the link at a file that exists, or delete it.")


def encoding(a: Assembly, path: str, data: bytes) -> None:
    """For an agent that reads every file as UTF-8, and replaces what is not."""
    if not a.audit:
        return
    fix = "Save the file as UTF-8."
    if is_utf16(data):
        message = "This file is saved as UTF-16 and read as UTF-8, so the model gets noise."
        a.flag(Code.GARBLED_TEXT, path, "utf-16", message, fix, line=1)
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        message = "This file is not valid UTF-8, so the model gets a replacement sign for each accented letter."
        a.flag(Code.GARBLED_TEXT, path, "encoding", message, fix, line=data.count(b"\n", 0, error.start) + 1)


def unparsed_settings(a: Assembly, path: str, *, hint: bool = False) -> None:
    """For a settings file that has just been read."""
    if a.audit and (verdict := a.verdict(path)) and verdict.status is Status.BROKEN and verdict.line:
        fault = verdict.reason.removeprefix(f"line {verdict.line}: ").rpartition(", so ")[0]
        message = f"None of the settings in this file decides what loads: {fault}."
        a.flag(
            Code.IGNORED_SETTING, path, "syntax", message, "Mend the file on this line.", line=verdict.line, hint=hint
        )


def is_document(written: str) -> bool:
    """Whether a mention names a text to be read, rather than a package, a person or a source file."""
    return bool(_DOCUMENT.search(written))


def is_about_its_folder(path: str) -> bool:
    """A README, a template or the like, which nobody expects to load."""
    return bool(_ABOUT_THE_FOLDER.match(paths.name(path)))


def strays(a: Assembly, skipped: Iterable[str], read: Iterable[str]) -> list[str]:
    """Of the skipped files of a rule folder, those that are no notes, and that no rule refers to."""
    found = [path for path in skipped if is_document(path) and not is_about_its_folder(path)]
    texts = b"\n".join(data_of(a, path) for path in read) if found else b""
    return [path for path in found if paths.name(path).encode(errors="replace") not in texts]


def misnamed_copilot_rule(a: Assembly, path: str, folder: str) -> None:
    if strays(a, [path], (other for other in a.disk.walk(folder) if other.endswith(".instructions.md"))):
        message = "This file never loads, because a rule's name must end in `.instructions.md`."
        fix = f"Rename it to {paths.name(path).partition('.')[0]}.instructions.md."
        a.flag(Code.NEVER_LOADS, path, "name", message, fix)


def data_of(a: Assembly, path: str) -> bytes:
    """Unlike `Assembly.read`, it gives no verdict."""
    try:
        return a.disk.content(path).data
    except OSError:
        return b""


def is_inside_a_skill(a: Assembly, path: str, top: str) -> bool:
    """Such a SKILL.md is the other skill's material."""
    above = paths.upward(paths.parent(paths.parent(path)), top)
    return any(a.disk.kind(paths.child(folder, "SKILL.md")) for folder in above)


def namesake(a: Assembly, loser: str, winner: str, what: str, *, hint: bool = False) -> None:
    """Quiet for a copy, for another agent's version, and where the project overrides the user."""
    if not a.audit or data_of(a, loser).split() == data_of(a, winner).split():
        return
    in_project = [paths.is_within(path, a.naming.root) for path in (loser, winner)]
    if in_project == [False, True] or (is_for_others(a, loser) and _shelf(loser) != _shelf(winner)):
        return
    shown = a.show(winner)
    whose = "the personal " * (in_project == [True, False])
    message = f"The model never gets this {what}, because {whose}{shown} has the same name and wins."
    flag(a, Code.SHADOWED, loser, f"by:{shown}", message, "Rename one of the two, or delete one.", hint=hint)


def _shelf(path: str) -> str:
    return paths.parent(paths.parent(path) if paths.name(path) == "SKILL.md" else path)


def crowded_out(a: Assembly, path: str, budget: int) -> None:
    message = f"The model does not get this skill's description, because the index is full at {budget:,} characters."
    flag(a, Code.SKILL_DROPPED, path, "budget", message, "Shorten the descriptions of the skills, or remove some.")


def import_too_deep(a: Assembly, importer: str, written: str, line: int, deepest: int) -> None:
    message = f"`@{written}` imports nothing, because imports stop after {deepest} levels."
    fix = "Import that file from one that is nearer the start of the chain."
    flag(a, Code.BROKEN_IMPORT, importer, f"import:{written}", message, fix, line)


def unexpanded_imports(a: Assembly, path: str, where: str) -> None:
    """For a file whose `@path` stays text. Call it once the prompt is whole, since the target may load by itself."""
    for written, line in mentions(data_of(a, path)):
        target = paths.join(paths.parent(path), written)
        if is_document(written) and not leads_out(a, path, target) and a.disk.is_file(target):
            real = a.disk.real(target)
            if not any(verdict and verdict.status in _REACHED for verdict in map(a.verdict, (target, real))):
                message = f"`@{written}` stays plain text, because imports are not expanded {where}."
                fix = f"Copy the text of {a.show(target)} here, or make that file a rule."
                flag(a, Code.BROKEN_IMPORT, path, f"import:{written}", message, fix, line, hint=True)


@lru_cache(maxsize=1024)
def mentions(data: bytes) -> tuple[Reference, ...]:
    """Each `@path` that begins a word, outside code."""
    return markdown.claude_text(decode(data), 1)[1] if b"@" in data else ()
