"""Reports imports that load nothing or lead out of the repository. Most `@word` text is not meant as an import."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import AGENTS_MD
from whatloads.agents.claude_code.reader import (
    IMPORTABLE,
    MOST_HOPS,
    Import,
    InstructionFile,
    ReadLog,
    Skip,
    SkipReason,
)
from whatloads.agents.claude_code.settings import Origin
from whatloads.disk.ignore import is_ignored_folder
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.imports import path_from
from whatloads.engine.problems.text import whole_text
from whatloads.formats.kinds import PROSE
from whatloads.model import Code

# `@/components/Button` is a bundler's alias far more often than a path from the top of the disk.
_SYSTEM_FOLDER = re.compile(r"/(?:Users|Volumes|etc|home|mnt|opt|private|proc|root|srv|tmp|usr|var)/")
_PUNCTUATION = ".,;:!?)]}\"'\u2019\u201d"
_PLACEHOLDER = re.compile(r"path/to/|[<>{}$`]|\.\.\.|^\.+/?$")
_USUAL_FOLDER = re.compile(r"(?i)(?:doc|guide|guideline|instruction|note|rule|spec|standard)s?|documentation|src")
_CORRECT_IT = "Correct the path, which counts from the importing file's folder, or remove the import."


class _Failure(NamedTuple):
    """Why an import loads nothing."""

    cause: str
    fix: str
    is_hint: bool = False
    meant: str | None = None
    """The file that the author wanted, if it exists."""


def check(builder: ContextBuilder, log: ReadLog) -> set[str]:
    """Return the real paths of the files that the reported imports were meant to load."""
    missed = set()
    for real, file in log.read.items():
        lines = whole_text(builder, real).split("\n") if file.document.imports else []
        for reference in file.document.imports:
            text = lines[reference.line - 1] if reference.line <= len(lines) else ""
            if meant := _check_import(builder, file, Import(file.path, reference.line, reference.path), text):
                missed.add(builder.disk.real(meant))
    for skip in log.skipped.values():
        real = builder.disk.real(skip.file.path)
        if skip.file.imported and log.is_lost(skip, real):
            if skip.reason in (SkipReason.UNAPPROVED, SkipReason.EXTERNAL):
                _report_external(builder, skip, skip.file.imported)
            elif failure := _failure_of_skip(builder, skip):
                _report(builder, skip.file.imported, failure)
            missed.add(real)
    return missed


def import_line_for(target: str, folder: str) -> str:
    """Return the line with which a file in `folder` imports `target`."""
    return "@" + path_from(folder, target).replace(" ", "\\ ")


def in_a_subfolder(builder: ContextBuilder) -> str:
    """Begin the sentence for a problem that a session at the repository's root does not have."""
    return f"In a session started in a subfolder such as {builder.show(builder.working_dir)}/"


def is_meant_outside(builder: ContextBuilder, word: str, target: str) -> bool:
    """Whether `@word` is meant as a file beyond the repository, which --no-home may hide."""
    is_outside = not builder.is_in_repository(target)
    if word.startswith("/") and is_outside:
        return builder.disk.is_file(target) or _SYSTEM_FOLDER.match(word) is not None
    return (word.startswith("~/") and not builder.machine.home) or ("/" in word and is_outside)


def _check_import(builder: ContextBuilder, file: InstructionFile, written: Import, line_text: str) -> str | None:
    """Report an import that fails, and return the file that it was meant to load, if that is known."""
    word, real = written.word, builder.disk.real(file.path)
    target = builder.naming.locate(word, paths.parent(real))
    failure = None
    if not builder.disk.is_file(target):
        is_in_code_span = line_text.partition(f"@{word}")[0].count("`") % 2 == 1
        if is_in_code_span or _PLACEHOLDER.search(word):
            return None
        failure = _near_miss(builder, file, word, target)
    is_teams_file = builder.is_in_repository(real) and file.origin is not Origin.USER
    if not failure and is_teams_file and is_meant_outside(builder, word, target):
        if file.origin is not Origin.LOCAL:  # A personal file may well import another.
            effect = f"`@{word}` leads out of the repository, so what the model gets differs from machine to machine"
            fix = "Copy the file into the repository, or move the import to CLAUDE.local.md and approve it when asked."
            builder.report(Code.OUTSIDE_IMPORT, real, f"import:{word}", effect, fix, line=written.line)
        return None
    if not failure and not builder.disk.kind(target):
        is_alone = line_text.strip(" \t\r-*") == f"@{word}"
        failure = _missing_file(builder, word, target, paths.parent(real), is_alone=is_alone)
    if not failure:
        return None
    _report(builder, written, failure)
    return failure.meant


