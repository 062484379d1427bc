"""Tracks which skills and commands the model and the user know at each turn of a chat."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from whatloads import paths
from whatloads.agents.claude_code import (
    COMMANDS,
    SKILLS,
    bundled_skills,
    definition_files,
    lookup_groups,
    skill_body,
    skill_files,
    skill_listing,
)
from whatloads.agents.claude_code.framing import FileAccess
from whatloads.agents.claude_code.launch import DefinitionFolder, Launch
from whatloads.agents.claude_code.roles import Subagent
from whatloads.agents.claude_code.scope_index import ScopeIndex
from whatloads.agents.claude_code.settings import Origin
from whatloads.agents.claude_code.skill_files import SkillFile, hides_from_model
from whatloads.agents.claude_code.skill_listing import Draft, Listing
from whatloads.agents.claude_code.skill_names import Permissions, SkillNames, qualified
from whatloads.disk.ignore import is_ignored_folder
from whatloads.engine import steps
from whatloads.engine.agent import LookupGroup
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.cost_probe import ScopedFile
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import Source
from whatloads.formats.globs import claude, dialects, gitignore
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import dictionary_order
from whatloads.model import Part, Skill, Status

_HEADING = "The following skills are available for use with the Skill tool:\n\n"
_INDEX_LAYER = "Skill index"


@dataclass(frozen=True, slots=True, eq=False)
class _StartSkills:
    """The skills when a chat starts. All working directories that see the same folders share one."""

    names: SkillNames
    draft: Draft
    scoped: ScopeIndex[SkillFile]
    """The skills that stay unknown until a file matches their `paths`."""
    naming_working_dir: tuple[str, ...]
    """The real paths of the skills whose body differs between working directories."""


class Skills:
    """The skills of one chat. It holds only what that chat changes in the shared `_StartSkills`.

    A read can rename a skill, so each is identified by its real path.
    """

    def __init__(self, builder: ContextBuilder, launch: Launch, why_no_tool: str | None) -> None:
        self._builder = builder
        self._launch = launch
        self._longest_description = skill_listing.longest_description(launch)
        self._start = builder.shared(
            _read_start_skills,
            self._start_folders(lookup_groups.SKILLS, SKILLS),
            self._start_folders(lookup_groups.COMMANDS, COMMANDS),
            Permissions.of(launch, why_no_tool),
            self._longest_description,
        )
        self._names = self._start.names.new_layer()
        self._shared_listing: Listing | None = None
        self._entries: dict[str, str] = {}
        """The lines of the listings that were made for this chat alone."""
        self._matched: set[str] = set()
        self._nested_by_name: dict[str, list[str]] = {}
        self._to_announce: list[str] = []
        self._unreached: list[SkillFile] = []
        self._preloaded: set[str] = set()
        self.sent_bodies: dict[str, str] = {}
        if builder.probe and self._start.scoped.items:
            builder.probe.scoped_files += builder.shared(_for_probe, self._start, builder.working_dir)

    def first_listing(self) -> list[Part]:
        builder, start = self._builder, self._start
        if self._names.permissions.why_no_listing or skill_files.are_disabled(self._launch):
            return []
        bundled = bundled_skills.share(self._launch, self._names.for_model)
        if self._names.changed_paths:  # A mention, or a read before a compaction, has made more skills known.
            entries = self._list([*start.names.to_list, *self._names.to_list], _INDEX_LAYER, spent=bundled.characters)
        else:
            overflow = skill_listing.overflow(builder, self._launch, start.draft, bundled.characters)
            self._shared_listing = builder.shared(skill_listing.send, start.draft, overflow, _INDEX_LAYER, None)
            entries = list(self._shared_listing.parts)
        return [*self._announce(_INDEX_LAYER), tag(_HEADING), *entries, placeholder("Bundled skills", bundled.tokens)]

    def listing_of_new(self, access: FileAccess) -> list[Part]:
        """List the skills that have become known since the last listing."""
        entries = self._list(self._names.to_list, access.layer, trigger=access.path)
        return [*self._announce(access.layer, access.path), tag(_HEADING), *entries] if entries else []

    def discover(self, path: str) -> None:
        """Make known the skills whose `paths` match a file that is read, and those of the folders on its way."""
        builder, names = self._builder, self._names
        first_new = len(names.to_list)
        if not (builder.probe and builder.probe.skips_scoped_files):
            self._add_matching(paths.relative(path, builder.working_dir))
        nested = []
        for folder in reversed(paths.between(builder.working_dir, path)):
            for skill in self._skills_below(folder):
                if names.is_new_file(builder, skill):
                    self._add_nested(skill)
                    nested.append(skill.real_path)
        names.assign_aliases(names.to_list[first_new:])
        names.to_list[first_new:] = sorted(names.to_list[first_new:], key=_later_listing_order)
        due = {skill.real_path for skill in names.to_list}
        self._to_announce += [real_path for real_path in nested if real_path in due]

    def preview(self, folder: str) -> None:
        """Give a status to the skills that a read in a folder would make known."""
        builder = self._builder
        if not builder.disk.kind(paths.child(folder, SKILLS.folder)):
            return
        for skill in self._skills_below(folder):
            if skill.real_path not in self._names.files:
                self._unreached.append(skill)
                reason = f"it is listed once a file under {builder.show(folder)}/ is read or mentioned."
                builder.set_status(skill.path, Status.WAITING, reason, text=skill.details.body)
                if why_not := self._names.permissions.why_no_listing:
                    builder.set_status(skill.path, Status.EXCLUDED, f"{why_not}.", text=skill.details.body)

    def typed(self, name: str) -> SkillFile | None:
        """Return the skill that the user gets by typing `/name`, or say why there is none."""
        names = self._names
        skill = names.for_user.get(name) or names.aliases.get(name) or self._of_plugin_by_name_field(name)
        why_not = names.permissions.why_not_for_user(skill) if skill else None
        return self._usable(name, skill, why_not, names.for_user)

    def asked_for(self, name: str) -> SkillFile | None:
        """Return the skill that the model gets from the Skill tool, or say why there is none."""
        names = self._names
        skill = names.for_model.get(name) or names.aliases.get(name) or names.for_user.get(name)
        why_not = names.permissions.why_not_for_model(skill) if skill else None
        return self._usable(name, skill, why_not, names.for_model)

    def named_by(self, subagent: Subagent, name: str) -> SkillFile | None:
        """Return the skill that an item of a subagent's `skills` means. A plugin's subagent may omit its prefix."""
        names, candidates = self._names, [name]
        if subagent.details.origin is Origin.PLUGIN:
            candidates.append(f"{subagent.details.owner}:{name}")
        for candidate in candidates:
            if skill := names.for_model.get(candidate) or names.for_user.get(candidate) or names.aliases.get(candidate):
                return skill
        return None

    def preload(self, subagent: Subagent, name: str) -> SkillFile | None:
        """Return a skill that a dispatched subagent starts with, or say why it is skipped."""
        skill = self.named_by(subagent, name)
        if skill and not hides_from_model(skill.header):
            self._preloaded.add(skill.real_path)
            return skill
        why_not = "it has disable-model-invocation" if skill else "no skill of that name is known"
        line = subagent.header.lines["skills"]
        self._builder.notice(f'The skill "{name}" is not preloaded: {why_not}.', subagent.path, line)
        return None

    def skip_announcements(self) -> None:
        """The next listing starts a chat, so the skills that are known by then are not named as new."""
        self._to_announce = []

    def is_listed(self, skill: SkillFile) -> bool:
        return not self._names.permissions.why_not_listed(skill)

    def active(self) -> list[SkillFile]:
        """Return the skills whose bodies are in the prompt."""
        return [self._names.files[path] for path in dict.fromkeys((*self.sent_bodies, *sorted(self._preloaded)))]

    def all_files(self) -> list[SkillFile]:
        return [*self._names.files.values(), *self._unreached]

    def winner_over(self, skill: SkillFile) -> SkillFile | None:
        return self._names.beaten_by.get(skill.real_path)

    def record(self) -> None:
        """Describe every skill as it stands at the end of the chat."""
        builder, start = self._builder, self._start
        if self._matched:
            _mark_waiting(builder, start, frozenset(self._matched))
        else:
            builder.shared(_mark_waiting, start, frozenset[str]())
        described = dict(builder.shared(_describe_start_skills, start, self._shared_listing))
        shared_entries = self._shared_listing.entries if self._shared_listing else {}
        active = dict.fromkeys(skill.real_path for skill in self.active())
        for real_path in (*self._names.changed_paths, *self._entries, *active, *start.naming_working_dir):
            entry = self._entries.get(real_path) or shared_entries.get(real_path, "")
            skill = _describe(builder, self._names, self._names.files[real_path], entry, builder.working_dir)
            described[real_path] = replace(skill, active=real_path in active)
        builder.skills += described.values()
        builder.skills += [_describe(builder, self._names, skill, "", builder.working_dir) for skill in self._unreached]

    def _of_plugin_by_name_field(self, name: str) -> SkillFile | None:
        """The user may leave out a plugin's prefix, but only before the `name` of a skill's front matter."""
        skills = (skill for skill in self._names.for_user.values() if skill.location.plugin)
        return next((skill for skill in skills if skill.alias == f"{skill.location.owner}:{name}"), None)

    def _start_folders(self, group: LookupGroup, source: Source) -> tuple[DefinitionFolder, ...]:
        folders = self._launch.definition_folders(self._builder, source)
        existing = definition_files.existing(self._builder, group, source, folders)
        return tuple(skill_files.with_switches(self._launch, existing))

    def _skills_below(self, folder: str) -> list[SkillFile]:
        builder = self._builder
        location = DefinitionFolder(Origin.PROJECT, paths.child(folder, SKILLS.folder))
        if not builder.record_lookup(lookup_groups.ATTACHMENT.title, location.path, SKILLS.names):
            return []
        (location,) = skill_files.with_switches(self._launch, [location])
        skills = builder.shared(skill_files.read_skills, location)
        if not skills or not is_ignored_folder(builder.disk, folder):
            return skills
        for skill in skills:
            reason = f"git ignores {builder.show(folder)}/, so a read finds no skills there."
            builder.set_status(skill.path, Status.EXCLUDED, reason)
        return []

    def _add_matching(self, relative_path: str) -> None:
        for skill in self._start.scoped.candidates(relative_path):
            try:
                if skill.real_path not in self._matched and gitignore.claude_match(tuple(skill.scope), relative_path):
                    self._matched.add(skill.real_path)
                    self._names.add(self._builder, skill, is_late=True)
            except GlobError as error:
                steps.give_up(self._builder, skill.path, skill.scope_line, error)

    def _add_nested(self, skill: SkillFile) -> None:
        builder, names = self._builder, self._names
        namesakes = self._nested_by_name.setdefault(skill.name, [])
        if len(namesakes) == 1 and (earlier := names.files[namesakes[0]]).name == skill.name:
            # Two nested skills of one name both lose it, and the first is listed again.
            names.remove(earlier)
            names.add(builder, qualified(earlier, self._nested_folder(earlier), "from"))
        folder = self._nested_folder(skill)
        if skill.name in names.for_user:
            skill = qualified(skill, folder, "scoped to")
        elif namesakes:
            skill = qualified(skill, folder, "from")
        else:
            skill = replace(skill, remark=f" (from {folder}/{SKILLS.folder})")
        namesakes.append(skill.real_path)
        names.add(builder, skill)

    def _nested_folder(self, skill: SkillFile) -> str:
        return paths.relative(skill.folder.removesuffix(f"/{SKILLS.folder}"), self._builder.working_dir)

    def _list(self, skills: list[SkillFile], layer: str, *, spent: int = 0, trigger: str | None = None) -> list[Part]:
        draft = skill_listing.draft(self._names, skills, self._longest_description)
        overflow = skill_listing.overflow(self._builder, self._launch, draft, spent)
        listing = skill_listing.send(self._builder, draft, overflow, layer, trigger)
        self._entries.update(listing.entries)
        self._names.to_list = []
        return list(listing.parts)

    def _announce(self, layer: str, trigger: str | None = None) -> list[Part]:
        skills = [self._names.files[real_path] for real_path in self._to_announce]
        self._to_announce = []
        return skill_listing.announcement(self._builder, skills, layer, trigger)

    def _usable(
        self, name: str, skill: SkillFile | None, why_not: str | None, known: Iterable[str]
    ) -> SkillFile | None:
        if skill and not why_not:
            return skill
        if not skill:
            waiting = (other for other in self._start.scoped.items if other.real_path not in self._matched)
            skill = next((other for other in waiting if other.name == name), None)
            why_not = "it is unknown until a file that matches its paths is read"
        if skill:
            self._builder.notice(f'The skill "{name}" cannot be used this way: {why_not}.', skill.path)
        else:
            self._builder.unknown_skill(name, known)
        return None


def _read_start_skills(
    recorder: Recorder,
    skill_folders: tuple[DefinitionFolder, ...],
    command_folders: tuple[DefinitionFolder, ...],
    permissions: Permissions,
    longest_description: int,
) -> _StartSkills:
    skills = [skill for folder in skill_folders for skill in skill_files.read_skills(recorder, folder)]
    commands = [command for folder in command_folders for command in skill_files.read_commands(recorder, folder)]
    strongest_first = [skill for skill in (*skills, *commands) if not skill.location.plugin]
    strongest_first += [*_of_plugins(commands), *_of_plugins(skills)]
    names, scoped = SkillNames(permissions), []
    for skill in strongest_first:
        if not names.is_new_file(recorder, skill):
            continue
        if skill.is_command or skill.location.plugin or not skill.details.scope:
            names.add(recorder, skill)
        elif isinstance(skill.details.scope, GlobError):
            steps.give_up(recorder, skill.path, skill.scope_line, skill.details.scope)
        else:
            scoped.append(skill)
    names.to_list.sort(key=_first_listing_order)
    names.assign_aliases(names.to_list)
    return _StartSkills(
        names=names,
        draft=skill_listing.draft(names, names.to_list, longest_description),
        scoped=ScopeIndex(scoped, (skill.scope for skill in scoped)),
        naming_working_dir=tuple(path for path, skill in names.files.items() if skill_body.may_name_working_dir(skill)),
    )


def _of_plugins(skills: list[SkillFile]) -> Iterator[SkillFile]:
    """Yield those that plugins give. Their folders keep their order, and the skills of each are sorted by name."""
    for location, its_skills in groupby(skills, lambda skill: skill.location):
        if location.plugin:
            yield from sorted(its_skills, key=lambda skill: dictionary_order(skill.name))


def _first_listing_order(skill: SkillFile) -> tuple[int, object]:
    """Skills keep their order. After them come the commands by name, the renamed skills, and the plugins."""
    if skill.location.origin is Origin.PLUGIN:
        return 3, not skill.is_command
    if skill.is_command:
        return 1, dictionary_order(skill.name)
    return (2, 0) if skill.remark else (0, 0)


def _later_listing_order(skill: SkillFile) -> tuple[object, str]:
    """Skills that a read makes known are listed by their folder's name, and namesakes by where they lie."""
    return dictionary_order(steps.folder_name(skill.path)), skill.name.rpartition(":")[0]


