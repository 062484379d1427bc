"""Turns an instruction file into parts of the prompt, with the frame and the cut that Claude Code gives it."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code.document import Document
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import InstructionFile
from whatloads.agents.claude_code.settings import Origin
from whatloads.engine import steps
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.instruction_files import import_note, imported_by
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import Value
from whatloads.formats.globs import claude
from whatloads.formats.text import js_head, js_length, line_count, trim, whole_lines
from whatloads.model import Code, Part, Status

ALWAYS_LOADED = "Always loaded"
LABELS = {
    Origin.MANAGED: "organization-managed policy instructions",
    Origin.USER: "user's private global instructions for all projects",
    Origin.PROJECT: "project instructions, checked into the codebase",
    Origin.ADDED: "project instructions, checked into the codebase",
    Origin.LOCAL: "user's private project instructions, not checked in",
}
_LONGEST_HOOK_TEXT = 100_000
_HOOK_PREVIEW = 2000
_KEYS_MISTAKEN_FOR_PATHS = ("globs", "applyTo", "appliesTo", "path", "glob", "pattern", "patterns")


class Load(NamedTuple):
    """A file that is to be sent."""

    file: InstructionFile
    why: str
    """A clause such as "it lies in the working directory"."""


class FileAccess(NamedTuple):
    """A read or a mention of one file."""

    path: str
    layer: str
    """The layer of the prompt for what it loads."""
    hook: str
    """The event under whose name Claude Code sends a nested AGENTS.md."""
    succeeds: bool = True


def as_start_file(name: str, label: str, text: str) -> str:
    return f"Contents of {paths.native(name)} ({label}):\n\n{trim(text)}\n\n"


def as_reminder(file: InstructionFile) -> str:
    """Return a whole file as a read sends it."""
    return f"<system-reminder>\n{_heading(file)}{file.document.text}\n</system-reminder>\n"


def why_unscoped(document: Document) -> str:
    header = document.header
    if error := document.header_error:
        return f"its front matter is lost ({error}), so nothing scopes it and it always loads"
    if "paths" in header.values:
        return f"paths (line {header.lines['paths']}) {_why_no_scope(header.values['paths'])}, so it always loads"
    for key, value in header.values.items():
        if value and key in _KEYS_MISTAKEN_FOR_PATHS:
            return f"it always loads: only paths scopes a rule here, and {key} (line {header.lines[key]}) does nothing"
    return "it is a rule without paths, so it always loads"


def _why_no_scope(value: Value) -> str:
    if patterns := claude.patterns(value):
        return f"contains only {steps.quoted(patterns)}, which matches every file"
    items = value if isinstance(value, list) else [value]
    if all(item is None or isinstance(item, str) for item in items):
        return "is empty"
    return "is neither a string nor a list of strings"


def at_start(recorder: Recorder, loads: tuple[Load, ...]) -> list[Part]:
    parts = []
    for load in loads:
        _mark_loaded(recorder, load)
        file = load.file
        parts.append(_part(recorder, file, as_start_file(file.name, LABELS[file.origin], file.document.text)))
    return parts


def on_read(recorder: Recorder, launch: Launch, load: Load, access: FileAccess) -> list[Part]:
    _mark_loaded(recorder, load, access)
    file, text = load.file, load.file.document.text
    longest = 150_000 if launch.model.has_large_window else 40_000
    kept = whole_lines(text, longest)
    if kept == text:
        return [_part(recorder, file, as_reminder(file), access)]
    cut = mark_truncated(
        recorder, file.path, text, kept, f"a file that is triggered by a read is cut at {longest:,} characters"
    )
    part = _part(recorder, file, f"<system-reminder>\n{_heading(file)}{kept}\n\n", access, cut)
    return [part, placeholder("Notice of the cut", 35), tag("</system-reminder>\n")]


def as_hook_output(recorder: Recorder, load: Load, access: FileAccess) -> list[Part]:
    """A nested AGENTS.md comes as a hook's output. If that is too long, only a preview is sent."""
    _mark_loaded(recorder, load, access)
    file, hook = load.file, tag(f"{access.hook} hook additional context:\n")
    heading = _heading(file)
    text = heading + trim(file.document.text)
    if js_length(text) <= _LONGEST_HOOK_TEXT:
        return [hook, _part(recorder, file, f"{text}\n\n", access)]
    kept = whole_lines(text, _HOOK_PREVIEW)
    if js_length(kept) <= _HOOK_PREVIEW // 2:
        kept = js_head(text, _HOOK_PREVIEW)
    limit = f"a nested AGENTS.md over {_LONGEST_HOOK_TEXT:,} characters shrinks to its first {_HOOK_PREVIEW:,}"
    cut = mark_truncated(recorder, file.path, file.document.text, kept[len(heading) :], limit)
    preview = _part(recorder, file, f"{kept}\n", access, cut)
    return [
        hook,
        tag("<persisted-output>\n"),
        placeholder("Notice of the cut", 110),
        preview,
        tag("</persisted-output>\n"),
    ]


