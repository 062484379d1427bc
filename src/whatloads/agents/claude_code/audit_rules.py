"""Rules that load more often than their authors meant."""

import re
from collections import deque
from functools import cache, partial

from whatloads import paths
from whatloads.agents.claude_code.reader import Entry
from whatloads.agents.claude_code.trail import Trail
from whatloads.disk.ignore import is_ignored_folder
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects, headers
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.text import whole_text
from whatloads.engine.scoping import holder
from whatloads.formats.globs import claude, gitignore
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import line_at
from whatloads.model import Code

_WRONG_KEY = re.compile(r"(?i)globs?|appl(?:y|ies)[-_]?to|paths?|files|(?:file[-_]?)?patterns?|include")
_SCOPING_LINE = re.compile(r"^(?:paths|globs|applyTo):[ \t]*(?:\S|\r?\n\s*-\s)", re.MULTILINE)
_BLOCK = re.compile(r"(.*?)^---\s*\n(.*?)(?:^---|\Z)", re.MULTILINE | re.DOTALL)
_ONE_FOLDER = re.compile(r"([\w.@-]+)/\*\*")


def report_all(builder: ContextBuilder, trail: Trail) -> None:
    folders_under = cache(lambda base: builder.once(_deeper_folders, base))
    wanted_always = {
        builder.disk.real(builder.naming.locate(reference.path, paths.parent(real)))
        for real, entry in trail.read.items()
        if not entry.scope
        for reference in entry.document.imports
    }
    for real, entry in trail.read.items():
        if entry.importer:
            if real not in wanted_always or not entry.is_rule:
                _report_import(builder, entry, trail.read.get(builder.disk.real(entry.importer)))
        elif not entry.is_rule:
            if entry.document.scope:
                message = "This file loads whatever its `paths` say, because they scope only files in a rules folder."
                line = entry.document.header.lines.get("paths")
                builder.report(
                    Code.UNSCOPED_RULE, entry.path, "folder", message, "Move it to .claude/rules/.", line=line
                )
        elif not entry.scope:
            _report_unscoped(builder, entry)
        else:
            _report_idle_negations(builder, entry)
            base = holder(entry.path, (".claude/rules",))
            if (
                base
                and entry.source == "project"
                and builder.is_in_repository(base)
                and paths.is_within(base, builder.working_dir)
            ):
                for name in (found[1] for p in entry.scope.values() if (found := _ONE_FOLDER.fullmatch(p))):
                    if builder.disk.is_folder(paths.child(base, name)) and (
                        other := folders_under(base).get(name.lower())
                    ):
                        _report_any_depth(builder, entry, name, paths.relative(other, base))


def _report_unscoped(builder: ContextBuilder, entry: Entry) -> None:
    header, text = entry.document.header, whole_text(builder, entry.path)
    flag = partial(headers.report_unscoped, builder, entry.path)

    block = _BLOCK.match(text)
    meant = _SCOPING_LINE.search(text, block.start(2), block.end(2)) if block and "```" not in block[1] else None
    if block and meant and not header.present:
        if not block[1]:
            flag(defects.UNCLOSED)
        elif entry.document.fault:
            flag(defects.LATE)
    elif meant and header.fault:
        flag(defects.bad_yaml(header.fault))
    elif meant and meant[0].startswith("paths") and "paths" not in header.values:
        why, fix = "`---` ends its front matter, even inside a line", "Take the three dashes out of this line."
        flag(Defect(line_at(text, text.find("---", 3)), why, "yaml", fix))
    elif header.values.get("paths") not in (None, "", []):
        if not claude.patterns(header.values["paths"]):
            why = "its `paths` is neither a string nor a list of strings"
            flag(defects.wrong_type(header.lines["paths"], "paths", "a list of quoted patterns", why))
    elif header.scalar("alwaysApply") != "true":
        keys = [key for key in header.values if _WRONG_KEY.fullmatch(key) and claude.patterns(header.values[key])]
        for key in keys[:1]:
            if headers.is_narrow(claude.patterns(header.values[key])):
                defect = defects.not_scoping(header.lines[key], key, f"Rename `{key}` to `paths`.")
                flag(defect, hint=key.lower() in ("files", "include"))
        if not keys and header.scalar("alwaysApply") == "false":
            why, fix = "`alwaysApply: false` does not hold it back", "Give it `paths`, or make it a skill."
            flag(Defect(header.lines["alwaysApply"], why, "key:alwaysApply", fix), hint=True)


