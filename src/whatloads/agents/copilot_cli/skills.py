"""The index of skills and commands."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby

from whatloads.agents.copilot_cli import skill_files
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.agents.copilot_cli.plugin_manifest import Plugin
from whatloads.agents.copilot_cli.settings import Entry
from whatloads.agents.copilot_cli.skill_files import SkillDefinition, SkillDetails, Tier
from whatloads.engine import skill_steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, mark_losers
from whatloads.engine.disabled_names import note_near_misses
from whatloads.engine.interactive import is_interactive
from whatloads.engine.problems import authors
from whatloads.engine.problems.files import report_crowded_out
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import HIDING_KEY
from whatloads.engine.sources import FileKind
from whatloads.formats.text import js_length
from whatloads.model import Code, Part, Status

_INDEX_BUDGET = 15_000
_NAMES_BUDGET = 5_000
"""The longest that the line of bare names can be, with its opening words."""
_NAMES_OPENING = "Additional skills available (invoke by name): "

_Listing = skill_steps.SkillIndex[SkillDetails]


@dataclass(frozen=True, slots=True)
class _BuiltInSkill:
    name: str
    entry_length: int
    entry_tokens: int


_BUILT_IN_SKILLS = (_BuiltInSkill("customize-cloud-agent", 444, 95), _BuiltInSkill("github-pr-media", 325, 85))
_AnySkill = SkillDefinition | _BuiltInSkill


@dataclass(frozen=True, slots=True, eq=False)
class SkillIndex:
    definitions: tuple[SkillDefinition, ...]
    listing: _Listing
    built_in: list[_BuiltInSkill]
    """The built-in skills that are neither replaced nor disabled."""
    why_disabled: dict[str, str]
    """A clause for each name that a setting disables."""
    parts: list[Part]
    loadable: frozenset[SkillDefinition] = frozenset()
    """The skills that the model gets if it asks, including those for which the index has no room."""

    @property
    def catalog(self) -> Catalog[SkillDetails]:
        """All definitions except the commands that lose to a built-in skill."""
        return self.listing.catalog


def build_index(builder: ContextBuilder, layout: Layout, plugins: list[Plugin], why_no_tool: str | None) -> SkillIndex:
    """`why_no_tool` says why a subagent lacks the tool that loads skills, if it does."""
    definitions: list[SkillDefinition] = []
    for folder in skill_files.find_folders(builder, layout, plugins):
        definitions += builder.shared(skill_files.read_folder, folder)
    disabled = layout.user_settings.disabled_skills + layout.project_settings.disabled_skills
    can_type = is_interactive(builder) and not builder.chat_kind.subagent
    return builder.shared(_index, tuple(definitions), disabled, can_type, why_no_tool)


def _index(
    recorder: Recorder,
    definitions: tuple[SkillDefinition, ...],
    disabled: tuple[Entry, ...],
    can_type: bool,
    why_no_tool: str | None,
) -> SkillIndex:
    definitions = _keep_plugins_apart(recorder, definitions)
    # A skill beats a built-in skill of its name, and a built-in skill beats a command.
    skills = [skill for skill in definitions if skill.details.kind is FileKind.SKILL]
    skill_names = {skill.name for skill in skills}
    built_in = {skill.name: skill for skill in _BUILT_IN_SKILLS if skill.name not in skill_names}
    commands = []
    for command in definitions[len(skills) :]:
        if command.name in built_in:
            recorder.set_status(command.path, Status.SHADOWED, f'a built-in skill has the same name, "{command.name}".')
        else:
            commands.append(command)
    disabled_in = dict(disabled)
    enabled = [skill for skill in built_in.values() if skill.name not in disabled_in]

    catalog = Catalog(skills + commands)
    for name, file in disabled:
        note_near_misses(recorder, file, "disabledSkills", name, catalog)
    typed_names: set[str] = set()
    if can_type:
        invocable = (skill for skill in catalog.winners if skill.header.values.get("user-invocable") is not False)
        typed_names = {skill.name for skill in invocable} - disabled_in.keys()
    listing = skill_steps.SkillIndex(catalog, typed_names)
    mark_losers(recorder, listing.catalog, "skill", is_intended=_overrides_from_working_dir)
    _report_lost_plugin_skills(recorder, catalog)
    in_order: list[_AnySkill] = [
        *_listable(recorder, listing, skills, disabled_in),
        *enabled,
        *_listable(recorder, listing, commands, disabled_in),
    ]
    why_disabled = {name: _why_disabled(recorder, file) for name, file in disabled}
    if why_no_tool:
        for skill in catalog.winners:
            listing.leave_out(recorder, skill, why_no_tool)
        return SkillIndex(definitions, listing, [], why_disabled, [])
    parts = list(_index_parts(recorder, listing, in_order))
    loadable = frozenset(skill for skill in in_order if not isinstance(skill, _BuiltInSkill))
    return SkillIndex(definitions, listing, enabled, why_disabled, parts, loadable)


def _keep_plugins_apart(recorder: Recorder, definitions: tuple[SkillDefinition, ...]) -> tuple[SkillDefinition, ...]:
    """Skills of one name from several plugins each get a prefix, unless a skill from elsewhere beats them all."""
    by_name: dict[str, list[SkillDefinition]] = {}
    for skill in definitions:
        if skill.details.kind is FileKind.SKILL:
            by_name.setdefault(skill.name, []).append(skill)
    renamed: dict[SkillDefinition, SkillDefinition] = {}
    for first, *others in by_name.values():
        rivals = [skill for skill in others if skill.details.plugin != first.details.plugin]
        if first.details.plugin is None or not rivals:
            continue
        renamed |= {skill: skill_files.with_plugin_prefix(skill) for skill in (first, *others)}
        for skill in rivals:
            if skill.description == first.description:
                effect, cause = "This skill is listed twice", f"the plugin {first.details.plugin} has it too"
                fix = "Turn one of the two plugins off."
                recorder.report(
                    Code.DUPLICATE_TEXT, skill.path, "plugin", effect, fix, cause=cause, hint=True, related=first.path
                )
    return tuple(renamed.get(skill, skill) for skill in definitions)


def _report_lost_plugin_skills(recorder: Recorder, catalog: Catalog[SkillDetails]) -> None:
    """A project may override a personal skill on purpose, but it hardly knows the names in someone's plugins."""
    for loser, winner in catalog.losers():
        if loser.details.plugin and loser.body != winner.body:
            shown = recorder.show(winner.path)
            effect, cause = "The model never gets this skill", f"{shown} has the same name and takes precedence"
            fix = f"Rename {shown} if both are needed."
            recorder.report(
                Code.SHADOWED, loser.path, f"by:{shown}", effect, fix, cause=cause, hint=True, related=winner.path
            )


