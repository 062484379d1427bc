"""Finding skills and commands, and what each file says of itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import starmap
from operator import attrgetter
from typing import Any

from whatloads import paths
from whatloads.agents.claude_code import ladder, shelves
from whatloads.agents.claude_code.document import Definition
from whatloads.agents.claude_code.launch import Launch, Shelf
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.text import dictionary_order, js_head, js_length, trim

_LARGEST_SKILL = 1_000_000


@dataclass(eq=False)
class SkillFile:
    name: str
    path: str
    shelf: Shelf
    definition: Definition
    is_command: bool = False
    second_name: str | None = None
    remark: str = ""
    """What the listing adds about the folder that it belongs to."""

    @property
    def has_folder(self) -> bool:
        return not self.is_command or paths.name(self.path) == "SKILL.md"

    @property
    def description(self) -> str:
        header = self.definition.header
        text = trim(header.scalar("description") or "") or _first_line(self.definition.body)
        text = text or ("Custom command" if self.is_command else "Skill")
        return " ".join((f"{text} - {when}" if (when := header.scalar("when_to_use")) else text).split())

    @property
    def hides_from_model(self) -> bool:
        return hides_from_model(self.definition)

    @property
    def hides_from_user(self) -> bool:
        return _switch(self.definition, "user-invocable") is False


Frozen = tuple[tuple[Any, ...], ...]
"""Skills as they are called at one moment, for `ContextBuilder.once`: a chat renames its own."""
_FIELDS = attrgetter(*(field.name for field in fields(SkillFile)))


def freeze(skills: Iterable[SkillFile]) -> Frozen:
    return tuple(map(_FIELDS, skills))


def thaw(skills: Frozen) -> list[SkillFile]:
    return list(starmap(SkillFile, skills))


def hides_from_model(definition: Definition) -> bool:
    return _switch(definition, "disable-model-invocation") is True


def _switch(definition: Definition, key: str) -> bool | None:
    if key not in definition.header.values:
        return None
    word = (definition.header.scalar(key) or "").lower()
    return True if word in ("true", "yes", "on", "1") else False if word in ("false", "no", "off", "0") else None


def at_start(builder: ContextBuilder, launch: Launch) -> list[SkillFile]:
    """Strongest first: all skills, then all commands."""
    found = [
        skill for shelf in launch.shelves("skills") for skill in skills_on(builder, launch, shelf, ladder.SKILLS.title)
    ]
    return found + [command for shelf in launch.shelves("commands") for command in _commands_on(builder, launch, shelf)]


def skills_on(builder: ContextBuilder, launch: Launch, shelf: Shelf, step: str) -> list[SkillFile]:
    if not builder.record_lookup(step, shelf.folder, "*/SKILL.md"):
        return []
    return thaw(builder.once(_read_skills, shelf, step, _why_off(builder, launch, shelf)))


def _read_skills(builder: ContextBuilder, shelf: Shelf, step: str, why_off: str | None) -> Frozen:
    skills = []
    for path in _in_order(tuple(steps.skill_files(builder, shelf.folder, step))):
        if found := shelves.read(builder, path, why_off, _LARGEST_SKILL):
            name, second = _qualified(shelf, steps.folder_name(path)), found.header.scalar("name")
            skills.append(SkillFile(name, path, shelf, found, second_name=second and _qualified(shelf, second)))
    return freeze(skills)


@lru_cache(maxsize=64)
def _in_order(files: tuple[str, ...]) -> list[str]:
    return sorted(files, key=lambda path: dictionary_order(steps.folder_name(path)))


def _commands_on(builder: ContextBuilder, launch: Launch, shelf: Shelf) -> Iterator[SkillFile]:
    files = shelves.markdown_files(builder, ladder.COMMANDS.title, shelf)
    # A folder that holds a SKILL.md is one command, and its other files are none.
    skill_folders = {paths.parent(path) for path in files if paths.name(path) == "SKILL.md"} - {shelf.folder}
    for path in files:
        stem = path.removesuffix(".md")
        if paths.parent(path) in skill_folders:
            if paths.name(path) != "SKILL.md":
                continue
            stem = paths.parent(path)
        if found := shelves.read(builder, path, _why_off(builder, launch, shelf)):
            name = paths.relative(stem, shelf.folder).replace("/", ":")
            yield SkillFile(_qualified(shelf, name), path, shelf, found, is_command=True)


def _why_off(builder: ContextBuilder, launch: Launch, shelf: Shelf) -> str | None:
    if builder.options.get("disable-slash-commands") == "true":
        return "disable-slash-commands turns skills and commands off"
    if launch.bare and shelf.source in ("added", "plugin"):
        return None  # never listed, but the user can still type them
    return shelves.why_off(launch, shelf, "skills and commands")


def _qualified(shelf: Shelf, name: str) -> str:
    return f"{shelf.owner}:{name}" if shelf.source == "plugin" else name


def _first_line(body: str) -> str:
    line = re.sub(r"^#+\s+", "", trim(trim(body).partition("\n")[0]))
    return f"{js_head(line, 97)}..." if js_length(line) > 100 else line
