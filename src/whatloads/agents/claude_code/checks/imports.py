"""Reports imports that load nothing or lead out of the repository. Most `@word` text is not meant as an import."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code.launch import Approval, Launch
from whatloads.agents.claude_code.missed_imports import PLACEHOLDER, PUNCTUATION, MissedImport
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
from whatloads.engine.problems.text import whole_text
from whatloads.formats.kinds import PROSE
from whatloads.model import Code

# `@/components/Button` is a bundler's alias far more often than a path from the top of the disk.
_SYSTEM_FOLDER = re.compile(r"/(?:Users|Volumes|etc|home|mnt|opt|private|proc|root|srv|tmp|usr|var)/")
_USUAL_FOLDER = re.compile(r"(?i)(?:doc|guide|guideline|instruction|note|rule|spec|standard)s?|documentation|src")
_CORRECT_IT = "Correct the path, which is relative to the importing file's folder, or remove the import."


class _Failure(NamedTuple):
    """Why an import loads nothing."""

    cause: str
    fix: str
    is_hint: bool = False
    meant: str | None = None
    """The file that the author wanted, if it exists."""


def check(builder: ContextBuilder, launch: Launch, log: ReadLog) -> set[str]:
    """Return the real paths of the files that the reported imports were meant to load."""
    missed = set(log.missed)
    for real, file in log.read.items():
        for miss in file.missed_imports:
            _report_miss(builder, log, miss)
        explained = {miss.parsed_as for miss in file.missed_imports}
        lines = whole_text(builder, real).split("\n") if file.document.imports else []
        for reference in file.document.imports:
            if reference.path not in explained:
                text = lines[reference.line - 1] if reference.line <= len(lines) else ""
                _check_import(builder, file, Import(file.path, reference.line, reference.path), text)
    for skip in log.skipped.values():
        real = builder.disk.real(skip.file.path)
        if skip.file.imported and log.is_lost(skip, real):
            if skip.reason in (SkipReason.UNAPPROVED, SkipReason.EXTERNAL):
                _report_external(builder, launch, skip, skip.file.imported)
            elif failure := _failure_of_skip(builder, skip):
                _report(builder, skip.file.imported, failure)
            missed.add(real)
    return missed


def in_a_subfolder(builder: ContextBuilder) -> str:
    """Begin the sentence for a problem that a session at the repository's root does not have."""
    return f"When the working directory is a subfolder such as {builder.show(builder.working_dir)}/"


def is_meant_outside(builder: ContextBuilder, word: str, target: str) -> bool:
    """Whether `@word` is meant as a file beyond the repository, which --no-home may hide."""
    is_outside = not builder.is_in_repository(target)
    if word.startswith("/") and is_outside:
        return builder.disk.is_file(target) or _SYSTEM_FOLDER.match(word) is not None
    return (word.startswith("~/") and not builder.machine.home) or ("/" in word and is_outside)


def _report_miss(builder: ContextBuilder, log: ReadLog, miss: MissedImport) -> None:
    loaded = log.read.get(builder.disk.real(miss.meant)) if miss.meant else None
    if loaded and not miss.parsed_as:
        return  # The text is no import, and it may only name a file that loads anyway.
    fix = miss.fix
    if loaded and loaded.imported and loaded.imported.importer == miss.importer:
        fix = f"Drop the `@`, because line {loaded.imported.line} already imports that file."
    failure = _Failure(miss.cause, fix, miss.is_hint, miss.meant)
    _report(builder, Import(miss.importer, miss.line, miss.written), failure)


def _check_import(builder: ContextBuilder, file: InstructionFile, written: Import, line_text: str) -> None:
    """Report an import that leads out of the repository, or that names nothing."""
    word, real = written.word, builder.disk.real(file.path)
    target = builder.naming.locate(word, paths.parent(real))
    is_in_code_span = line_text.partition(f"@{word}")[0].count("`") % 2 == 1
    if not builder.disk.is_file(target) and (is_in_code_span or PLACEHOLDER.search(word)):
        return
    is_teams_file = builder.is_in_repository(real) and file.origin is not Origin.USER
    if is_teams_file and is_meant_outside(builder, word, target):
        if file.origin is not Origin.LOCAL:  # A personal file may well import another.
            effect = f"`@{word}` points outside the repository, so what the model gets differs from machine to machine"
            fix = "Copy the file into the repository, or move the import to CLAUDE.local.md and approve it when asked."
            builder.report(Code.OUTSIDE_IMPORT, real, f"import:{word}", effect, fix, line=written.line)
    elif not builder.disk.kind(target):
        is_alone = line_text.strip(" \t\r-*") == f"@{word}"
        if failure := _missing_file(builder, word, target, paths.parent(real), is_alone=is_alone):
            _report(builder, written, failure)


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


def _missing_file(builder: ContextBuilder, word: str, target: str, folder: str, *, is_alone: bool) -> _Failure | None:
    """Explain a word that names nothing, if it looks like a path. `is_alone` means that it fills its line."""
    extension = paths.extension(word.rstrip(PUNCTUATION))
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
        cause = f"{shown} is {skip.file.depth} imports deep, and imports stop after {MOST_HOPS}"
        return _Failure(cause, "Import it from a file earlier in the import chain.", meant=path)
    if skip.reason is SkipReason.SIZE:
        return _Failure(f"{shown} is over 4 MiB", "Import only the part that the model needs.", meant=path)
    if skip.exclusion:
        fix = f"Remove the import, or narrow the setting so that it does not match {shown}."
        return _Failure(skip.clause, fix, is_hint=True, meant=path)
    return None


def _report_external(builder: ContextBuilder, launch: Launch, skip: Skip, written: Import) -> None:
    file = skip.file
    if skip.reason is SkipReason.EXTERNAL:
        cause = "a file that is triggered by a read cannot import from outside the working directory"
        fix, fix_in_subfolder = "Copy the text into this file.", "Run the agent from the repository's root."
    else:
        who = "this project" if builder.scenario.home else "a fresh clone"
        cause = f"an import from outside the working directory needs approval, and {who} has none"
        approve = "approve external imports when a session asks"
        if launch.state_file and launch.approval_of_external_imports(builder) is Approval.DECLINED:
            cause = "an import from outside the working directory needs approval, which was declined"
            approve = f"set `hasClaudeMdExternalIncludesApproved` to true in {builder.show(launch.state_file)}"
        elif not skip.raises_dialog and file.origin is not Origin.ADDED:
            approve = "import AGENTS.md from a CLAUDE.md, so that a session asks for the approval"
        fix = f"{approve[0].upper()}{approve[1:]}."
        fix_in_subfolder = f"Run the agent from the repository's root, or {approve}."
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
