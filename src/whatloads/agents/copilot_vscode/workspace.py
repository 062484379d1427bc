"""Reads the workspace's settings, and finds the rules, skills, prompt files and agents in the places they name."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import PROFILE, USER_DATA, WORKSPACE_SETTINGS, checks, document, lookup_groups
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.settings import read_or_ignore
from whatloads.engine.sources import FileKind, Root
from whatloads.formats.globs import vscode
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.settings import json_with_comments
from whatloads.model import Status


class Switch(StrEnum):
    """The settings that turn something on or off."""

    COPILOT_INSTRUCTIONS = "github.copilot.chat.codeGeneration.useInstructionFiles"
    AGENTS_MD = "chat.useAgentsMdFile"
    NESTED_AGENTS_MD = "chat.useNestedAgentsMdFiles"
    CLAUDE_MD = "chat.useClaudeMdFile"
    APPLY_RULES = "chat.includeApplyingInstructions"
    FOLLOW_LINKS = "chat.includeReferencedInstructions"
    PARENT_FOLDERS = "chat.useCustomizationsInParentRepositories"
    SKILLS = "chat.useAgentSkills"
    SKILL_TOOL = "github.copilot.chat.skillTool.enabled"


class _Search(NamedTuple):
    """How VS Code looks for one kind of file."""

    setting: str
    """The setting that adds locations, or turns the default ones off."""
    group: str
    names: str
    default_locations: tuple[str, ...]


class _Location(NamedTuple):
    path: str
    """A folder, a file or a glob."""
    is_on: bool


class _Locations(NamedTuple):
    workspace: list[_Location]
    personal: list[_Location]


def _default_locations(kind: FileKind) -> tuple[str, ...]:
    """Return the sources' folders as the settings write them. The user's profile is not among those."""
    sources = [source for source in PROFILE.sources_of(kind) if not source.folder.startswith(USER_DATA)]
    in_workspace = [source.folder for source in sources if Root.WORKING_DIR in source.roots]
    in_home = [f"~/{source.folder}" for source in sources if Root.HOME in source.roots]
    return (*in_workspace, *in_home)


SEARCHES = {
    kind: _Search(setting, group.title, names, _default_locations(kind))
    for kind, setting, group, names in (
        (FileKind.RULE, "chat.instructionsFilesLocations", lookup_groups.RULES, "*.instructions.md"),
        (FileKind.SKILL, "chat.agentSkillsLocations", lookup_groups.SKILLS, "*/SKILL.md"),
        (FileKind.COMMAND, "chat.promptFilesLocations", lookup_groups.COMMANDS, "*.prompt.md"),
        (
            FileKind.AGENT_DEFINITION,
            "chat.agentFilesLocations",
            lookup_groups.AGENT_DEFINITIONS,
            "*.{agent,chatmode}.md",
        ),
    )
}
INLINE_INSTRUCTIONS = "github.copilot.chat.codeGeneration.instructions"
RULE_DEPTH = 5
_OFF_BY_DEFAULT = (Switch.FOLLOW_LINKS, Switch.NESTED_AGENTS_MD, Switch.PARENT_FOLDERS, Switch.SKILL_TOOL)
_RELATIVE_TO_WORKSPACE = (
    *(search.setting for search in SEARCHES.values()),
    Switch.NESTED_AGENTS_MD,
    INLINE_INSTRUCTIONS,
)
"""The user's settings that name different files in each working directory."""
_USER_DATA_BY_PLATFORM = {"darwin": "Library/Application Support/Code/User", "win32": "AppData/Roaming/Code/User"}
_GLOB_OR_BACKSLASH = re.compile(r"[*?\[\]{}\\]")


