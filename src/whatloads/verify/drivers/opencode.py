"""Launches `opencode run` with the recorder as its only provider."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.settings import json_with_comments, merged
from whatloads.formats.text import as_utf8
from whatloads.model import Context, Part
from whatloads.scenario import Machine
from whatloads.verify import disarm
from whatloads.verify.drivers.api import ChatCompletions, ToolCall
from whatloads.verify.drivers.driver import (
    DUMMY_KEY,
    ConfigLocation,
    Driver,
    Invocation,
    ModelAction,
    UseSkill,
    in_home,
    resolve_path,
)
from whatloads.verify.filters import (
    DROP,
    KEEP,
    PATH,
    FilterState,
    keep_keys,
    map_strings,
    settings_file,
    table,
    table_of,
)
from whatloads.verify.launch_setup import LaunchSetup

_INLINE_CONFIG = "OPENCODE_CONFIG_CONTENT"
_DISABLED_FEATURES = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
_USER_SWITCHES = ("CLAUDE_CODE", "CLAUDE_CODE_PROMPT", "CLAUDE_CODE_SKILLS", "EXTERNAL_SKILLS", "PROJECT_CONFIG")
_ENV_REFERENCE = re.compile(r"\{env:([^}]*)\}")
_FILE_REFERENCE = re.compile(r"(?<=\{file:)[^}]+(?=\})")


def _keep_local_path(text: str, state: FilterState) -> Any:
    """Points a path into the copy. A URL is dropped, and so is a `{file:}` reference, which could expand to one."""
    return DROP if "://" in text or "{file:" in text else state.path_map.rewrite_path(text)


def _disarm_template(text: str, state: FilterState) -> str:
    if "{file:" in text:
        state.add_note("a command's {file:} is not filled in, because the file could contain an inline command")
    return disarm.inline_commands(text.replace("{file:", "(file:"), state)


def _filter_skills(value: Any, state: FilterState) -> Any:
    """Filters `skills`, which is either a table with `paths` or the paths themselves."""
    if isinstance(value, dict):
        return table({"paths": _LOCAL_PATH})(value, state)
    return _LOCAL_PATH(value, state)


def _filter_reference(value: Any, state: FilterState) -> Any:
    """Keeps a reference only if it has a local path, because OpenCode would download any other."""
    if isinstance(value, dict) and "path" in value:
        return table({"description": KEEP, "path": PATH})(value, state)
    return DROP


_LOCAL_PATH = map_strings(_keep_local_path)
_PERMISSION = table_of(table_of(KEEP))
_PERMISSION_KEYS = {"permission": _PERMISSION, "tools": table_of(KEEP)}
_AGENTS = table_of(
    table({**keep_keys("description", "prompt", "system", "mode", "hidden", "disable", "disabled"), **_PERMISSION_KEYS})
)
_COMMANDS = table_of(table({**keep_keys("description", "agent", "subtask"), "template": map_strings(_disarm_template)}))
_ALLOWED_SETTINGS = {
    **_PERMISSION_KEYS,
    **dict.fromkeys(("agent", "agents", "mode"), _AGENTS),
    **dict.fromkeys(("command", "commands"), _COMMANDS),
    **keep_keys("default_agent", "model"),
    "instructions": _LOCAL_PATH,
    "skills": _filter_skills,
    "tool_output": table(keep_keys("max_lines", "max_bytes")),
    "references": table_of(_filter_reference),
}


def _filter_settings_file(data: bytes, state: FilterState) -> bytes:
    """Filters a settings file, including its `{env:}` and `{file:}` references.

    OpenCode expands these references before it parses the file, so an unchecked one could add any setting.
    """
    path_map, folder = state.path_map, paths.parent(state.path)
    text = _ENV_REFERENCE.sub(lambda match: path_map.path_variable(match[1]), as_utf8(data))
    filter_file = settings_file(json_with_comments, table(_ALLOWED_SETTINGS))
    kept = filter_file(text.encode(), state).decode().replace("{env:", "(env:")
    dropped_references = set(_FILE_REFERENCE.findall(text)) - set(_FILE_REFERENCE.findall(kept))
    for reference in dropped_references:
        if path := resolve_path(path_map.machine, folder, reference):
            state.files_to_empty.add(path)
    return _FILE_REFERENCE.sub(lambda match: path_map.rewrite_path(match[0], folder), kept).encode()


def _filter_inline_config(text: str, state: FilterState) -> str:
    return _filter_settings_file(text.encode(errors="replace"), state).decode()


class OpenCode(Driver):
    agent = "opencode"
    program = "opencode"
    api = ChatCompletions()
    settings_filters = {r"opencode\.jsonc?|\.opencode/config\.json": _filter_settings_file}
    variable_filters = {
        **{f"OPENCODE_DISABLE_{name}": KEEP for name in _USER_SWITCHES},
        **dict.fromkeys(("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME"), PATH),
        "OPENCODE_PERMISSION": KEEP,
        _INLINE_CONFIG: _filter_inline_config,
    }
    system_folders = ("etc/opencode", "Library/Application Support/opencode", "ProgramData/opencode")
    unsafe_in_parents = (".opencode", "opencode.json", "opencode.jsonc")
    index_entry_patterns = (r"<location>(.+)</location>", r"^- (\S+): ")

    def invocation(self, setup: LaunchSetup, disk: Disk, url: str) -> Invocation:
        model = setup.options.get("model") or "model"
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1", "apiKey": DUMMY_KEY}}
        launch_config = {
            "provider": {"rig": {**provider, "models": {model: {}}}},
            "enabled_providers": ["rig"],
            "share": "disabled",
            "snapshot": False,
        }
        user_config = json_with_comments(setup.variables.get(_INLINE_CONFIG, "").encode())
        config = merged(user_config if isinstance(user_config, dict) else {}, launch_config)
        variables = {f"OPENCODE_DISABLE_{name}": "true" for name in _DISABLED_FEATURES}
        variables |= {_INLINE_CONFIG: json.dumps(config), "npm_config_offline": "true", "npm_config_registry": url}
        variables["STAND_IN_URL"] = url  # A conformance case can use this as an address that answers 404.

        arguments = ["run", f"--model=rig/{model}", "--title=verify"]
        if "agent" in setup.options:
            arguments.append(f"--agent={setup.options['agent']}")
        if _attaches_by_flag(setup):
            arguments += [f"--file={path}" for path in setup.attachments]
        words = setup.message.split()
        # The terminal UI treats a leading /word as a command, but `opencode run` needs a flag for that.
        if words and words[0].startswith("/"):
            command = words.pop(0).removeprefix("/")
            arguments.append(f"--command={command}")
        return Invocation([*arguments, "--", *words], variables)

    def required_programs(self, setup: LaunchSetup) -> list[str]:
        return ["rg"] if setup.skills else []

    def model_actions(self, setup: LaunchSetup) -> list[ModelAction]:
        if _attaches_by_flag(setup):
            return [UseSkill(name) for name in setup.skills]
        return super().model_actions(setup)

    def tool_call(self, action: ModelAction, prompt: str) -> ToolCall:
        if isinstance(action, UseSkill):
            return ToolCall("skill", {"name": action.name})
        return ToolCall("read", {"filePath": action.path})

    def config_locations(
        self, machine: Machine, working_dir: str, options: Mapping[str, str]
    ) -> Iterator[ConfigLocation]:
        def path_in_variable(name: str) -> str | None:
            return resolve_path(machine, working_dir, machine.variables.get(name))

        if config_home := path_in_variable("XDG_CONFIG_HOME") or in_home(machine, ".config"):
            yield ConfigLocation(paths.child(config_home, "opencode"), ".opencode")
        yield ConfigLocation(path_in_variable("OPENCODE_CONFIG_DIR"), ".opencode")
        yield ConfigLocation(path_in_variable("OPENCODE_CONFIG"), "opencode.json")
        yield ConfigLocation(paths.child(machine.system_root, self.system_folders[0]), ".opencode")

    def unordered_group(self, context: Context, part: Part) -> str | None:
        return part.matched_by

    def race_losers(self, context: Context, disk: Disk, prompt: str) -> Iterator[str]:
        """Returns the skills that lost to another of the same name. The one that OpenCode reads last wins."""
        skills = [(skill.name, context.naming.locate(skill.path)) for skill in context.skills]
        winners = {name: disk.real(path) for name, path in skills if f"<location>{path}</location>" in prompt}
        for name, path in skills:
            if name in winners and disk.real(path) != winners[name]:
                yield path


def _attaches_by_flag(setup: LaunchSetup) -> bool:
    """Tells whether the user attaches the files to the message, so that the model does not read them."""
    return setup.options.get("attach") == "file"


DRIVER = OpenCode()
