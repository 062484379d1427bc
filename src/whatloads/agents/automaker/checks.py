"""Finds the problems that take a guess at what the author meant. These checks run only if problems are wanted."""

import re

from whatloads import paths
from whatloads.agents.automaker import CONTEXT, MEMORY, METADATA, PROFILE, context_files, memory
from whatloads.agents.automaker.context_files import ContextFile
from whatloads.agents.automaker.memory_mistakes import mistakes_in
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import headers, parse_errors
from whatloads.engine.problems.authors import is_about_its_folder, is_document
from whatloads.engine.problems.files import report_link
from whatloads.engine.problems.imports import report_plain_imports
from whatloads.engine.problems.misplaced import report_in_subfolder, report_wrong_ending
from whatloads.engine.problems.text import text_of
from whatloads.engine.recorder import Recorder
from whatloads.formats.settings import line_of_key
from whatloads.model import Code, Status

_SET_ASIDE = re.compile(r"(?i)/(?:[._]|(?:archived?|old|drafts?)/)")


def check_files(builder: ContextBuilder, files: list[ContextFile]) -> None:
    if not _is_set_up(builder):
        return
    for path in _check_folder(builder, CONTEXT.folder_in(builder.working_dir), context_files.ENDINGS):
        if not builder.disk.is_link(path):  # A link shares a rule whose scope is meant for another agent.
            fix = f"Say in its text which files it is for, or move it to {MEMORY.folder}."
            headers.report_any_scope(builder, path, fix)
        report_plain_imports(builder, path, f"Copy that file into {CONTEXT.folder}, or link it there.")
    for path in _check_folder(builder, MEMORY.folder_in(builder.working_dir), memory.ENDINGS):
        if paths.name(path).lower() != memory.NEVER_SENT:
            _check_memory(builder, path)
    _check_descriptions(builder, METADATA.folder_in(builder.working_dir), files)


def _is_set_up(builder: ContextBuilder) -> bool:
    return builder.disk.is_folder(paths.child(builder.working_dir, PROFILE.dot_folder))


def _check_folder(builder: ContextBuilder, folder: str, endings: tuple[str, ...]) -> list[str]:
    """Report the files that look as if they should count in a folder, and return those that do."""
    report_link(builder, folder)
    counted = []
    for path in builder.walk(folder):
        is_directly_inside = paths.parent(path) == folder
        if is_directly_inside and path.lower().endswith(endings):
            counted.append(path)
        elif not is_document(path) or is_about_its_folder(path) or _is_sent_through_a_link(builder, path):
            continue
        elif is_directly_inside:
            report_wrong_ending(builder, path, endings)
        elif not _SET_ASIDE.search(f"/{paths.relative(path, folder)}"):
            report_in_subfolder(builder, path, folder)
    return counted


def _is_sent_through_a_link(builder: ContextBuilder, path: str) -> bool:
    file_status = builder.status_of(builder.disk.real(path))
    return file_status is not None and file_status.status in (Status.LOADED, Status.WAITING)


def _check_memory(recorder: Recorder, path: str) -> None:
    for mistake in mistakes_in(recorder.peek(path), is_always_chosen=paths.name(path) == memory.ALWAYS_CHOSEN):
        parse_errors.report(recorder, mistake.code, path, mistake.error, mistake.effect, hint=mistake.is_hint)


def _check_descriptions(recorder: Recorder, metadata: str, files: list[ContextFile]) -> None:
    """Report an entry of the metadata that misses its file only by letter case."""
    text = text_of(recorder, metadata)
    for file in files:
        name = paths.name(file.path)
        match = re.search(rf'"({re.escape(name)})"\s*:', text, re.IGNORECASE)
        if file.description or not match or match[1] in recorder.disk.names(paths.parent(file.path)):
            continue
        effect, cause = f"{name} is sent without its description", "the letter case of its name differs here"
        key, line = f"key:{match[1]}", line_of_key(recorder.peek(metadata), match[1])
        recorder.report(Code.IGNORED_SETTING, metadata, key, effect, f'Write "{name}".', cause=cause, line=line)


def check_root_files(builder: ContextBuilder, files: list[ContextFile]) -> None:
    """Report an AGENTS.md or CLAUDE.md that a feature run lacks, unless a context file holds the text of one."""
    if not _is_set_up(builder):
        return
    root = builder.working_dir
    texts = {name: text_of(builder, paths.child(root, name)) for name in ("AGENTS.md", "CLAUDE.md")}
    names = [name for name, text in texts.items() if text]
    if not names or any(texts[name] in file.text for name in names for file in files):
        return
    name, effect, cause = names[0], "A feature run starts without this file", ""
    if name == "AGENTS.md":
        cause = f"only {CONTEXT.folder} is read for it"
    else:
        effect += ", unless `autoLoadClaudeMd` is on in the global settings"
    fix = f"Link it into {CONTEXT.folder}, as `{name}`."
    builder.report(Code.NO_INSTRUCTIONS, paths.child(root, name), "feature", effect, fix, cause=cause, hint=True)
