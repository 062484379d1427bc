"""Where skills and commands lie, and which of them the agent accepts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import audit, document, ladder, layout
from whatloads.agents.copilot_cli.document import Document, Types
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import is_utf16, js_head, js_length
from whatloads.model import Code, Status

_LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 1024
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:-]*")
_TYPES: Types = {
    "name": (str,),
    "description": (str,),
    "argument-hint": (str, type(None)),
    "allowed-tools": (str, list, type(None)),
    "user-invocable": (bool, type(None)),
    "disable-model-invocation": (bool, type(None)),
}
_MOST_RELATED = 100
_LARGEST_LISTED_FOLDER = 50


class Shelf(NamedTuple):
    folder: str
    location: str
    """As the index says it."""
    group: str
    """Neighbouring shelves of one group are sorted together."""
    holds_commands: bool = False


class Fields(NamedTuple):
    document: Document
    description: str
    escaped_description: str
    fault: ParseError | None


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    name: str
    path: str
    shelf: Shelf
    fields: Fields


def skills(builder: ContextBuilder, where: Layout) -> Iterator[Found]:
    """Strongest first."""
    seen: set[str] = set()
    for shelf in _shelves(builder, where):
        if shelf.folder not in seen and builder.record_lookup(ladder.SKILLS.title, shelf.folder, "**/SKILL.md"):
            seen.add(shelf.folder)
            yield from builder.once(_skills_on, shelf)


def _skills_on(builder: ContextBuilder, shelf: Shelf) -> list[Found]:
    files = _skill_files(builder, shelf.folder, set())
    return [found for path in files if (found := _read(builder, path, shelf, steps.folder_name(path)))]


def commands(builder: ContextBuilder, where: Layout) -> Iterator[Found]:
    for folder, is_start in layout.project_folders(builder, where, ".claude/commands"):
        shelf = Shelf(folder, "project", "start" if is_start else "above", holds_commands=True)
        if builder.record_lookup(ladder.COMMANDS.title, folder, "*.md"):
            for path, kind in builder.disk.children(folder):
                name = paths.name(path)
                is_command = kind is not Kind.FOLDER and paths.extension(name) == "md" and not name.startswith(".")
                if is_command and (found := _read(builder, path, shelf, name[: -len(".md")])):
                    yield found


def related_files(builder: ContextBuilder, folder: str) -> str:
    """The list of a skill's other files that comes before its body."""
    listed: list[str] = []
    summaries: list[str] = []
    entered: set[str] = set()

    def enter(current: str) -> None:
        entered.add(builder.disk.real(current))
        for path, kind in builder.disk.children(current):
            if len(listed) > _MOST_RELATED:
                return
            if kind is not Kind.FOLDER:
                listed.extend([path] * (paths.name(path) != "SKILL.md"))
            elif paths.name(path) in ("node_modules", ".git") or builder.disk.real(path) in entered:
                continue
            elif (count := len(builder.disk.names(path))) > _LARGEST_LISTED_FOLDER:
                summaries.append(f"  - {paths.relative(path, folder)}/ ({count} items)\n")
            else:
                enter(path)

    enter(folder)
    text = "Summarized directories:\n" + "".join(summaries) if summaries else ""
    if listed:
        text += "Related files (use view tool to read):\n" + "".join(f"  - {file}\n" for file in listed[:_MOST_RELATED])
        text += "  ...and more files (listing truncated)\n" * (len(listed) > _MOST_RELATED)
    return f"{text}\n" if text else ""


def _shelves(builder: ContextBuilder, where: Layout) -> Iterator[Shelf]:
    for name in (".github/skills", ".agents/skills", ".claude/skills"):
        for folder, is_start in layout.project_folders(builder, where, name):
            yield Shelf(folder, "project", "start" if is_start else "above")
    yield from (Shelf(paths.child(folder, ".github/skills"), "project", "start") for folder in where.added)
    if where.home:
        yield Shelf(paths.child(where.home, "skills"), "user", "user")
    if where.shared_skills:
        yield Shelf(where.shared_skills, "user", "shared")
    yield from (Shelf(folder, "custom", "custom") for folder in where.custom_skills)


def _skill_files(builder: ContextBuilder, folder: str, entered: set[str]) -> Iterator[str]:
    if (real := builder.disk.real(folder)) in entered:
        return
    entered.add(real)
    if "SKILL.md" in builder.disk.names(folder):
        yield paths.child(folder, "SKILL.md")
        return
    for path, kind in builder.disk.children(folder):
        if kind is Kind.FOLDER and not paths.name(path).startswith("."):
            yield from _skill_files(builder, path, entered)


def _read(builder: ContextBuilder, path: str, shelf: Shelf, default_name: str) -> Found | None:
    report_link(builder, path, Code.SKILL_DROPPED)
    if not (content := builder.read(path)):
        return None
    report_encoding(builder, path)
    steps.mark_if_garbled(builder, path, content.data)
    fields = content.parsed(_fields)
    header = fields.document.header
    written = header.string("name")
    name = "-".join((default_name if written is None else written).split())
    fault = fields.fault or _name_fault(name, header.lines.get("name"))
    if not header.present and not shelf.holds_commands:
        fault = ParseError(1, fields.document.misplaced_header or "it has no front matter")
    if fault:
        kind = "command" if shelf.holds_commands else "skill"
        builder.set_status(path, Status.BROKEN, f"{fault}, so the {kind} is dropped without a word.", line=fault.line)
        if builder.audit and not is_utf16(content.data):
            audit.dropped(builder, path, kind, header, fault)
        return None
    return Found(name, path, shelf, fields)


def _name_fault(name: str, line: int | None) -> ParseError | None:
    if len(name) > _LONGEST_NAME:
        return ParseError(line, f"its name is over {_LONGEST_NAME} characters long")
    if not _NAME.fullmatch(name):
        return ParseError(
            line, f'its name "{name}" must be ASCII letters and digits, with . _ : or - only after the first'
        )
    return None


def _fields(data: bytes) -> Fields:
    found = document.parse(data)
    header = found.header
    fault = header.fault or document.type_fault(header, _TYPES)
    description = header.string("description")
    if description is None:
        lines = (line for line in map(str.strip, found.body.split("\n")) if line and not line.startswith("#"))
        description = js_head(" ".join(islice(lines, 3)), _LONGEST_DESCRIPTION)
    elif not fault and js_length(description) > _LONGEST_DESCRIPTION:
        fault = ParseError(
            header.lines["description"], f"its description is over {_LONGEST_DESCRIPTION:,} characters long"
        )
    description = description.strip()
    return Fields(found, description, document.escaped(description), fault)
