"""Parses a SKILL.md."""

from dataclasses import dataclass

from whatloads.agents.cursor import lenient_yaml
from whatloads.engine.skill_steps import HIDING_KEY
from whatloads.formats.front_matter import Header
from whatloads.formats.globs import cursor as dialect

INVOCABLE_KEY = "user-invocable"


@dataclass(frozen=True, slots=True)
class SkillFile:
    header: Header
    body: str
    pattern_key: str
    """The key that scopes the skill: `paths`, or `globs` if the file has only that."""
    patterns: tuple[str, ...]
    is_hidden: bool
    """Whether the skill is kept from the model, so that only the user can ask for it."""

    @property
    def pattern_line(self) -> int | None:
        return self.header.lines.get(self.pattern_key)

    @property
    def is_user_invocable(self) -> bool:
        return self.header.values.get(INVOCABLE_KEY) is not False

    @property
    def is_scoped(self) -> bool:
        """Whether an attachment decides if the skill is listed."""
        return bool(self.patterns) and not self.is_hidden


def parse(data: bytes) -> SkillFile:
    header, body = lenient_yaml.parse(data)
    key = "globs" if "globs" in header.values and "paths" not in header.values else "paths"
    comma_list = header.string(key)
    patterns = header.strings(key) if comma_list is None else dialect.patterns(comma_list)
    return SkillFile(header, body, key, tuple(patterns or ()), is_hidden=header.values.get(HIDING_KEY) is True)
