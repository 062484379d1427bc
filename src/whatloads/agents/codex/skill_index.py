"""Builds the list of skills that the model sees, and gives each skill its status."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from whatloads.agents.codex.config import Config
from whatloads.agents.codex.models import Model, context_window
from whatloads.agents.codex.skill_budget import LONGEST_DESCRIPTION, Line, best_layout
from whatloads.agents.codex.skills import BUNDLED, CodexSkill, Origin, SkillSet
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.recorder import Recorder
from whatloads.model import Code, Evidence, Part, Status
from whatloads.wording import capitalised, plural

_LARGEST_BUDGET = 10_000
_PERCENT_OF_WINDOW = 2
_PREAMBLE_TOKENS_WITH_ALIASES = 59
_PREAMBLE_TOKENS_WITHOUT_ALIASES = 86
_MAKE_ROOM = "Keep fewer skills or shorter descriptions, or raise `skills.max_context_tokens`, to 10,000 at most."


class _Options(NamedTuple):
    """Everything but the skills on which the index depends."""

    is_on: bool
    with_descriptions: bool
    budget: int
    model: Model

    @property
    def over_budget(self) -> str:
        return f"the index is over its budget of {plural(self.budget, 'token')}"


class _Cut(NamedTuple):
    """What a skill loses of its description."""

    clause: str
    key: str
    fix: str


@dataclass(eq=False)
class Index:
    parts: list[Part] = field(default_factory=list)
    entries: dict[CodexSkill, str] = field(default_factory=dict)
    """The line of each skill that is listed."""
    why_unlisted: dict[CodexSkill, str] = field(default_factory=dict)
    dropped_for_budget: list[CodexSkill] = field(default_factory=list)
    cuts: dict[CodexSkill, _Cut] = field(default_factory=dict)
    lengths: dict[CodexSkill, int] = field(default_factory=dict)
    """How many characters of its description each listed skill keeps."""


def build(builder: ContextBuilder, config: Config, model: Model, skills: SkillSet) -> Index:
    options = _Options(
        is_on=config.get("skills.include_instructions", True),
        with_descriptions=not config.get("features.omit_skill_descriptions", True),
        budget=_budget(config, model),
        model=model,
    )
    index = builder.shared(_build, skills, options)
    # This waits, so that a skill which a compaction has dropped gets that reason first.
    builder.explain_later(builder.shared, _set_statuses, skills, index, options)
    builder.check_later(builder.shared, _report_crowding_plugins, skills, index, options)
    # This runs after `check_as_if_trusted`. While trust is awaited, a loss that is still unreported ends with it.
    builder.check_later(lambda: builder.shared(_report_losses, index, bool(config.awaiting_trust)))
    return index


def _budget(config: Config, model: Model) -> int:
    chosen: int | None = config.get("skills.max_context_tokens")
    if chosen:
        return min(chosen, _LARGEST_BUDGET)
    return max(1, context_window(config, model) * _PERCENT_OF_WINDOW // 100)


def _build(recorder: Recorder, skills: SkillSet, options: _Options) -> Index:
    index = Index()
    offered = []
    for skill in skills.all:
        if skill in skills.disabled:
            index.why_unlisted[skill] = "skills.config disables it"
        elif not options.is_on:
            index.why_unlisted[skill] = "skills.include_instructions is false"
        elif not skill.allows_implicit_use:
            index.why_unlisted[skill] = "its agents/openai.yaml sets allow_implicit_invocation to false"
        else:
            offered.append(skill)
    if not offered:
        return index

    layout = best_layout(offered, skills.roots, options.budget, with_descriptions=options.with_descriptions)
    entries = []
    for line in layout.lines:
        skill, length = line.skill, layout.lengths.get(line)
        if length is None:
            index.why_unlisted[skill] = options.over_budget
            index.dropped_for_budget.append(skill)
            continue
        index.entries[skill] = line.text(length)
        index.lengths[skill] = length
        if skill.is_bundled:
            entries.append(_bundled_entry(line, length))
            continue
        if cut := _cut_of(line, length, options):
            index.cuts[skill] = cut
        lost = cut.clause if cut else ""
        entries.append(recorder.entry("Skill index", skill.path, index.entries[skill], skill.name, cut=lost))
    index.parts = _framed(entries, layout.alias_table, options.model)
    return index


def _set_statuses(recorder: Recorder, skills: SkillSet, index: Index, options: _Options) -> None:
    for skill in skills.enabled:
        if skill.is_bundled:
            continue
        if skill in index.entries:
            _mark_listed(recorder, skill, index.cuts.get(skill), options)
        else:
            reason = f"{index.why_unlisted[skill]}, so it is not listed; only a mention in the message sends it."
            recorder.set_status(skill.path, Status.EXCLUDED, reason, text=skill.file.text)


def _bundled_entry(line: Line, length: int) -> Part:
    bare_line, sizes = tag(line.text(0)), BUNDLED[line.skill.name]
    if not length:
        return bare_line
    tokens = bare_line.tokens + sizes.description_tokens * length // sizes.description_bytes
    return placeholder(f"Bundled skill {line.skill.name}", tokens)


def _cut_of(line: Line, length: int, options: _Options) -> _Cut | None:
    if length < len(line.description):
        outcome = f"is cut after {plural(length, 'character')}" if length else "is left out"
        return _Cut(f"{options.over_budget}, so its description {outcome}", "budget", _MAKE_ROOM)
    if line.description and line.description != line.skill.file.description:
        clause = f"its description is cut at {LONGEST_DESCRIPTION:,} characters"
        return _Cut(clause, "description", "Shorten the description.")
    return None


def _mark_listed(recorder: Recorder, skill: CodexSkill, cut: _Cut | None, options: _Options) -> None:
    file = skill.file
    if cut:
        recorder.set_status(skill.path, Status.TRUNCATED, f"{cut.clause}.", line=file.description_line, text=file.text)
        return
    if options.with_descriptions:
        reason = f'its name, "{skill.name}", and its description are in the index.'
    else:
        reason = f'only its name, "{skill.name}", and path are in the index; features.omit_skill_descriptions is on.'
    evidence = Evidence.SOURCE if skill.root.origin is Origin.SYSTEM else None
    recorder.set_status(skill.path, Status.LISTED, reason, evidence=evidence, text=file.text)


def _framed(entries: list[Part], alias_table: str, model: Model) -> list[Part]:
    if alias_table:
        preamble_tokens, guide_tokens = _PREAMBLE_TOKENS_WITH_ALIASES, model.skill_guide
    else:
        preamble_tokens, guide_tokens = _PREAMBLE_TOKENS_WITHOUT_ALIASES, model.skill_guide_without_aliases
    parts = [
        tag("<skills_instructions>\n## Skills\n"),
        placeholder("Preamble of the skill index", preamble_tokens),
        tag(f"{alias_table}### Available skills\n"),
        *entries,
    ]
    if guide_tokens:
        parts.append(placeholder("How to use skills", guide_tokens))
    return [*parts, tag("</skills_instructions>\n")]


def _report_losses(recorder: Recorder, index: Index, is_hint: bool) -> None:
    for skill in index.dropped_for_budget:
        if not skill.is_bundled:
            effect, cause = "The model is not told about this skill", index.why_unlisted[skill]
            recorder.report(Code.SKILL_DROPPED, skill.path, "budget", effect, _MAKE_ROOM, cause=cause, hint=is_hint)
    for skill, cut in index.cuts.items():
        line = skill.file.description_line
        recorder.report(Code.TRUNCATED, skill.path, cut.key, capitalised(cut.clause), cut.fix, line=line, hint=is_hint)


def _report_crowding_plugins(recorder: Recorder, skills: SkillSet, index: Index, options: _Options) -> None:
    """Report the listed plugins if, without plugins, the index would hold more of the other skills."""
    counts = Counter(skill.root.plugin for skill in index.entries if skill.root.plugin)
    if not counts or not (index.cuts or index.dropped_for_budget):
        return
    offered = {*index.entries, *index.dropped_for_budget}
    others = [skill for skill in skills.all if skill in offered and not skill.root.plugin]
    roomier = best_layout(others, skills.roots, options.budget, with_descriptions=options.with_descriptions)
    losers = [line for line, length in roomier.lengths.items() if length > index.lengths.get(line.skill, -1)]
    if not losers:
        return
    for plugin, count in counts.items():
        effect = f"Plugins cut or drop the index entries of {plural(len(losers), 'other skill')}"
        cause = f"{options.over_budget}, and {plugin.id} adds {plural(count, 'skill')} to it"
        fix = "Disable the plugins that you do not need, or raise `skills.max_context_tokens`, to 10,000 at most."
        recorder.report(Code.TRUNCATED, plugin.manifest_path, "budget", effect, fix, cause=cause, hint=True)
