"""Loads auto memory and the memory of the chosen subagent. Each is the top of one MEMORY.md."""

import re
from collections.abc import Callable, Iterable

from whatloads import paths
from whatloads.agents.claude_code import framing, lookup_groups
from whatloads.agents.claude_code.document import parse_document
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import NO_TEXT
from whatloads.agents.claude_code.roles import Subagent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.instruction_files import PLAIN_TEXT, mark_empty
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats.text import js_head, js_length, trim, whole_lines
from whatloads.model import Part, Status

_MEMORY_FILE = FileFormat(FileKind.INSTRUCTIONS, parse_document, Decoding.UTF8)
_LABEL = "user's auto-memory, persists across conversations"
_MOST_LINES = 200
_MOST_CHARACTERS = 25_000
_LONGEST_QUOTE = 80
_SUBAGENT_FOLDERS = {"user": "agent-memory", "project": ".claude/agent-memory", "local": ".claude/agent-memory-local"}
_VARIABLE = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


def turned_off_by(launch: Launch) -> str | None:
    """Return the setting, option or variable that turns auto memory off, if one does."""
    variable = launch.is_on(_VARIABLE)
    if variable is None and launch.settings.strongest("autoMemoryEnabled") is False:
        return f"autoMemoryEnabled in {launch.settings.strongest_file('autoMemoryEnabled').name}"
    return launch.safe_switch or (_VARIABLE if variable else None)


def load(builder: ContextBuilder, launch: Launch, why_left_out: str | None) -> list[Part]:
    """`why_left_out` is a clause, for a subagent that gets no auto memory."""
    folder = _folder(builder, launch)
    if not folder or not builder.record_lookup(lookup_groups.MEMORY.title, path := paths.child(folder, "MEMORY.md")):
        return []
    if switch := launch.no_files_switch or turned_off_by(launch):
        builder.set_status(path, Status.EXCLUDED, f"{switch} turns auto memory off.")
        return []
    if not (document := read_file(builder, path, _MEMORY_FILE)):
        return []
    text = trim(document.text)
    if not text:
        builder.set_status(path, Status.EXCLUDED, NO_TEXT)
        return []
    if why_left_out:
        builder.set_status(path, Status.EXCLUDED, f"{why_left_out}.", text=text)
        return []
    builder.set_status(path, Status.LOADED, "it is this project's auto memory.")
    return _top_of(builder, "Memory", path, text, lambda kept: framing.as_start_file(path, _LABEL, _quoted(kept)))


def of_subagent(builder: ContextBuilder, launch: Launch, subagent: Subagent) -> list[Part]:
    """Return what a subagent's `memory` adds to its body. This file keeps its front matter and comments."""
    scope = subagent.header.string("memory")
    if scope not in _SUBAGENT_FOLDERS:
        return []
    switch = turned_off_by(launch)
    guide = [] if switch else [placeholder("Guide to the subagent's memory", 2730)]
    path = _file_of_subagent(launch, subagent)
    if not path or not builder.record_lookup(lookup_groups.MEMORY.title, path):
        return guide
    if switch:
        _mark_turned_off(builder, path, switch)
        return guide
    text = trim(read_file(builder, path, PLAIN_TEXT) or "")
    if not text:
        mark_empty(builder, path)
        return guide
    builder.set_status(path, Status.LOADED, f"it is the {scope} memory of {subagent.name}, which runs this chat.")
    return guide + _top_of(builder, "Agent definition", path, text, lambda kept: f"## MEMORY.md\n\n{kept}\n\n")


def explain_other_subagents(builder: ContextBuilder, launch: Launch, subagents: Iterable[Subagent]) -> None:
    switch = turned_off_by(launch)
    for subagent in subagents:
        path = _file_of_subagent(launch, subagent)
        if not path or not builder.disk.is_file(path):
            continue
        if switch:
            _mark_turned_off(builder, path, switch)
        else:
            reason = f"it is the memory of {subagent.name}, and is sent once that subagent is selected or dispatched."
            builder.set_status(path, Status.WAITING, reason)


def _file_of_subagent(launch: Launch, subagent: Subagent) -> str | None:
    scope = subagent.header.string("memory") or ""
    base = launch.config_dir if scope == "user" else launch.working_dir
    if scope not in _SUBAGENT_FOLDERS or not base:
        return None
    name = re.sub(r"[^A-Za-z0-9_-]", "-", subagent.name)
    return paths.child(base, f"{_SUBAGENT_FOLDERS[scope]}/{name}/MEMORY.md")


def _mark_turned_off(builder: ContextBuilder, path: str, switch: str) -> None:
    builder.set_status(path, Status.EXCLUDED, f"{switch} turns auto memory off, and with it that of subagents.")


def _quoted(text: str) -> str:
    return "> " + text.replace("\n", "\n> ")


def _top_of(builder: ContextBuilder, layer: str, path: str, text: str, frame: Callable[[str], str]) -> list[Part]:
    kept = whole_lines("\n".join(text.split("\n", _MOST_LINES)[:_MOST_LINES]), _MOST_CHARACTERS)
    if kept == text:
        return [builder.part(layer, path, frame(kept))]

    limit = f"memory keeps {_MOST_LINES} lines and {_MOST_CHARACTERS:,} characters"
    cut = framing.mark_truncated(builder, path, text, kept, limit)
    first_lost = text[len(kept) :].lstrip("\n").partition("\n")[0]
    if js_length(first_lost) > _LONGEST_QUOTE:
        head = js_head(first_lost, _LONGEST_QUOTE - 1)
        first_lost = (head.rpartition(" ")[0] or head) + "…"
    return [
        builder.part(layer, path, frame(kept), cut=cut),
        placeholder("Warning of the cut, which quotes the first lost line", 55),
        builder.part(layer, path, f'> "{first_lost}"\n', note="quoted in the warning"),
    ]


def _folder(builder: ContextBuilder, launch: Launch) -> str | None:
    chosen = launch.settings.strongest("autoMemoryDirectory") or ""
    if paths.is_absolute(chosen) or chosen.startswith("~/"):
        return builder.naming.locate(chosen)
    if not launch.config_dir:
        return None
    if builder.probe and not launch.git_root:
        builder.probe.varies_by_folder = True  # Outside git, each working directory has a memory of its own.
    slug = re.sub(r"[^A-Za-z0-9]", "-", launch.project_dir)
    return f"{launch.config_dir}/projects/{slug}/memory"
