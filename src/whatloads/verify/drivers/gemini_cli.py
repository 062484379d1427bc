"""Launches Gemini CLI in print mode. What the launch needs is merged into the copy of the user's settings."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from whatloads import paths
from whatloads.agents.gemini_cli.config_files import env_file, with_variables
from whatloads.disk.disk import Disk
from whatloads.formats.settings import Settings, commented_json, dig, merged, plain_json, toml
from whatloads.formats.text import as_utf8
from whatloads.model import Context, Part
from whatloads.scenario import Machine
from whatloads.verify.drivers.api import GenerateContent, ToolCall
from whatloads.verify.drivers.driver import (
    DUMMY_KEY,
    ConfigLocation,
    Driver,
    Invocation,
    ModelAction,
    UseSkill,
    resolve_path,
)
from whatloads.verify.filters import (
    COMMA_SEPARATED_PATHS,
    GLOB,
    KEEP,
    PATH,
    FilterState,
    as_json,
    as_toml,
    keep_keys,
    map_strings,
    settings_file,
    table,
    table_by_folder,
    table_of,
)
from whatloads.verify.launch_setup import LaunchSetup

_SYSTEM_FOLDERS = ("etc/gemini-cli", "Library/Application Support/GeminiCli", "ProgramData/gemini-cli")
_SYSTEM_SETTINGS = "GEMINI_CLI_SYSTEM_SETTINGS_PATH"
_SYSTEM_DEFAULTS = "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"
_TRUST_VARIABLE = "GEMINI_CLI_TRUST_WORKSPACE"
_TRUST_FILE = "GEMINI_CLI_TRUSTED_FOLDERS_PATH"
_AGENT_NAME = re.compile(r"""^name: *["']?([\w-]+)""", re.MULTILINE)
_FLAGS_BY_OPTION = {"extensions": "--extensions", "include_directories": "--include-directories"}
_LAUNCH_SETTINGS: Settings = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "tools": {"useRipgrep": False, "allowed": ["activate_skill"]},
}


def _rewrite_folder(text: str, state: FilterState) -> str:
    """Expands the variables in a folder's path that are paths themselves, and points the result into the copy."""
    variables = {}
    for name in re.findall(r"\$\{?(\w+)", text):
        if value := state.path_map.path_variable(name):
            variables[name] = value
    return state.path_map.rewrite_path(with_variables(text, variables))


def _disarm_prompt(text: str, state: FilterState) -> str:
    if "!{" in text:
        state.add_note("disabled its inline commands")
    return text.replace("!{", "?{")


def _filter_env_file(data: bytes, state: FilterState) -> bytes:
    """Keeps the variables that affect loading. An emptied file stays, because Gemini CLI reads only the first one."""
    kept: dict[str, Any] = table({"GEMINI_CLI_HOME": PATH, "GEMINI_SYSTEM_MD": PATH})(env_file(data), state)
    return "".join(f"{name}={value}\n" for name, value in kept.items()).encode()


def _filter_install_record(data: bytes, state: FilterState) -> bytes:
    """Keeps the folder of a linked extension. Any other source may be a URL with a token in it."""
    is_linked = dig(plain_json(data), "type") == "link"
    if not is_linked:
        return as_json({"type": "local", "source": "."})
    return settings_file(plain_json, table({"type": KEEP, "source": PATH}))(data, state)


_ENABLED_ONLY = table(keep_keys("enabled"))
_CONTEXT_KEYS = {
    **keep_keys("fileName", "importFormat", "memoryBoundaryMarkers", "includeDirectoryTree"),
    "includeDirectories": map_strings(_rewrite_folder),
    "fileFiltering": table(keep_keys("respectGitIgnore", "respectGeminiIgnore", "customIgnoreFilePaths")),
}
_ALLOWED_SETTINGS = {
    "context": table(_CONTEXT_KEYS),
    "skills": table(keep_keys("enabled", "disabled")),
    "tools": table(keep_keys("core", "exclude")),
    "advanced": table(keep_keys("ignoreLocalEnv", "excludedEnvVars")),
    "experimental": table(keep_keys("enableAgents")),
    "agents": table({"overrides": table_of(_ENABLED_ONLY)}),
    "security": table({"folderTrust": _ENABLED_ONLY}),
}


