"""Flaws in rules. What rests on users' reports, or on a reading that the documents leave open, is a hint."""

from dataclasses import replace

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.cursor.rule_file import RuleFile, parse
from whatloads.agents.flaws import defects, headers, patterns
from whatloads.agents.flaws.defects import Defect
from whatloads.agents.flaws.misplaced import flag_wrong_ending, strays
from whatloads.formats.globs import cursor as dialect
from whatloads.model import Code

_KEYS = ("alwaysApply", "globs", "description")
_GIVE_A_TYPE = "`alwaysApply: true`, `globs` or a `description`"


def rule(a: Assembly, path: str, file: RuleFile, base: str) -> None:
    written = headers.of(a, path)
    always, globs = written.key("alwaysApply"), written.key("globs")
    if file.always:
        if headers.is_narrow(file.patterns):
            patterns.voided(a, path, "globs", file.lines["alwaysApply"])
    elif file.lines and always and always.value.strip("'\"").lower() == "true":
        message = f"This rule is taken not to apply always, because `alwaysApply` is {always.value} rather than true."
        fix = "Write `alwaysApply: true`."
        a.flag(Code.NEVER_LOADS, path, "type:alwaysApply", message, fix, line=always.line, hint=True)
    elif file.patterns:
        line = file.lines["globs"]
        patterns.plain_negations(a, path, file.patterns, line, hint=True)
        patterns.top_only(a, path, file.patterns, line, base, dialect.matches)
        if globs and any(doubt.line == line for doubt in file.doubts):
            message = "This rule may never load, because `globs` is documented without quotes, lists or braces."
            fix = "Write the patterns as bare text on one line, with commas between them."
            a.flag(Code.NEVER_LOADS, path, "type:globs", message, fix, line=line, hint=True)
    elif file.lines and (wrong := written.pattern_key(but=("globs",))):
        why = headers.wrong_key(path, wrong, "globs")
        defects.flag(a, Code.NEVER_LOADS, path, why, "No file brings this rule")
    elif not file.description and file.body:
        _manual(a, path, file)


def _manual(a: Assembly, path: str, file: RuleFile) -> None:
    """One that has the editor's own three keys, all empty, is manual on purpose."""
    misplaced, hint = headers.of(a, path).misplaced, True
    second = headers.written(file.body.encode(errors="replace"))
    if not file.lines:
        fix = f"Begin it with front matter that has {_GIVE_A_TYPE}."
        why, hint = misplaced or replace(defects.HEADLESS, fix=fix), a.once(_has_only_manual_rules, paths.parent(path))
    elif any(key.name in _KEYS and key.value not in ("", "false") for key in second.keys):
        fix = "Merge the two blocks of front matter into the first."
        why = Defect(1, "its keys stand in a second block of front matter", "front-matter-position", fix)
    elif not any(key in file.lines for key in _KEYS):
        why = Defect(1, "it has none of the keys that give it a type", "missing:alwaysApply", f"Add {_GIVE_A_TYPE}.")
    else:
        return
    defects.flag(a, Code.NEVER_LOADS, path, why, "This rule loads only when the message names it", hint=hint)


def _has_only_manual_rules(a: Assembly, folder: str) -> bool:
    """In a folder of reference pages, one more without front matter was likely meant to be named too."""
    beside = (other for other, _ in a.disk.children(folder) if other.endswith(".mdc"))
    typed = [file for other in beside if (file := parse(a.peek(other))).lines]
    return bool(typed) and not any(file.always or file.patterns or file.description for file in typed)


def unclosed(a: Assembly, path: str) -> None:
    defects.flag(a, Code.NEVER_LOADS, path, defects.UNCLOSED, "This rule is taken never to load", hint=True)


def rule_folder(a: Assembly, folder: str) -> None:
    found = list(a.walk(folder))
    read = [path for path in found if path.endswith(".mdc")]
    for path in strays(a, (path for path in found if not path.endswith(".mdc")), read):
        stem = path.rpartition(".")[0]
        if paths.name(path) == "RULE.md":
            stem = paths.parent(path)
        elif a.disk.kind(paths.child(paths.parent(path), "RULE.md")):
            continue
        if not a.disk.kind(f"{stem}.mdc"):
            flag_wrong_ending(a, path, [".mdc"], f"Rename it to {a.show(stem)}.mdc.")
