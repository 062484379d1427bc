"""Faults that know how they are mended, and the flaws that several agents have in common."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.disk.store import Kind
from whatloads.formats.front_matter import Fault
from whatloads.formats.text import BOM, as_utf8, is_utf16
from whatloads.model import Code, Status
from whatloads.situation import Situation

PROSE_EXTENSIONS = ("md", "markdown", "mdx", "mdc", "txt", "rst")
_ONLY_IMPORTS = re.compile(r"(?:\s*+@\S++)*+\s*+")
_MOST_IMPORTS = 50


@dataclass(frozen=True, slots=True)
class Defect(Fault):
    word: str
    """The cause of its flaw."""
    fix: str


def bad_yaml(fault: Fault) -> Defect:
    fix = "Write the key once." if "twice" in fault.cause else "Mend the YAML here; quotes around the value often do."
    cause = f"its front matter is faulty: {fault.cause}"
    return fault if isinstance(fault, Defect) else Defect(fault.line, cause, "yaml", fix)


def bad_syntax(fault: Fault) -> Defect:
    fix = f"Mend the syntax on line {fault.line}." if fault.line else "Mend the syntax of this file."
    cause = f"this file does not parse: {fault.cause}"
    return fault if isinstance(fault, Defect) else Defect(fault.line, cause, "syntax", fix)


def missing(line: int | None, cause: str, key: str) -> Defect:
    return Defect(line, cause, f"missing:{key}", f"Add the key `{key}`, with a value.")


def wrong_type(line: int | None, key: str, wanted: str, cause: str = "") -> Defect:
    return Defect(line, cause or f"{key} must be {wanted}", f"type:{key}", f"Make `{key}` {wanted}.")


def wrong_key(line: int | None, cause: str, key: str) -> Defect:
    return Defect(line, cause, f"key:{key}", f"Remove the key `{key}`.")


def bad_encoding(line: int, cause: str, word: str) -> Defect:
    return Defect(line, cause, word, "Save the file as UTF-8 without a BOM.")


def no_front_matter(cause: str, text: str) -> Defect:
    """For a file whose first line opens none."""
    if text.removeprefix(BOM).lstrip().startswith("---"):
        return Defect(1, cause, "front-matter-position", "Make `---` the very first line of the file.")
    return Defect(1, cause, "no-front-matter", "Begin the file with `name` and `description` between two `---` lines.")


def unclosed(cause: str) -> Defect:
    return Defect(1, cause, "yaml", "Close the front matter with a `---` line.")


def flag(a: Assembly, code: Code, path: str, defect: Defect, outcome: str, *, hint: bool = False) -> None:
    """`outcome` begins the sentence. A README among definitions is hardly meant as one."""
    hint = hint or paths.name(path).lower() == "readme.md"
    message = f"{outcome}, because {' '.join(defect.cause.split())}."
    a.flag(code, path, defect.word, message, defect.fix, line=defect.line, hint=hint)


def flag_refusal(a: Assembly, path: str | None, defect: Defect, *, hint: bool = False) -> None:
    """Without a file at fault, it stands at the repository's root."""
    message = f"The agent refuses to start, because {' '.join(defect.cause.split())}."
    a.flag(Code.AGENT_REFUSES, path or a.naming.root, defect.word, message, defect.fix, line=defect.line, hint=hint)


def unparsed(a: Assembly, path: str) -> Defect:
    """Why a settings file gave no values, from its verdict."""
    verdict = a.verdict(path)
    if not verdict or not a.disk.is_file(path) or verdict.reason.startswith("it cannot be read"):
        return Defect(None, "this file cannot be read", "unreadable", "Make it a plain file that can be read.")
    cause = re.sub(r"^line \d+: ", "", verdict.reason).rpartition(", so ")[0]
    return bad_syntax(Fault(verdict.line, cause))


def try_out(a: Assembly, work: Callable[[Assembly], object], situation: Situation | None = None) -> None:
    """Keeps the flaws that some work finds, but none of its verdicts."""
    trial = Assembly(a.agent, situation or a.situation, a.machine, a.disk, a.naming, tuple, survey=False, audit=True)
    work(trial)
    for flaw in trial.finish("").flaws:
        path = a.naming.locate(flaw.path)
        a.flag(flaw.code, path, flaw.cause, flaw.message, flaw.fix, line=flaw.line, hint=flaw.is_hint)


def is_ours(a: Assembly, path: str | None) -> bool:
    return path is not None and paths.is_within(path, a.naming.root)


def leads_out(a: Assembly, written: str, base: str) -> bool:
    return paths.is_within(written, "~") or not is_ours(a, a.disk.real(paths.join(base, written)))


def flag_outside(a: Assembly, path: str | None, written: str, what: str, line: int | None) -> None:
    """For a path in the repository's settings that leads out of it."""
    if path and is_ours(a, path):
        message = f"{what} leads out of the repository, so what the model gets differs from machine to machine."
        fix = "Move the text into the repository, or this setting into your own settings."
        a.flag(Code.OUTSIDE_IMPORT, path, f"import:{written}", message, fix, line=line)


