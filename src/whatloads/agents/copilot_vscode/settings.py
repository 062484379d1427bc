"""Reads the user's and the workspace's settings, and names those that affect loading but are not modelled."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import USER_DATA, WORKSPACE_SETTINGS
from whatloads.agents.copilot_vscode.workspace_file import WorkspaceFile
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.settings import name_unmodelled, read_or_ignore
from whatloads.engine.sources import FileKind
from whatloads.formats.settings import Settings, json_with_comments, line_of_key
from whatloads.model import Code, Evidence, Status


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
    PLUGINS = "chat.plugins.enabled"
    HOOKS = "chat.useHooks"
    CLAUDE_HOOKS = "chat.useClaudeHooks"


LOCATION_SETTINGS = {
    FileKind.RULE: "chat.instructionsFilesLocations",
    FileKind.SKILL: "chat.agentSkillsLocations",
    FileKind.COMMAND: "chat.promptFilesLocations",
    FileKind.AGENT_DEFINITION: "chat.agentFilesLocations",
}
"""The settings that add locations, or turn the default ones off."""
HOOK_LOCATIONS = "chat.hookFilesLocations"
INLINE_INSTRUCTIONS = "github.copilot.chat.codeGeneration.instructions"

_MODELLED = (*Switch, *LOCATION_SETTINGS.values(), HOOK_LOCATIONS, INLINE_INSTRUCTIONS)
_OFF_BY_DEFAULT = (
    Switch.FOLLOW_LINKS,
    Switch.NESTED_AGENTS_MD,
    Switch.PARENT_FOLDERS,
    Switch.SKILL_TOOL,
    Switch.CLAUDE_HOOKS,
)
_RELATIVE_TO_WORKSPACE = (*LOCATION_SETTINGS.values(), Switch.NESTED_AGENTS_MD, INLINE_INSTRUCTIONS)
"""The user's settings that name different files in each working directory."""
_USER_DATA_BY_PLATFORM = {"darwin": "Library/Application Support/Code/User", "win32": "AppData/Roaming/Code/User"}


class _Unmodelled(NamedTuple):
    effect: str
    """Words that read on from "it can"."""
    harmless_value: object = None
    """The value with which VS Code does what whatloads shows."""


_OTHER_HARNESS = "start a chat in the Copilot harness, which loads files as Copilot CLI does"
_UNMODELLED = {
    "chat.defaultToCopilotHarness": _Unmodelled(_OTHER_HARNESS, False),
    "chat.editor.localAgent.enabled": _Unmodelled(_OTHER_HARNESS, True),
    "chat.agent.enabled": _Unmodelled("turn Agent mode off", True),
    "chat.disableAIFeatures": _Unmodelled("turn the chat off", False),
    "chat.useClaudeSkills": _Unmodelled("turn skills off, as the earlier name of chat.useAgentSkills", True),
    "chat.modeFilesLocations": _Unmodelled("add folders of agent definitions"),
    "chat.customAgentInSubagent.enabled": _Unmodelled("take the agents out of the index", True),
    "chat.plugins.paths": _Unmodelled("add the rules, skills and agents of plugins"),
    "chat.pluginLocations": _Unmodelled("add the rules, skills and agents of plugins"),
    "chat.mcp.discovery.enabled": _Unmodelled("add the MCP servers of other applications", False),
    "github.copilot.chat.organizationInstructions.enabled": _Unmodelled("add an organisation's instructions", False),
    "github.copilot.chat.organizationCustomAgents.enabled": _Unmodelled("add an organisation's agents", False),
}
_SEARCH_FILTERS = dict.fromkeys(
    ("files.exclude", "search.exclude", "explorer.excludeGitIgnore"),
    "hide files from globs in the location settings, and from the search for nested AGENTS.md files",
)


class Layer(NamedTuple):
    path: str
    values: Settings