def _report(builder: ContextBuilder, written: Import, failure: _Failure) -> None:
    builder.report(
        Code.BROKEN_IMPORT,
        _file_to_edit(builder, written.importer),
        f"import:{written.word}",
        f"`@{written.word}` imports nothing",
        failure.fix,
        cause=failure.cause,
        line=written.line,
        hint=failure.is_hint,
        related=failure.meant,
    )


def _file_to_edit(builder: ContextBuilder, path: str) -> str:
    """Return a link's target, if that lies in the repository."""
    real = builder.disk.real(path)
    return real if builder.is_in_repository(real) else path


def _near_miss(builder: ContextBuilder, file: InstructionFile, word: str, target: str) -> _Failure | None:
    """Explain a word that comes close to the name of a file that exists."""
    disk = builder.disk
    real = disk.real(file.path)
    folder = paths.parent(real)
    absent = (
        "that leads out of the repository" if builder.is_fenced_off(target) else f"there is no {builder.show(target)}"
    )
    bare = re.sub(r"['\u2019]s$", "", word.rstrip(_PUNCTUATION))
    if not bare.strip("./"):
        return None
    if bare != word and disk.is_file(meant := builder.naming.locate(bare, folder)):
        cause = f"the punctuation counts as part of the name, and {absent}"
        return _Failure(cause, f"Put a space after `@{bare}`.", meant=meant)
    if disk.is_folder(target):
        if word.endswith("/") or word.startswith(("./", "../")):
            return _Failure(
                f"{builder.show(target)} is a folder", "Import each file of it, or drop the `@`.", is_hint=True
            )
        return None

    extension = paths.extension(bare)
    if not extension:
        meant = builder.naming.locate(f"{bare}.md", folder)
        may_be_prose = "/" not in bare and not bare.isupper()
        # A rule called `api.md` may well speak of an `@api` tag.
        if not disk.is_file(meant) or meant == real or (may_be_prose and file.is_rule):
            return None
        return _Failure(
            f"no extension is guessed, and {absent}", f"Write `@{bare}.md`.", is_hint=may_be_prose, meant=meant
        )
    if file.origin is Origin.USER and bare.removeprefix("./") == AGENTS_MD.pattern:
        cause = f"in the global file it means {builder.show(target)}, not the project's AGENTS.md"
        return _Failure(cause, "Move the line to the project's CLAUDE.md.")
    for base in _likely_bases(builder, file, folder):
        meant = paths.join(base, bare.lstrip("/"))
        if not disk.is_file(meant) or meant == real:
            continue
        if not word.startswith("/"):
            cause = f"an import counts from its own file's folder, and {absent}"
        elif extension in PROSE:
            cause = "a path that begins with / counts from the top of the disk"
        else:
            return None
        return _Failure(
            cause, f"Write `{import_line_for(meant, folder)}`.", is_hint=extension not in PROSE, meant=meant
        )
    if extension in PROSE:
        for name in disk.names(paths.parent(target)):
            if name != paths.name(target) and name.lower() == paths.name(target).lower():
                meant = paths.child(paths.parent(target), name)
                return _Failure(
                    f"letter case counts, and {absent}", f"Write `{import_line_for(meant, folder)}`.", meant=meant
                )
    return None


def _likely_bases(builder: ContextBuilder, file: InstructionFile, folder: str) -> list[str]:
    """Return the folders from which the author may have thought that an import counts."""
    if file.origin is Origin.USER:
        return []
    above = paths.upward(folder, builder.naming.root) if builder.is_in_repository(folder) else []
    return [paths.parent(file.path), *above]


