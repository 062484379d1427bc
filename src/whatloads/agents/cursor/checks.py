"""Finds the problems that the prompt does not reveal.

A problem is only a hint if it rests on users' reports, or on something that Cursor's documents leave open.
"""

from dataclasses import replace

from whatloads import paths
from whatloads.agents.cursor import RULES
from whatloads.agents.cursor.locations import Location
from whatloads.agents.cursor.rule_file import RuleFile, RuleType, looks_true
from whatloads.agents.cursor.skill_file import SkillFile
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import headers, parse_errors, patterns
from whatloads.engine.problems.authors import is_for_others
from whatloads.engine.problems.misplaced import report_wrong_ending, strays
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import ScannedFile
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs import cursor as dialect
from whatloads.model import Code

_TYPE_KEYS = ("alwaysApply", "globs", "description")
_ANY_TYPE_KEY = "`alwaysApply: true`, `globs` or a `description`"

_RuleFiles = tuple[ScannedFile[RuleFile], ...]


def check_skill_patterns(recorder: Recorder, path: str, file: SkillFile, base: str) -> None:
    if not is_for_others(recorder, path):
        patterns.top_only(recorder, path, file.patterns, file.pattern_line, base, dialect.matches)


def check_rules(builder: ContextBuilder, location: Location, files: _RuleFiles) -> None:
    _check_endings(builder, RULES.folder_in(location.folder))
    if files:
        builder.shared(_check_types, files, location.base)


def _check_endings(builder: ContextBuilder, folder: str) -> None:
    """Report the files that look like rules but do not end in `.mdc`."""
    files = list(builder.walk(folder))
    rules = [path for path in files if path.endswith(".mdc")]
    others = [path for path in files if not path.endswith(".mdc")]
    for path in strays(builder, others, rules):
        if paths.name(path) == "RULE.md":
            right_path = f"{paths.parent(path)}.mdc"
        elif builder.disk.kind(paths.child(paths.parent(path), "RULE.md")):
            continue  # It is a support file of that RULE.md, which is reported itself.
        else:
            right_path = f"{path.rpartition('.')[0]}.mdc"
        if not builder.disk.kind(right_path):
            report_wrong_ending(builder, path, [".mdc"], f"Rename it to {builder.show(right_path)}.")


def _check_types(recorder: Recorder, files: _RuleFiles, base: str) -> None:
    """Report the rules whose type is probably not the one that their author meant."""
    reference_folders = _folders_of_manual_rules(files)
    for scanned in files:
        path, file = scanned.path, scanned.value
        if not file.body:
            continue
        if not file.has_front_matter:
            headless = replace(parse_errors.HEADLESS, fix=f"Begin it with front matter that has {_ANY_TYPE_KEY}.")
            error = headers.of(recorder, path).misplaced or headless
            is_hint = paths.parent(path) in reference_folders
            parse_errors.report(recorder, Code.NEVER_LOADS, path, error, "This rule never loads", hint=is_hint)
        elif file.type is RuleType.ALWAYS:
            if headers.is_narrow(file.patterns):
                patterns.voided(recorder, path, "globs", file.key_lines["alwaysApply"])
        elif untrue := _untrue_always_apply(recorder, path):
            effect = "This rule is probably not sent on every turn"
            parse_errors.report(recorder, Code.NEVER_LOADS, path, untrue, effect, hint=True)
        elif file.type is RuleType.ON_MATCH:
            _check_globs(recorder, path, file, base)
        elif wrong_key := _wrong_pattern_key(recorder, path):
            parse_errors.report(recorder, Code.NEVER_LOADS, path, wrong_key, "No file triggers this rule")
        elif file.type is RuleType.MANUAL and (no_type := _missing_type(file)):
            effect = "This rule loads only when the message names it"
            parse_errors.report(recorder, Code.NEVER_LOADS, path, no_type, effect, hint=True)


def _check_globs(recorder: Recorder, path: str, file: RuleFile, base: str) -> None:
    line = file.key_lines["globs"]
    patterns.plain_negations(recorder, path, file.patterns, line, hint=True)
    patterns.top_only(recorder, path, file.patterns, line, base, dialect.matches)
    if headers.of(recorder, path).key("globs") and any(assumption.line == line for assumption in file.assumptions):
        effect, cause = "This rule may never load", "`globs` is documented without quotes, lists or braces"
        fix = "Write the patterns as bare text on one line, with commas between them."
        recorder.report(Code.NEVER_LOADS, path, "type:globs", effect, fix, cause=cause, line=line, hint=True)


def mistake_in_type(recorder: Recorder, path: str, file: RuleFile) -> ParseError | None:
    """Return the mistake that makes a rule wait for a request, or None if it does not, or does so on purpose."""
    if file.type in (RuleType.ALWAYS, RuleType.ON_MATCH):
        return None
    no_type = _missing_type(file) if file.type is RuleType.MANUAL else None
    return _untrue_always_apply(recorder, path) or _wrong_pattern_key(recorder, path) or no_type


def _untrue_always_apply(recorder: Recorder, path: str) -> ParseError | None:
    key = headers.of(recorder, path).key("alwaysApply")
    if key is None or key.value == "true" or not looks_true(key.value):
        return None
    cause = f"`alwaysApply` is {key.value} rather than true"
    return ParseError(key.line, cause, "type:alwaysApply", "Write `alwaysApply: true`.")


def _wrong_pattern_key(recorder: Recorder, path: str) -> ParseError | None:
    key = headers.of(recorder, path).pattern_key(but=("globs",))
    return headers.wrong_key(path, key, "globs") if key else None


def _missing_type(file: RuleFile) -> ParseError | None:
    """Empty keys are no mistake, because Cursor's editor writes a manual rule with them."""
    second_block = headers.written(file.body.encode(errors="replace"))
    if any(key.name in _TYPE_KEYS and key.value not in ("", "false") for key in second_block.keys):
        fix = "Merge the two blocks of front matter into the first."
        return ParseError(1, "its keys are in a second block of front matter", "front-matter-position", fix)
    if not any(key in file.key_lines for key in _TYPE_KEYS):
        return ParseError(
            1, "it has none of the keys that give it a type", "missing:alwaysApply", f"Add {_ANY_TYPE_KEY}."
        )
    return None


def _folders_of_manual_rules(files: _RuleFiles) -> set[str]:
    """Return the folders in which every rule with front matter is manual. The rest there probably are on purpose."""
    with_front_matter = [file for file in files if file.value.has_front_matter]
    with_other_types = {paths.parent(file.path) for file in with_front_matter if file.value.type is not RuleType.MANUAL}
    return {paths.parent(file.path) for file in with_front_matter} - with_other_types
