"""Finds skills and commands, and reads what each file says about itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.claude_code import COMMANDS, SKILLS, definition_files
from whatloads.agents.claude_code.document import DefinitionFile, parse_definition
from whatloads.agents.claude_code.launch import DefinitionFolder, Launch, as_switch
from whatloads.agents.claude_code.settings import Origin
from whatloads.engine import steps
from whatloads.engine.catalog import Definition
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat
from whatloads.engine.skill_steps import HIDING_KEY
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import Header
from whatloads.formats.text import dictionary_order, js_head, js_length, trim

_SKILL_FILE = FileFormat(FileKind.SKILL, parse_definition, Decoding.UTF8)
_COMMAND_FILE = FileFormat(FileKind.COMMAND, parse_definition, Decoding.UTF8)
_LARGEST_SKILL = 1_000_000


@dataclass(frozen=True, slots=True, eq=False)
class SkillFile(Definition[DefinitionFile]):
    """A skill or a command. Its name comes from its path, and a chat that renames it makes a copy."""

    real_path: str
    """It identifies the skill, whatever it is called."""
    location: DefinitionFolder
    is_command: bool = False
    alias: str | None = None
    """The `name` in a skill's front matter, by which it can be used too unless that name is taken."""
    remark: str = ""
    """What the listing adds about the folder that it belongs to."""

    @property
    def has_folder(self) -> bool:
        return not self.is_command or paths.name(self.path) == "SKILL.md"

    @property
    def lacks_needed_description(self) -> bool:
        """Whether it is a plugin's and has no description. Elsewhere the body's first line stands in for one."""
        has_description = trim(self.header.scalar("description") or "") or self.header.scalar("when_to_use")
        return self.location.plugin is not None and not has_description

    @property
    def scope(self) -> dict[str, str]:
        """Its patterns, if they are within the limits of whatloads."""
        return self.details.scope if isinstance(self.details.scope, dict) else {}

    @property
    def scope_line(self) -> int | None:
        return self.header.lines.get("paths")


def hides_from_model(header: Header) -> bool:
    return as_switch(header.scalar(HIDING_KEY) or "") is True


def hides_from_user(header: Header) -> bool:
    return as_switch(header.scalar("user-invocable") or "") is False


def are_disabled(launch: Launch) -> bool:
    return launch.options.get("disable-slash-commands") == "true"


def with_switches(launch: Launch, folders: Iterable[DefinitionFolder]) -> Iterator[DefinitionFolder]:
    """Fill in why each folder's files are not read, if they are turned off."""
    for folder in folders:
        if are_disabled(launch):
            yield folder._replace(why_off="disable-slash-commands turns skills and commands off")
        elif launch.bare_switch and folder.origin in (Origin.ADDED, Origin.PLUGIN):
            yield folder  # Its skills are never listed, but the user can still type them.
        else:
            yield definition_files.with_switches(launch, folder, "skills and commands", "skills")


def read_skills(recorder: Recorder, folder: DefinitionFolder) -> list[SkillFile]:
    files = definition_files.files_in(recorder, SKILLS, folder)
    skills = []
    for path in sorted(files, key=lambda path: dictionary_order(steps.folder_name(path))):
        if parsed := definition_files.read(recorder, folder, path, _SKILL_FILE, _LARGEST_SKILL):
            name = steps.folder_name(path)
            if paths.parent(path) == folder.path:  # A plugin names the folder of this one skill.
                name = parsed.header.scalar("name") or name
            skills.append(_define(recorder, folder, path, name, parsed, is_command=False))
    return skills


def read_commands(recorder: Recorder, folder: DefinitionFolder) -> Iterator[SkillFile]:
    files = definition_files.files_in(recorder, COMMANDS, folder)
    # A folder that holds a SKILL.md is one command, and its other files are not commands.
    skill_folders = {paths.parent(path) for path in files if paths.name(path) == "SKILL.md"} - {folder.path}
    for path in files:
        stem = definition_files.path_in(folder, path).removesuffix(".md")
        if paths.parent(path) in skill_folders:
            if paths.name(path) != "SKILL.md":
                continue
            stem = stem.removesuffix("/SKILL")
        if parsed := definition_files.read(recorder, folder, path, _COMMAND_FILE):
            name = folder.command_name or stem.replace("/", ":")
            yield _define(recorder, folder, path, name, parsed, is_command=True)


def _define(
    recorder: Recorder, folder: DefinitionFolder, path: str, name: str, parsed: DefinitionFile, *, is_command: bool
) -> SkillFile:
    prefix = f"{folder.owner}:" if folder.origin is Origin.PLUGIN else ""
    alias = None if is_command else parsed.header.scalar("name")
    return SkillFile(
        name=prefix + name,
        path=path,
        folder=folder.path,
        description=_description(parsed, default="Custom command" if is_command else "Skill"),
        details=parsed,
        header=parsed.header,
        body=parsed.body,
        real_path=recorder.disk.real(path),
        location=folder,
        is_command=is_command,
        alias=prefix + alias if alias else None,
    )


def _description(parsed: DefinitionFile, default: str) -> str:
    text = trim(parsed.header.scalar("description") or "") or _first_line(parsed.body) or default
    if when_to_use := parsed.header.scalar("when_to_use"):
        text += f" - {when_to_use}"
    return " ".join(text.split())


def _first_line(body: str) -> str:
    line = re.sub(r"^#+\s+", "", trim(trim(body).partition("\n")[0]))
    return f"{js_head(line, 97)}..." if js_length(line) > 100 else line