def _for_probe(_recorder: Recorder, start: _StartSkills, working_dir: str) -> list[ScopedFile]:
    scoped_files = []
    for skill in start.scoped.items:
        patterns = tuple(claude.patterns(skill.header.values.get("paths")))
        scoped_files.append(ScopedFile(skill.path, dialects.CLAUDE, patterns, working_dir, None))
    return scoped_files


def _mark_waiting(recorder: Recorder, start: _StartSkills, matched: frozenset[str]) -> None:
    for skill in start.scoped.items:
        if skill.real_path not in matched:
            patterns, line = steps.quoted(skill.scope.values()), skill.scope_line
            reason = f"it is listed once a file that matches paths {patterns} (line {line}) is read."
            recorder.set_status(skill.path, Status.WAITING, reason, line=line, text=skill.details.body)
            if why_not := start.names.permissions.why_no_listing:
                recorder.set_status(skill.path, Status.EXCLUDED, f"{why_not}.", text=skill.details.body)


def _describe_start_skills(recorder: Recorder, start: _StartSkills, listing: Listing | None) -> Mapping[str, Skill]:
    """The working directory is left blank here. Each chat describes the skills that name it again."""
    entries = listing.entries if listing else {}
    return {
        real_path: _describe(recorder, start.names, skill, entries.get(real_path, ""), working_dir="")
        for real_path, skill in start.names.files.items()
    }


def _describe(recorder: Recorder, names: SkillNames, skill: SkillFile, entry: str, working_dir: str) -> Skill:
    winner = names.beaten_by.get(skill.real_path)
    return Skill(
        skill.name,
        recorder.show(skill.path),
        recorder.show(skill.folder),
        skill.description,
        entry=entry,
        body=skill_body.render(skill, "", working_dir),
        has_folder=skill.has_folder,
        by_model=names.for_model.get(skill.name) is skill and not names.permissions.why_not_for_model(skill),
        by_typing=names.for_user.get(skill.name) is skill and not names.permissions.why_not_for_user(skill),
        shadowed_by=recorder.show(winner.path) if winner else None,
    )
