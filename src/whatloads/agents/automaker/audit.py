"""The flaws of a project for Automaker that take a guess at what the author meant."""

import re

from whatloads import paths
from whatloads.agents.automaker import memory_file
from whatloads.agents.automaker.context_files import ContextFile
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects, headers
from whatloads.engine.problems.authors import is_about_its_folder, is_document
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.imports import report_plain_imports
from whatloads.engine.problems.misplaced import report_in_subfolder, report_wrong_ending
from whatloads.engine.problems.text import text_of
from whatloads.formats import front_matter
from whatloads.formats.settings import line_of_key
from whatloads.formats.text import BOM, as_utf8
from whatloads.model import Code, Status


def report_all(builder: ContextBuilder, files: list[ContextFile], *, auto_load: bool, is_chat: bool) -> None:
    top = paths.child(builder.working_dir, ".automaker")
    if not builder.disk.is_folder(top):
        return
    for path in _usable(builder, f"{top}/context", (".md", ".txt")):
        if not builder.disk.is_link(path):  # a link shares a rule that is scoped for another agent
            headers.report_any_scope(
                builder, path, "Say in its text which files it is for, or move it to .automaker/memory."
            )
        report_plain_imports(builder, path, "Copy that file into .automaker/context, or link it there.")
    for path in _usable(builder, f"{top}/memory", (".md",)):
        if paths.name(path).lower() != "_index.md":
            _report_memory(builder, path)
    _report_descriptions(builder, f"{top}/context/context-metadata.json", files)
    if not auto_load and not (files and is_chat):
        _report_root_files(builder, files)


def _usable(builder: ContextBuilder, folder: str, endings: tuple[str, ...]) -> list[str]:
    """The files that count in a folder. Those that look as if they should are flagged."""
    report_link(builder, folder)
    found = []
    for path in builder.walk(folder):
        name, is_direct = paths.name(path), paths.parent(path) == folder
        if is_direct and name.lower().endswith(endings):
            report_link(builder, path)
            if builder.disk.is_file(path) and builder.read(path):
                report_encoding(builder, path)
                found.append(path)
        elif not is_document(path) or is_about_its_folder(path) or _is_sent(builder, path):
            continue
        elif is_direct:
            report_wrong_ending(builder, path, endings)
        elif not re.search(r"(?i)/(?:[._]|(?:archived?|old|drafts?)/)", f"/{paths.relative(path, folder)}"):
            report_in_subfolder(builder, path, folder)
    return found


def _is_sent(builder: ContextBuilder, path: str) -> bool:
    """Through a link, say."""
    file_status = builder.status_of(builder.disk.real(path))
    return file_status is not None and file_status.status in (Status.LOADED, Status.WAITING)


def _report_memory(builder: ContextBuilder, path: str) -> None:
    content = builder.disk.content(path)
    if content.parsed(as_utf8).startswith(f"{BOM}---"):
        outcome = "Its front matter is sent as text and helps no task to find it"
        defects.report(builder, Code.GARBLED_TEXT, path, defects.BEHIND_BOM, outcome)
        return
    header, file = content.parsed(front_matter.read)[0], content.parsed(memory_file.parse)
    if paths.name(path) == "gotchas.md":
        return  # always chosen
    if re.fullmatch(r"[\d.]+", header.string("importance") or ""):
        message = "This memory counts as of middling importance, because a number in quotes is not read."
        line = header.lines.get("importance")
        builder.report(Code.NEVER_LOADS, path, "type:importance", message, "Remove the quotes.", line=line)
    for key, words in (("tags", file.tags), ("relevantTo", file.relevant_to)):
        line = header.lines.get(key)
        if header.values.get(key) and not any(words):
            message = f"No task finds this memory by its `{key}`, because only a list on one line is read."
            builder.report(Code.NEVER_LOADS, path, f"type:{key}", message, f"Write `{key}: [one, two]`.", line=line)
        elif any(words) and not any(memory_file.terms(word) == [word.lower()] for word in words):
            message = f"No task finds this memory by its `{key}`, because each must equal one word of the task."
            fix = "Use single words of three or more letters, without hyphens."
            builder.report(Code.NEVER_LOADS, path, f"key:{key}", message, fix, line=line, hint=True)


def _report_descriptions(builder: ContextBuilder, metadata: str, files: list[ContextFile]) -> None:
    text = text_of(builder, metadata)
    for path, _, description in files:
        name = paths.name(path)
        found = None if description else re.search(rf'"({re.escape(name)})"\s*:', text, re.IGNORECASE)
        if found and found[1] != name and found[1] not in builder.disk.names(paths.parent(path)):
            message = f"{name} is sent without its description, because the letter case of its name differs here."
            line = line_of_key(builder.disk.content(metadata).data, found[1])
            builder.report(Code.IGNORED_SETTING, metadata, f"key:{found[1]}", message, f'Write "{name}".', line=line)


def _report_root_files(builder: ContextBuilder, files: list[ContextFile]) -> None:
    texts = {name: text_of(builder, paths.child(builder.working_dir, name)) for name in ("AGENTS.md", "CLAUDE.md")}
    present = [name for name, text in texts.items() if text]
    if present and not any(texts[name] in file.text for name in present for file in files):
        message = "A feature run starts without this file, unless `autoLoadClaudeMd` is on in the global settings."
        if present[0] == "AGENTS.md":
            message = "A feature run starts without this file, because only .automaker/context is read for it."
        fix = f"Link it into .automaker/context, as `{present[0]}`."
        builder.report(
            Code.NO_INSTRUCTIONS, paths.child(builder.working_dir, present[0]), "feature", message, fix, hint=True
        )
