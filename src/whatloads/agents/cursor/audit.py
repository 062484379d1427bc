"""Flaws in rules. What rests on users' reports, or on a reading that the documents leave open, is a hint."""

from dataclasses import replace

from whatloads import paths
from whatloads.agents.cursor.rule_file import RuleFile, parse
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects, headers, patterns
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.misplaced import report_wrong_ending, strays
from whatloads.formats.globs import cursor as dialect
from whatloads.model import Code

_KEYS = ("alwaysApply", "globs", "description")
_GIVE_A_TYPE = "`alwaysApply: true`, `globs` or a `description`"


def rule(builder: ContextBuilder, path: str, file: RuleFile, base: str) -> None:
    written = headers.of(builder, path)
    always, globs = written.key("alwaysApply"), written.key("globs")
    if file.always:
        if headers.is_narrow(file.patterns):
            patterns.voided(builder, path, "globs", file.lines["alwaysApply"])
    elif file.lines and always and always.value.strip("'\"").lower() == "true":
        message = f"This rule is taken not to apply always, because `alwaysApply` is {always.value} rather than true."
        fix = "Write `alwaysApply: true`."
        builder.report(Code.NEVER_LOADS, path, "type:alwaysApply", message, fix, line=always.line, hint=True)
    elif file.patterns:
        line = file.lines["globs"]
        patterns.plain_negations(builder, path, file.patterns, line, hint=True)
        patterns.top_only(builder, path, file.patterns, line, base, dialect.matches)
        if globs and any(doubt.line == line for doubt in file.doubts):
            message = "This rule may never load, because `globs` is documented without quotes, lists or braces."
            fix = "Write the patterns as bare text on one line, with commas between them."
            builder.report(Code.NEVER_LOADS, path, "type:globs", message, fix, line=line, hint=True)
    elif file.lines and (wrong := written.pattern_key(but=("globs",))):
        why = headers.wrong_key(path, wrong, "globs")
        defects.report(builder, Code.NEVER_LOADS, path, why, "No file brings this rule")
    elif not file.description and file.body:
        _manual(builder, path, file)


def _manual(builder: ContextBuilder, path: str, file: RuleFile) -> None:
    """One that has the editor's own three keys, all empty, is manual on purpose."""
    misplaced, hint = headers.of(builder, path).misplaced, True
    second = headers.written(file.body.encode(errors="replace"))
    if not file.lines:
        fix = f"Begin it with front matter that has {_GIVE_A_TYPE}."
        why, hint = (
            misplaced or replace(defects.HEADLESS, fix=fix),
            builder.once(_has_only_manual_rules, paths.parent(path)),
        )
    elif any(key.name in _KEYS and key.value not in ("", "false") for key in second.keys):
        fix = "Merge the two blocks of front matter into the first."
        why = Defect(1, "its keys stand in a second block of front matter", "front-matter-position", fix)
    elif not any(key in file.lines for key in _KEYS):
        why = Defect(1, "it has none of the keys that give it a type", "missing:alwaysApply", f"Add {_GIVE_A_TYPE}.")
    else:
        return
    defects.report(builder, Code.NEVER_LOADS, path, why, "This rule loads only when the message names it", hint=hint)


def _has_only_manual_rules(builder: ContextBuilder, folder: str) -> bool:
    """In a folder of reference pages, one more without front matter was likely meant to be named too."""
    beside = (other for other, _ in builder.disk.children(folder) if other.endswith(".mdc"))
    typed = [file for other in beside if (file := parse(builder.peek(other))).lines]
    return bool(typed) and not any(file.always or file.patterns or file.description for file in typed)


def unclosed(builder: ContextBuilder, path: str) -> None:
    defects.report(builder, Code.NEVER_LOADS, path, defects.UNCLOSED, "This rule is taken never to load", hint=True)


def rule_folder(builder: ContextBuilder, folder: str) -> None:
    found = list(builder.walk(folder))
    read = [path for path in found if path.endswith(".mdc")]
    for path in strays(builder, (path for path in found if not path.endswith(".mdc")), read):
        stem = path.rpartition(".")[0]
        if paths.name(path) == "RULE.md":
            stem = paths.parent(path)
        elif builder.disk.kind(paths.child(paths.parent(path), "RULE.md")):
            continue
        if not builder.disk.kind(f"{stem}.mdc"):
            report_wrong_ending(builder, path, [".mdc"], f"Rename it to {builder.show(stem)}.mdc.")
