"""The index of skills and commands, and the body that is sent when the model loads one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from whatloads import paths
from whatloads.agents.copilot_cli import skill_files
from whatloads.agents.copilot_cli.layout import Layout, UserSettings
from whatloads.agents.copilot_cli.skill_files import SkillDefinition, SkillDetails, Tier
from whatloads.disk.store import Kind
from whatloads.engine import skill_steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, mark_losers, record_skill
from whatloads.engine.problems.files import report_crowded_out
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import HIDING_KEY, send_skill
from whatloads.engine.sources import FileKind
from whatloads.formats.text import js_length
from whatloads.model import Part, Status
from whatloads.wording import series

_INDEX_BUDGET = 15_000
_MAX_RELATED_FILES = 100
_MAX_LISTED_FOLDER_SIZE = 50

_Listing = skill_steps.SkillIndex[SkillDetails]


@dataclass(frozen=True, slots=True)
class _BuiltInSkill:
    name: str
    entry_length: int
    entry_tokens: int


_BUILT_IN_SKILLS = (_BuiltInSkill("customize-cloud-agent", 444, 95), _BuiltInSkill("github-pr-media", 325, 85))


@dataclass(frozen=True, slots=True, eq=False)
class SkillIndex:
    definitions: tuple[SkillDefinition, ...]
    listing: _Listing
    built_in: list[_BuiltInSkill]
    """The built-in skills that are neither replaced nor disabled."""
    parts: list[Part]

    @property
    def catalog(self) -> Catalog[SkillDetails]:
        """All definitions except the commands that lose to a built-in skill."""
        return self.listing.catalog


def build_index(builder: ContextBuilder, layout: Layout) -> SkillIndex:
    definitions: list[SkillDefinition] = []
    for folder in skill_files.find_folders(builder, layout):
        definitions += builder.shared(skill_files.read_folder, folder)
    return builder.shared(_index, tuple(definitions), layout.settings)


def _index(recorder: Recorder, definitions: tuple[SkillDefinition, ...], settings: UserSettings) -> SkillIndex:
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
    enabled = [skill for skill in built_in.values() if skill.name not in settings.disabled_skills]

    listing = skill_steps.SkillIndex(Catalog(skills + commands))
    mark_losers(recorder, listing.catalog, "skill", is_intended=_overrides_from_working_dir)
    in_order: list[SkillDefinition | _BuiltInSkill] = [
        *_listable(recorder, listing, skills, settings),
        *enabled,
        *_listable(recorder, listing, commands, settings),
    ]
    return SkillIndex(definitions, listing, enabled, list(_index_parts(recorder, listing, in_order)))


def _overrides_from_working_dir(loser: SkillDefinition, winner: SkillDefinition) -> bool:
    return winner.details.tier is Tier.WORKING_DIR and loser.details.tier is not Tier.WORKING_DIR


def _listable(
    recorder: Recorder, listing: _Listing, skills: Iterable[SkillDefinition], settings: UserSettings
) -> list[SkillDefinition]:
    """Return the skills that the index holds, in its order. Hidden and disabled ones get their status."""
    listable = []
    for skill in skills:
        if listing.catalog.winner_over(skill):
            continue
        if settings.path and skill.name in settings.disabled_skills:
            why = f"disabledSkills in {recorder.show(settings.path)} names it"
            listing.leave_out(recorder, skill, why, cause=settings.path)
        elif skill.header.values.get(HIDING_KEY) is True:
            line = skill.header.lines[HIDING_KEY]
            listing.leave_out(recorder, skill, f"{HIDING_KEY} is true (line {line})", line=line)
        else:
            listable.append(skill)
    tiers = groupby(listable, lambda skill: skill.details.tier)
    return [skill for _, tier in tiers for skill in sorted(tier, key=lambda skill: skill.name)]


def _index_parts(
    recorder: Recorder, listing: _Listing, skills: list[SkillDefinition | _BuiltInSkill]
) -> Iterator[Part]:
    """Yield whole entries until one passes the budget, and only the names from there on."""
    yield tag("<available_skills>\n")
    room = _INDEX_BUDGET
    separator = "Additional skills available (invoke by name): "
    cut = f"the index is over its budget of {_INDEX_BUDGET:,} characters, so only its name is sent"
    for skill in skills:
        if isinstance(skill, _BuiltInSkill):
            room -= skill.entry_length
            if room >= 0:
                yield placeholder(f"Built-in skill {skill.name}", skill.entry_tokens)
            else:
                yield tag(separator + skill.name)
        else:
            room -= js_length(skill.details.entry)
            if room >= 0:
                yield listing.add(recorder, skill, skill.details.entry)
            else:
                report_crowded_out(recorder, skill.path, _INDEX_BUDGET)
                yield listing.add(recorder, skill, separator + skill.name, cut=cut)
        if room < 0:
            separator = ", "
    yield tag("</available_skills>\n" if room >= 0 else "\n</available_skills>\n")


def use_requested(builder: ContextBuilder, index: SkillIndex) -> list[Part]:
    """Return the bodies of the skills that the scenario uses, and add every skill to the context's list."""
    parts, active = [], set()
    for name in builder.scenario.skills:
        if any(skill.name == name for skill in index.built_in):
            parts.append(placeholder(f"Body of the built-in skill {name}"))
        elif skill := _find_usable(builder, index.listing, name):
            active.add(skill)
            text = skill_files.frame_body(
                skill.name, skill.path, skill.body, _related_files(builder, paths.parent(skill.path))
            )
            reason = "the model loads the skill, which sends its body without front matter."
            parts.append(send_skill(builder, skill, text, reason))
    builder.shared(_record_skills, index, frozenset(active))
    return parts


