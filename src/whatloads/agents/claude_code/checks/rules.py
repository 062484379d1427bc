"""Reports rules that load more often than their authors meant."""

import re
from collections import deque
from collections.abc import Callable
from functools import cache, partial

from whatloads import paths
from whatloads.agents.claude_code import AGENTS_MD, CLAUDE_MD, RULES
from whatloads.agents.claude_code.reader import Import, InstructionFile, ReadLog
from whatloads.agents.claude_code.settings import Origin
from whatloads.disk.ignore import is_ignored_folder
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import headers, parse_errors
from whatloads.engine.problems.text import whole_text
from whatloads.engine.recorder import Recorder
from whatloads.engine.scoping import holder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs import claude, gitignore
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import is_utf16, line_at
from whatloads.model import Code

_WRONG_KEY = re.compile(r"(?i)globs?|appl(?:y|ies)[-_]?to|paths?|files|(?:file[-_]?)?patterns?|include")
_SCOPING_LINE = re.compile(r"^(?:paths|globs|applyTo):[ \t]*(?:\S|\r?\n\s*-\s)", re.MULTILINE)
_BLOCK = re.compile(r"(?P<above>.*?)^---\s*\n(?P<keys>.*?)(?:^---|\Z)", re.MULTILINE | re.DOTALL)
_ONE_FOLDER = re.compile(r"([\w.@-]+)/\*\*")


def check(builder: ContextBuilder, log: ReadLog) -> None:
    imported_unconditionally = {
        builder.disk.real(builder.naming.locate(reference.path, paths.parent(real)))
        for real, file in log.read.items()
        if not file.scope
        for reference in file.document.imports
    }
    deeper_folders = cache(lambda base: builder.shared(_deeper_folders, base))  # A draft has no cache of steps.
    for real, file in log.read.items():
        if file.imported:
            importer = log.read.get(builder.disk.real(file.imported.importer))
            if importer and not (file.is_rule and real in imported_unconditionally):
                _check_import(builder, importer, file, file.imported)
        elif not file.is_rule:
            if file.document.scope:
                effect, cause = (
                    "This file loads regardless of its `paths`",
                    "that key scopes only files in a rules folder",
                )
                fix = f"Move it to {RULES.folder}/."
                builder.report(Code.UNSCOPED_RULE, file.path, "folder", effect, fix, cause=cause, line=file.scope_line)
        elif not file.scope:
            _check_unscoped(builder, file)
        else:
            _check_negations(builder, file)
            _check_folder_patterns(builder, file, deeper_folders)


def _rules_base(path: str) -> str | None:
    """Return the folder whose rules folder holds a file, or None if the file is in no rules folder."""
    return holder(path, (RULES.folder,))


def _check_unscoped(builder: ContextBuilder, rule: InstructionFile) -> None:
    """Report a rule that always loads, although its author tried to scope it."""
    if is_utf16(builder.peek(rule.path)):  # The encoding is the cause, and has a problem of its own.
        return
    header, text = rule.document.header, whole_text(builder, rule.path)
    report = partial(headers.report_unscoped, builder, rule.path)

    block = _BLOCK.match(text)
    scoping_line = None
    if block and "```" not in block["above"]:
        scoping_line = _SCOPING_LINE.search(text, block.start("keys"), block.end("keys"))
    if block and scoping_line and not header.present:
        if not block["above"]:
            report(parse_errors.UNCLOSED)
        elif rule.document.header_error:
            report(parse_errors.LATE)
    elif scoping_line and header.error:
        report(parse_errors.bad_yaml(header.error))
    elif scoping_line and scoping_line[0].startswith("paths") and "paths" not in header.values:
        cause, fix = "`---` ends its front matter, even inside a line", "Take the three dashes out of this line."
        report(ParseError(line_at(text, text.find("---", 3)), cause, "yaml", fix))
    elif header.values.get("paths") not in (None, "", []):
        if not claude.patterns(header.values["paths"]):
            cause = "its `paths` is neither a string nor a list of strings"
            report(parse_errors.wrong_type(header.lines["paths"], "paths", "a list of quoted patterns", cause))
    elif header.scalar("alwaysApply") != "true":
        key = next(
            (key for key, value in header.values.items() if _WRONG_KEY.fullmatch(key) and claude.patterns(value)), None
        )
        if key and headers.is_narrow(claude.patterns(header.values[key])):
            fix = f"Rename `{key}` to `paths`."
            if "paths" in header.values:
                fix = f"Move the patterns of `{key}` into `paths`, which is empty."
            error = parse_errors.not_scoping(header.lines[key], key, fix)
            report(error, hint=key.lower() in ("files", "include"))
        elif not key and header.scalar("alwaysApply") == "false":
            cause, fix = "`alwaysApply: false` does not stop it from loading", "Give it `paths`, or make it a skill."
            if "paths" in header.values:
                cause, fix = f"its `paths` is empty and {cause}", "Add a pattern to `paths`, or make it a skill."
            report(ParseError(header.lines["alwaysApply"], cause, "key:alwaysApply", fix), hint=True)


