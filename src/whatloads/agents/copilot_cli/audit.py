"""Flaws in rules and imports, and files that are skipped."""

import re
from collections.abc import Sequence

from whatloads import paths
from whatloads.agents.copilot_cli.document import Document
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors, defects, headers
from whatloads.engine.problems.authors import is_document
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.imports import leads_out, path_from, report_plain_imports
from whatloads.engine.problems.misplaced import report_misnamed_instructions
from whatloads.engine.scoping import holder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import Header, ParseError
from whatloads.model import Code, Status

_KEYS = ("applyTo", "paths")
_MAIN = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")


def unscoped(builder: ContextBuilder, path: str, found: Document, key: str) -> None:
    """A rule without a pattern."""
    header, written = found.header, headers.of(builder, path)
    meant = written.scope()
    is_claudes = "/.claude/rules/" in path
    if meant and header.fault:
        headers.report_unscoped(builder, path, defects.bad_yaml(header.fault))
    elif meant and written.misplaced:
        headers.report_unscoped(builder, path, written.misplaced)
    elif meant and meant.name not in _KEYS:
        headers.report_unscoped(builder, path, headers.wrong_key(path, meant, _KEYS[is_claudes]))
    elif meant and meant.name != key:
        why = Defect(header.lines.get(key), f"an empty `{key}` hides `{meant.name}`", f"type:{key}", f"Delete `{key}`.")
        headers.report_unscoped(builder, path, why)
    elif meant:
        why = Defect(
            meant.line, f"`{key}` is neither text nor a list of texts", f"type:{key}", "Put its value in quotes."
        )
        headers.report_unscoped(builder, path, why)
    elif not is_claudes and not written.pattern_key() and found.body.strip():
        fix = "Give `applyTo` the patterns of its files (`'**'` for all), or make it a skill, which loads on request."
        why = Defect(header.lines.get(key, 1), "it has no pattern in `applyTo`", "missing:applyTo", fix)
        headers.report_unscoped(builder, path, why, hint=True)


def scoped(builder: ContextBuilder, path: str, listed: Sequence[str], line: int | None) -> None:
    package = holder(path, (".github/instructions", ".claude/rules")) or builder.base
    prefix = paths.relative(package, builder.base) if paths.is_within(package, builder.base) else ""
    for pattern in listed:
        top, slash, _ = pattern.removeprefix("./").partition("/")
        if pattern.startswith("!"):
            message = f"`{pattern}` takes no file out, and makes this rule load for nearly every file."
            fix = f"Delete `{pattern}`, and narrow the other patterns instead."
            authors.report(builder, Code.WIDE_GLOB, path, f"pattern:{pattern}", message, fix, line)
        elif prefix and slash and _is_from_package(builder, package, prefix, top):
            message = f"`{pattern}` counts from the git root, so it misses the files in {prefix}/{top}."
            fix = f"Write `**/{pattern.removeprefix('./')}`, or begin the pattern with `{prefix}/`."
            authors.report(builder, Code.DEAD_GLOB, path, f"pattern:{pattern}", message, fix, line)


def _is_from_package(builder: ContextBuilder, package: str, prefix: str, top: str) -> bool:
    is_name = top not in ("", "..", prefix.partition("/")[0]) and not re.search(r"[*?{\[]", top)
    return is_name and builder.disk.is_folder(paths.child(package, top))


def silenced(builder: ContextBuilder, path: str, name: str, line: int) -> None:
    message = f"`excludeAgent: {name}` keeps this rule from the command line too, not only from the agent on GitHub."
    fix = f"Take `{name}` out of `excludeAgent` if the rule should load in a terminal."
    builder.report(Code.NEVER_LOADS, path, "key:excludeAgent", message, fix, line=line, hint=True)


def linked_folder(builder: ContextBuilder, path: str) -> None:
    message = "The rules in this folder never load, because a link to a subfolder is not followed."
    authors.report(builder, Code.NEVER_LOADS, path, "link", message, "Link each file instead, or move the folder here.")


