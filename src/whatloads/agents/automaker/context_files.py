"""The files of `.automaker/context`, and their descriptions."""

import json
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.automaker import ladder
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.text import text_of
from whatloads.formats.settings import dig, node_json
from whatloads.formats.text import BOM, as_utf8, is_utf16
from whatloads.model import Code, Part, Status

SEPARATOR = "\n\n---\n\n"
_METADATA = "context-metadata.json"


class ContextFile(NamedTuple):
    path: str
    text: str
    description: object


def load(builder: ContextBuilder) -> list[ContextFile]:
    folder = paths.child(builder.working_dir, ".automaker/context")
    builder.record_lookup(ladder.PROJECT.title, folder, "*.{md,txt}")
    texts = {}
    for path, kind in builder.disk.children(folder):
        if path.lower().endswith((".md", ".txt")):
            texts[path] = steps.utf8_text(builder, path)
        elif kind is Kind.FOLDER:
            for nested in builder.walk(path):
                builder.set_status(nested, Status.IGNORED, "subfolders of .automaker/context are not searched.")
        elif paths.name(path) != _METADATA:
            builder.set_status(path, Status.IGNORED, "only names that end in .md or .txt count in .automaker/context.")
    metadata = paths.child(folder, _METADATA)
    described = (
        _described(builder, metadata) if builder.record_lookup(ladder.SETTINGS.title, metadata) and texts else {}
    )
    if described is None:
        builder.set_status(
            metadata, Status.BROKEN, 'line 1: it has no "files" key, which drops every context file.', line=1
        )
        message = "No context file reaches the model, because this file has no `files` key."
        fix = 'Put its entries under `{"files": {...}}`, or delete it.'
        builder.report(Code.NEVER_LOADS, metadata, "missing:files", message, fix, line=1)
        for path in texts:
            builder.set_status(
                path, Status.EXCLUDED, f'{_METADATA} has no "files" key, which drops them all.', cause=metadata
            )
        return []
    found = ((path, text) for path, text in texts.items() if text is not None)
    return [ContextFile(path, text, dig(described, paths.name(path), "description")) for path, text in found]


def entries(builder: ContextBuilder, files: list[ContextFile], auto_load: str | None) -> list[Part]:
    parts = []
    for path, text, description in files:
        name = paths.name(path)
        if auto_load and name.lower() == "claude.md":
            builder.set_status(
                path, Status.EXCLUDED, f"{auto_load} removes it, though Claude Code does not look here.", text=text
            )
            if builder.audit and text.strip() not in text_of(builder, paths.child(builder.working_dir, "CLAUDE.md")):
                message = "This file never reaches the model, because `autoLoadClaudeMd` removes one of this name."
                builder.report(
                    Code.NEVER_LOADS, path, "name", message, "Rename it, or move its text to the root's CLAUDE.md."
                )
            continue
        builder.set_status(path, Status.LOADED, "every .md and .txt file in .automaker/context is sent whole.")
        purpose = f"\n**Purpose:** {description}" if description else ""
        parts.append(
            builder.part("Context files", path, f"## {name}\n**Path:** `{path}`{purpose}\n\n{text}{SEPARATOR}")
        )
    return parts


def _described(builder: ContextBuilder, path: str) -> object:
    """The value of `files`; None where the file is JSON without one."""
    if not (content := builder.read(path)):
        return {}
    text = content.parsed(as_utf8)
    try:
        return dig(json.loads(text), "files")
    except (ValueError, RecursionError) as error:
        builder.parse(path, content, node_json)  # which tells a limit of whatloads from a mistake
        line = getattr(error, "lineno", 1)
        cause, word, fix = "it is not JSON", "syntax", "Make it plain JSON."
        if text.startswith(BOM):
            cause, word, fix = "it starts with a BOM", "bom", "Save it without a BOM."
        elif is_utf16(content.data):
            cause, word, fix = "it is saved as UTF-16", "utf-16", "Save it as UTF-8 without a BOM."
        builder.set_status(path, Status.BROKEN, f"line {line}: {cause}, so the descriptions are lost.", line=line)
        message = f"The context files are sent without their descriptions, because {cause}."
        builder.report(Code.IGNORED_SETTING, path, word, message, fix, line=line)
        return {}
