"""Imports that bring nothing, or that lead out of the repository. Most `@word` text is no import, and no flaw."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code.reader import IMPORTABLE, MOST_HOPS, Entry
from whatloads.agents.claude_code.trail import Bar, Refusal, Trail
from whatloads.disk.ignore import is_ignored_folder
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.imports import path_from
from whatloads.engine.problems.text import whole_text
from whatloads.formats.kinds import PROSE
from whatloads.formats.markdown import Reference
from whatloads.model import Code

# `@/components/Button` is a bundler's alias far more often than a path from the top of the disk.
_SYSTEM_FOLDER = re.compile(r"/(?:Users|Volumes|etc|home|mnt|opt|private|proc|root|srv|tmp|usr|var)/")
_PUNCTUATION = ".,;:!?)]}\"'\u2019\u201d"
_PLACEHOLDER = re.compile(r"path/to/|[<>{}$`]|\.\.\.|^\.+/?$")
_USUAL_FOLDER = re.compile(r"(?i)(?:doc|guide|guideline|instruction|note|rule|spec|standard)s?|documentation|src")
_CORRECT_IT = "Correct the path, which counts from the importing file's folder, or remove the import."


class Miss(NamedTuple):
    why: str
    fix: str
    is_hint: bool = False
    meant: str | None = None


def report_all(builder: ContextBuilder, trail: Trail) -> set[str]:
    """Returns the real paths of the files that a flagged import was meant to bring."""
    missed = set()
    for real, entry in trail.read.items():
        lines = whole_text(builder, real).split("\n") if entry.document.imports else []
        for reference in entry.document.imports:
            line = lines[reference.line - 1] if reference.line <= len(lines) else ""
            if meant := _report_reference(builder, entry, reference, line):
                missed.add(builder.disk.real(meant))
    for refusal in trail.refused.values():
        if refusal.entry.importer and builder.disk.real(refusal.entry.path) not in trail.read:
            _report_refusal(builder, refusal, refusal.entry.importer)
            missed.add(builder.disk.real(refusal.entry.path))
    return missed


def import_of(target: str, folder: str) -> str:
    """The line that imports a file from a folder."""
    return "@" + path_from(folder, target).replace(" ", "\\ ")


def is_meant_outside(builder: ContextBuilder, word: str, target: str) -> bool:
    """Whether `@word` is meant as a file beyond the repository, which may be hidden from view."""
    if word.startswith("/") and not builder.is_in_repository(target):
        return builder.disk.is_file(target) or _SYSTEM_FOLDER.match(word) is not None
    return (word.startswith("~/") and not builder.machine.home) or (
        "/" in word and not builder.is_in_repository(target)
    )


def _report_reference(builder: ContextBuilder, entry: Entry, reference: Reference, line: str) -> str | None:
    word, real = reference.path, builder.disk.real(entry.path)
    target = builder.naming.locate(word, paths.parent(real))
    in_code_span = line.partition(f"@{word}")[0].count("`") % 2
    if not builder.disk.is_file(target) and (in_code_span or _PLACEHOLDER.search(word)):
        return None
    miss = None if builder.disk.is_file(target) else _near_miss(builder, entry, word, target)
    if (
        not miss
        and builder.is_in_repository(real)
        and entry.source != "user"
        and is_meant_outside(builder, word, target)
    ):
        if entry.source != "local":  # a personal file may well import another
            message = f"`@{word}` leads out of the repository, so what the model gets differs from machine to machine."
            fix = "Copy the file into the repository, or move the import to CLAUDE.local.md and approve it when asked."
            builder.report(
                Code.OUTSIDE_IMPORT, _home_of(builder, entry.path), f"import:{word}", message, fix, line=reference.line
            )
        return None
    if not miss and not builder.disk.kind(target):
        miss = _missing(builder, word, target, paths.parent(real), is_alone=line.strip(" \t\r-*") == f"@{word}")
    if not miss:
        return None
    message = f"`@{word}` imports nothing, because {miss.why}."
    place = _home_of(builder, entry.path)
    builder.report(
        Code.BROKEN_IMPORT, place, f"import:{word}", message, miss.fix, line=reference.line, hint=miss.is_hint
    )
    return miss.meant


def _home_of(builder: ContextBuilder, path: str) -> str:
    """Where a linked file's lines are edited."""
    real = builder.disk.real(path)
    return real if builder.is_in_repository(real) else path


def _near_miss(builder: ContextBuilder, entry: Entry, word: str, target: str) -> Miss | None:
    """For a word that comes close to a file that does exist."""
    folder = paths.parent(builder.disk.real(entry.path))
    absent = (
        f"there is no {builder.show(target)}"
        if not builder.is_fenced_off(target)
        else "that leads out of the repository"
    )
    bare = re.sub(r"['\u2019]s$", "", word.rstrip(_PUNCTUATION))
    if not bare.strip("./"):
        return None
    if bare != word and builder.disk.is_file(meant := builder.naming.locate(bare, folder)):
        why = f"the punctuation counts as part of the name, and {absent}"
        return Miss(why, f"Put a space after `@{bare}`.", meant=meant)
    if builder.disk.is_folder(target):
        if word.endswith("/") or word.startswith(("./", "../")):
            return Miss(f"{builder.show(target)} is a folder", "Import each file of it, or drop the `@`.", is_hint=True)
        return None

    extension = paths.extension(bare)
    if not extension and builder.disk.is_file(meant := builder.naming.locate(f"{bare}.md", folder)):
        is_assumption = "/" not in bare and not bare.isupper()
        # A rule called `api.md` may well speak of an `@api` tag.
        if not (is_assumption and entry.is_rule) and meant != builder.disk.real(entry.path):
            return Miss(f"no extension is guessed, and {absent}", f"Write `@{bare}.md`.", is_assumption, meant)
    if not extension:
        return None
    if entry.source == "user" and bare.removeprefix("./") == "AGENTS.md":
        why = f"in the global file it means {builder.show(target)}, not the project's AGENTS.md"
        return Miss(why, "Move the line to the project's CLAUDE.md.")
    bases = () if entry.source == "user" else _likely_bases(builder, entry, folder)
    for meant in (paths.join(base, bare.lstrip("/")) for base in bases):
        if builder.disk.is_file(meant) and meant != builder.disk.real(entry.path):
            why = f"an import counts from its own file's folder, and {absent}"
            why = "a path that begins with / counts from the top of the disk" if word.startswith("/") else why
            if word.startswith("/") and extension not in PROSE:
                return None
            return Miss(why, f"Write `{import_of(meant, folder)}`.", extension not in PROSE, meant)
    for name in builder.disk.names(paths.parent(target)) if extension in PROSE else ():
        if name != paths.name(target) and name.lower() == paths.name(target).lower():
            meant = paths.child(paths.parent(target), name)
            return Miss(f"letter case counts, and {absent}", f"Write `{import_of(meant, folder)}`.", meant=meant)
    return None


