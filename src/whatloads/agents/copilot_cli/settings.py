"""The user's settings, the repository's settings, and whether the repository is trusted."""

from dataclasses import dataclass
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import PROJECT_SETTINGS
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.interactive import is_interactive
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import exclude_all, matching_files
from whatloads.engine.settings import name_unmodelled, read_or_ignore
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, json_with_comments, line_of_key
from whatloads.formats.value_types import TEXTS
from whatloads.model import Code

_USER_LISTS = ("skillDirectories", "disabledSkills")
"""A wrong type under one of these keys voids the user's whole file."""
_FILES_BY_FOLDER_KEY = {
    "skillDirectories": "**/SKILL.md",
    "agentDirectories": "**/*.md",
    "instructionDirectories": "**/*.instructions.md",
}
_UNMODELLED = {
    "dynamicRetrieval": "choose the skills of each request by their similarity to the message",
    "experimental": "switch on features that change the prompt",
}


class SettingsFile(NamedTuple):
    path: str
    values: Settings

    def strings(self, *keys: str) -> tuple[str, ...]:
        value = dig(self.values, *keys)
        return tuple(item for item in value if item and isinstance(item, str)) if isinstance(value, list) else ()

    def table(self, key: str) -> Settings:
        value = self.values.get(key)
        return value if isinstance(value, dict) else {}


class Entry(NamedTuple):
    """An item of a list in a settings file."""

    text: str
    file: str


@dataclass(frozen=True, slots=True)
class UserSettings:
    file: SettingsFile | None = None
    skill_folders: tuple[Entry, ...] = ()
    ignored_skill_folders: tuple[Entry, ...] = ()
    disabled_skills: tuple[Entry, ...] = ()
    disabled_subagents: tuple[Entry, ...] = ()


@dataclass(frozen=True, slots=True)
class ProjectSettings:
    is_trusted: bool
    files: tuple[SettingsFile, ...] = ()
    """The weakest comes first. An untrusted folder has none."""
    skill_folders: tuple[str, ...] = ()
    agent_folders: tuple[str, ...] = ()
    rule_folders: tuple[str, ...] = ()
    disabled_skills: tuple[Entry, ...] = ()
    is_trust_unanswered: bool = False
    """Whether a chat has yet to ask whether to trust the folder."""

    @property
    def folders(self) -> tuple[str, ...]:
        return self.skill_folders + self.agent_folders + self.rule_folders


def read_user_settings(recorder: Recorder, path: str) -> UserSettings:
    file = SettingsFile(path, read_or_ignore(recorder, path, _parse_user_settings) or {})
    in_effect = {key: effect for key, effect in _UNMODELLED.items() if file.values.get(key)}
    name_unmodelled(recorder, path, file.values, in_effect)
    return UserSettings(
        file=file,
        skill_folders=_entries(file, "skillDirectories"),
        ignored_skill_folders=_entries(file, "ignoredSkillsLocations"),
        disabled_skills=_entries(file, "disabledSkills"),
        disabled_subagents=_entries(file, "subagents", "disabledSubagents"),
    )


def read_state(recorder: Recorder, path: str) -> SettingsFile | None:
    """Read the file in which the agent keeps the trusted folders and the installed plugins."""
    if not recorder.disk.kind(path):
        return None
    return SettingsFile(path, read_or_ignore(recorder, path, _parse_state) or {})


def read_project_settings(builder: ContextBuilder, root: str, state: SettingsFile | None) -> ProjectSettings:
    files = []
    for source in PROJECT_SETTINGS:
        path = source.folder_in(root)
        if values := read_or_ignore(builder, path, json_with_comments, hint=True):
            files.append(SettingsFile(path, values))

    disabled_skills = tuple(entry for file in files for entry in _entries(file, "disabledSkills"))
    if not is_interactive(builder):
        for entry in disabled_skills:
            builder.notice("A repository's disabledSkills applies only in a chat, not in print mode.", entry.file)
        disabled_skills = ()

    folders = {key: _project_folders(builder, files, key, root) for key in _FILES_BY_FOLDER_KEY}
    trust_option = builder.options.get("trust-folder")
    lacks_trust = trust_option != "true" and not _is_trust_stored(builder, state)
    if lacks_trust and trust_option == "false" and not is_interactive(builder):  # A chat does not start without trust.
        for key, names in _FILES_BY_FOLDER_KEY.items():
            for folder in folders[key]:
                why = f"the repository's {key} applies only in a trusted folder"
                exclude_all(builder, matching_files(builder, folder, names), why)
        return ProjectSettings(is_trusted=False)
    return ProjectSettings(
        is_trusted=True,
        files=tuple(files),
        skill_folders=folders["skillDirectories"],
        agent_folders=folders["agentDirectories"],
        rule_folders=folders["instructionDirectories"],
        disabled_skills=disabled_skills,
        is_trust_unanswered=lacks_trust and is_interactive(builder),
    )


def report_ignored_entry(recorder: Recorder, entry: Entry, key: str, cause: str, fix: str) -> None:
    effect, line = f'"{entry.text}" in {key} has no effect', line_of_key(recorder.peek(entry.file), entry.text)
    recorder.notice(f"{effect}, because {cause}.", entry.file, line)
    recorder.report(Code.IGNORED_SETTING, entry.file, f"{key}:{entry.text}", effect, fix, cause=cause, line=line)


def _entries(file: SettingsFile, *keys: str) -> tuple[Entry, ...]:
    return tuple(Entry(text, file.path) for text in file.strings(*keys))


def _project_folders(recorder: Recorder, files: list[SettingsFile], key: str, root: str) -> tuple[str, ...]:
    """A list in the local file replaces that in the shared one."""
    file = next((file for file in reversed(files) if key in file.values), None)
    if file is None:
        return ()
    folders = []
    for entry in _entries(file, key):
        folder = paths.join(root, entry.text)
        is_relative = not paths.is_absolute(entry.text) and not paths.is_within(entry.text, "~")
        if is_relative and paths.is_within(recorder.disk.real(folder), recorder.disk.real(root)):
            folders.append(folder)
        else:
            cause = "a repository can name only relative paths that stay inside it"
            report_ignored_entry(recorder, entry, key, cause, "Name a folder of the repository, from its root.")
    return tuple(folders)


def _is_trust_stored(builder: ContextBuilder, state: SettingsFile | None) -> bool:
    folders = state.strings("trustedFolders") if state else ()
    return any(paths.is_within(builder.working_dir, folder.rstrip("/")) for folder in folders)


def _parse_state(data: bytes) -> Settings | ParseError:
    values = json_with_comments(data)
    if not isinstance(dig(values, "installedPlugins"), list | None):
        return ParseError(line_of_key(data, "installedPlugins"), "installedPlugins is not a list")
    return values


def _parse_user_settings(data: bytes) -> Settings | ParseError:
    values = json_with_comments(data)
    for key in _USER_LISTS:
        value = dig(values, key)
        if value is not None and not TEXTS.accepts(value):
            return ParseError(line_of_key(data, key), f"{key} is not a list of strings")
    return values
