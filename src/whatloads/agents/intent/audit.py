"""Flaws in what a context reads. What rests on a reading that the documents leave open is a hint."""

from collections.abc import Sequence

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects, headers, patterns
from whatloads.engine.problems.authors import is_for_others
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.misplaced import report_in_subfolder, report_wrong_ending, strays_in
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import Header, ParseError
from whatloads.formats.globs import intent as dialect
from whatloads.model import Code
from whatloads.wording import series

_CONTEXTS = ("coding", "modeling")


def scoped(builder: ContextBuilder, path: str, header: Header, key: str, found: Sequence[str], *, always: bool) -> None:
    """An instruction file that has patterns, the first of them under `key`."""
    line = header.lines[key]
    if always:
        if headers.is_narrow(found):
            patterns.voided(builder, path, key, header.lines["alwaysApply"])
        return
    patterns.plain_negations(builder, path, found, line, hint=True)
    if is_for_others(builder, path):
        return
    patterns.top_only(builder, path, found, line, builder.base, dialect.matches)
    if "," in (header.string(key) or ""):
        message = f"This rule may never load, because only a list is documented for several patterns in `{key}`."
        builder.report(Code.NEVER_LOADS, path, f"type:{key}", message, f"Make `{key}` a list.", line=line, hint=True)


def unscoped(builder: ContextBuilder, path: str, header: Header, keys: Sequence[str]) -> None:
    """An instruction file that has neither patterns nor `alwaysApply: true`. `keys` would scope it."""
    written = headers.of(builder, path)
    empty = next((key for key in keys if key in header.values), None)
    if header.fault or not header.present:
        hidden = defects.bad_yaml(header.fault) if header.fault else written.misplaced
        if hidden and written.scope() and not written.always_applies:
            headers.report_unscoped(builder, path, hidden, hint=True)
    elif wrong := written.scope(but=keys):
        headers.report_unscoped(builder, path, headers.wrong_key(path, wrong, keys[0]))
    elif header.values.get("alwaysApply") is False or (path.endswith(".mdc") and header.scalar("description")):
        line = header.lines.get("alwaysApply", header.lines.get("description"))
        why = "without patterns neither `alwaysApply: false` nor a description holds it"
        fix = "Give it patterns, or make it a skill, which loads only on request."
        headers.report_unscoped(builder, path, Defect(line, why, "key:alwaysApply", fix))
    elif empty:
        fix = f"List its patterns under `{empty}`, or delete the key if the rule is meant for every turn."
        headers.report_unscoped(
            builder, path, Defect(header.lines[empty], f"`{empty}` holds no pattern", f"type:{empty}", fix)
        )


def near_miss(builder: ContextBuilder, path: str, pattern: str, line: int, attachment: str) -> None:
    if builder.audit and "**/" in pattern and not is_for_others(builder, path):
        message = f"`{pattern}` is taken to miss {builder.show(attachment)}, because `**/` needs a folder in its place."
        fix = f"Add `{pattern.replace('**/*', '**').replace('**/', '**')}` to the patterns."
        builder.report(Code.DEAD_GLOB, path, f"pattern:{pattern}", message, fix, line=line, hint=True)


def rule_folder(builder: ContextBuilder, folder: str, name: str, endings: tuple[str, ...]) -> None:
    """The files that are skipped by name or depth. Other agents do read the subfolders of their own folders."""
    is_own = name.startswith(".agents/")
    for path in strays_in(builder, folder, endings):
        if paths.parent(path) == folder and (is_own or name.startswith(".github/")):
            report_wrong_ending(builder, path, endings)
        elif is_own:
            report_in_subfolder(builder, path, folder, hint=True)


def headless_skill(recorder: Recorder, path: str) -> None:
    why = headers.of(recorder, path).misplaced or defects.HEADLESS
    defects.report(
        recorder, Code.SKILL_DROPPED, path, why, "This skill is taken to be left out of the index", hint=True
    )


def persona(builder: ContextBuilder, path: str, header: Header, contexts: Sequence[str]) -> None:
    if not set(contexts) & set(_CONTEXTS):
        message = "This agent definition is offered in no chat, because its `context` is neither coding nor modeling."
        fix = "Set `context` to `coding`, `modeling` or a list of both."
        builder.report(Code.NEVER_LOADS, path, "type:context", message, fix, line=header.lines["context"])
    elif header.fault:
        why = defects.bad_yaml(header.fault)
        defects.report(builder, Code.NEVER_LOADS, path, why, "This agent definition may not be offered", hint=True)
    elif missing := [key for key in ("name", "context", "tools") if header.values.get(key) is None]:
        keys = series(f"`{key}`" for key in missing)
        message = f"This agent definition may not be offered, because it lacks the required {keys}."
        fix = f"Add {keys} to its front matter."
        builder.report(Code.NEVER_LOADS, path, f"missing:{missing[0]}", message, fix, line=1, hint=True)


def solution_file(builder: ContextBuilder, path: str, fault: ParseError, loser: str) -> None:
    message = f"This file cannot be used, so {loser} skipped, instructions and all: {fault.cause}."
    builder.report(Code.IGNORED_SETTING, path, "syntax", message, "Make it well-formed XML again.", line=fault.line)
