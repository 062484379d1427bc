"""The index of skills and commands, and the body that is sent when the model loads one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from whatloads import paths
from whatloads.agents.copilot_cli import skill_files
from whatloads.agents.copilot_cli.layout import Layout, UserSettings
from whatloads.agents.copilot_cli.skill_files import SkillDefinition, SkillDetails, Tier
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, mark_shadowed, record_skill
from whatloads.engine.problems.files import report_crowded_out
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import FileKind
from whatloads.formats.text import js_length
from whatloads.model import Part, Status
from whatloads.wording import series

_INDEX_BUDGET = 15_000
_HIDING_KEY = "disable-model-invocation"
_MAX_RELATED_FILES = 100
_MAX_LISTED_FOLDER_SIZE = 50


@dataclass(frozen=True, slots=True)
class _BuiltInSkill:
    name: str
    entry_length: int
    entry_tokens: int


_BUILT_IN_SKILLS = (_BuiltInSkill("customize-cloud-agent", 444, 95), _BuiltInSkill("github-pr-media", 325, 85))


@dataclass(frozen=True, slots=True, eq=False)
class SkillIndex:
    definitions: tuple[SkillDefinition, ...]
    catalog: Catalog[SkillDetails]
    """All definitions except the commands that lose to a built-in skill."""
    settings: UserSettings
    built_in: list[_BuiltInSkill]
    """The built-in skills that are neither replaced nor disabled."""
    parts: list[Part] = field(default_factory=list)
    entries: dict[str, str] = field(default_factory=dict)
    """The text in the index for each path that is listed."""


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

    index = SkillIndex(definitions, Catalog(skills + commands), settings, enabled)
    for loser, winner in index.catalog.losers():
        mark_shadowed(recorder, loser, winner)
        # A subfolder's skill overrides the one above it on purpose.
        if loser.details.tier is winner.details.tier or winner.details.tier is not Tier.WORKING_DIR:
            report_namesake(recorder, loser.path, winner.path, "skill")
    _fill(recorder, index, [*_listable(recorder, index, skills), *enabled, *_listable(recorder, index, commands)])
    return index


def _listable(recorder: Recorder, index: SkillIndex, skills: Iterable[SkillDefinition]) -> list[SkillDefinition]:
    """Return the skills that the index holds, in its order. Hidden and disabled ones get their status."""
    listable = []
    for skill in skills:
        if index.catalog.winner_over(skill):
            continue
        if why := _why_unlisted(recorder, skill, index.settings):
            is_disabled = skill.name in index.settings.disabled_skills
            recorder.set_status(
                skill.path,
                Status.EXCLUDED,
                f"{why}, so it is not listed and the model cannot load it.",
                line=None if is_disabled else skill.details.document.header.lines[_HIDING_KEY],
                cause=index.settings.path if is_disabled else None,
                text=skill.details.document.body,
            )
        else:
            listable.append(skill)
    tiers = groupby(listable, lambda skill: skill.details.tier)
    return [skill for _, tier in tiers for skill in sorted(tier, key=lambda skill: skill.name)]


def _why_unlisted(recorder: Recorder, skill: SkillDefinition, settings: UserSettings) -> str | None:
    header = skill.details.document.header
    if settings.path and skill.name in settings.disabled_skills:
        return f"disabledSkills in {recorder.show(settings.path)} names it"
    if header.values.get(_HIDING_KEY) is True:
        return f"{_HIDING_KEY} is true (line {header.lines[_HIDING_KEY]})"
    return None


def _fill(recorder: Recorder, index: SkillIndex, skills: list[SkillDefinition | _BuiltInSkill]) -> None:
    """Add whole entries until one passes the budget, and only the names from there on."""
    index.parts.append(tag("<available_skills>\n"))
    room = _INDEX_BUDGET
    separator = "Additional skills available (invoke by name): "
    for skill in skills:
        room -= skill.entry_length if isinstance(skill, _BuiltInSkill) else js_length(skill.details.entry)
        if room >= 0:
            index.parts.append(_whole_entry(recorder, index, skill))
        else:
            index.parts.append(_name_only(recorder, index, skill, separator))
            separator = ", "
    index.parts.append(tag("</available_skills>\n" if room >= 0 else "\n</available_skills>\n"))


def _whole_entry(recorder: Recorder, index: SkillIndex, skill: SkillDefinition | _BuiltInSkill) -> Part:
    if isinstance(skill, _BuiltInSkill):
        return placeholder(f"Built-in skill {skill.name}", skill.entry_tokens)
    index.entries[skill.path] = skill.details.entry
    reason = "its name and description are in the index; its body is sent when the model loads it."
    recorder.set_status(skill.path, Status.LISTED, reason, text=skill.details.document.body)
    return recorder.entry("Skill index", skill.path, skill.details.entry, skill.name)


def _name_only(recorder: Recorder, index: SkillIndex, skill: SkillDefinition | _BuiltInSkill, separator: str) -> Part:
    text = separator + skill.name
    if isinstance(skill, _BuiltInSkill):
        return tag(text)
    index.entries[skill.path] = text
    cut = f"the index is over its budget of {_INDEX_BUDGET:,} characters, so only its name is sent"
    reason = f"{cut}; the model can still load it."
    recorder.set_status(skill.path, Status.TRUNCATED, reason, text=skill.details.document.body)
    report_crowded_out(recorder, skill.path, _INDEX_BUDGET)
    return recorder.entry("Skill index", skill.path, text, skill.name, cut=cut)


def use_requested(builder: ContextBuilder, index: SkillIndex) -> list[Part]:
    """Return the bodies of the skills that the scenario uses, and add every skill to the context's list."""
    parts, used_paths = [], set()
    for name in builder.scenario.skills:
        if any(skill.name == name for skill in index.built_in):
            parts.append(placeholder(f"Body of the built-in skill {name}"))
        elif skill := _find_usable(builder, index, name):
            used_paths.add(skill.path)
            reason = "the model loads the skill, which sends its body without front matter."
            builder.set_status(skill.path, Status.LOADED, reason)
            related_files = _related_files(builder, paths.parent(skill.path))
            text = skill_files.frame_body(skill.name, skill.path, skill.details.document, related_files)
            parts.append(builder.part("Skills in use", skill.path, text, label=skill.name))
    builder.shared(_record_skills, index, frozenset(used_paths))
    return parts


