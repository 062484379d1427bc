"""Flaws in what a context reads. What rests on a reading that the documents leave open is a hint."""

from collections.abc import Sequence

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import defects, headers, patterns
from whatloads.agents.flaws.authors import is_for_others
from whatloads.agents.flaws.defects import Defect
from whatloads.agents.flaws.misplaced import flag_in_subfolder, flag_wrong_ending, strays_in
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
    if is_for_others(a, path):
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
        hidden = defects.bad_yaml(header.fault) if header.fault else written.misplaced
        if hidden and written.scope() and not written.always_applies:
            headers.flag_unscoped(a, path, hidden, hint=True)
    elif wrong := written.scope(but=keys):
        headers.flag_unscoped(a, path, headers.wrong_key(path, wrong, keys[0]))
    elif header.values.get("alwaysApply") is False or (path.endswith(".mdc") and header.scalar("description")):
        line = header.lines.get("alwaysApply", header.lines.get("description"))
        why = "without patterns neither `alwaysApply: false` nor a description holds it"
        fix = "Give it patterns, or make it a skill, which loads only on request."
        headers.flag_unscoped(a, path, Defect(line, why, "key:alwaysApply", fix))
    elif empty:
        fix = f"List its patterns under `{empty}`, or delete the key if the rule is meant for every turn."
        headers.flag_unscoped(a, path, Defect(header.lines[empty], f"`{empty}` holds no pattern", f"type:{empty}", fix))


def near_miss(a: Assembly, path: str, pattern: str, line: int, attachment: str) -> None:
    if a.audit and "**/" in pattern and not is_for_others(a, path):
        message = f"`{pattern}` is taken to miss {a.show(attachment)}, because `**/` needs a folder in its place."
        fix = f"Add `{pattern.replace('**/*', '**').replace('**/', '**')}` to the patterns."
        a.flag(Code.DEAD_GLOB, path, f"pattern:{pattern}", message, fix, line=line, hint=True)


def rule_folder(a: Assembly, folder: str, name: str, endings: tuple[str, ...]) -> None:
    """The files that are skipped by name or depth. Other agents do read the subfolders of their own folders."""
    is_own = name.startswith(".agents/")
    for path in strays_in(a, folder, endings):
        if paths.parent(path) == folder and (is_own or name.startswith(".github/")):
            flag_wrong_ending(a, path, endings)
        elif is_own:
            flag_in_subfolder(a, path, folder, hint=True)


def headless_skill(a: Assembly, path: str) -> None:
    why = headers.of(a, path).misplaced or defects.HEADLESS
    defects.flag(a, Code.SKILL_DROPPED, path, why, "This skill is taken to be left out of the index", hint=True)


def persona(a: Assembly, path: str, header: Header, contexts: Sequence[str]) -> None:
    if not set(contexts) & set(_CONTEXTS):
        message = "This agent definition is offered in no chat, because its `context` is neither coding nor modeling."
        fix = "Set `context` to `coding`, `modeling` or a list of both."
        a.flag(Code.NEVER_LOADS, path, "type:context", message, fix, line=header.lines["context"])
    elif header.fault:
        why = defects.bad_yaml(header.fault)
        defects.flag(a, Code.NEVER_LOADS, path, why, "This agent definition may not be offered", hint=True)
    elif missing := [key for key in ("name", "context", "tools") if header.values.get(key) is None]:
        keys = series(f"`{key}`" for key in missing)
        message = f"This agent definition may not be offered, because it lacks the required {keys}."
        fix = f"Add {keys} to its front matter."
        a.flag(Code.NEVER_LOADS, path, f"missing:{missing[0]}", message, fix, line=1, hint=True)


def solution_file(a: Assembly, path: str, fault: Fault, loser: str) -> None:
    message = f"This file cannot be used, so {loser} skipped, instructions and all: {fault.cause}."
    a.flag(Code.IGNORED_SETTING, path, "syntax", message, "Make it well-formed XML again.", line=fault.line)
