"""Flaws in rules and imports, and files that are skipped."""

import re
from collections.abc import Sequence

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_cli.document import Document
from whatloads.agents.places import Candidate
from whatloads.agents.scoping import holder
from whatloads.agents.traps import files, headers
from whatloads.agents.traps.headers import Hidden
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
        headers.unscoped(a, path, headers.invalid(header.fault), header.fault.line)
    elif meant and written.misplaced:
        headers.unscoped(a, path, written.misplaced, 1)
    elif meant and meant.name not in _KEYS:
        headers.unscoped(a, path, headers.wrong_key(path, meant, _KEYS[is_claudes]), meant.line)
    elif meant and meant.name != key:
        why = Hidden(f"type:{key}", f"an empty `{key}` hides `{meant.name}`", f"Delete `{key}`.")
        headers.unscoped(a, path, why, header.lines.get(key))
    elif meant:
        why = Hidden(f"type:{key}", f"`{key}` is neither text nor a list of texts", "Put its value in quotes.")
        headers.unscoped(a, path, why, meant.line)
    elif not is_claudes and not written.pattern_key() and found.body.strip():
        fix = "Give `applyTo` the patterns of its files (`'**'` for all), or make it a skill, which loads on request."
        why = Hidden("missing:applyTo", "it has no pattern in `applyTo`", fix)
        headers.unscoped(a, path, why, header.lines.get(key, 1), hint=True)


def scoped(a: Assembly, path: str, listed: Sequence[str], line: int | None) -> None:
    package = holder(path, (".github/instructions", ".claude/rules")) or a.base
    prefix = paths.relative(package, a.base) if paths.is_within(package, a.base) else ""
    for pattern in listed:
        top, slash, _ = pattern.removeprefix("./").partition("/")
        if pattern.startswith("!"):
            message = f"`{pattern}` takes no file out, and makes this rule load for nearly every file."
            fix = f"Delete `{pattern}`, and narrow the other patterns instead."
            files.flag(a, Code.WIDE_GLOB, path, f"pattern:{pattern}", message, fix, line)
        elif prefix and slash and _is_from_package(a, package, prefix, top):
            message = f"`{pattern}` counts from the git root, so it misses the files in {prefix}/{top}."
            fix = f"Write `**/{pattern.removeprefix('./')}`, or begin the pattern with `{prefix}/`."
            files.flag(a, Code.DEAD_GLOB, path, f"pattern:{pattern}", message, fix, line)


def _is_from_package(a: Assembly, package: str, prefix: str, top: str) -> bool:
    is_name = top not in ("", "..", prefix.partition("/")[0]) and not re.search(r"[*?{\[]", top)
    return is_name and a.disk.is_folder(paths.child(package, top))


def silenced(a: Assembly, path: str, name: str, line: int) -> None:
    message = f"`excludeAgent: {name}` keeps this rule from the command line too, not only from the agent on GitHub."
    fix = f"Take `{name}` out of `excludeAgent` if the rule should load in a terminal."
    a.flag(Code.NEVER_LOADS, path, "key:excludeAgent", message, fix, line=line, hint=True)


def linked_folder(a: Assembly, path: str) -> None:
    message = "The rules in this folder never load, because a link to a subfolder is not followed."
    files.flag(a, Code.NEVER_LOADS, path, "link", message, "Link each file instead, or move the folder here.")


def failed_import(a: Assembly, importer: str, written: str, line: int, folder: str) -> None:
    """A mention that brings nothing. Only one that looks like a file of text was meant to."""
    bare = written.partition("#")[0]
    if not files.is_document(bare) and not written.startswith(("./", "../", "~/")):
        return
    target, cause = paths.join(folder, written), f"import:{written}"
    if written.startswith("~/") or paths.is_absolute(written) or files.leads_out(a, importer, target):
        is_shared = paths.is_within(importer, a.naming.root)
        message = f"`@{written}` is not expanded, because only a relative path that stays inside the project is."
        fix = "Copy the file beside this one, and import it by a relative path."
        files.flag(a, Code.OUTSIDE_IMPORT if is_shared else Code.BROKEN_IMPORT, importer, cause, message, fix, line)
        return
    why, fix = f"there is no {a.show(target)}", "Correct the path, which counts from the folder of this file."
    if a.disk.kind(target):
        why, fix = "it lies outside the folder that imports must stay in", "Copy the file beside this one."
    elif bare != written and a.disk.is_file(paths.join(folder, bare)):
        fix = f"Write `@{bare}`, without the anchor."
    elif a.disk.is_file(from_root := paths.join(a.base, bare)):
        fix = f"Write `@{'../' * len(paths.upward(folder, a.base)[1:])}{paths.relative(from_root, a.base)}`."
    message = f"`@{written}` imports nothing, because {why}."
    # A personal file is absent from most clones on purpose.
    files.flag(a, Code.BROKEN_IMPORT, importer, cause, message, fix, line, hint=".local." in written)


def unexpanded_imports(a: Assembly) -> None:
    for path in {a.naming.locate(part.path) for part in a.parts if part.path and not part.is_entry and not part.depth}:
        if path.lower().endswith(".instructions.md") or "/.claude/rules/" in path:
            files.unexpanded_imports(a, path, "in a rule")
        elif paths.name(path).lower() == "gemini.md":
            files.unexpanded_imports(a, path, "in GEMINI.md")


def dropped(a: Assembly, path: str, what: str, header: Header, fault: Fault) -> None:
    """A skill, a command or an agent definition that is refused."""
    written = headers.of(a, path)
    key = next((key for key, line in header.lines.items() if line == fault.line), "")
    if header.fault:
        why = headers.invalid(header.fault)
    elif written.misplaced:
        why = written.misplaced
    elif fault.cause.startswith("its name"):
        why = Hidden("key:name", fault.cause, "Give it a `name` of at most 64 letters, digits and hyphens.")
    elif not header.present:
        why = Hidden(
            "no-front-matter", "it has no front matter", "Begin it with front matter that has a `description`."
        )
    elif not key:
        why = Hidden("missing:description", fault.cause, "Add a `description` that says when to use it.")
    elif fault.cause.startswith("its description"):
        why = Hidden("size", fault.cause, "Shorten the description to 1,024 characters.")
    else:
        fix = f"Set `{key}` to `true` or `false`." if fault.cause.endswith("or false") else f"Make `{key}` quoted text."
        why = Hidden(f"type:{key}", fault.cause.replace(key, f"`{key}`", 1), fix)
    code = Code.SKILL_DROPPED if what in ("skill", "command") else Code.NEVER_LOADS
    # Without any front matter, a file among the agents is more likely their notes.
    is_notes = code is Code.NEVER_LOADS and not written.keys and not path.endswith(".agent.md")
    message = f"The model is never told of this {what}, because {why.clause}."
    files.flag(a, code, path, why.cause, message, why.fix, fault.line or 1, is_notes)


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
        files.misnamed_copilot_rule(a, path, paths.child(base, ".github/instructions"))
    elif place.kind == "skill" and a.agent.id in place.readers:
        loose = paths.child(base, "/".join([*inside.split("/")[:2], "SKILL.md"]))
        if loose != path and a.disk.kind(loose):
            message = f"The model never gets this skill, because {a.show(loose)} hides every skill below it."
            fix = f"Move {a.show(loose)} into a folder of its own."
            files.flag(a, Code.SHADOWED, path, f"by:{a.show(loose)}", message, fix)