def mark_truncated(recorder: Recorder, path: str, whole: str, kept: str, limit: str) -> str:
    """Give a file that is cut its status and its problem. Return the words for the part's `cut`."""
    cut = steps.mark_truncated(recorder, path, whole, kept, limit)
    effect, fix = (
        "The model misses the end of this file",
        "Shorten it, or move the rest to another file and refer to that.",
    )
    recorder.report(Code.TRUNCATED, path, "size", effect, fix, cause=f"{limit}: {cut}", line=line_count(kept))
    return cut


def _heading(file: InstructionFile) -> str:
    return f"Contents of {paths.native(file.name)}:\n\n"


def _part(
    recorder: Recorder, file: InstructionFile, text: str, access: FileAccess | None = None, cut: str = ""
) -> Part:
    layer, trigger = (access.layer, access.path) if access else (ALWAYS_LOADED, None)
    note = import_note(file.imported.line) if file.imported else ""
    return recorder.part(layer, file.path, text, note=note, depth=file.depth, trigger=trigger, cut=cut)


def _mark_loaded(recorder: Recorder, load: Load, access: FileAccess | None = None) -> None:
    file, why = load
    cause = access.path if access else None
    if file.imported:
        cause = file.imported.importer
        if not file.scope:
            why = imported_by(recorder, cause, file.imported.line)
    elif file.is_rule and (error := file.document.header_error):
        recorder.notice(f"Its front matter is lost ({error.cause}), so the rule always loads.", file.path, error.line)
    _point_out_dead_imports(recorder, file)
    recorder.set_status(
        file.path, Status.LOADED, f"{why}.", line=file.scope_line if file.is_rule else None, cause=cause
    )


def _point_out_dead_imports(recorder: Recorder, file: InstructionFile) -> None:
    """Most `@word` text is not meant as an import, so only what looks like a file's name gets a notice."""
    for miss in file.missed_imports:
        if not miss.is_hint:
            recorder.notice(f"@{miss.written} imports nothing: {miss.cause}.", file.path, miss.line)
    explained = {miss.parsed_as for miss in file.missed_imports if not miss.is_hint}
    for reference in file.document.imports:
        word = reference.path
        target = recorder.naming.locate(word, paths.parent(recorder.disk.real(file.path)))
        if word in explained or recorder.disk.kind(target):
            continue
        if recorder.is_fenced_off(target) or (word.startswith("~/") and not recorder.machine.home):
            cause = "--no-home leaves it out"
        elif paths.extension(target) in ("md", "mdc", "txt") or word.startswith(("./", "../", "~/")):
            cause = f"there is no {recorder.show(target)}"
        else:
            continue
        recorder.notice(f"@{word} imports nothing: {cause}.", file.path, reference.line)
