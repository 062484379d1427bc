"""Flaws in what a context reads. What rests on a reading that the documents leave open is a hint."""

from collections.abc import Sequence

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.traps import files, headers, patterns
from whatloads.agents.traps.headers import Hidden
from whatloads.formats.front_matter import Fault, Header
from whatloads.formats.globs import intent as dialect
from whatloads.model import Code
from whatloads.wording import series

_CONTEXTS = ("coding", "modeling")


def scoped(a: Assembly, path: str, header: Header, key: str, found: Sequence[str], *, always: bool) -> None:
    """An instruction file that has patterns, the first of them under `key`."""
    line = header.lines[key]
    if always:
        if headers.is_narrow(found):
            patterns.voided(a, path, key, header.lines["alwaysApply"])
        return
    patterns.plain_negations(a, path, found, line, hint=True)
    if files.is_for_others(a, path):
        return
    patterns.top_only(a, path, found, line, a.base, dialect.matches)
    if "," in (header.string(key) or ""):
        message = f"This rule may never load, because only a list is documented for several patterns in `{key}`."
        a.flag(Code.NEVER_LOADS, path, f"type:{key}", message, f"Make `{key}` a list.", line=line, hint=True)


def unscoped(a: Assembly, path: str, header: Header, keys: Sequence[str]) -> None:
    """An instruction file that has neither patterns nor `alwaysApply: true`. `keys` would scope it."""
    written = headers.of(a, path)
    empty = next((key for key in keys if key in header.values), None)
    if header.fault or not header.present:
        hidden = headers.invalid(header.fault) if header.fault else written.misplaced
        always = written.key("alwaysApply")
        if hidden and written.scope() and not (always and always.value == "true"):
            headers.unscoped(a, path, hidden, header.fault.line if header.fault else 1, hint=True)
    elif wrong := written.scope(but=keys):
        headers.unscoped(a, path, headers.wrong_key(path, wrong, keys[0]), wrong.line)
    elif header.values.get("alwaysApply") is False or (path.endswith(".mdc") and header.scalar("description")):
        fix = "Give it patterns, or make it a skill, which loads only on request."
        why = Hidden("key:alwaysApply", "without patterns neither `alwaysApply: false` nor a description holds it", fix)
        headers.unscoped(a, path, why, header.lines.get("alwaysApply", header.lines.get("description")))
    elif empty:
        fix = f"List its patterns under `{empty}`, or delete the key if the rule is meant for every turn."
        headers.unscoped(a, path, Hidden(f"type:{empty}", f"`{empty}` holds no pattern", fix), header.lines[empty])


def near_miss(a: Assembly, path: str, pattern: str, line: int, attachment: str) -> None:
    if a.audit and "**/" in pattern and not files.is_for_others(a, path):
        message = f"`{pattern}` is taken to miss {a.show(attachment)}, because `**/` needs a folder in its place."
        fix = f"Add `{pattern.replace('**/*', '**').replace('**/', '**')}` to the patterns."
        a.flag(Code.DEAD_GLOB, path, f"pattern:{pattern}", message, fix, line=line, hint=True)


def rule_folder(a: Assembly, folder: str, name: str, endings: tuple[str, ...]) -> None:
    """The files that are skipped by name or depth. Other agents do read the subfolders of their own folders."""
    found = list(a.disk.walk(folder))
    read = [path for path in found if paths.parent(path) == folder and path.endswith(endings)]
    is_own = name.startswith(".agents/")
    for path in files.strays(a, sorted(set(found) - set(read)), read):
        if paths.parent(path) == folder and (is_own or name.startswith(".github/")):
            message = f"This file never loads, because only names that end in `{endings[0]}` count in {name}."
            fix = f"Rename it to {paths.name(path).partition('.')[0]}{endings[0]}."
            a.flag(Code.NEVER_LOADS, path, "name", message, fix)
        elif is_own:
            message = f"This file is taken never to load, because it lies in a subfolder of {name}."
            a.flag(Code.NEVER_LOADS, path, "folder", message, f"Move it up into {a.show(folder)}.", hint=True)


def headless_skill(a: Assembly, path: str) -> None:
    fix = "Begin the file with front matter that holds `name` and `description`."
    why = headers.of(a, path).misplaced or Hidden("no-front-matter", "it has no front matter", fix)
    message = f"This skill is taken to be left out of the index, because {why.clause}."
    a.flag(Code.SKILL_DROPPED, path, why.cause, message, why.fix, line=1, hint=True)


def persona(a: Assembly, path: str, header: Header, contexts: Sequence[str]) -> None:
    if not set(contexts) & set(_CONTEXTS):
        message = "This agent definition is offered in no chat, because its `context` is neither coding nor modeling."
        fix = "Set `context` to `coding`, `modeling` or a list of both."
        a.flag(Code.NEVER_LOADS, path, "type:context", message, fix, line=header.lines["context"])
    elif header.fault:
        why = headers.invalid(header.fault)
        message = f"This agent definition may not be offered, because {why.clause}."
        a.flag(Code.NEVER_LOADS, path, why.cause, message, why.fix, line=header.fault.line, hint=True)
    elif missing := [key for key in ("name", "context", "tools") if header.values.get(key) is None]:
        keys = series(f"`{key}`" for key in missing)
        message = f"This agent definition may not be offered, because it lacks the required {keys}."
        fix = f"Add {keys} to its front matter."
        a.flag(Code.NEVER_LOADS, path, f"missing:{missing[0]}", message, fix, line=1, hint=True)


def solution_file(a: Assembly, path: str, fault: Fault, loser: str) -> None:
    message = f"This file cannot be used, so {loser} skipped, instructions and all: {fault.cause}."
    a.flag(Code.IGNORED_SETTING, path, "syntax", message, "Make it well-formed XML again.", line=fault.line)