class GeminiCli(Driver):
    agent = "gemini-cli"
    program = "gemini"
    api = GenerateContent()
    settings_filters = {
        r"\.gemini/(?:settings|system-defaults)\.json": settings_file(commented_json, table(_ALLOWED_SETTINGS)),
        r"\.gemini/trustedFolders\.json": settings_file(commented_json, table_by_folder(KEEP)),
        r"\.gemini/projects\.json": settings_file(plain_json, table({"projects": table_by_folder(KEEP)})),
        r"\.gemini/acknowledgments/agents\.json": settings_file(plain_json, table_by_folder(table_of(KEEP))),
        r"extension-enablement\.json": settings_file(plain_json, table_of(table({"overrides": GLOB}))),
        r"gemini-extension\.json": settings_file(plain_json, table(keep_keys("name", "version", "contextFileName"))),
        r"\.gemini-extension-install\.json": _filter_install_record,
        r"commands/.+\.toml": settings_file(
            toml, table({"description": KEEP, "prompt": map_strings(_disarm_prompt)}), as_toml
        ),
        r"\.env": _filter_env_file,
    }
    variable_filters = {
        **dict.fromkeys(("GEMINI_CLI_HOME", "GEMINI_SYSTEM_MD", _SYSTEM_SETTINGS, _SYSTEM_DEFAULTS), PATH),
        _TRUST_VARIABLE: KEEP,
        _TRUST_FILE: PATH,
    }
    option_filters = {"include_directories": COMMA_SEPARATED_PATHS}
    system_folders = _SYSTEM_FOLDERS
    cut_tolerance = 100  # The notice about a cut counts toward the limit, and it contains a path.
    index_entry_patterns = (r"<name>(.+)</name>",)

    def invocation(self, setup: LaunchSetup, disk: Disk, url: str) -> Invocation:
        home = paths.join(setup.working_dir, setup.variables.get("GEMINI_CLI_HOME") or setup.home)
        files = _user_settings_for_launch(disk, home) | _env_file_at_root(disk, setup.root, home)
        if setup.options.get("agents_acknowledged") != "false":
            files |= _agent_acknowledgments(disk, setup.working_dir, home)

        variables = {"GEMINI_API_KEY": DUMMY_KEY, "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_NO_RELAUNCH": "true"}
        trusted = setup.options.get("trusted", "true").strip().lower()
        if trusted != "stored":
            variables[_TRUST_VARIABLE] = setup.variables.get(_TRUST_VARIABLE, trusted)
        flags = [f"{flag}={setup.options[key]}" for key, flag in _FLAGS_BY_OPTION.items() if key in setup.options]
        return Invocation(["--model=pro", f"--prompt={setup.message}", *flags], variables, extra_files=files)

    def tool_call(self, action: ModelAction, prompt: str) -> ToolCall:
        if isinstance(action, UseSkill):
            return ToolCall("activate_skill", {"name": action.name})
        return ToolCall("read_file", {"file_path": action.path})

    def config_locations(
        self, machine: Machine, working_dir: str, options: Mapping[str, str]
    ) -> Iterator[ConfigLocation]:
        gemini_home = resolve_path(machine, working_dir, machine.variables.get("GEMINI_CLI_HOME")) or machine.home
        if gemini_home:
            yield ConfigLocation(paths.child(gemini_home, ".gemini"), ".gemini")
        yield ConfigLocation(paths.child(machine.system_root, _SYSTEM_FOLDERS[0]), ".gemini")
        if trust_file := resolve_path(machine, working_dir, machine.variables.get(_TRUST_FILE)):
            yield ConfigLocation(trust_file, ".gemini/trustedFolders.json")
        for name in (_SYSTEM_SETTINGS, _SYSTEM_DEFAULTS):
            if file := resolve_path(machine, working_dir, machine.variables.get(name)):
                yield ConfigLocation(file, ".gemini/settings.json")
                yield ConfigLocation(f"{paths.parent(file)}/system-defaults.json", ".gemini/settings.json")

    def unordered_group(self, context: Context, part: Part) -> str | None:
        return part.layer if part.is_entry else None


def _read_if_exists(disk: Disk, path: str) -> bytes | None:
    return disk.content(path).data if disk.is_file(path) else None


def _user_settings_for_launch(disk: Disk, home: str) -> dict[str, bytes]:
    path = f"{home}/.gemini/settings.json"
    user_settings = commented_json(_read_if_exists(disk, path) or b"{}")
    return {path: as_json(merged(user_settings, _LAUNCH_SETTINGS))} if isinstance(user_settings, dict) else {}


def _env_file_at_root(disk: Disk, root: str, home: str) -> dict[str, bytes]:
    """Returns a `.env` file for the copy's root, which keeps the search for such a file inside the copy.

    Gemini CLI searches up to the top of the file system before it tries home. So the new file gets the content that the
    search would otherwise have ended with.
    """
    at_root = f"{root}/.env"
    for path in (at_root, f"{home}/.gemini/.env", f"{home}/.env"):
        data = _read_if_exists(disk, path)
        if data is not None:
            return {at_root: data}
    return {at_root: b""}


def _agent_acknowledgments(disk: Disk, working_dir: str, home: str) -> dict[str, bytes]:
    """Returns the file that Gemini CLI writes when the user accepts a project's agent definitions.

    It includes those that are predicted to be broken, in case the prediction is wrong.
    """
    digests = {}
    for path, _ in disk.children(f"{working_dir}/.gemini/agents"):
        text = as_utf8(_read_if_exists(disk, path) or b"")
        if name := _AGENT_NAME.search(text):
            digests[name[1]] = hashlib.sha256(text.encode()).hexdigest()
    return {f"{home}/.gemini/acknowledgments/agents.json": as_json({working_dir: digests})} if digests else {}


DRIVER = GeminiCli()
