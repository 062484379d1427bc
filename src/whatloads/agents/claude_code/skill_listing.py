"""The lines of a skill listing, within its budget."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skill_files import Frozen, SkillFile, freeze, thaw
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.formats.text import dictionary_order, js_head, js_length
from whatloads.model import Code, Part, Status

BUNDLED_CHARACTERS = 6314
_LONGEST_DESCRIPTION = 1536


class Line(NamedTuple):
    skill: SkillFile
    text: str
    loss: str = ""
    """Why its description is cut or gone."""
    is_over_budget: bool = False


class _Terms(NamedTuple):
    """What the launch decides of a listing."""

    budget: int
    longest: int
    name_only: frozenset[str]
    usage: tuple[float, ...] = ()
    """For each skill, if they are over the budget."""


def budget(launch: Launch) -> int:
    if (chosen := launch.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET")).isdecimal() and int(chosen[:12]):
        return int(chosen[:12])
    fraction = launch.settings.strongest("skillListingBudgetFraction")
    per_token = 3 if launch.model.window > 200_000 else 4
    return round(launch.model.window * per_token * (fraction or 0.01))


def entries(
    builder: ContextBuilder, launch: Launch, skills: list[SkillFile], layer: str, spent: int, trigger: str | None
) -> list[Part]:
    """One for each skill, which gets its verdict."""
    if not skills:
        return []
    chosen = launch.settings.strongest("skillListingMaxDescChars")
    longest = int(chosen) if chosen and 1 <= chosen < 1e9 else _LONGEST_DESCRIPTION
    name_only = frozenset(name for name, value in launch.skill_overrides.items() if value == "name-only")
    frozen, terms = freeze(skills), _Terms(budget(launch), longest, name_only)
    if spent + builder.once(_length, frozen, terms) > terms.budget:
        terms = terms._replace(usage=tuple(launch.usage(skill.name) for skill in skills))
    return list(builder.once(_entries, frozen, terms, layer, spent, trigger))


def _length(_: ContextBuilder, skills: Frozen, terms: _Terms) -> int:
    return sum(js_length(_line(skill, terms).text) for skill in thaw(skills))


def _entries(
    builder: ContextBuilder, skills: Frozen, terms: _Terms, layer: str, spent: int, trigger: str | None
) -> list[Part]:
    parts = []
    for line in _lines(thaw(skills), terms, spent):
        skill, text, loss, _ = line
        parts.append(builder.entry(layer, skill.path, text, skill.name, trigger=trigger, cut=loss))
        if builder.only_counted and not skill.definition.scope:
            continue
        if fault := skill.definition.header.fault:
            warning = f"Its front matter is not YAML ({fault.cause}), so the body's first line describes it."
            builder.notice(warning, skill.path, fault.line)
        if loss:
            builder.set_status(
                skill.path, Status.TRUNCATED, f"{loss}.", line=skill.definition.header.lines.get("description")
            )
        if loss and builder.audit:
            _report_loss(builder, line)
        reason = f"its name{' and description are' if ': ' in text else ' is'} in the listing; using it sends its body."
        builder.set_status(skill.path, Status.LISTED, reason, cause=trigger, text=skill.definition.body)
    return parts


def _lines(skills: list[SkillFile], terms: _Terms, spent: int) -> list[Line]:
    """Over budget, every entry starts as its name; then each description, most used first, is kept if it still fits."""
    whole = [_line(skill, terms) for skill in skills]
    if not terms.usage:
        return whole
    limit = terms.budget
    loss = f"the listing is over its budget of {limit:,} characters, so only its name is sent"
    kept = [Line(skill, f"- {_names(skill)}\n", loss, is_over_budget=True) for skill in skills]
    room = limit - spent - sum(js_length(line.text) for line in kept)
    for index in sorted(range(len(skills)), key=lambda index: -terms.usage[index]):
        cost = js_length(whole[index].text) - js_length(kept[index].text)
        if cost <= max(room, 0):
            room -= cost
            kept[index] = whole[index]
    return kept


def late_order(skill: SkillFile) -> tuple[object, str]:
    """Skills that a read makes known are listed by their folder's name, and namesakes by where they lie."""
    return dictionary_order(paths.name(paths.parent(skill.path))), skill.name.rpartition(":")[0]


def announcement(builder: ContextBuilder, nested: list[SkillFile], layer: str, trigger: str | None) -> list[Part]:
    """Ahead of the listing, each newly found folder names its skills."""
    parts = []
    for folder, skills in groupby(nested, lambda skill: skill.shelf.folder):
        parts.append(placeholder(f"Note of new skills in {paths.relative(folder, builder.working_dir)}", 20))
        names = (builder.entry(layer, skill.path, f"- {skill.name}\n", skill.name, trigger=trigger) for skill in skills)
        parts += (replace(entry, note="named as new") for entry in names)
    return parts


def _report_loss(builder: ContextBuilder, line: Line) -> None:
    path, number = line.skill.path, line.skill.definition.header.lines.get("description")
    if line.is_over_budget:
        message = f"The model is not told when to use this, because {line.loss}."
        fix = "Shorten descriptions, or set `disable-model-invocation: true` on skills that are only typed."
        builder.report(Code.SKILL_DROPPED, path, "budget", message, fix, line=number)
    else:
        message = f"The model misses the end of what this is for, because {line.loss}."
        builder.report(Code.TRUNCATED, path, "size", message, "Shorten the description.", line=number)


def _line(skill: SkillFile, terms: _Terms) -> Line:
    if skill.name in terms.name_only:
        return Line(skill, f"- {skill.name}\n")
    text, loss = skill.description + skill.remark, ""
    if (length := js_length(text)) > (longest := terms.longest):
        text, loss = js_head(text, longest - 1) + "…", f"its description of {length:,} characters is cut to {longest:,}"
    return Line(skill, f"- {_names(skill)}: {text}\n", loss)


def _names(skill: SkillFile) -> str:
    return f"{skill.name} ({skill.second_name})" if skill.second_name else skill.name
