"""Decides which skill or command each name stands for, and who may use it."""

import unicodedata
from collections import ChainMap
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from whatloads.agents.claude_code import bundled_skills, definition_files
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.settings import Denial, Origin
from whatloads.agents.claude_code.skill_files import SkillFile, hides_from_model, hides_from_user
from whatloads.engine.catalog import mark_shadowed
from whatloads.engine.instruction_files import mark_same_file
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import js_length
from whatloads.model import Status

_LONGEST_LISTED_ALIAS = 256
_LETTER_MARK_OR_NUMBER = "LMN"
"""The first letters of Unicode's general categories."""


class Override(NamedTuple):
    """One entry of the setting `skillOverrides`."""

    skill: str
    value: str
    file_name: str


@dataclass(frozen=True)
class Permissions:
    """What the settings and the chosen agent allow. Each method returns a clause, or None if nothing is in the way."""

    why_no_tool: str | None
    why_no_listing: str | None
    denials: tuple[Denial, ...]
    overrides: tuple[Override, ...]
    """They are ordered weakest first."""
    bundled_names: tuple[str, ...]
    """No alias can take one of these."""

    @classmethod
    def of(cls, launch: Launch, why_no_tool: str | None) -> "Permissions":
        overrides = (
            Override(skill, value, file.name)
            for table, file in launch.settings.each("skillOverrides")
            for skill, value in table.items()
        )
        switch = launch.no_attachments_switch
        why_no_listing = why_no_tool or (f"{switch} leaves out the listing of skills" if switch else None)
        denials = tuple(launch.settings.denials("Skill"))
        return cls(why_no_tool, why_no_listing, denials, tuple(overrides), bundled_skills.names(launch))

    def why_not_listed(self, skill: SkillFile) -> str | None:
        why_not = self._why_hidden(skill) or self.why_no_listing
        if not why_not and skill.lacks_needed_description:
            return "it has no description that can be read, which a plugin's skills and commands need"
        return why_not

    def _why_hidden(self, skill: SkillFile) -> str | None:
        if hides_from_model(skill.header):
            return f"disable-model-invocation is on (line {skill.header.lines['disable-model-invocation']})"
        return self.why_overridden(skill, "off", "user-invocable-only")

    def why_not_for_model(self, skill: SkillFile) -> str | None:
        for denial in self.denials:
            rule = (denial.argument or "").removeprefix("/")
            if rule == skill.name or (rule.endswith((":*", " *")) and skill.name.startswith(rule[:-2])):
                return f"{denial.file_name} denies Skill({denial.argument})"
        return self._why_hidden(skill) or self.why_no_tool

    def why_not_for_user(self, skill: SkillFile) -> str | None:
        return "user-invocable is false" if hides_from_user(skill.header) else self.why_overridden(skill, "off")

    def why_overridden(self, skill: SkillFile, *values: str) -> str | None:
        """`skillOverrides` does nothing for a plugin's skill."""
        override = self._overrides_by_name.get(skill.name)
        if override and override.value in values and not skill.location.plugin:
            return f'skillOverrides in {override.file_name} sets it to "{override.value}"'
        return None

    @cached_property
    def _overrides_by_name(self) -> dict[str, Override]:
        return {override.skill: override for override in self.overrides}


