"""Loads the files of `.automaker/context`, with their descriptions."""

import json
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.automaker import CONTEXT, METADATA, lookup_groups
from whatloads.disk.store import Content, Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import PLAIN_TEXT
from whatloads.engine.problems.text import text_of
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import read_file
from whatloads.formats.settings import dig, node_json
from whatloads.formats.text import BOM, as_utf8, is_utf16
from whatloads.model import Code, Part, Status

ENDINGS = CONTEXT.endings
SEPARATOR = "\n\n---\n\n"


class ContextFile(NamedTuple):
    path: str
    text: str
    description: object
    """Any JSON value counts, and is sent as text."""


def read(builder: ContextBuilder) -> list[ContextFile]:
    folder, metadata = CONTEXT.folder_in(builder.working_dir), METADATA.folder_in(builder.working_dir)
    builder.record_lookup(lookup_groups.PROJECT.title, folder, CONTEXT.names)
    texts: dict[str, str | None] = {}
    for path, kind in builder.disk.children(folder):
        if path.lower().endswith(ENDINGS):
            texts[path] = read_file(builder, path, PLAIN_TEXT)
        elif kind is Kind.FOLDER:
            for nested in builder.walk(path):
                builder.set_status(nested, Status.IGNORED, f"subfolders of {CONTEXT.folder} are not searched.")
        elif path != metadata:
            builder.set_status(
                path, Status.IGNORED, f"only names that end in .md or .txt are read in {CONTEXT.folder}."
            )

    has_metadata = builder.record_lookup(lookup_groups.SETTINGS.title, metadata)
    entries = _read_metadata(builder, metadata) if has_metadata and texts else {}
    if entries is None:
        _drop_all(builder, metadata, list(texts))
        return []
    return [
        ContextFile(path, text, dig(entries, paths.name(path), "description"))
        for path, text in texts.items()
        if text is not None
    ]


def _read_metadata(recorder: Recorder, path: str) -> object:
    """Return the value of `files`, which is None if the file is JSON without that key. A bad file has no entries."""
    content = recorder.read(path)
    if content is None:
        return {}
    try:
        return dig(json.loads(content.parsed(as_utf8)), "files")
    except json.JSONDecodeError as error:
        line = error.lineno
    except (ValueError, RecursionError):
        line = 1
    recorder.parse(path, content, node_json)  # If a limit of whatloads is the cause, this records it.
    _mark_not_json(recorder, path, content, line)
    return {}


def _mark_not_json(recorder: Recorder, path: str, content: Content, line: int) -> None:
    if content.parsed(as_utf8).startswith(BOM):
        key, cause, fix = "bom", "it starts with a BOM", "Save it without a BOM."
    elif is_utf16(content.data):
        key, cause, fix = "utf-16", "it is saved as UTF-16", "Save it as UTF-8 without a BOM."
    else:
        key, cause, fix = "syntax", "it is not JSON", "Make it plain JSON."
    recorder.set_status(path, Status.BROKEN, f"line {line}: {cause}, so the descriptions are lost.", line=line)
    effect = "The context files are sent without their descriptions"
    recorder.report(Code.IGNORED_SETTING, path, key, effect, fix, cause=cause, line=line)


def _drop_all(recorder: Recorder, metadata: str, files: list[str]) -> None:
    reason = 'line 1: it has no "files" key, which drops every context file.'
    recorder.set_status(metadata, Status.BROKEN, reason, line=1)
    effect, cause = "No context file reaches the model", "this file has no `files` key"
    fix = 'Put its entries under `{"files": {...}}`, or delete it.'
    recorder.report(Code.NEVER_LOADS, metadata, "missing:files", effect, fix, cause=cause, line=1)
    reason = f'{paths.name(metadata)} has no "files" key, which drops them all.'
    for path in files:
        recorder.set_status(path, Status.EXCLUDED, reason, cause=metadata)


def load(builder: ContextBuilder, files: list[ContextFile], *, claude_md_dropped_by: str | None) -> list[Part]:
    parts = []
    for file in files:
        name = paths.name(file.path)
        if claude_md_dropped_by and name.lower() == "claude.md":
            reason = f"{claude_md_dropped_by} removes it, though Claude Code does not look here."
            builder.set_status(file.path, Status.EXCLUDED, reason, text=file.text)
            builder.check_later(_report_unless_copied, builder, file)
            continue
        builder.set_status(file.path, Status.LOADED, f"every .md and .txt file in {CONTEXT.folder} is sent whole.")
        heading = f"## {name}\n**Path:** `{file.path}`"
        if file.description:
            heading += f"\n**Purpose:** {file.description}"
        parts.append(builder.part("Context files", file.path, f"{heading}\n\n{file.text}{SEPARATOR}"))
    return parts


def _report_unless_copied(builder: ContextBuilder, dropped: ContextFile) -> None:
    """Nothing is lost if the root's CLAUDE.md, which Claude Code loads, holds the same text."""
    if dropped.text.strip() not in text_of(builder, paths.child(builder.working_dir, "CLAUDE.md")):
        effect, cause = "This file never reaches the model", "`autoLoadClaudeMd` removes a context file with this name"
        fix = "Rename it, or move its text to the root's CLAUDE.md."
        builder.report(Code.NEVER_LOADS, dropped.path, "name", effect, fix, cause=cause)