def _check_import(builder: ContextBuilder, importer: InstructionFile, file: InstructionFile, written: Import) -> None:
    shown = builder.show(file.path)
    report = partial(
        builder.report,
        Code.UNSCOPED_RULE,
        importer.path,
        f"import:{written.word}",
        line=written.line,
        related=file.path,
    )
    if importer.scope and not file.scope:
        loads_anyway = _rules_base(file.path) or paths.name(file.path) in (AGENTS_MD.pattern, CLAUDE_MD.pattern)
        if not loads_anyway:
            fix = f"Drop the `@`, so that the model reads {shown} only when it needs to, or copy the text in."
            report(
                f"{shown} is sent whether or not this rule applies",
                fix,
                cause="an imported file does not inherit the rule's `paths`",
            )
    elif not file.is_rule and file.document.scope and _rules_base(file.path):
        fix = "Drop the `@`; the rule loads by itself once a file matches."
        report(f"{shown} loads regardless of its `paths`", fix, cause="this file imports it", hint=True)


def _check_negations(builder: ContextBuilder, rule: InstructionFile) -> None:
    """A negation cannot take back a file whose folder has matched. Look for a made-up file that shows this."""
    lines = tuple(rule.scope)
    for index, (negation, written) in enumerate(rule.scope.items()):
        if not negation.startswith("!"):
            continue
        negated = negation.removeprefix("!")
        unwanted = _example(negated)
        is_folder = written.endswith(("/", "/**")) or "." not in paths.name(unwanted)
        examples = []
        for wanted in (_example(line) for line in lines[:index] if not line.startswith("!")):
            example = f"{unwanted}/{paths.name(wanted)}" if is_folder else unwanted
            examples.append(example)
            if "." not in paths.name(wanted):
                examples.append(f"{wanted}/{example}")
        still_matched = next((path for path in examples if _matches((negated,), path) and _matches(lines, path)), None)
        if still_matched:
            effect = f"`{written}` does not exclude {still_matched}, so this rule loads for such files too"
            fix = "Make every pattern end in a file's name, as in `src/**/*.ts` and `!src/old/**/*.ts`."
            builder.report(Code.WIDE_GLOB, rule.path, f"pattern:{written}", effect, fix, line=rule.scope_line)


def _example(pattern: str) -> str:
    return re.sub(r"\*+|\?", "x", pattern.replace("**/", "")).strip("/")


def _matches(lines: tuple[str, ...], path: str) -> bool:
    try:
        return gitignore.claude_match(lines, path) is not None
    except GlobError:
        return False


def _check_folder_patterns(
    builder: ContextBuilder, rule: InstructionFile, deeper_folders: Callable[[str], dict[str, str]]
) -> None:
    """Report a pattern such as `src/**` if it also matches a deeper folder of that name."""
    base = _rules_base(rule.path)
    if not base or rule.origin is not Origin.PROJECT:
        return
    if not builder.is_in_repository(base) or not paths.is_within(base, builder.working_dir):
        return
    for pattern in rule.scope.values():
        match = _ONE_FOLDER.fullmatch(pattern)
        if not match or not builder.disk.is_folder(paths.child(base, match[1])):
            continue
        name = match[1]
        deeper = deeper_folders(base).get(name.lower())
        other_lines = tuple(line for line in rule.scope if line != name)
        if deeper and not _matches(other_lines, f"{deeper}/file"):
            effect = f"`{pattern}` matches a folder of that name at any depth, so this rule also loads for {deeper}/"
            fix = f"Write `{name}/**/*` for the one folder, or `**/{name}/**` if all are meant."
            builder.report(
                Code.WIDE_GLOB, rule.path, f"pattern:{pattern}", effect, fix, line=rule.scope_line, hint=True
            )


def _deeper_folders(recorder: Recorder, base: str) -> dict[str, str]:
    """Map each name to the nearest folder of that name that is not, and is not inside, `base/name`.

    The folders are relative to `base`.
    """
    nearest: dict[str, str] = {}
    pending = deque([base])
    while pending:
        for path in recorder.disk.subfolders(pending.popleft()):
            name = paths.name(path).lower()
            if name.startswith(".") or name == "node_modules" or is_ignored_folder(recorder.disk, path):
                continue
            pending.append(path)
            relative_path = paths.relative(path, base)
            if relative_path.lower().partition("/")[0] != name:
                nearest.setdefault(name, relative_path)
    return nearest
