"""Reads a file as VS Code does, and tells from its path what kind of file it is."""

from enum import StrEnum
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import PROFILE
from whatloads.engine import steps
from whatloads.engine.problems.authors import is_document
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats import kinds, markdown, vscode_front_matter
from whatloads.formats.front_matter import Header
from whatloads.formats.markdown import Reference
from whatloads.formats.text import BOM, as_utf8, is_utf16, trim
from whatloads.model import Code

_AGENT_FOLDERS = tuple(
    f"/{source.folder}" for source in PROFILE.sources_of(FileKind.AGENT_DEFINITION) if source.names == "*.md"
)
"""In these folders, every Markdown file but a README is an agent definition."""


class Obstacle(StrEnum):
    """What can stand before front matter, so that VS Code does not see it."""

    BOM = "a BOM"
    BLANK_LINE = "a blank line"
    SPACE = "a space"


class Document(NamedTuple):
    header: Header
    body: str
    whole: str
    """The whole text, trimmed, including the front matter."""
    hidden_by: Obstacle | None


def parse(data: bytes) -> Document:
    text = as_utf8(data)
    header, body = vscode_front_matter.split(text)
    whole = trim(text)
    if text.startswith("---") or not whole.startswith("---"):
        hidden_by = None
    elif text.startswith(BOM):
        hidden_by = Obstacle.BOM
    elif "\n" in text.partition("---")[0]:
        hidden_by = Obstacle.BLANK_LINE
    else:
        hidden_by = Obstacle.SPACE
    return Document(header, body, whole, hidden_by)


def links(data: bytes) -> tuple[Reference, ...]:
    text = as_utf8(data)
    _, body = vscode_front_matter.split(text)
    first_line = 1 + text.count("\n", 0, len(text) - len(body))
    return tuple(markdown.vscode_links(body, first_line))


_SKILL_FILE = FileFormat(FileKind.SKILL, parse, Decoding.UTF8)
_PROSE_FILE = FileFormat(FileKind.INSTRUCTIONS, parse, Decoding.UTF8)
_SOURCE_FILE = FileFormat(FileKind.INSTRUCTIONS, parse)
"""A link or a setting can name source code too, where a stray Latin-1 letter is not worth a finding."""


def read(recorder: Recorder, path: str) -> Document | None:
    file_format = _SOURCE_FILE
    if is_document(path):
        file_format = _SKILL_FILE if kind_of(path) is FileKind.SKILL else _PROSE_FILE
    file = read_file(recorder, path, file_format)
    if file is None:
        return None
    recorder.give_up_if_over_limit(path, file.header.error)
    if file_format is _SOURCE_FILE and is_utf16(recorder.peek(path)):
        _mark_garbled_source(recorder, path)
    return file


def _mark_garbled_source(recorder: Recorder, path: str) -> None:
    steps.mark_if_garbled(recorder, path, recorder.peek(path))
    # Users' lists of ignored findings rest on these codes and keys.
    is_settings = paths.extension(path) in kinds.SETTINGS
    code, key = (Code.IGNORED_SETTING, "syntax") if is_settings else (Code.NEVER_LOADS, "unreadable")
    effect, cause = "This file does not reach the model as written", "it is saved as UTF-16 and read as UTF-8"
    recorder.report(code, path, key, effect, "Save the file as UTF-8.", cause=cause, line=1)


def kind_of(path: str) -> FileKind | None:
    """VS Code calls a command a prompt file. Any JSON file counts as settings."""
    name = paths.name(path)
    if name.endswith(".prompt.md"):
        return FileKind.COMMAND
    if name.endswith(".instructions.md") or name == "copilot-instructions.md":
        return FileKind.RULE
    if name.endswith((".agent.md", ".chatmode.md")):
        return FileKind.AGENT_DEFINITION
    if name.lower() == "skill.md":
        return FileKind.SKILL
    if name.lower().endswith(".json"):
        return FileKind.SETTINGS
    if not name.endswith(".md") or name == "README.md":
        return None
    if paths.parent(path).endswith(_AGENT_FOLDERS):
        return FileKind.AGENT_DEFINITION
    return FileKind.RULE if is_claude_rule(path) else None


def is_claude_rule(path: str) -> bool:
    return "/.claude/rules/" in path