def _why_disabled(recorder: Recorder, settings_file: str) -> str:
    return f"disabledSkills in {recorder.show(settings_file)} names it"


def _overrides_from_working_dir(loser: SkillDefinition, winner: SkillDefinition) -> bool:
    return winner.details.tier is Tier.WORKING_DIR and loser.details.tier is not Tier.WORKING_DIR


def _listable(
    recorder: Recorder, listing: _Listing, skills: Iterable[SkillDefinition], disabled_in: dict[str, str]
) -> list[SkillDefinition]:
    """Return the skills that the index holds, in its order. Hidden and disabled ones get their status."""
    listable = []
    for skill in skills:
        if listing.catalog.winner_over(skill):
            continue
        if settings_file := disabled_in.get(skill.name):
            listing.leave_out(recorder, skill, _why_disabled(recorder, settings_file), cause=settings_file)
        elif skill.header.values.get(HIDING_KEY) is True:
            line = skill.header.lines[HIDING_KEY]
            listing.leave_out(recorder, skill, f"{HIDING_KEY} is true (line {line})", line=line)
        else:
            listable.append(skill)
    tiers = groupby(listable, lambda skill: skill.details.tier)
    return [skill for _, tier in tiers for skill in sorted(tier, key=lambda skill: skill.name)]


def _index_parts(recorder: Recorder, listing: _Listing, skills: list[_AnySkill]) -> Iterator[Part]:
    """Yield whole entries until one passes the budget, and only the names from there on."""
    yield tag("<available_skills>\n")
    described = _how_many_fit(map(_entry_length, skills), _INDEX_BUDGET)
    taken_by_plugins = 0
    for skill in skills[:described]:
        if isinstance(skill, _BuiltInSkill):
            yield placeholder(f"Built-in skill {skill.name}", skill.entry_tokens)
            continue
        if skill.details.plugin:
            taken_by_plugins += _entry_length(skill)
        yield listing.add(recorder, skill, skill.details.entry)
    if rest := skills[described:]:
        yield from _bare_names(recorder, listing, rest, _why_only_named(taken_by_plugins))
    yield tag("\n</available_skills>\n" if rest else "</available_skills>\n")


def _bare_names(recorder: Recorder, listing: _Listing, skills: list[_AnySkill], why_cut: str) -> Iterator[Part]:
    """Yield the names that fit on one line, and the number of the others."""
    names = [f"{', ' if position else _NAMES_OPENING}{skill.name}" for position, skill in enumerate(skills)]
    named = _how_many_fit(map(js_length, names), _NAMES_BUDGET)
    for skill, name in zip(skills[:named], names, strict=False):
        if isinstance(skill, _BuiltInSkill):
            yield tag(name)
        else:
            report_crowded_out(recorder, skill.path, _INDEX_BUDGET)
            yield listing.add(recorder, skill, name, cut=why_cut)
    if unnamed := skills[named:]:
        yield tag(f"... and {len(unnamed)} more")
    for skill in unnamed:
        if not isinstance(skill, _BuiltInSkill):
            _leave_unnamed(recorder, listing, skill)


def _leave_unnamed(recorder: Recorder, listing: _Listing, skill: SkillDefinition) -> None:
    cause = f"the index is full, and so is its line of bare names at {_NAMES_BUDGET:,} characters"
    listing.leave_out(recorder, skill, cause)
    effect, fix = "The model is not told about this skill", "Remove or disable some skills."
    authors.report(recorder, Code.SKILL_DROPPED, skill.path, "budget", effect, fix, cause=cause)


def _entry_length(skill: _AnySkill) -> int:
    return skill.entry_length if isinstance(skill, _BuiltInSkill) else js_length(skill.details.entry)


def _how_many_fit(lengths: Iterable[int], budget: int) -> int:
    return sum(total <= budget for total in accumulate(lengths))


def _why_only_named(taken_by_plugins: int) -> str:
    share = f", of which plugins take {taken_by_plugins:,}" if taken_by_plugins else ""
    return f"the index is over its budget of {_INDEX_BUDGET:,} characters{share}, so only its name is sent"