def _likely_bases(builder: ContextBuilder, entry: Entry, folder: str) -> list[str]:
    above = paths.upward(folder, builder.naming.root) if builder.is_in_repository(folder) else []
    return [paths.parent(entry.path), *above]


def _missing(builder: ContextBuilder, word: str, target: str, folder: str, *, is_alone: bool) -> Miss | None:
    extension = paths.extension(word.rstrip(_PUNCTUATION))
    is_explicit = word.startswith(("./", "../", "~/"))
    if builder.is_fenced_off(target) or (word.startswith("~/") and not builder.machine.home):
        return None
    if word.startswith("/") and not (is_alone and extension in PROSE):
        return None
    if ".local." in paths.name(target) or is_ignored_folder(builder.disk, target):
        return None  # each member of the team may have one, or not
    first, slash, _ = word.partition("/")
    starts_well = bool(slash) and builder.disk.is_folder(paths.join(folder, first))
    if is_explicit or (is_alone and extension in PROSE):
        is_hint = False
    elif extension in PROSE:
        is_hint = bool(slash) and not starts_well and not first.startswith(".") and not _USUAL_FOLDER.fullmatch(first)
        if is_hint and word.count("/") == 1:
            return None  # there are packages such as `@scope/name.md`
    elif extension and extension in IMPORTABLE and (is_alone or (starts_well and word.count("/") > 1)):
        is_hint = not (is_alone and starts_well)
    else:
        return None
    if "*" in word:
        return Miss("wildcards are not expanded", "Import each file on a line of its own.", is_hint)
    return Miss(f"there is no {builder.show(target)}", _CORRECT_IT, is_hint)


def _report_refusal(builder: ContextBuilder, refusal: Refusal, importer: str) -> None:
    entry, bar = refusal.entry, refusal.bar
    word, shown = entry.import_word, builder.show(entry.path)
    cause, is_hint = f"import:{word}", False
    if bar is Bar.EXTENSION:
        extension = paths.extension(entry.name)
        why = f"{shown} has the extension .{extension}, which cannot be imported"
        fix = "Copy its text into a .md file and import that, or drop the `@`."
        is_hint = extension not in PROSE
    elif bar is Bar.DEPTH:
        why = f"{shown} is hop {entry.depth}, and imports stop after {MOST_HOPS}"
        fix = "Import it from a file nearer the start of the chain."
    elif bar is Bar.SIZE:
        why, fix = f"{shown} is over 4 MiB", "Import only the part that the model needs."
    elif bar in (Bar.EXCLUDED, Bar.DENIED):
        why, is_hint = refusal.reason, True
        fix = f"Remove the import, or narrow the setting so that it spares {shown}."
    elif bar in (Bar.UNAPPROVED, Bar.EXTERNAL):
        _report_external(builder, refusal, importer)
        return
    else:
        return
    message = f"`@{word}` imports nothing, because {why}."
    builder.report(
        Code.BROKEN_IMPORT, _home_of(builder, importer), cause, message, fix, line=entry.import_line, hint=is_hint
    )


def _report_external(builder: ContextBuilder, refusal: Refusal, importer: str) -> None:
    entry = refusal.entry
    word, place, line = entry.import_word, _home_of(builder, importer), entry.import_line
    if refusal.bar is Bar.EXTERNAL:
        why, approve = "a file that a read brings never imports from outside the start folder", ""
    else:
        state = "this project has none" if builder.scenario.home else "a fresh clone has none"
        why = f"an import from outside the start folder needs approval, and {state}"
        approve = "approve external imports when a session asks"
    if (
        builder.is_in_repository(builder.disk.real(entry.path))
        and entry.source != "added"
        and builder.working_dir != builder.naming.root
    ):
        # True of every bridged monorepo, so it is said once for a file, whatever its imports and the subfolder.
        message = (
            f"In a session started in a subfolder such as {builder.show(builder.working_dir)}/, "
            f"`@{word}` imports nothing: {why}."
        )
        fix = "Start sessions at the repository's root" + f", or {approve}" * bool(approve) + "."
        builder.report(Code.BROKEN_IMPORT, place, "subfolder", message, fix, line=line)
    elif entry.source in ("added", "local") or not builder.is_in_repository(importer):
        fix = f"{approve.capitalize()}." if approve else "Copy the text into this file."
        builder.report(
            Code.BROKEN_IMPORT, place, f"import:{word}", f"`@{word}` imports nothing: {why}.", fix, line=line
        )