def flag_link(a: Assembly, path: str, lost: Code = Code.NEVER_LOADS) -> None:
    """For a place of the repository that a link takes out of it, or to nothing."""
    if not a.audit or not is_ours(a, path) or (a.disk.real(path) == path and not a.disk.is_link(path)):
        return
    for link in filter(a.disk.is_link, (*paths.between(a.naming.root, path), path)):
        if not is_ours(a, a.disk.real(link)):
            message = "This link leads out of the repository, so what the model gets differs from machine to machine."
            a.flag(Code.OUTSIDE_IMPORT, link, "link", message, "Replace the link with what it leads to.")
            return
        if a.disk.kind(link) is Kind.LINK:
            message = "This link leads nowhere, so the model gets nothing from it."
            a.flag(lost, link, "link", message, "Point the link at something that exists, or remove it.")


def flag_skill_links(a: Assembly, shelf: str) -> None:
    if a.audit:
        flag_link(a, shelf, Code.SKILL_DROPPED)
        for path, _ in a.disk.children(shelf):
            flag_link(a, paths.child(path, "SKILL.md"), Code.SKILL_DROPPED)


def flag_if_garbled(a: Assembly, path: str, data: bytes) -> None:
    if is_utf16(data):
        message = "The model gets noise, because this file is saved as UTF-16 and read as UTF-8."
        a.flag(Code.GARBLED_TEXT, path, "utf-16", message, "Save the file as UTF-8.", line=1)


def whole_text(a: Assembly, path: str) -> str:
    """Empty, and without a verdict, if it cannot be read."""
    try:
        return a.disk.content(path).parsed(as_utf8).removeprefix(BOM)
    except OSError:
        return ""


def text_of(a: Assembly, path: str) -> str:
    return whole_text(a, path).strip()


def lines_with(a: Assembly, path: str, pattern: re.Pattern[str]) -> list[int]:
    return [number for number, line in enumerate(whole_text(a, path).split("\n"), 1) if pattern.search(line)]


def has_front_matter(a: Assembly, path: str) -> bool:
    return text_of(a, path).startswith("---")


def adds_to(a: Assembly, loser: str, winner: str) -> bool:
    """Whether a beaten file says anything that the winner does not."""
    text = text_of(a, loser)
    return not _ONLY_IMPORTS.fullmatch(text) and text not in text_of(a, winner)


def flag_empty_winner(a: Assembly, loser: str, winner: str) -> None:
    shown = a.show(winner)
    message = f"This file never reaches the model, because {shown} wins although it is empty."
    a.flag(Code.SHADOWED, loser, f"by:{shown}", message, f"Delete {shown}.")


def flag_namesake(a: Assembly, loser: str, winner: str, kind: str, name: str) -> None:
    """A copy loses nothing, and a project's file that beats the user's is meant to."""
    if a.audit and is_ours(a, loser) and text_of(a, loser) != text_of(a, winner):
        message = f'This {kind} gives way to {a.show(winner)}, which has the same name, "{name}", and other text.'
        a.flag(Code.SHADOWED, loser, f"by:{a.show(winner)}", message, "Rename one of the two, or delete one.")


def flag_long_skill(a: Assembly, path: str, limit: str, lost: str, line: int | None) -> None:
    message = f"When the model uses this skill, {limit}: {lost}."
    a.flag(Code.TRUNCATED, path, "size", message, "Move the details into files beside SKILL.md.", line=line)


def flag_misplaced(a: Assembly, path: str, word: str, why: str, fix: str, *, hint: bool = False) -> None:
    message = f"This file does not load, because {why}."
    a.flag(Code.NEVER_LOADS, path, word, message, fix, hint=hint or paths.name(path).lower() == "readme.md")


def flag_in_dot_folder(a: Assembly, path: str) -> None:
    """Beside a proper file, it may be meant for work on the dot folder itself."""
    folder = paths.parent(path)
    if a.disk.is_file(path) and not a.verdict(path):
        proper = paths.child(paths.parent(folder), paths.name(path))
        why = f"a project's {paths.name(folder)} folder is not searched for it at the start"
        flag_misplaced(a, path, "folder", why, f"Move its text to {a.show(proper)}.", hint=a.disk.is_file(proper))


def flag_plain_imports(a: Assembly, path: str, fix: str) -> None:
    """For an agent without imports, once all verdicts are in: each `@path` whose file stays out."""
    from whatloads.formats.markdown import claude_text

    if "@" not in (text := whole_text(a, path)):
        return
    lines = text.split("\n")
    for written, line in claude_text(text, 1)[1][:_MOST_IMPORTS]:
        target = paths.join(paths.parent(path), written)
        verdict = a.verdict(target) or a.verdict(a.disk.real(target))
        if not a.disk.is_file(target) or (verdict and verdict.status in (Status.LOADED, Status.TRUNCATED)):
            continue
        is_alone = line <= len(lines) and lines[line - 1].strip() == f"@{written}"
        if is_alone or paths.extension(written) in PROSE_EXTENSIONS:
            message = f"`@{written}` is sent as plain text by an agent that has no imports, so that file stays out."
            a.flag(Code.BROKEN_IMPORT, path, f"import:{written}", message, fix, line=line, hint=not is_alone)