def _find_usable(builder: ContextBuilder, listing: _Listing, name: str) -> SkillDefinition | None:
    """Return the one listed skill with this name in any letter case. If there is none, add a notice that says why."""
    named = [skill for skill in listing.catalog.winners if skill.name.lower() == name.lower()]
    usable = [skill for skill in named if skill in listing.entries]
    if len(usable) == 1:
        return usable[0]
    if usable:
        names = series(sorted(skill.name for skill in usable))
        builder.notice(f'The model cannot use the skill "{name}": {names} differ only in letter case.')
    elif named:
        listing.explain_unlisted(builder, named[0])
    else:
        builder.unknown_skill(name, (skill.name for skill in listing.entries))
    return None


def _record_skills(recorder: Recorder, index: SkillIndex, active: frozenset[SkillDefinition]) -> None:
    for skill in index.definitions:
        winner, entry = index.catalog.get(skill.name), index.listing.entries.get(skill)
        record_skill(
            recorder,
            skill,
            body=skill.details.framed_body,
            entry=entry.text if entry else "",
            by_model=entry is not None,
            active=skill in active,
            has_folder=skill.details.kind is FileKind.SKILL,
            beaten_by=None if winner is skill else winner,
        )


def _related_files(recorder: Recorder, skill_folder: str) -> str:
    """Return the list of a skill's other files, which comes before its body."""
    files: list[str] = []
    summaries: list[str] = []
    entered = {recorder.disk.real(skill_folder)}
    stack = list(recorder.disk.children(skill_folder))[::-1]
    while stack and len(files) <= _MAX_RELATED_FILES:
        path, kind = stack.pop()
        if kind is not Kind.FOLDER:
            if paths.name(path) != "SKILL.md":
                files.append(path)
        elif paths.name(path) in ("node_modules", ".git") or recorder.disk.real(path) in entered:
            continue
        elif (count := len(recorder.disk.names(path))) > _MAX_LISTED_FOLDER_SIZE:
            summaries.append(f"  - {paths.relative(path, skill_folder)}/ ({count} items)")
        else:
            entered.add(recorder.disk.real(path))
            stack += list(recorder.disk.children(path))[::-1]

    lines = []
    if summaries:
        lines += ["Summarized directories:", *summaries]
    if files:
        lines += ["Related files (use view tool to read):", *(f"  - {path}" for path in files[:_MAX_RELATED_FILES])]
    if len(files) > _MAX_RELATED_FILES:
        lines.append("  ...and more files (listing truncated)")
    return "\n".join(lines) + "\n\n" if lines else ""
