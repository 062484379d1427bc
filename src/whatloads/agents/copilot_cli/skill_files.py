"""Finds skills and commands, and drops those that the agent refuses."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple, TypeAlias

from whatloads import paths
from whatloads.agents.copilot_cli import (
    COMMANDS,
    GITHUB_SKILLS,
    PROJECT_SKILLS,
    SHARED_SKILLS,
    USER_SKILLS,
    document,
    lookup_groups,
)
from whatloads.agents.copilot_cli.document import AllowedTypes, Document
from whatloads.agents.copilot_cli.layout import Layout, in_home, project_roots
from whatloads.agents.copilot_cli.plugin_manifest import Plugin
from whatloads.agents.copilot_cli.settings import Entry, report_ignored_entry
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Definition
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, exclude_all, read_file
from whatloads.engine.sources import FileKind, Source
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import js_head, js_length

_MAX_NAME_LENGTH = 64
_MAX_DESCRIPTION_LENGTH = 1024
_VALID_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:-]*")
_ALLOWED_TYPES: AllowedTypes = {
    "name": (str,),
    "description": (str,),
    "argument-hint": (str, type(None)),
    "allowed-tools": (str, list, type(None)),
    "user-invocable": (bool, type(None)),
    "disable-model-invocation": (bool, type(None)),
}


class Tier(Enum):
    """Where a skill comes from. The index sorts neighbouring skills of one tier by name."""

    WORKING_DIR = auto()
    PARENT = auto()
    USER = auto()
    USER_SHARED = auto()
    CUSTOM = auto()
    PLUGIN = auto()


_LOCATION_IN_INDEX = {
    Tier.WORKING_DIR: "project",
    Tier.PARENT: "project",
    Tier.USER: "user",
    Tier.USER_SHARED: "user",
    Tier.CUSTOM: "custom",
    Tier.PLUGIN: "plugin",
}


class SkillDetails(NamedTuple):
    kind: FileKind
    tier: Tier
    entry: str
    """Its whole entry in the index."""
    framed_body: str
    """What loading it sends, apart from the list of its other files."""
    plugin: str | None


SkillDefinition: TypeAlias = Definition[SkillDetails]


class SkillFolder(NamedTuple):
    path: str
    tier: Tier
    kind: FileKind = FileKind.SKILL
    why_excluded: str | None = None
    plugin: Plugin | None = None


class _ParsedSkill(NamedTuple):
    document: Document
    description: str
    error: ParseError | None


def find_folders(builder: ContextBuilder, layout: Layout, plugins: list[Plugin]) -> tuple[SkillFolder, ...]:
    """Return the folders of skills and commands that exist, in order of precedence."""
    present: dict[str, SkillFolder] = {}
    for folder in _skill_folders(builder, layout, plugins):
        if builder.record_lookup(lookup_groups.SKILLS.title, folder.path, GITHUB_SKILLS.names):
            present.setdefault(folder.path, folder)
    for entry in layout.user_settings.ignored_skill_folders:
        present |= _ignored_by(builder, entry, present)
    command_folders = [
        folder
        for folder in _project_folders(builder, layout, COMMANDS)
        if builder.record_lookup(lookup_groups.COMMANDS.title, folder.path, COMMANDS.names)
    ]
    command_folders += [SkillFolder(plugin.folder, Tier.PLUGIN, FileKind.COMMAND, plugin=plugin) for plugin in plugins]
    return (*present.values(), *command_folders)


def _ignored_by(builder: ContextBuilder, entry: Entry, folders: dict[str, SkillFolder]) -> dict[str, SkillFolder]:
    """Return the folders that an item of `ignoredSkillsLocations` covers, each marked as excluded."""
    key, home = "ignoredSkillsLocations", builder.machine.home
    if home and paths.is_within(entry.text, "~"):
        location = paths.join(home, entry.text[2:])
    elif paths.is_absolute(entry.text):
        location = paths.join(builder.working_dir, entry.text)
    else:
        report_ignored_entry(builder, entry, key, "a relative path matches nothing", "Write the whole path.")
        return {}
    if any(location != path and paths.is_within(location, path) for path in folders):
        cause = "only a whole folder of skills can be ignored"
        report_ignored_entry(builder, entry, key, cause, "Name the skill in `disabledSkills` instead.")
    why = f'{key} in {builder.show(entry.file)} has "{entry.text}"'
    covered = (folder for folder in folders.values() if paths.is_within(folder.path, location))
    return {folder.path: folder._replace(why_excluded=why) for folder in covered}


def _skill_folders(builder: ContextBuilder, layout: Layout, plugins: list[Plugin]) -> Iterator[SkillFolder]:
    for source in PROJECT_SKILLS:
        yield from _project_folders(builder, layout, source)
    for folder in layout.added_folders:
        yield SkillFolder(GITHUB_SKILLS.folder_in(folder), Tier.WORKING_DIR)
    for folder in layout.project_settings.skill_folders:
        yield SkillFolder(folder, Tier.WORKING_DIR)
    if layout.copilot_home:
        yield SkillFolder(in_home(layout.copilot_home, USER_SKILLS), Tier.USER)
    if builder.machine.home and not layout.is_home_moved:
        yield SkillFolder(SHARED_SKILLS.folder_in(builder.machine.home), Tier.USER_SHARED)
    for folder in layout.custom_skill_folders:
        yield SkillFolder(folder, Tier.CUSTOM)
    for plugin in plugins:
        for folder in plugin.skill_folders:
            yield SkillFolder(folder, Tier.PLUGIN, plugin=plugin)


def _project_folders(builder: ContextBuilder, layout: Layout, source: Source) -> Iterator[SkillFolder]:
    for root in project_roots(builder, layout, source):
        tier = Tier.WORKING_DIR if root == builder.working_dir else Tier.PARENT
        yield SkillFolder(paths.child(root, source.folder), tier, source.kind)


def read_folder(recorder: Recorder, folder: SkillFolder) -> list[SkillDefinition]:
    if folder.why_excluded:
        exclude_all(recorder, find_skill_files(recorder, folder.path), folder.why_excluded)
        return []
    if folder.kind is FileKind.COMMAND:
        files = folder.plugin.command_files if folder.plugin else _command_files(recorder, folder.path)
        default_names = {path: paths.name(path)[: -len(".md")] for path in files}
    else:
        default_names = {path: steps.folder_name(path) for path in find_skill_files(recorder, folder.path)}
    skills = [_read(recorder, path, folder, default_name) for path, default_name in default_names.items()]
    return [skill for skill in skills if skill]


def _command_files(recorder: Recorder, folder: str) -> Iterator[str]:
    for path, kind in recorder.disk.children(folder):
        if kind is not Kind.FOLDER and paths.extension(path) == "md" and not paths.name(path).startswith("."):
            yield path


def find_skill_files(recorder: Recorder, top: str) -> Iterator[str]:
    """Search in depth, but not below a folder that has a SKILL.md."""
    entered: set[str] = set()
    stack = [top]
    while stack:
        folder = stack.pop()
        if (real_path := recorder.disk.real(folder)) in entered:
            continue
        entered.add(real_path)
        if "SKILL.md" in recorder.disk.names(folder):
            yield paths.child(folder, "SKILL.md")
            continue
        subfolders = [path for path, kind in recorder.disk.children(folder) if kind is Kind.FOLDER]
        stack += [path for path in reversed(subfolders) if not paths.name(path).startswith(".")]


def _read(recorder: Recorder, path: str, folder: SkillFolder, default_name: str) -> SkillDefinition | None:
    if (parsed := read_file(recorder, path, _SKILL_FILE)) is None:
        return None
    header = parsed.document.header
    written_name = header.string("name")
    name = "-".join((default_name if written_name is None else written_name).split())
    error = parsed.error or _name_error(name, header.lines.get("name"))
    if not header.present and folder.kind is FileKind.SKILL:
        error = parsed.document.missing_header
    if error:
        document.mark_dropped(recorder, path, folder.kind, header, error)
        return None
    body, plugin = parsed.document.body, folder.plugin.name if folder.plugin else None
    entry = _entry(name, parsed.description, folder.tier)
    details = SkillDetails(folder.kind, folder.tier, entry, frame_body(name, path, body), plugin)
    return Definition(name, path, folder.path, parsed.description, details, header=header, body=body)


def with_plugin_prefix(skill: SkillDefinition) -> SkillDefinition:
    name = f"{skill.details.plugin}:{skill.name}"
    entry, framed_body = _entry(name, skill.description, Tier.PLUGIN), frame_body(name, skill.path, skill.body)
    return replace(skill, name=name, details=skill.details._replace(entry=entry, framed_body=framed_body))


def _entry(name: str, description: str, tier: Tier) -> str:
    return (
        f"<skill>\n  <name>{name}</name>\n  <description>{document.escape_xml(description)}</description>\n"
        f"  <location>{_LOCATION_IN_INDEX[tier]}</location>\n</skill>\n"
    )


def frame_body(name: str, path: str, body: str, related_files: str = "") -> str:
    return (
        f'<skill-context name="{name}">\nBase directory for this skill: {paths.parent(path)}\n\n'
        f"{related_files}{body.lstrip()}\n</skill-context>\n"
    )


def _name_error(name: str, line: int | None) -> ParseError | None:
    if len(name) > _MAX_NAME_LENGTH:
        cause = f"its name is over {_MAX_NAME_LENGTH} characters long"
    elif not _VALID_NAME.fullmatch(name):
        cause = f'its name "{name}" must be ASCII letters and digits, with . _ : or - only after the first'
    else:
        return None
    return ParseError(
        line, cause, "key:name", f"Give it a `name` of at most {_MAX_NAME_LENGTH} letters, digits and hyphens."
    )


def _parse(data: bytes) -> _ParsedSkill:
    skill = document.parse(data)
    error = document.header_error(skill.header, _ALLOWED_TYPES)
    description = skill.header.string("description")
    if description is None:
        prose_lines = (line for line in map(str.strip, skill.body.split("\n")) if line and not line.startswith("#"))
        description = js_head(" ".join(islice(prose_lines, 3)), _MAX_DESCRIPTION_LENGTH)
    elif not error and js_length(description) > _MAX_DESCRIPTION_LENGTH:
        limit = f"{_MAX_DESCRIPTION_LENGTH:,} characters"
        cause, fix = f"its description is over {limit} long", f"Shorten the description to {limit}."
        error = ParseError(skill.header.lines["description"], cause, "size", fix)
    return _ParsedSkill(skill, description.strip(), error)


_SKILL_FILE = FileFormat(FileKind.SKILL, _parse, Decoding.UTF8)
"""The agent reads a command as it reads a skill."""