def failed_import(builder: ContextBuilder, importer: str, written: str, line: int, folder: str) -> None:
    """A mention that brings nothing. Only one that looks like a file of text was meant to."""
    bare = written.partition("#")[0]
    if not is_document(bare) and not written.startswith(("./", "../", "~/")):
        return
    target, cause = paths.join(folder, written), f"import:{written}"
    if (
        written.startswith("~/")
        or paths.is_absolute(written)
        or (builder.is_in_repository(importer) and leads_out(builder, target))
    ):
        is_shared = builder.is_in_repository(importer)
        message = f"`@{written}` is not expanded, because only a relative path that stays inside the project is."
        fix = "Copy the file beside this one, and import it by a relative path."
        authors.report(
            builder, Code.OUTSIDE_IMPORT if is_shared else Code.BROKEN_IMPORT, importer, cause, message, fix, line
        )
        return
    why, fix = f"there is no {builder.show(target)}", "Correct the path, which counts from the folder of this file."
    if builder.disk.kind(target):
        why, fix = "it lies outside the folder that imports must stay in", "Copy the file beside this one."
    elif bare != written and builder.disk.is_file(paths.join(folder, bare)):
        fix = f"Write `@{bare}`, without the anchor."
    elif builder.disk.is_file(from_root := paths.join(builder.base, bare)):
        fix = f"Write `@{path_from(folder, from_root)}`."
    message = f"`@{written}` imports nothing, because {why}."
    # A personal file is absent from most clones on purpose.
    authors.report(builder, Code.BROKEN_IMPORT, importer, cause, message, fix, line, hint=".local." in written)


def unexpanded_imports(builder: ContextBuilder) -> None:
    for path in {
        builder.naming.locate(part.path) for part in builder.parts if part.path and not part.is_entry and not part.depth
    }:
        is_rule = path.lower().endswith(".instructions.md") or "/.claude/rules/" in path
        if is_rule or paths.name(path).lower() == "gemini.md":
            report_plain_imports(builder, path, is_assumption=True)


def dropped(builder: ContextBuilder, path: str, what: str, header: Header, fault: ParseError) -> None:
    """A skill, a command or an agent definition that is refused."""
    written = headers.of(builder, path)
    key = next((key for key, line in header.lines.items() if line == fault.line), "")
    line = fault.line or 1
    if header.fault:
        why = defects.bad_yaml(header.fault)
    elif written.misplaced:
        why = written.misplaced
    elif fault.cause.startswith("its name"):
        why = Defect(line, fault.cause, "key:name", "Give it a `name` of at most 64 letters, digits and hyphens.")
    elif not header.present:
        why = defects.HEADLESS
    elif not key:
        why = defects.missing(line, fault.cause, "description")
    elif fault.cause.startswith("its description"):
        why = Defect(line, fault.cause, "size", "Shorten the description to 1,024 characters.")
    else:
        fix = f"Set `{key}` to `true` or `false`." if fault.cause.endswith("or false") else f"Make `{key}` quoted text."
        why = Defect(line, fault.cause.replace(key, f"`{key}`", 1), f"type:{key}", fix)
    code = Code.SKILL_DROPPED if what in ("skill", "command") else Code.NEVER_LOADS
    # Without any front matter, a file among the agents is more likely their notes.
    is_notes = code is Code.NEVER_LOADS and not written.keys and not path.endswith(".agent.md")
    defects.report_borrowed(builder, code, path, why, f"The model is never told of this {what}", hint=is_notes)


def skipped(builder: ContextBuilder, candidate: Candidate) -> None:
    """A file at the git root that has not been read."""
    path, base = candidate.path, candidate.base
    inside = paths.relative(path, base)
    if inside == ".claude/CLAUDE.md":
        if not any(
            (file_status := builder.status_of(paths.child(base, name))) and file_status.status is Status.LOADED
            for name in _MAIN
        ):
            message = "This file is not read at the git root, so the model gets no main file of the project."
            builder.report(
                Code.NEVER_LOADS, path, "folder", message, "Move it to the git root, as CLAUDE.md.", hint=True
            )
    elif inside.startswith(".github/instructions/") and not path.lower().endswith(".instructions.md"):
        report_misnamed_instructions(builder, path, paths.child(base, ".github/instructions"))
    elif candidate.kind is FileKind.SKILL and builder.agent.id in candidate.readers:
        loose = paths.child(base, "/".join([*inside.split("/")[:2], "SKILL.md"]))
        if loose != path and builder.disk.kind(loose):
            message = f"The model never gets this skill, because {builder.show(loose)} hides every skill below it."
            fix = f"Move {builder.show(loose)} into a folder of its own."
            authors.report(builder, Code.SHADOWED, path, f"by:{builder.show(loose)}", message, fix)
