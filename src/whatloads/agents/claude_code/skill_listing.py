"""Writes the listing of skills, within its budget of characters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.agents.claude_code.skill_names import SkillNames
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import display_width, js_head, js_length
from whatloads.model import Code, Part, Status

_LONGEST_DESCRIPTION = 1536


class _Line(NamedTuple):
    skill: SkillFile
    name: str
    """The skill's name, followed by its alias."""
    description: str | None
    loss: str = ""
    """Why the description is cut or gone."""

    @property
    def text(self) -> str:
        if self.description is not None:
            return f"- {self.name}: {self.description}\n"
        # A skill that the budget cuts keeps its alias, but one that is set to "name-only" does not.
        return f"- {self.name if self.loss else self.skill.name}\n"

    @property
    def cost(self) -> int:
        """What it takes of the budget, which counts terminal columns. A Chinese character therefore costs two."""
        return display_width(self.text.removesuffix("\n")) + 1


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    """A listing before its budget is applied."""

    lines: tuple[_Line, ...]
    length: int


@dataclass(frozen=True, slots=True, eq=False)
class Listing:
    parts: Sequence[Part]
    entries: Mapping[str, str]
    """The text of each skill's line, by the skill's real path."""


class Overflow(NamedTuple):
    """What decides which descriptions stay in a listing that is over its budget."""

    budget: int
    spent: int
    usage: tuple[tuple[str, float], ...]


def longest_description(launch: Launch) -> int:
    chosen = launch.settings.strongest("skillListingMaxDescChars")
    return int(chosen) if chosen and 1 <= chosen < 1e9 else _LONGEST_DESCRIPTION


def draft(names: SkillNames, skills: Iterable[SkillFile], longest: int) -> Draft:
    lines = []
    for skill in skills:
        if names.permissions.why_overridden(skill, "name-only"):
            lines.append(_Line(skill, names.listed_name(skill), None))
            continue
        description, loss = skill.description + skill.remark, ""
        if (length := js_length(description)) > longest:
            description = js_head(description, longest - 1) + "…"
            loss = f"its description of {length:,} characters is cut to {longest:,}"
        lines.append(_Line(skill, names.listed_name(skill), description, loss))
    return Draft(tuple(lines), sum(line.cost for line in lines))


def overflow(recorder: Recorder, launch: Launch, whole: Draft, spent: int) -> Overflow | None:
    """Return None if the draft fits. `spent` is the part of the budget that is already used."""
    budget = _budget(launch)
    if not whole.lines or spent + whole.length <= budget:
        return None
    return Overflow(budget, spent, tuple(launch.skill_usage(recorder).items()))


def send(recorder: Recorder, whole: Draft, over: Overflow | None, layer: str, trigger: str | None) -> Listing:
    """Make the listing's parts, and give each skill its status."""
    parts, entries = [], {}
    for line in _within_budget(whole, over) if over else whole.lines:
        skill = line.skill
        entries[skill.real_path] = line.text
        parts.append(recorder.entry(layer, skill.path, line.text, skill.name, trigger=trigger, cut=line.loss))
        if error := skill.header.error:
            text = f"Its front matter is not YAML ({error.cause}), so the body's first line describes it."
            recorder.notice(text, skill.path, error.line)
        if line.loss:
            _mark_truncated(recorder, line)
        listed = "its name is" if line.description is None else "its name and description are"
        reason = f"{listed} in the listing; using it sends its body."
        recorder.set_status(skill.path, Status.LISTED, reason, cause=trigger, text=skill.details.body)
    return Listing(parts, entries)


def announcement(builder: ContextBuilder, nested: Iterable[SkillFile], layer: str, trigger: str | None) -> list[Part]:
    """Name the skills of each newly found folder. This comes before the listing."""
    parts = []
    for folder, skills in groupby(nested, lambda skill: skill.folder):
        parts.append(placeholder(f"Note of new skills in {paths.relative(folder, builder.working_dir)}", 20))
        for skill in skills:
            entry = builder.entry(layer, skill.path, f"- {skill.name}\n", skill.name, trigger=trigger)
            parts.append(replace(entry, note="named as new"))
    return parts


def _budget(launch: Launch) -> int:
    chosen = launch.variables.get("SLASH_COMMAND_TOOL_CHAR_BUDGET", "")
    if chosen.isdecimal() and int(chosen[:12]):
        return int(chosen[:12])
    fraction = launch.settings.strongest("skillListingBudgetFraction")
    characters_per_token = 3 if launch.model.has_large_window else 4
    return round(launch.model.window * characters_per_token * (fraction or 0.01))


def _within_budget(whole: Draft, over: Overflow) -> list[_Line]:
    """Every line starts as a bare name. Then each description, most used first, is put back if it still fits."""
    loss = f"the listing is over its budget of {over.budget:,} characters, so only its name is sent"
    kept = [line._replace(description=None, loss=loss) for line in whole.lines]
    room = over.budget - over.spent - sum(line.cost for line in kept)
    usage = dict(over.usage)
    for index in sorted(range(len(kept)), key=lambda index: -usage.get(kept[index].skill.name, 0)):
        cost = whole.lines[index].cost - kept[index].cost
        if cost <= max(room, 0):
            room -= cost
            kept[index] = whole.lines[index]
    return kept


def _mark_truncated(recorder: Recorder, line: _Line) -> None:
    path, number = line.skill.path, line.skill.header.lines.get("description")
    recorder.set_status(path, Status.TRUNCATED, f"{line.loss}.", line=number)
    if line.description is None:
        effect = "The model is not told what this file is for"
        fix = "Shorten descriptions, or set `disable-model-invocation: true` on skills that are only typed."
        if plugin := line.skill.location.plugin:
            effect = f"The model is not told when to use this skill of the plugin {plugin.id}"
            fix = "Turn off the plugins that you do not need, or raise `skillListingBudgetFraction`."
        recorder.report(Code.SKILL_DROPPED, path, "budget", effect, fix, cause=line.loss, line=number)
    else:
        effect = "The model gets an incomplete index entry for this file"
        recorder.report(Code.TRUNCATED, path, "size", effect, "Shorten the description.", cause=line.loss, line=number)
