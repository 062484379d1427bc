"""The flaws of a project for Automaker that take a guess at what the author meant."""

import re

from whatloads import paths
from whatloads.agents import defects
from whatloads.agents.assembly import Assembly
from whatloads.agents.automaker import memory_file
from whatloads.agents.automaker.context_files import ContextFile
from whatloads.formats import front_matter
from whatloads.formats.settings import line_of_key
from whatloads.formats.text import BOM, as_utf8
from whatloads.model import Code, Status

_SCOPING_KEYS = ("paths", "globs", "applyTo", "appliesTo")
_EVERYTHING = ("*", "**", "**/*")


def flag_all(a: Assembly, files: list[ContextFile], *, auto_load: bool, is_chat: bool) -> None:
    top = paths.child(a.start, ".automaker")
    if not a.disk.is_folder(top):
        return
    for path in _usable(a, f"{top}/context", (".md", ".txt")):
        _flag_front_matter(a, path)
        defects.flag_plain_imports(a, path, "Copy that file into .automaker/context, or link it there.")
    for path in _usable(a, f"{top}/memory", (".md",)):
        if paths.name(path).lower() != "_index.md":
            _flag_memory(a, path)
    _flag_descriptions(a, f"{top}/context/context-metadata.json", files)
    if not auto_load and not (files and is_chat):
        _flag_root_files(a, files)


def _usable(a: Assembly, folder: str, endings: tuple[str, ...]) -> list[str]:
    """The files that count in a folder. Those that look as if they should are flagged."""
    defects.flag_link(a, folder)
    found = []
    for path in a.disk.walk(folder, 4):
        name, is_direct = paths.name(path), paths.parent(path) == folder
        if is_direct and name.lower().endswith(endings):
            defects.flag_link(a, path)
            if a.disk.is_file(path) and (content := a.read(path)):
                defects.flag_if_garbled(a, path, content.data)
                found.append(path)
        elif paths.extension(path) not in defects.PROSE_EXTENSIONS or _is_sent(a, path):
            continue
        elif is_direct:
            why = f"only {' and '.join(endings)} files count in this folder"
            defects.flag_misplaced(a, path, "name", why, f"Rename it to `{name.rpartition('.')[0]}.md`.")
        elif not re.search(r"(?i)/(?:[._]|(?:archived?|old|drafts?)/)", f"/{paths.relative(path, folder)}"):
            fix = f"Move it to {a.show(folder)}/."
            defects.flag_misplaced(a, path, "folder", "subfolders are not searched", fix)
    return found


def _is_sent(a: Assembly, path: str) -> bool:
    """Through a link, say."""
    verdict = a.verdict(a.disk.real(path))
    return verdict is not None and verdict.status in (Status.LOADED, Status.WAITING)


def _flag_front_matter(a: Assembly, path: str) -> None:
    text = defects.text_of(a, path)
    block = text[: text.find("\n---")] if text.startswith("---") and "\n---" in text else ""
    if a.disk.is_link(path) or re.search(r"(?m)^alwaysApply:\s*true", block):
        return  # a link shares a rule that is scoped for another agent
    found = re.search(rf"(?m)^({'|'.join(_SCOPING_KEYS)}):[ \t]*(\S.*|\r?\n\s*- .*)", block)
    if found and found[2].strip(" \r\n-[]\"'") not in ("", *_EVERYTHING):
        message = f"This rule is sent on every turn, because `{found[1]}` is not a key that scopes it."
        fix = "Say in its text which files it is for, or move it to .automaker/memory."
        line = block.count("\n", 0, found.start()) + 1
        a.flag(Code.UNSCOPED_RULE, path, f"key:{found[1]}", message, fix, line=line)


def _flag_memory(a: Assembly, path: str) -> None:
    content = a.disk.content(path)
    if content.parsed(as_utf8).startswith(f"{BOM}---"):
        message = "Its front matter is sent as text and helps no task to find it, because a BOM stands before it."
        a.flag(Code.GARBLED_TEXT, path, "bom", message, "Save the file as UTF-8 without a BOM.", line=1)
        return
    header, file = content.parsed(front_matter.read)[0], content.parsed(memory_file.parse)
    if paths.name(path) == "gotchas.md":
        return  # always chosen
    if re.fullmatch(r"[\d.]+", header.string("importance") or ""):
        message = "This memory counts as of middling importance, because a number in quotes is not read."
        line = header.lines.get("importance")
        a.flag(Code.NEVER_LOADS, path, "type:importance", message, "Remove the quotes.", line=line)
    for key, words in (("tags", file.tags), ("relevantTo", file.relevant_to)):
        line = header.lines.get(key)
        if header.values.get(key) and not any(words):
            message = f"No task finds this memory by its `{key}`, because only a list on one line is read."
            a.flag(Code.NEVER_LOADS, path, f"type:{key}", message, f"Write `{key}: [one, two]`.", line=line)
        elif any(words) and not any(memory_file.terms(word) == [word.lower()] for word in words):
            message = f"No task finds this memory by its `{key}`, because each must equal one word of the task."
            fix = "Use single words of three or more letters, without hyphens."
            a.flag(Code.NEVER_LOADS, path, f"key:{key}", message, fix, line=line, hint=True)


def _flag_descriptions(a: Assembly, metadata: str, files: list[ContextFile]) -> None:
    text = defects.text_of(a, metadata)
    for path, _, description in files:
        name = paths.name(path)
        found = None if description else re.search(rf'"({re.escape(name)})"\s*:', text, re.IGNORECASE)
        if found and found[1] != name and found[1] not in a.disk.names(paths.parent(path)):
            message = f"{name} is sent without its description, because the letter case of its name differs here."
            line = line_of_key(a.disk.content(metadata).data, found[1])
            a.flag(Code.IGNORED_SETTING, metadata, f"key:{found[1]}", message, f'Write "{name}".', line=line)


def _flag_root_files(a: Assembly, files: list[ContextFile]) -> None:
    texts = {name: defects.text_of(a, paths.child(a.start, name)) for name in ("AGENTS.md", "CLAUDE.md")}
    present = [name for name, text in texts.items() if text]
    if present and not any(texts[name] in file.text for name in present for file in files):
        message = "A feature run starts without this file, unless `autoLoadClaudeMd` is on in the global settings."
        if present[0] == "AGENTS.md":
            message = "A feature run starts without this file, because only .automaker/context is read for it."
        fix = f"Link it into .automaker/context, as `{present[0]}`."
        a.flag(Code.NO_INSTRUCTIONS, paths.child(a.start, present[0]), "feature", message, fix, hint=True)