@dataclass(slots=True)
class SkillNames:
    """The tables of known skills. A chat adds a layer of its own to each table, and never writes to the one below."""

    permissions: Permissions
    files: ChainMap[str, SkillFile] = field(default_factory=ChainMap)
    """Every skill that was read, by its real path and under its current name."""
    for_model: ChainMap[str, SkillFile] = field(default_factory=ChainMap)
    for_user: ChainMap[str, SkillFile] = field(default_factory=ChainMap)
    aliases: ChainMap[str, SkillFile] = field(default_factory=ChainMap)
    beaten_by: ChainMap[str, SkillFile] = field(default_factory=ChainMap)
    """The winner for the real path of each skill that lost its name."""
    to_list: list[SkillFile] = field(default_factory=list)
    """The skills of this layer that are due in the next listing."""

    def new_layer(self) -> "SkillNames":
        return SkillNames(
            self.permissions,
            files=self.files.new_child(),
            for_model=self.for_model.new_child(),
            for_user=self.for_user.new_child(),
            aliases=self.aliases.new_child(),
            beaten_by=self.beaten_by.new_child(),
        )

    @property
    def changed_paths(self) -> Iterable[str]:
        """The real paths of the skills that this layer has added or renamed."""
        return self.files.maps[0].keys()

    def is_new_file(self, recorder: Recorder, skill: SkillFile) -> bool:
        """Take note of a skill's file. Return False if it was already read, perhaps through another link."""
        first = self.files.get(skill.real_path)
        if first is None:
            self.files[skill.real_path] = skill
        elif first.path != skill.path:
            mark_same_file(recorder, skill.path, first.path)
        return first is None

    def add(self, recorder: Recorder, skill: SkillFile, *, is_late: bool = False) -> None:
        """Give a skill its name, unless another has it. A late skill is one whose `paths` have just matched."""
        if skill.location.origin is Origin.ADDED and not skill.is_command and skill.name in self.for_user:
            skill = qualified(skill, skill.location.owner, "scoped to")
        self.files[skill.real_path] = skill
        winner = self.for_user.setdefault(skill.name, skill)
        # A skill that hides from the model holds its name only for the user, so the model can still get a namesake.
        if not hides_from_model(skill.header) and (winner is skill or not is_late):
            winner = self.for_model.setdefault(skill.name, skill)
        if winner is not skill:
            mark_shadowed(recorder, skill, winner, _why_wins(winner, skill, is_late=is_late))
            self.beaten_by[skill.real_path] = winner
        elif why_not := self.permissions.why_not_listed(skill):
            reason = f"{why_not}, so it is not listed"
            if not self.permissions.why_not_for_user(skill):
                reason += f"; typing /{skill.name} still sends it"
            recorder.set_status(skill.path, Status.EXCLUDED, f"{reason}.", text=skill.details.body)
        else:
            self.to_list.append(skill)

    def remove(self, skill: SkillFile) -> None:
        """Free the names of a skill that this layer added."""
        self.for_model.pop(skill.name, None)
        self.for_user.pop(skill.name, None)
        if skill.alias and self.aliases.get(skill.alias) is skill:
            del self.aliases[skill.alias]
        self.to_list = [other for other in self.to_list if other is not skill]

    def assign_aliases(self, first_choice: Iterable[SkillFile]) -> None:
        """Give each skill of this layer its alias, if that is still free."""
        for skill in (*first_choice, *self.for_user.maps[0].values()):
            if skill.alias and skill.alias not in self.for_user and skill.alias not in self.permissions.bundled_names:
                self.aliases.setdefault(skill.alias, skill)

    def listed_name(self, skill: SkillFile) -> str:
        alias = skill.alias
        if alias and alias not in self.for_user and self.aliases.get(alias) is skill and _is_listable(alias):
            return f"{skill.name} ({alias})"
        return skill.name


def _is_listable(alias: str) -> bool:
    """Whether the listing shows an alias. One that it leaves out, such as "Hook Development", still works."""
    if js_length(alias) > _LONGEST_LISTED_ALIAS:
        return False
    return all(
        character in "-_.:" or unicodedata.category(character)[0] in _LETTER_MARK_OR_NUMBER for character in alias
    )


def qualified(skill: SkillFile, folder: str, relation: str) -> SkillFile:
    """Return a skill with its folder in its name, which tells it from a namesake."""
    return replace(skill, name=f"{folder}:{skill.name}", alias=None, remark=f" ({relation} {folder}/)")


def _why_wins(winner: SkillFile, loser: SkillFile, *, is_late: bool) -> str:
    if winner.location.plugin and winner.is_command and not loser.is_command:
        return "in a plugin a command overrides a skill"
    if loser.is_command and not winner.is_command:
        return "a skill overrides a command"
    return "was found earlier" if is_late else definition_files.why_wins(winner.location, loser.location)
