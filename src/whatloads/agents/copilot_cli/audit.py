"""Flaws in rules and imports, and files that are skipped."""

import re
from collections.abc import Sequence

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_cli.document import Document
from whatloads.agents.flaws import authors, defects, headers
from whatloads.agents.flaws.authors import is_document
from whatloads.agents.flaws.defects import Defect
from whatloads.agents.flaws.imports import flag_plain_imports, leads_out, path_from
from whatloads.agents.flaws.misplaced import flag_misnamed_instructions
from whatloads.agents.places import Candidate
from whatloads.agents.scoping import holder
from whatloads.formats.front_matter import Fault, Header
from whatloads.model import Code, Status

_KEYS = ("applyTo", "paths")
_MAIN = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")


def unscoped(a: Assembly, path: str, found: Document, key: str) -> None:
    """A rule without a pattern."""
    header, written = found.header, headers.of(a, path)
    meant = written.scope()
    is_claudes = "/.claude/rules/" in path
    if meant and header.fault:
        headers.flag_unscoped(a, path, defects.bad_yaml(header.fault))
    elif meant and written.misplaced:
        headers.flag_unscoped(a, path, written.misplaced)
    elif meant and meant.name not in _KEYS:
        headers.flag_unscoped(a, path, headers.wrong_key(path, meant, _KEYS[is_claudes]))
    elif meant and meant.name != key:
        why = Defect(header.lines.get(key), f"an empty `{key}` hides `{meant.name}`", f"type:{key}", f"Delete `{key}`.")
        headers.flag_unscoped(a, path, why)
    elif meant:
        why = Defect(
            meant.line, f"`{key}` is neither text nor a list of texts", f"type:{key}", "Put its value in quotes."
        )
        headers.flag_unscoped(a, path, why)
    elif not is_claudes and not written.pattern_key() and found.body.strip():
        fix = "Give `applyTo` the patterns of its files (`'**'` for all), or make it a skill, which loads on request."
        why = Defect(header.lines.get(key, 1), "it has no pattern in `applyTo`", "missing:applyTo", fix)
        headers.flag_unscoped(a, path, why, hint=True)


def scoped(a: Assembly, path: str, listed: Sequence[str], line: int | None) -> None:
    package = holder(path, (".github/instructions", ".claude/rules")) or a.base
    prefix = paths.relative(package, a.base) if paths.is_within(package, a.base) else ""
    for pattern in listed:
        top, slash, _ = pattern.removeprefix("./").partition("/")
        if pattern.startswith("!"):
            message = f"`{pattern}` takes no file out, and makes this rule load for nearly every file."
            fix = f"Delete `{pattern}`, and narrow the other patterns instead."
            authors.flag(a, Code.WIDE_GLOB, path, f"pattern:{pattern}", message, fix, line)
        elif prefix and slash and _is_from_package(a, package, prefix, top):
            message = f"`{pattern}` counts from the git root, so it misses the files in {prefix}/{top}."
            fix = f"Write `**/{pattern.removeprefix('./')}`, or begin the pattern with `{prefix}/`."
            authors.flag(a, Code.DEAD_GLOB, path, f"pattern:{pattern}", message, fix, line)


def _is_from_package(a: Assembly, package: str, prefix: str, top: str) -> bool:
    is_name = top not in ("", "..", prefix.partition("/")[0]) and not re.search(r"[*?{\[]", top)
    return is_name and a.disk.is_folder(paths.child(package, top))


def silenced(a: Assembly, path: str, name: str, line: int) -> None:
    message = f"`excludeAgent: {name}` keeps this rule from the command line too, not only from the agent on GitHub."
    fix = f"Take `{name}` out of `excludeAgent` if the rule should load in a terminal."
    a.flag(Code.NEVER_LOADS, path, "key:excludeAgent", message, fix, line=line, hint=True)


def linked_folder(a: Assembly, path: str) -> None:
    message = "The rules in this folder never load, because a link to a subfolder is not followed."
    authors.flag(a, Code.NEVER_LOADS, path, "link", message, "Link each file instead, or move the folder here.")


def failed_import(a: Assembly, importer: str, written: str, line: int, folder: str) -> None:
    """A mention that brings nothing. Only one that looks like a file of text was meant to."""
    bare = written.partition("#")[0]
    if not is_document(bare) and not written.startswith(("./", "../", "~/")):
        return
    target, cause = paths.join(folder, written), f"import:{written}"
    if written.startswith("~/") or paths.is_absolute(written) or (a.is_ours(importer) and leads_out(a, target)):
        is_shared = a.is_ours(importer)
        message = f"`@{written}` is not expanded, because only a relative path that stays inside the project is."
        fix = "Copy the file beside this one, and import it by a relative path."
        authors.flag(a, Code.OUTSIDE_IMPORT if is_shared else Code.BROKEN_IMPORT, importer, cause, message, fix, line)
        return
    why, fix = f"there is no {a.show(target)}", "Correct the path, which counts from the folder of this file."
    if a.disk.kind(target):
        why, fix = "it lies outside the folder that imports must stay in", "Copy the file beside this one."
    elif bare != written and a.disk.is_file(paths.join(folder, bare)):
        fix = f"Write `@{bare}`, without the anchor."
    elif a.disk.is_file(from_root := paths.join(a.base, bare)):
        fix = f"Write `@{path_from(folder, from_root)}`."
    message = f"`@{written}` imports nothing, because {why}."
    # A personal file is absent from most clones on purpose.
    authors.flag(a, Code.BROKEN_IMPORT, importer, cause, message, fix, line, hint=".local." in written)


def unexpanded_imports(a: Assembly) -> None:
    for path in {a.naming.locate(part.path) for part in a.parts if part.path and not part.is_entry and not part.depth}:
        is_rule = path.lower().endswith(".instructions.md") or "/.claude/rules/" in path
        if is_rule or paths.name(path).lower() == "gemini.md":
            flag_plain_imports(a, path, is_guess=True)


def dropped(a: Assembly, path: str, what: str, header: Header, fault: Fault) -> None:
    """A skill, a command or an agent definition that is refused."""
    written = headers.of(a, path)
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
    defects.flag_borrowed(a, code, path, why, f"The model is never told of this {what}", hint=is_notes)


def skipped(a: Assembly, candidate: Candidate) -> None:
    """A file at the git root that has not been read."""
    path, place, base = candidate
    inside = paths.relative(path, base)
    if inside == ".claude/CLAUDE.md":
        if not any(
            (verdict := a.verdict(paths.child(base, name))) and verdict.status is Status.LOADED for name in _MAIN
        ):
            message = "This file is not read at the git root, so the model gets no main file of the project."
            a.flag(Code.NEVER_LOADS, path, "folder", message, "Move it to the git root, as CLAUDE.md.", hint=True)
    elif inside.startswith(".github/instructions/") and not path.lower().endswith(".instructions.md"):
        flag_misnamed_instructions(a, path, paths.child(base, ".github/instructions"))
    elif place.kind == "skill" and a.agent.id in place.readers:
        loose = paths.child(base, "/".join([*inside.split("/")[:2], "SKILL.md"]))
        if loose != path and a.disk.kind(loose):
            message = f"The model never gets this skill, because {a.show(loose)} hides every skill below it."
            fix = f"Move {a.show(loose)} into a folder of its own."
            authors.flag(a, Code.SHADOWED, path, f"by:{a.show(loose)}", message, fix)
