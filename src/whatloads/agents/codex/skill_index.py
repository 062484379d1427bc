"""The list of skills that the model sees, and its budget."""

from bisect import bisect_right
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.models import CONTEXT_WINDOW, Model
from whatloads.agents.codex.prompt import estimated_tokens
from whatloads.agents.codex.skill_search import BUNDLED, Found, Scope
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.model import Code, Evidence, Part, Status
from whatloads.wording import capitalised, plural

_LONGEST_DESCRIPTION = 1024
_LARGEST_BUDGET = 10_000
_PERCENT_OF_WINDOW = 2
_MAKE_ROOM = "Keep fewer skills or shorter descriptions, or raise `skills.max_context_tokens`, to 10,000 at most."


class _Frame(NamedTuple):
    """The vendor's text around the lines."""

    size: int
    """In bytes, with the headings, where descriptions are left out."""
    preamble_tokens: int


_ALIASED = _Frame(280, 59)
_ABSOLUTE = _Frame(437, 86)
_MENTION_OF_DESCRIPTIONS = 14
"""The bytes by which either preamble grows when descriptions are sent."""


class Index(NamedTuple):
    parts: list[Part]
    lines: dict[str, str]
    """By the skill's path."""
    why_unlisted: dict[str, str]


class _Line(NamedTuple):
    skill: Found
    description: str
    location: str
    bare_size: int

    def text(self, length: int) -> str:
        description = self.description[:length]
        return f"- {self.skill.name}: {description}{' ' * bool(description)}(file: {self.location})\n"

    def cost(self, length: int) -> int:
        description = self.description[:length]
        return estimated_tokens(self.bare_size + len(description.encode(errors="replace")) + bool(description))


class _Form(NamedTuple):
    """One way to write the index, fitted to the budget."""

    lines: list[_Line]
    lengths: list[int | None]
    table: str = ""
    table_cost: int = 0

    def merit(self) -> tuple[int, int, int]:
        """More skills, then more of their descriptions, then the lower cost."""
        kept = [(line, length) for line, length in zip(self.lines, self.lengths, strict=True) if length is not None]
        cost = self.table_cost + sum(line.cost(length) for line, length in kept)
        return len(kept), sum(length for _, length in kept), -cost


def build(builder: ContextBuilder, config: Config, model: Model, skills: list[Found]) -> Index:
    index = Index([], {}, {})
    is_on = config.get("skills.include_instructions", True)
    shown = []
    for skill in skills:
        if not skill.is_enabled:
            index.why_unlisted[skill.path] = "skills.config disables it"
        elif not is_on:
            _leave_out(builder, index, skill, "skills.include_instructions is false")
        elif not skill.is_implicit:
            _leave_out(builder, index, skill, "its agents/openai.yaml sets allow_implicit_invocation to false")
        else:
            shown.append(skill)
    if not shown:
        return index

    budget = _budget(config, model)
    over_budget = f"the index is over its budget of {plural(budget, 'token')}"
    entries = []
    # What a trusting user loses too has been flagged before.
    is_provisional = bool(config.awaiting_trust)
    form = _best_form(shown, budget, describes=not config.get("features.omit_skill_descriptions", True))
    for line, length in zip(form.lines, form.lengths, strict=True):
        if length is None:
            _leave_out(builder, index, line.skill, over_budget)
            if not line.skill.is_bundled:
                message = f"The model is not told of this skill, because {over_budget}."
                builder.report(Code.SKILL_DROPPED, line.skill.path, "budget", message, _MAKE_ROOM, hint=is_provisional)
        else:
            index.lines[line.skill.path] = line.text(length)
            entries.append(_entry(builder, line, length, over_budget, is_provisional))

    preamble = placeholder("Preamble of the skill index", (_ALIASED if form.table else _ABSOLUTE).preamble_tokens)
    index.parts.extend([tag("<skills_instructions>\n## Skills\n"), preamble])
    index.parts.extend([tag(f"{form.table}### Available skills\n"), *entries])
    if guide := model.skill_guide if form.table else model.skill_guide_without_aliases:
        index.parts.append(placeholder("How to use skills", guide))
    index.parts.append(tag("</skills_instructions>\n"))
    return index


def _best_form(skills: list[Found], budget: int, *, describes: bool) -> _Form:
    lines = [_line(skill, skill.path, describes=describes) for skill in skills]
    absolute = _Form(lines, _share_out(lines, budget))

    aliases = {root: f"r{number}" for number, root in enumerate(sorted({skill.root for skill in skills}))}
    table = "### Skill roots\n" + "".join(f"- `{alias}` = `{root.path}`\n" for root, alias in aliases.items())
    table_cost = _table_cost(table, describes=describes)
    if table_cost >= budget:
        return absolute
    lines = [
        _line(skill, f"{aliases[skill.root]}/{paths.relative(skill.path, skill.root.path)}", describes=describes)
        for skill in skills
    ]
    aliased = _Form(lines, _share_out(lines, budget - table_cost), table, table_cost)
    return aliased if aliased.merit() > absolute.merit() else absolute


