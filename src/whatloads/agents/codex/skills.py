"""The values that describe the skills that Codex has found. They are shared between scenarios."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex.skill_file import SkillFile


class Origin(IntEnum):
    """Whose skills a folder holds. The index lists them in this order."""

    BUNDLED = 0
    SYSTEM = 1
    PROJECT = 2
    USER = 3


_CHAT_PREFERENCE = (Origin.PROJECT, Origin.USER, Origin.BUNDLED, Origin.SYSTEM)


class PluginCopy(NamedTuple):
    """The copy of an installed plugin that Codex reads."""

    id: str
    name: str
    """It stands before the name of each of its skills."""
    folder: str
    manifest_path: str

    @property
    def marketplace_folder(self) -> str:
        return paths.parent(paths.parent(self.folder))


class SkillRoot(NamedTuple):
    """A folder that Codex searches for skills."""

    path: str
    origin: Origin
    plugin: PluginCopy | None = None


class BundledSizes(NamedTuple):
    description_bytes: int
    description_tokens: int
    body_tokens: int


BUNDLED = {
    "imagegen": BundledSizes(570, 110, 4255),
    "openai-docs": BundledSizes(624, 126, 695),
    "skill-creator": BundledSizes(106, 17, 2898),
    "skill-installer": BundledSizes(225, 50, 805),
}
"""The skills that come with Codex. Only their sizes are kept here."""


@dataclass(frozen=True, eq=False)
class CodexSkill:
    """A skill that Codex has read. It keeps the texts that it derives, so that all scenarios share one copy."""

    name: str
    path: str
    real_path: str
    root: SkillRoot
    file: SkillFile
    """A bundled skill has only a filler as long as its description."""
    allows_implicit_use: bool = True
    """Whether the model may pick it from the index."""

    @property
    def is_bundled(self) -> bool:
        return self.root.origin is Origin.BUNDLED

    @cached_property
    def text_when_mentioned(self) -> str:
        return f"<skill>\n<name>{self.name}</name>\n<path>{self.real_path}</path>\n{self.file.text}\n</skill>\n"

    @cached_property
    def text_with_newline(self) -> str:
        return f"{self.file.text}\n"


class SkillSet:
    """All the skills of a session, in the order of the index. Namesakes all stay: Codex chooses no winner."""

    def __init__(self, skills: Iterable[CodexSkill], disabled: set[CodexSkill], roots: Iterable[SkillRoot]) -> None:
        self.all = sorted(skills, key=lambda skill: (skill.root.origin, skill.name, skill.real_path))
        self.disabled = disabled
        self.enabled = [skill for skill in self.all if skill not in disabled]
        self.enabled_by_name: dict[str, list[CodexSkill]] = {}
        for skill in self.enabled:
            self.enabled_by_name.setdefault(skill.name, []).append(skill)
        self.roots = tuple(roots)
        """The roots in the order in which they are searched."""

    def picked_by_name(self, name: str, *, in_chat: bool) -> CodexSkill | None:
        """Return the skill that `$name` loads. Of several, a chat picks the project's, and print mode none."""
        namesakes = self.enabled_by_name.get(name, [])
        if not namesakes or (len(namesakes) > 1 and not in_chat):
            return None
        return min(namesakes, key=lambda skill: _CHAT_PREFERENCE.index(skill.root.origin))

    def first_named(self, name: str) -> CodexSkill | None:
        """Return the first skill of a name, even if it is disabled."""
        return next((skill for skill in self.all if skill.name == name), None)
