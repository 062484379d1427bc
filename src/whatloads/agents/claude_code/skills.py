"""Which skills and commands the model and the user know at each turn, and under which names."""

from whatloads import paths
from whatloads.agents.claude_code import ladder, shelves, skill_body, skill_files, skill_listing
from whatloads.agents.claude_code.framing import Visit
from whatloads.agents.claude_code.launch import Launch, Shelf
from whatloads.agents.claude_code.skill_files import Frozen, SkillFile
from whatloads.agents.claude_code.subagents import Team
from whatloads.disk.ignore import is_ignored_folder
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.cost_probe import ScopedFile
from whatloads.formats.globs import claude, dialects, gitignore
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import dictionary_order
from whatloads.model import Part, Skill, Status

_HEADING = "The following skills are available for use with the Skill tool:\n\n"

_Fate = tuple[str, bool, bool, bool, str | None]


class Skills:
    def __init__(self, builder: ContextBuilder, launch: Launch, team: Team) -> None:
        self._builder = builder
        self._launch = launch
        self._no_tool = team.no_skill_tool
        self._denials = list(launch.settings.denials("Skill"))
        self._all: dict[str, SkillFile] = {}
        """Every file met, by its real path."""
        self._for_model: dict[str, SkillFile] = {}
        self._for_user: dict[str, SkillFile] = {}
        self._second_names: dict[str, SkillFile] = {}
        self._scoped: list[SkillFile] = []
        self._nested: dict[str, list[SkillFile]] = {}
        self._unlisted: list[SkillFile] = []
        """Known to the model, and due in the next listing."""
        self._unannounced: list[SkillFile] = []
        self._entries: dict[SkillFile, str] = {}
        self.winners: dict[SkillFile, SkillFile] = {}
        self._unreached: list[SkillFile] = []
        self.used: dict[SkillFile, str] = {}
        """With the text that was sent."""

        for skill in filter(self._is_new, skill_files.at_start(builder, launch)):
            if skill.is_command or not skill.definition.scope:
                self._admit(skill)
            else:
                self._await_match(skill)
        self._unlisted.sort(key=_listing_order)
        self._settle_second_names(self._unlisted)

    def listing(self) -> list[Part]:
        if self._no_tool or self._builder.options.get("disable-slash-commands") == "true":
            return []
        parts = self._list("Skill index", skill_listing.BUNDLED_CHARACTERS)
        return [*self._announce("Skill index"), tag(_HEADING), *parts, placeholder("Bundled skills", 1526)]

    def listing_of_new(self, visit: Visit) -> list[Part]:
        parts = self._list(visit.layer, 0, visit.path)
        return [*self._announce(visit.layer, visit.path), tag(_HEADING), *parts] if parts else []

    def discover(self, path: str, folders: list[str]) -> None:
        """A read makes known the skills of the folders on its way, and those whose paths it matches."""
        builder = self._builder
        first_new = len(self._unlisted)
        for skill in [] if builder.probe and builder.probe.skips_scoped_files else list(self._scoped):
            scope = skill.definition.scope
            try:
                if isinstance(scope, dict) and gitignore.claude_match(
                    tuple(scope), paths.relative(path, builder.working_dir)
                ):
                    self._scoped.remove(skill)
                    self._admit(skill, is_late=True)
            except GlobError as error:
                steps.give_up(builder, skill.path, skill.definition.header.lines.get("paths"), error)
        nested = []
        for folder in reversed(folders):
            for skill in filter(self._is_new, self._skills_below(folder)):
                self._admit_nested(skill, paths.relative(folder, builder.working_dir))
                nested.append(skill)
        self._settle_second_names(self._unlisted[first_new:])
        self._unlisted[first_new:] = sorted(self._unlisted[first_new:], key=skill_listing.late_order)
        self._unannounced += [skill for skill in nested if skill in self._unlisted]

    def await_read(self, folder: str) -> None:
        builder = self._builder
        for skill in self._skills_below(folder) if builder.disk.kind(f"{folder}/.claude/skills") else ():
            if builder.disk.real(skill.path) not in self._all:
                self._unreached.append(skill)
                reason = f"it is listed once a file under {builder.show(folder)}/ is read or mentioned."
                builder.set_status(skill.path, Status.WAITING, reason, text=skill.definition.body)

    def typed(self, name: str) -> SkillFile | None:
        skill = self._for_user.get(name) or self._second_names.get(name)
        return self._usable(name, skill, self._why_not_typed(skill) if skill else None, self._for_user)

    def asked_for(self, name: str) -> SkillFile | None:
        skill = self._for_model.get(name) or self._second_names.get(name) or self._for_user.get(name)
        return self._usable(name, skill, self._why_not_asked_for(skill) if skill else None, self._for_model)

    def met(self) -> list[SkillFile]:
        return [*self._all.values(), *self._unreached]

    def record(self) -> None:
        builder = self._builder
        for skill in self._scoped:
            line = skill.definition.header.lines.get("paths")
            patterns = steps.quoted(skill.definition.scope.values()) if isinstance(skill.definition.scope, dict) else ""
            reason = f"it is listed once a file that matches paths {patterns} (line {line}) is read."
            builder.set_status(skill.path, Status.WAITING, reason, line=line, text=skill.definition.body)
        if not builder.only_counted:
            builder.once(
                _record, skill_files.freeze(met := self.met()), tuple(map(self._fate, met)), builder.working_dir
            )

    def _fate(self, skill: SkillFile) -> _Fate:
        by_model = self._for_model.get(skill.name) is skill and not self._why_not_asked_for(skill)
        by_typing = self._for_user.get(skill.name) is skill and not self._why_not_typed(skill)
        winner = self.winners.get(skill)
        return self._entries.get(skill, ""), by_model, by_typing, skill in self.used, winner.path if winner else None

    def _is_new(self, skill: SkillFile) -> bool:
        builder = self._builder
        first = self._all.setdefault(builder.disk.real(skill.path), skill)
        if first.path != skill.path:
            builder.set_status(
                skill.path, Status.SHADOWED, f"it is the same file as {builder.show(first.path)}.", cause=first.path
            )
        return first is skill

    def _await_match(self, skill: SkillFile) -> None:
        if isinstance(error := skill.definition.scope, GlobError):
            steps.give_up(self._builder, skill.path, skill.definition.header.lines.get("paths"), error)
        else:
            self._scoped.append(skill)
            if self._builder.probe:
                patterns = tuple(claude.patterns(skill.definition.header.values.get("paths")))
                self._builder.probe.scoped_files.append(
                    ScopedFile(skill.path, dialects.CLAUDE, patterns, self._builder.working_dir, None)
                )

    def _skills_below(self, folder: str) -> list[SkillFile]:
        builder = self._builder
        shelf = Shelf("project", f"{folder}/.claude/skills")
        found = skill_files.skills_on(builder, self._launch, shelf, ladder.ATTACHMENT.title)
        if not found or not is_ignored_folder(builder.disk, folder):
            return found
        for skill in found:
            builder.set_status(
                skill.path, Status.EXCLUDED, f"git ignores {builder.show(folder)}/, so a read finds no skills there."
            )
        return []

    def _admit(self, skill: SkillFile, *, is_late: bool = False) -> None:
        builder = self._builder
        if skill.shelf.source == "added" and not skill.is_command and skill.name in self._for_user:
            _set_apart(skill, skill.shelf.owner, "scoped to")
        first = self._for_user.setdefault(skill.name, skill)
        # A skill that hides from the model keeps its name only against a typed command.
        winner = (
            first
            if skill.hides_from_model or (is_late and first is not skill)
            else self._for_model.setdefault(skill.name, skill)
        )
        if winner is not skill:
            why = "is known already" if is_late else shelves.why_beaten(winner.shelf, skill.shelf)
            why = "a skill beats a command" if skill.is_command and not winner.is_command else why
            steps.shadow(builder, skill.path, winner.path, skill.name, why)
            self.winners[skill] = winner
        elif why_not := self._why_unlisted(skill):
            typed = f"; typing /{skill.name} still sends it" * (not self._why_not_typed(skill))
            builder.set_status(
                skill.path, Status.EXCLUDED, f"{why_not}, so it is not listed{typed}.", text=skill.definition.body
            )
        else:
            self._unlisted.append(skill)

    def _admit_nested(self, skill: SkillFile, folder: str) -> None:
        name = skill.name
        namesakes = self._nested.setdefault(name, [])
        if len(namesakes) == 1 and (earlier := namesakes[0]).name == name:
            # Two nested skills of one name both lose it, and the first is listed again.
            self._for_model.pop(name, None)
            self._for_user.pop(name, None)
            self._second_names.pop(earlier.second_name or "", None)
            self._unlisted = [other for other in self._unlisted if other is not earlier]
            _set_apart(
                earlier,
                paths.relative(earlier.shelf.folder.removesuffix("/.claude/skills"), self._builder.working_dir),
                "from",
            )
            self._admit(earlier)
        if namesakes or name in self._for_user:
            _set_apart(skill, folder, "scoped to" if name in self._for_user else "from")
        else:
            skill.remark = f" (from {folder}/.claude/skills)"
        namesakes.append(skill)
        self._admit(skill)

    def _settle_second_names(self, skills: list[SkillFile]) -> None:
        for skill in (*skills, *self._for_user.values()):
            name = skill.second_name
            if name and (name in self._for_user or self._second_names.setdefault(name, skill) is not skill):
                skill.second_name = None

    def _announce(self, layer: str, trigger: str | None = None) -> list[Part]:
        due, self._unannounced = self._unannounced, []
        return skill_listing.announcement(self._builder, due, layer, trigger)

    def _list(self, layer: str, spent: int, trigger: str | None = None) -> list[Part]:
        due, self._unlisted = self._unlisted, []
        parts = skill_listing.entries(self._builder, self._launch, due, layer, spent, trigger)
        self._entries.update(zip(due, (part.text for part in parts), strict=True))
        return parts

    def _why_unlisted(self, skill: SkillFile) -> str | None:
        if skill.hides_from_model:
            return f"disable-model-invocation is on (line {skill.definition.header.lines['disable-model-invocation']})"
        return self._override(skill, "off", "user-invocable-only") or self._no_tool

    def _why_not_asked_for(self, skill: SkillFile) -> str | None:
        for argument, file in self._denials:
            rule = (argument or "").removeprefix("/")
            if rule == skill.name or (rule.endswith((":*", " *")) and skill.name.startswith(rule[:-2])):
                return f"{file.name} denies Skill({argument})"
        return self._why_unlisted(skill)

    def _why_not_typed(self, skill: SkillFile) -> str | None:
        return "user-invocable is false" if skill.hides_from_user else self._override(skill, "off")

    def _override(self, skill: SkillFile, *values: str) -> str | None:
        if (value := self._launch.skill_overrides.get(skill.name)) not in values:
            return None
        return f'skillOverrides in {self._launch.settings.who_sets("skillOverrides", skill.name)} sets it to "{value}"'

    def _usable(
        self, name: str, skill: SkillFile | None, why_not: str | None, known: dict[str, SkillFile]
    ) -> SkillFile | None:
        if skill and not why_not:
            return skill
        if not skill and (skill := next((other for other in self._scoped if other.name == name), None)):
            why_not = "it is unknown until a file that matches its paths is read"
        if skill:
            self._builder.notice(f'The skill "{name}" cannot be used this way: {why_not}.', skill.path)
        else:
            self._builder.unknown_skill(name, known)
        return None


def _record(builder: ContextBuilder, skills: Frozen, fates: tuple[_Fate, ...], start: str) -> None:
    for skill, (entry, by_model, by_typing, active, winner) in zip(skill_files.thaw(skills), fates, strict=True):
        builder.skills.append(
            Skill(
                skill.name,
                builder.show(skill.path),
                builder.show(skill.shelf.folder),
                skill.description,
                entry=entry,
                body=skill_body.render(skill, "", start),
                has_folder=skill.has_folder,
                by_model=by_model,
                by_typing=by_typing,
                active=active,
                shadowed_by=winner and builder.show(winner),
            )
        )


def _set_apart(skill: SkillFile, folder: str, relation: str) -> None:
    skill.name, skill.second_name = f"{folder}:{skill.name}", None
    skill.remark = f" ({relation} {folder}/)"


def _listing_order(skill: SkillFile) -> tuple[int, object]:
    """Skills keep their order; then come the commands by name, renamed skills, and plugins."""
    if skill.shelf.source == "plugin":
        return 3, not skill.is_command
    return (1, dictionary_order(skill.name)) if skill.is_command else (2 * bool(skill.remark), 0)