def _missing_file(builder: ContextBuilder, word: str, target: str, folder: str, *, is_alone: bool) -> _Failure | None:
    """Explain a word that names nothing, if it looks like a path. `is_alone` means that it fills its line."""
    extension = paths.extension(word.rstrip(_PUNCTUATION))
    if builder.is_fenced_off(target) or (word.startswith("~/") and not builder.machine.home):
        return None
    if word.startswith("/") and not (is_alone and extension in PROSE):
        return None
    if ".local." in paths.name(target) or is_ignored_folder(builder.disk, target):
        return None  # Each member of the team may have such a file, or not.
    first, has_folder = word.partition("/")[0], "/" in word
    first_folder_exists = has_folder and builder.disk.is_folder(paths.join(folder, first))
    if word.startswith(("./", "../", "~/")) or (is_alone and extension in PROSE):
        is_hint = False
    elif extension in PROSE:
        is_likely_folder = first_folder_exists or first.startswith(".") or _USUAL_FOLDER.fullmatch(first)
        is_hint = has_folder and not is_likely_folder
        if is_hint and word.count("/") == 1:
            return None  # It may be a package such as `@scope/name.md`.
    elif extension and extension in IMPORTABLE and (is_alone or (first_folder_exists and word.count("/") > 1)):
        is_hint = not (is_alone and first_folder_exists)
    else:
        return None
    if "*" in word:
        return _Failure("wildcards are not expanded", "Import each file on a line of its own.", is_hint)
    return _Failure(f"there is no {builder.show(target)}", _CORRECT_IT, is_hint)


def _failure_of_skip(builder: ContextBuilder, skip: Skip) -> _Failure | None:
    path, shown = skip.file.path, builder.show(skip.file.path)
    if skip.reason is SkipReason.EXTENSION:
        extension = paths.extension(skip.file.name)
        cause = f"{shown} has the extension .{extension}, which cannot be imported"
        fix = "Copy its text into a .md file and import that, or drop the `@`."
        return _Failure(cause, fix, is_hint=extension not in PROSE, meant=path)
    if skip.reason is SkipReason.DEPTH:
        cause = f"{shown} is hop {skip.file.depth}, and imports stop after {MOST_HOPS}"
        return _Failure(cause, "Import it from a file nearer the start of the chain.", meant=path)
    if skip.reason is SkipReason.SIZE:
        return _Failure(f"{shown} is over 4 MiB", "Import only the part that the model needs.", meant=path)
    if skip.exclusion:
        fix = f"Remove the import, or narrow the setting so that it spares {shown}."
        return _Failure(skip.clause, fix, is_hint=True, meant=path)
    return None


def _report_external(builder: ContextBuilder, skip: Skip, written: Import) -> None:
    file = skip.file
    if skip.reason is SkipReason.EXTERNAL:
        cause = "a file that a read loads never imports from outside the working directory"
        fix, fix_in_subfolder = "Copy the text into this file.", "Start sessions at the repository's root."
    else:
        who = "this project" if builder.scenario.home else "a fresh clone"
        cause = f"an import from outside the working directory needs approval, and {who} has none"
        fix = "Approve external imports when a session asks."
        fix_in_subfolder = "Start sessions at the repository's root, or approve external imports when a session asks."
    is_in_subfolder = builder.working_dir != builder.naming.root
    if is_in_subfolder and file.origin is not Origin.ADDED and builder.is_in_repository(builder.disk.real(file.path)):
        # This holds for every subfolder and every import of the file, so they all share one key.
        effect = f"{in_a_subfolder(builder)}, `@{written.word}` imports nothing"
        importer = _file_to_edit(builder, written.importer)
        builder.report(
            Code.BROKEN_IMPORT, importer, "subfolder", effect, fix_in_subfolder, cause=cause, line=written.line
        )
    elif file.origin in (Origin.ADDED, Origin.LOCAL) or not builder.is_in_repository(written.importer):
        _report(builder, written, _Failure(cause, fix, meant=file.path))