class EditorSettings:
    """The user's settings, overridden by those of the open folder or of the open workspace file."""

    def __init__(self, builder: ContextBuilder, workspace_file: WorkspaceFile | None) -> None:
        self._builder = builder
        self._values: Settings = {}
        self._set_in: dict[str, str] = {}
        self.layers: list[Layer] = []
        """The files that count, with the weakest first."""
        self.user_data = _user_data_folder(builder)
        if self.user_data:
            self._add_file(paths.child(self.user_data, "settings.json"))
        if builder.probe and any(key in self._values for key in _RELATIVE_TO_WORKSPACE):
            builder.probe.varies_by_folder = True
        if workspace_file:
            self._add(Layer(workspace_file.path, workspace_file.settings))
        else:
            self._add_file(paths.child(builder.working_dir, WORKSPACE_SETTINGS.pattern))

    def value(self, key: str) -> Any:
        return self._values.get(key)

    def file_that_sets(self, key: str, entry: str = "") -> str:
        """Return the strongest file that has a setting, or one entry of a setting that is a map."""
        for layer in reversed(self.layers):
            value = layer.values.get(key)
            if entry and isinstance(value, dict) and entry in map(str.strip, value):
                return layer.path
        return self._set_in[key]

    def is_on(self, switch: Switch) -> bool:
        return bool(self._values.get(switch, switch not in _OFF_BY_DEFAULT))

    def locations(self, key: str, defaults: Iterable[str]) -> dict[str, bool]:
        """Return the default locations and those that a setting adds, each with whether it is on."""
        locations, setting = dict.fromkeys(defaults, True), self.value(key)
        for entry, value in setting.items() if isinstance(setting, dict) else ():
            written, state = entry.strip(), str(value).strip().lower()
            if written and state == "true":
                locations[written] = True
            elif written in locations and state == "false":
                locations[written] = False
        return locations

    def why_turned_off(self, key: str, entry: str = "") -> str:
        return f"{key} in {self._builder.show(self.file_that_sets(key, entry))} turns it off."

    def mark_turned_off(self, path: str, key: str, entry: str = "") -> None:
        reason, settings_file = self.why_turned_off(key, entry), self.file_that_sets(key, entry)
        self._builder.set_status(path, Status.EXCLUDED, reason, cause=settings_file)

    def name_search_filters(self) -> None:
        """Call this where VS Code finds files with the editor's search, which these settings filter."""
        for layer in self.layers:
            name_unmodelled(self._builder, layer.path, layer.values, _SEARCH_FILTERS)

    def mark_folder_settings(self, workspace_file: WorkspaceFile) -> list[str]:
        """Mark the settings of the workspace's folders that would decide what loads, and return those folders."""
        builder, shown = self._builder, self._builder.show(workspace_file.path)
        folders = []
        for folder in workspace_file.folders:
            path = paths.child(folder.path, WORKSPACE_SETTINGS.pattern)
            keys = self._keys_that_differ(json_with_comments(builder.peek(path)))
            if not keys:
                continue
            folders.append(folder.path)
            cause = f"the chat takes its settings from {shown}, and not from the workspace's folders"
            builder.set_status(path, Status.EXCLUDED, f"{cause}.", evidence=Evidence.SOURCE, cause=workspace_file.path)
            for key in keys:
                line, effect = line_of_key(builder.peek(path), key), f"`{key}` has no effect"
                builder.notice(f"{effect}, because {cause}.", path, line)
                fix = f"Set it under `settings` in {shown}."
                builder.report(Code.IGNORED_SETTING, path, f"key:{key}", effect, fix, cause=cause, line=line)
        return folders

    def _keys_that_differ(self, values: object) -> list[str]:
        if not isinstance(values, dict):
            return []
        return [key for key in values if key in _MODELLED and not self._is_in_force(key, values[key])]

    def _is_in_force(self, key: str, value: object) -> bool:
        own = self.value(key)
        if key in tuple(Switch):
            return bool(value) == self.is_on(Switch(key))
        if isinstance(value, dict) and isinstance(own, dict):
            return value.items() <= own.items()
        if isinstance(value, list) and isinstance(own, list):
            return all(entry in own for entry in value)
        return not value

    def _add_file(self, path: str) -> None:
        # Without a setting for the chat, a broken file changes nothing for the model.
        is_about_chat = b"chat." in self._builder.peek(path)
        self._add(Layer(path, read_or_ignore(self._builder, path, json_with_comments, hint=not is_about_chat) or {}))

    def _add(self, layer: Layer) -> None:
        self.layers.append(layer)
        for key, value in layer.values.items():
            earlier = self._values.get(key)
            self._values[key] = earlier | value if isinstance(earlier, dict) and isinstance(value, dict) else value
            self._set_in[key] = layer.path
        name_unmodelled(self._builder, layer.path, layer.values, dict(_unmodelled_effects(layer.values)))


def _unmodelled_effects(values: Settings) -> Iterable[tuple[str, str]]:
    for key, setting in _UNMODELLED.items():
        value = values.get(key)
        is_all_off = isinstance(value, dict) and not any(value.values())
        if not is_all_off and value not in (None, setting.harmless_value, []):
            yield key, setting.effect


def _user_data_folder(builder: ContextBuilder) -> str | None:
    machine = builder.machine
    if machine.platform == "win32" and (roaming := machine.variables.get("APPDATA")):
        return paths.child(paths.join(builder.working_dir, roaming), "Code/User")
    if machine.home:
        return paths.child(machine.home, _USER_DATA_BY_PLATFORM.get(machine.platform, USER_DATA))
    return None
