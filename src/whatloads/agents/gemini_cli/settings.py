"""Gemini CLI's four settings files, of which a later one wins key by key."""

from functools import reduce
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import POLICIES, SETTINGS, lookup_groups, trust
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_link
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.settings import name_unmodelled, note_unmodelled, read_settings, refuse_to_start, strongest_layer
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, commented_json, dig, line_of_key, merged, toml
from whatloads.model import Code, Status

_MISSPELT_FILE_NAME_KEYS = ("contextfilename", "context.filename", "filename", "filenames")
_DENY_TOOLS = "deny the tools that read files, activate skills or call subagents"
_MANAGE_CONTEXT = "shorten or summarise what the model has read"
_UNMODELLED = {
    "policyPaths": _DENY_TOOLS,
    "adminPolicyPaths": _DENY_TOOLS,
    "security.allowedExtensions": "keep extensions from loading",
    "security.blockGitExtensions": "keep extensions from loading",
    "experimental.autoMemory": "add memories and skills that are drawn from earlier chats",
    "experimental.contextManagement": _MANAGE_CONTEXT,
    "experimental.generalistProfile": _MANAGE_CONTEXT,
    "experimental.powerUserProfile": _MANAGE_CONTEXT,
}
"""These keys do nothing while they are false or empty."""


class _SettingsFile(NamedTuple):
    path: str
    values: Settings
    lost_key: str | None = None
    """A key that was meant as `context.fileName`, which the file lacks."""
    is_broken: bool = False


class LayeredSettings:
    """Its methods take dotted keys, such as `context.fileName`."""

    def __init__(self, recorder: Recorder, files: list[_SettingsFile]) -> None:
        self._recorder = recorder
        self._files = files
        self._merged: Settings = reduce(merged, (file.values for file in files), {})
        self.is_empty = not self._merged
        self.has_problem = any(file.is_broken or file.lost_key for file in files)

    def get(self, key: str) -> Any:
        return dig(self._merged, *key.split("."))

    def is_on(self, key: str) -> bool:
        """Whether a switch that is on by default is still on."""
        return self.get(key) not in (False, "false")

    def why_off(self, key: str) -> str | None:
        """Return a clause that names the file that turns a switch off, or None if it is on."""
        path = self.deciding_file(key)
        if path is None or self.is_on(key):
            return None
        return f"{key} is false in {self._recorder.show(path)}"

    def deciding_file(self, key: str) -> str | None:
        file = strongest_layer(self._files, *key.split("."))
        return file.path if file else None

    def combined_list(self, key: str) -> dict[str, str]:
        """Return the items of a list to which every file adds, each with the path of its file."""
        return {item: file.path for file in self._files for item in strings(dig(file.values, *key.split(".")))}

    def lists(self, key: str) -> list[list[str]]:
        """Return each file's own list under a key."""
        return [strings(dig(file.values, *key.split("."))) for file in self._files]

    def tables(self, key: str) -> list[tuple[str, Settings]]:
        """Return each file's own table under a top-level key, with the file's path. The weakest comes first."""
        return [(file.path, file.values[key]) for file in self._files if isinstance(file.values.get(key), dict)]

    def why_tool_is_missing(self, tool: str) -> str | None:
        """Return a clause that names the setting which takes a tool from the model, or None if the model has it."""
        return self.why_excluded(tool) or self.why_not_in_core(tool)

    def why_excluded(self, tool: str) -> str | None:
        path = self.combined_list("tools.exclude").get(tool)
        return f"tools.exclude in {self._recorder.show(path)} removes the tool {tool}" if path else None

    def why_not_in_core(self, tool: str) -> str | None:
        path, allowed = self.deciding_file("tools.core"), self.get("tools.core")
        if path and isinstance(allowed, list) and tool not in (entry.partition("(")[0] for entry in strings(allowed)):
            return f"tools.core in {self._recorder.show(path)} leaves out the tool {tool}"
        return None

    def misspelt_file_name_key(self) -> str | None:
        """Return a clause about a key that was meant as `context.fileName`, if there is one."""
        for file in self._files:
            if file.lost_key:
                return f'the key "{file.lost_key}" in {self._recorder.show(file.path)} does nothing'
        return None

    def name_unmodelled(self) -> None:
        for file in self._files:
            in_effect = {key: effect for key, effect in _UNMODELLED.items() if dig(file.values, *key.split("."))}
            name_unmodelled(self._recorder, file.path, file.values, in_effect)