def _table_cost(table: str, *, describes: bool) -> int:
    """Codex charges what the frame grows by. The preamble for aliases is the shorter, so a small table is free."""
    extra = _MENTION_OF_DESCRIPTIONS * describes
    aliased = estimated_tokens(_ALIASED.size + extra + len(table.encode(errors="replace")))
    return max(0, aliased - estimated_tokens(_ABSOLUTE.size + extra))


def _line(skill: Found, location: str, *, describes: bool) -> _Line:
    description = skill.file.description if describes else ""
    if len(description) > _LONGEST_DESCRIPTION:
        description = description[: _LONGEST_DESCRIPTION - 3] + "..."
    bare = _Line(skill, "", location, 0).text(0)
    return _Line(skill, description, location, len(bare.encode(errors="replace")))


def _budget(config: Config, model: Model) -> int:
    if chosen := config.get("skills.max_context_tokens"):
        return int(min(chosen, _LARGEST_BUDGET))
    window: int = min(config.get("model_context_window", CONTEXT_WINDOW), model.largest_window)
    return max(1, window * _PERCENT_OF_WINDOW // 100)


def _share_out(lines: list[_Line], budget: int) -> list[int | None]:
    """How many characters of each description are sent; None for a line that is dropped."""

    def total(length: int) -> int:
        return sum(line.cost(length) for line in lines)

    if total(_LONGEST_DESCRIPTION) <= budget:
        return [len(line.description) for line in lines]
    if total(0) > budget:
        return _bare_lines(lines, budget)
    # Descriptions grow by one character each in turn. The rounds in which all can grow are skipped in one step.
    level = bisect_right(range(_LONGEST_DESCRIPTION), budget, key=total) - 1
    left = budget - total(level)
    lengths = {number: min(level, len(line.description)) for number, line in enumerate(lines)}
    growing = list(lengths)
    while growing:
        grown = []
        for number in growing:
            line, length = lines[number], lengths[number]
            if length < len(line.description) and (price := line.cost(length + 1) - line.cost(length)) <= left:
                left -= price
                lengths[number] += 1
                grown.append(number)
        growing = grown
    return list(lengths.values())


def _bare_lines(lines: list[_Line], left: int) -> list[int | None]:
    lengths: list[int | None] = []
    for line in lines:
        fits = line.cost(0) <= left
        left -= line.cost(0) * fits
        lengths.append(0 if fits else None)
    return lengths


def _entry(builder: ContextBuilder, line: _Line, length: int, over_budget: str, is_provisional: bool) -> Part:
    skill = line.skill
    if skill.is_bundled:
        return _bundled_entry(line, length)
    loss = ""
    if length < len(line.description):
        kept = (
            f"its description is cut after {plural(length, 'character')}" if length else "its description is left out"
        )
        loss = f"{over_budget}, so {kept}"
    elif line.description and line.description != skill.file.description:
        loss = f"its description is cut at {_LONGEST_DESCRIPTION:,} characters"
    if loss:
        builder.set_status(
            skill.path, Status.TRUNCATED, f"{loss}.", line=skill.file.description_line, text=skill.file.whole
        )
        cause, fix = (
            ("budget", _MAKE_ROOM) if length < len(line.description) else ("description", "Shorten the description.")
        )
        message = f"{capitalised(loss)}."
        builder.report(
            Code.TRUNCATED, skill.path, cause, message, fix, line=skill.file.description_line, hint=is_provisional
        )
    reason = f'its name, "{skill.name}", and its description are in the index.'
    if not line.description:
        reason = f'only its name, "{skill.name}", and path are in the index; features.omit_skill_descriptions is on.'
    evidence = Evidence.SOURCE if skill.root.scope is Scope.SYSTEM else None
    builder.set_status(skill.path, Status.LISTED, reason, evidence=evidence, text=skill.file.whole)
    return builder.entry("Skill index", skill.path, line.text(length), skill.name, cut=loss)


def _bundled_entry(line: _Line, length: int) -> Part:
    bare, sizes = tag(line.text(0)), BUNDLED[line.skill.name]
    if not length:
        return bare
    tokens = bare.tokens + sizes.description_tokens * length // sizes.description_bytes
    return placeholder(f"Bundled skill {line.skill.name}", tokens)


def _leave_out(builder: ContextBuilder, index: Index, skill: Found, why: str) -> None:
    index.why_unlisted[skill.path] = why
    if not skill.is_bundled:
        reason = f"{why}, so it is not listed; only a mention in the message sends it."
        builder.set_status(skill.path, Status.EXCLUDED, reason, text=skill.file.whole)