def _find_usable(builder: ContextBuilder, index: SkillIndex, name: str) -> SkillDefinition | None:
    """Return the one listed skill with this name in any letter case. If there is none, add a notice that says why."""
    named = [skill for skill in index.catalog.winners if skill.name.lower() == name.lower()]
    usable = [skill for skill in named if skill.path in index.entries]
    if len(usable) == 1:
        return usable[0]
    refusal = f'The model cannot load the skill "{name}"'
    if usable:
        builder.notice(f"{refusal}: {series(sorted(skill.name for skill in usable))} differ only in letter case.")
    elif named:
        builder.notice(f"{refusal}: {_why_unlisted(builder, named[0], index.settings)}.", named[0].path)
    else:
        builder.unknown_skill(name, (skill.name for skill in index.catalog.winners if skill.path in index.entries))
    return None


def _record_skills(recorder: Recorder, index: SkillIndex, used_paths: frozenset[str]) -> None:
    for skill in index.definitions:
        winner = index.catalog.get(skill.name)
        record_skill(
            recorder,
            skill,
            body=skill.details.framed_body,
            entry=index.entries.get(skill.path, ""),
            by_model=skill.path in index.entries,
            active=skill.path in used_paths,
            has_folder=skill.details.kind is FileKind.SKILL,
            beaten_by=None if winner is skill else winner,
        )


def _related_files(recorder: Recorder, skill_folder: str) -> str:
    """Return the list of a skill's other files, which comes before its body."""
    files: list[str] = []
    summaries: list[str] = []
    entered: set[str] = set()

    def enter(folder: str) -> None:
        entered.add(recorder.disk.real(folder))
        for path, kind in recorder.disk.children(folder):
            if len(files) > _MAX_RELATED_FILES:
                return
            if kind is not Kind.FOLDER:
                if paths.name(path) != "SKILL.md":
                    files.append(path)
            elif paths.name(path) in ("node_modules", ".git") or recorder.disk.real(path) in entered:
                continue
            elif (count := len(recorder.disk.names(path))) > _MAX_LISTED_FOLDER_SIZE:
                summaries.append(f"  - {paths.relative(path, skill_folder)}/ ({count} items)")
            else:
                enter(path)

    enter(skill_folder)
    lines = []
    if summaries:
        lines += ["Summarized directories:", *summaries]
    if files:
        lines += ["Related files (use view tool to read):", *(f"  - {path}" for path in files[:_MAX_RELATED_FILES])]
    if len(files) > _MAX_RELATED_FILES:
        lines.append("  ...and more files (listing truncated)")
    return "\n".join(lines) + "\n\n" if lines else ""