class Workspace:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self._user_data = _user_data_folder(builder)
        self._settings: dict[str, Any] = {}
        self._set_in: dict[str, str] = {}
        if self._user_data:
            self._add_settings(paths.child(self._user_data, "settings.json"))
        if builder.probe and any(key in self._settings for key in _RELATIVE_TO_WORKSPACE):
            builder.probe.varies_by_folder = True
        self._add_settings(paths.child(builder.working_dir, WORKSPACE_SETTINGS.pattern))
        self.roots = self._roots()
        """The folders from which relative locations count, nearest first."""

    def value(self, key: str) -> Any:
        return self._settings.get(key)

    def file_that_sets(self, key: str) -> str:
        return self._set_in[key]

    def is_on(self, switch: Switch) -> bool:
        return bool(self._settings.get(switch, switch not in _OFF_BY_DEFAULT))

    def mark_turned_off(self, path: str, key: str) -> None:
        settings_file = self._set_in[key]
        reason = f"{key} in {self._builder.show(settings_file)} turns it off."
        self._builder.set_status(path, Status.EXCLUDED, reason, cause=settings_file)

    def files(self, kind: FileKind) -> tuple[str, ...]:
        """Return the rules, agent definitions or prompt files. The user's come first."""
        in_workspace, personal = self._locations(kind)
        if self._user_data:
            personal.append(_Location(paths.child(self._user_data, "prompts"), is_on=True))
        enabled: dict[str, None] = {}
        turned_off: list[str] = []
        for location in personal + in_workspace:
            files = self._files_at(location.path, kind)
            if location.is_on:
                enabled |= dict.fromkeys(files)
            else:
                turned_off += files
        for path in turned_off:
            if path not in enabled:
                self.mark_turned_off(path, SEARCHES[kind].setting)
        return tuple(enabled)

    def skill_files(self) -> tuple[str, ...]:
        """Return the skills in order of precedence. The workspace's come first."""
        builder, search = self._builder, SEARCHES[FileKind.SKILL]
        in_workspace, personal = self._locations(FileKind.SKILL)
        enabled: dict[str, None] = {}
        for location in in_workspace + personal:
            if not builder.record_lookup(search.group, location.path, search.names):
                continue
            files = builder.shared(matching_files, location.path, search.names)
            if location.is_on and self.is_on(Switch.SKILLS):
                enabled |= dict.fromkeys(files)
            else:
                for path in files:
                    self.mark_turned_off(path, Switch.SKILLS if location.is_on else search.setting)
        return tuple(enabled)

    def _add_settings(self, path: str) -> None:
        # Without a setting for the chat, a broken file changes nothing for the model.
        is_about_chat = b"chat." in self._builder.peek(path)
        settings = read_or_ignore(self._builder, path, json_with_comments, hint=not is_about_chat) or {}
        for key, value in settings.items():
            earlier = self._settings.get(key)
            self._settings[key] = earlier | value if isinstance(earlier, dict) and isinstance(value, dict) else value
            self._set_in[key] = path

    def _roots(self) -> list[str]:
        builder = self._builder
        git_root = builder.disk.git_root(builder.working_dir)
        if git_root and self.value(Switch.PARENT_FOLDERS) is True:
            roots = paths.upward(builder.working_dir, git_root)
            if builder.machine.home not in roots[1:]:
                return roots
        return [builder.working_dir]

    def _written_locations(self, search: _Search) -> dict[str, bool]:
        """Return the default locations and those that the settings add, each with whether it is on."""
        locations = dict.fromkeys(search.default_locations, True)
        setting = self.value(search.setting)
        if isinstance(setting, dict):
            for key, value in setting.items():
                written, state = key.strip(), str(value).strip().lower()
                if written and state == "true":
                    locations[written] = True
                elif written in locations and state == "false":
                    locations[written] = False
        elif setting:
            checks.report_not_a_map(self._builder, self._set_in[search.setting], search.setting)
        return locations

    def _locations(self, kind: FileKind) -> _Locations:
        builder, search = self._builder, SEARCHES[kind]
        takes_plain_paths_only = kind in (FileKind.SKILL, FileKind.AGENT_DEFINITION)
        locations = _Locations([], [])
        for written, is_on in self._written_locations(search).items():
            if written not in search.default_locations:
                settings_file = self._set_in[search.setting]
                if takes_plain_paths_only and (paths.is_absolute(written) or _GLOB_OR_BACKSLASH.search(written)):
                    text = f'{search.setting} takes no absolute path or glob, so "{written}" is skipped.'
                    builder.notice(text, settings_file)
                    checks.report_refused_location(builder, settings_file, search.setting, written)
                    continue
                builder.check_later(checks.check_location, builder, settings_file, written)
            if not written.startswith("~/"):
                locations.workspace.extend(_Location(paths.join(root, written), is_on) for root in self.roots)
            elif builder.machine.home:
                locations.personal.append(_Location(builder.naming.locate(written), is_on))
        return locations

    def _files_at(self, location: str, kind: FileKind) -> Sequence[str]:
        builder, search = self._builder, SEARCHES[kind]
        if kind is not FileKind.AGENT_DEFINITION and "*" in location and not builder.disk.kind(location):
            return self._files_by_glob(location, kind)
        if builder.disk.is_file(location):
            builder.record_lookup(search.group, location)
            return [location] if document.kind_of(location) is kind else []
        takes_any_name = document.kind_of(paths.child(location, "any.md")) is kind
        names = "*.md" if takes_any_name else search.names
        depth = RULE_DEPTH if kind is FileKind.RULE and location != builder.working_dir else 0
        if not builder.record_lookup(search.group, location, f"**/{names}" if depth else names):
            return []
        return builder.shared(_files_in_folder, location, depth, kind)

    def _files_by_glob(self, location: str, kind: FileKind) -> list[str]:
        builder = self._builder
        folder = paths.parent(location[: location.index("*") + 1])
        pattern = paths.relative(location, folder)
        if not pattern.endswith(("*", ".md")):
            pattern += "/*"
        builder.assume("A glob among the location settings is taken to match from its first folder without a wildcard.")
        builder.record_lookup(SEARCHES[kind].group, folder, pattern)
        # In the repository the file list answers, which spares a walk through node_modules.
        candidates = builder.find(lambda name: True) if builder.is_in_repository(folder) else builder.walk(folder)
        matches = []
        try:
            for path in candidates:
                if paths.is_within(path, folder) and vscode.matches_from_top(pattern, paths.relative(path, folder)):
                    matches.append(path)
        except GlobError as error:
            steps.skip_pattern(builder, folder, None, error)
        return [path for path in matches if document.kind_of(path) is kind]


def _user_data_folder(builder: ContextBuilder) -> str | None:
    machine = builder.machine
    if machine.platform == "win32" and (roaming := machine.variables.get("APPDATA")):
        return paths.child(paths.join(builder.working_dir, roaming), "Code/User")
    if machine.home:
        return paths.child(machine.home, _USER_DATA_BY_PLATFORM.get(machine.platform, USER_DATA))
    return None


def _files_in_folder(recorder: Recorder, folder: str, depth: int, kind: FileKind) -> list[str]:
    return [path for path in recorder.walk(folder, depth) if document.kind_of(path) is kind]