def _report_import(builder: ContextBuilder, entry: Entry, importer: Entry | None) -> None:
    if not importer:
        return
    shown, cause, line = builder.show(entry.path), f"import:{entry.import_word}", entry.import_line
    if importer.scope and not entry.scope:
        # A rule of the folder, or AGENTS.md, would load in any case.
        if not (holder(entry.path, (".claude/rules",)) or paths.name(entry.path) in ("AGENTS.md", "CLAUDE.md")):
            message = f"{shown} is sent whether or not this rule applies, because an import does not share its `paths`."
            fix = f"Drop the `@`, so that the model reads {shown} only when it needs to, or copy the text in."
            builder.report(Code.UNSCOPED_RULE, importer.path, cause, message, fix, line=line)
    elif not entry.is_rule and entry.document.scope and holder(entry.path, (".claude/rules",)):
        message = f"{shown} loads whatever its `paths` say, because this file imports it."
        fix = "Drop the `@`; the rule loads by itself once a file matches."
        builder.report(Code.UNSCOPED_RULE, importer.path, cause, message, fix, line=line, hint=True)


def _report_idle_negations(builder: ContextBuilder, entry: Entry) -> None:
    lines = tuple(entry.scope)
    for index, negation in enumerate(lines):
        if not negation.startswith("!"):
            continue
        out = _example(negation[1:])
        is_folder = entry.scope[negation].endswith(("/", "/**")) or "." not in paths.name(out)
        for wanted in (_example(line) for line in lines[:index] if not line.startswith("!")):
            own = f"{out}/{paths.name(wanted)}" if is_folder else out
            examples = (own, f"{wanted}/{own}") if "." not in paths.name(wanted) else (own,)
            if still := next(
                (path for path in examples if _matches((negation[1:],), path) and _matches(lines, path)), 0
            ):
                message = (
                    f"`{entry.scope[negation]}` does not take back {still}, so this rule loads for such files too."
                )
                fix = "Make every pattern end in a file's name, as in `src/**/*.ts` and `!src/old/**/*.ts`."
                line = entry.document.header.lines.get("paths")
                builder.report(Code.WIDE_GLOB, entry.path, f"pattern:{entry.scope[negation]}", message, fix, line=line)


def _example(pattern: str) -> str:
    return re.sub(r"\*+|\?", "x", pattern.replace("**/", "")).strip("/")


def _matches(lines: tuple[str, ...], path: str) -> bool:
    try:
        return gitignore.claude_match(lines, path) is not None
    except GlobError:
        return False


def _report_any_depth(builder: ContextBuilder, entry: Entry, name: str, other: str) -> None:
    rest = tuple(line for line in entry.scope if line != name)
    if not _matches(rest, f"{other}/file"):
        message = f"`{name}/**` matches a folder of that name at any depth, so this rule also loads for {other}/."
        fix = f"Write `{name}/**/*` for the one folder, or `**/{name}/**` if all are meant."
        line = entry.document.header.lines.get("paths")
        builder.report(Code.WIDE_GLOB, entry.path, f"pattern:{name}/**", message, fix, line=line, hint=True)


def _deeper_folders(builder: ContextBuilder, base: str) -> dict[str, str]:
    """By name, the nearest folder that lies neither in `base` itself nor under one of its own name."""
    found: dict[str, str] = {}
    pending = deque([base])
    while pending:
        for path in builder.disk.subfolders(pending.popleft()):
            name = paths.name(path).lower()
            if not name.startswith(".") and name != "node_modules" and not is_ignored_folder(builder.disk, path):
                pending.append(path)
                if paths.relative(path, base).lower().partition("/")[0] != name:
                    found.setdefault(name, path)
    return found
