"""Gemini CLI's four settings files, of which a later one wins key by key."""

from functools import reduce
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import SETTINGS, trust
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_link
from whatloads.engine.recorder import Recorder
from whatloads.engine.settings import read_settings, refuse_to_start, strongest_layer
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, commented_json, dig, line_of_key, merged
from whatloads.model import Code, Status

_MISSPELT_FILE_NAME_KEYS = ("contextfilename", "context.filename", "filename", "filenames")


class _SettingsFile(NamedTuple):
    path: str
    values: Settings
    has_problem: bool = False


class LayeredSettings:
    """Its methods take dotted keys, such as `context.fileName`."""

    def __init__(self, recorder: Recorder, files: list[_SettingsFile]) -> None:
        self._recorder = recorder
        self._files = files
        self._merged: Settings = reduce(merged, (file.values for file in files), {})
        self.is_empty = not self._merged
        self.has_problem = any(file.has_problem for file in files)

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


class LoadedSettings(NamedTuple):
    settings: LayeredSettings
    why_untrusted: str | None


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
    why = trust.why_untrusted(builder, home, is_folder_trust_on=is_folder_trust_on)
    if why is None:
        return LoadedSettings(LayeredSettings(builder, files), None)
    why_untrusted = f"the folder is not trusted ({why})"
    if not is_home and builder.disk.kind(project_path):
        builder.set_status(project_path, Status.EXCLUDED, f"{why_untrusted}.")
    return LoadedSettings(outside_project, why_untrusted)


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
        return _SettingsFile(path, values, has_problem=_report_misspelt_keys(recorder, path, values))
    if not recorder.disk.is_file(path) and not recorder.disk.is_folder(path):
        return _SettingsFile(path, {})  # A link that leads nowhere counts as no file.
    refuse_to_start(recorder, values, path)
    return _SettingsFile(path, {}, has_problem=True)


def _report_misspelt_keys(recorder: Recorder, path: str, values: Settings) -> bool:
    """Point out keys that were meant as `context.fileName`. Return whether any file is lost by that."""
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
    return bool(misspelt) and not has_right_key