class LoadedSettings(NamedTuple):
    settings: LayeredSettings
    why_untrusted: str | None
    is_trust_unanswered: bool = False


def load_settings(builder: ContextBuilder, home: str | None) -> LoadedSettings:
    """Read the settings, and leave the project's out unless the working directory is trusted."""
    defaults_path, system_path = _system_paths(builder)
    user_path = paths.child(home, SETTINGS.pattern) if home else None
    project_path = paths.child(builder.working_dir, SETTINGS.pattern)
    in_order = dict.fromkeys(filter(None, (defaults_path, user_path, project_path, system_path)))
    files = [_read(builder, path) for path in in_order]

    # A project cannot vouch for itself, so its own settings play no part in trust.
    is_home = project_path == user_path
    outside_project = LayeredSettings(builder, [file for file in files if file.path != project_path or is_home])
    is_folder_trust_on = outside_project.get("security.folderTrust.enabled") is not False
    decision = trust.decide(builder, home, is_folder_trust_on=is_folder_trust_on)
    if decision.why_not is None:
        return LoadedSettings(LayeredSettings(builder, files), None, decision.is_unanswered)
    why_untrusted = f"the folder is not trusted ({decision.why_not})"
    if not is_home and builder.disk.kind(project_path):
        builder.set_status(project_path, Status.EXCLUDED, f"{why_untrusted}.")
    return LoadedSettings(outside_project, why_untrusted)


def name_denying_policies(recorder: Recorder, home: str) -> None:
    """Give a notice for each of the user's policies that denies something, as whatloads does not evaluate them."""
    folder = POLICIES.folder_in(home)
    if not recorder.record_lookup(lookup_groups.SETTINGS.title, folder, POLICIES.names):
        return
    for path in matching_files(recorder, folder, POLICIES.names):
        rules = dig(toml(recorder.peek(path)), "rule")
        if isinstance(rules, list) and any(dig(rule, "decision") == "deny" for rule in rules):
            note_unmodelled(recorder, "rule.decision", _DENY_TOOLS, path)


def _system_paths(builder: ContextBuilder) -> tuple[str, str]:
    """Return the paths of the machine's default settings and of its overriding settings."""
    variables = builder.machine.variables
    folder = builder.machine.system_folder(
        "etc/gemini-cli", darwin="Library/Application Support/GeminiCli", win32="ProgramData/gemini-cli"
    )
    system = variables.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or paths.child(folder, "settings.json")
    system = paths.join(builder.working_dir, system)
    beside_system = paths.child(paths.parent(system), "system-defaults.json")
    defaults = variables.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or beside_system
    return paths.join(builder.working_dir, defaults), system


def _read(recorder: Recorder, path: str) -> _SettingsFile:
    report_link(recorder, path, Code.IGNORED_SETTING)
    values = read_settings(recorder, path, commented_json, "Gemini CLI does not start") or {}
    if not isinstance(values, ParseError):
        return _SettingsFile(path, values, lost_key=_report_misspelt_keys(recorder, path, values))
    if not recorder.disk.is_file(path) and not recorder.disk.is_folder(path):
        return _SettingsFile(path, {})  # A link that leads nowhere counts as no file.
    refuse_to_start(recorder, values, path)
    return _SettingsFile(path, {}, is_broken=True)


def _report_misspelt_keys(recorder: Recorder, path: str, values: Settings) -> str | None:
    """Point out keys that were meant as `context.fileName`. Return the first, if files are lost by that."""
    keys = list(values)
    if isinstance(section := values.get("context"), dict):
        keys += [key for key in section if key != "fileName"]
    misspelt = [key for key in keys if key.lower() in _MISSPELT_FILE_NAME_KEYS]
    # Beside the right key, a wrong one is probably there for older versions.
    has_right_key = dig(values, "context", "fileName") is not None
    for key in misspelt:
        line = line_of_key(recorder.peek(path), key)
        recorder.notice(f'The key "{key}" does nothing; write "fileName" inside "context".', path, line)
        if not has_right_key:
            effect, cause = f"The files that `{key}` names do not load", "there is no such key"
            fix = 'Write `"context": {"fileName": ...}`.'
            recorder.report(Code.IGNORED_SETTING, path, f"key:{key}", effect, fix, cause=cause, line=line)
    return misspelt[0] if misspelt and not has_right_key else None
