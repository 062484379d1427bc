"""The lines of a skill listing, within its budget."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.formats.text import js_head, js_length

BUNDLED_CHARACTERS = 6314
_LONGEST_DESCRIPTION = 1536


class Line(NamedTuple):
    skill: SkillFile
    text: str
    loss: str = ""
    """Why its description is cut or gone."""


def budget(launch: Launch) -> int:
    if (chosen := launch.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET")).isdecimal() and int(chosen[:12]):
        return int(chosen[:12])
    fraction = launch.settings.strongest("skillListingBudgetFraction")
    per_token = 3 if launch.model.window > 200_000 else 4
    return round(launch.model.window * per_token * (fraction or 0.01))


def lines(launch: Launch, skills: list[SkillFile], spent: int) -> Iterator[Line]:
    """Every entry starts as its name; then each description, in order, is kept if the whole still fits."""
    whole = [_line(launch, skill) for skill in skills]
    limit = budget(launch)
    bare = [f"- {skill.name}\n" for skill in skills]
    room = limit - spent - sum(map(js_length, bare))
    for line, name in zip(whole, bare, strict=True):
        cost = js_length(line.text) - js_length(name)
        if cost <= max(room, 0):
            room -= cost
            yield line
        else:
            yield Line(
                line.skill, name, f"the listing is over its budget of {limit:,} characters, so only its name is sent"
            )


def _line(launch: Launch, skill: SkillFile) -> Line:
    if launch.settings.strongest("skillOverrides", skill.name) == "name-only":
        return Line(skill, f"- {skill.name}\n")
    text, loss = skill.description + skill.remark, ""
    chosen = launch.settings.strongest("skillListingMaxDescChars")
    longest = int(chosen) if chosen and 1 <= chosen < 1e9 else _LONGEST_DESCRIPTION
    if (length := js_length(text)) > longest:
        text, loss = js_head(text, longest - 1) + "…", f"its description of {length:,} characters is cut to {longest:,}"
    second = f" ({skill.second_name})" if skill.second_name else ""
    return Line(skill, f"- {skill.name}{second}: {text}\n", loss)
