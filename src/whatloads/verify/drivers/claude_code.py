"""Launches Claude Code in print mode."""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.engine.settings import comma_list
from whatloads.formats.settings import dig, strict_json
from whatloads.model import Context, Part
from whatloads.scenario import Machine
from whatloads.verify.copy_policy import PLUGIN_FOLDER
from whatloads.verify.drivers.api import Messages, ToolCall
from whatloads.verify.drivers.driver import (
    DUMMY_KEY,
    ConfigLocation,
    Driver,
    Invocation,
    ModelAction,
    UseSkill,
    in_home,
    options_as_flags,
    resolve_path,
)
from whatloads.verify.filters import (
    COMMA_SEPARATED_PATHS,
    DROP,
    GLOB,
    KEEP,
    PATH,
    PATH_IN_PLUGIN,
    FilterState,
    keep_keys,
    list_of,
    map_strings,
    settings_file,
    table,
    table_by_folder,
    table_of,
)
from whatloads.verify.launch_setup import LaunchSetup

_MANAGED_FOLDERS = {"darwin": "Library/Application Support/ClaudeCode", "win32": "Program Files/ClaudeCode"}
_SESSION_ID = "5e551011-0000-4000-8000-000000000000"
_OFFLINE_SWITCHES = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
)
_ALLOWED_VARIABLES = keep_keys(
    "ANTHROPIC_MODEL",
    "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD",
    "CLAUDE_CODE_DISABLE_1M_CONTEXT",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS",
    "CLAUDE_CODE_SAFE_MODE",
    "CLAUDE_CODE_SIMPLE",
    "SLASH_COMMAND_TOOL_CHAR_BUDGET",
) | {"CLAUDE_CODE_PLUGIN_CACHE_DIR": PATH}


def _rewrite_deny_rule(rule: str, state: FilterState) -> str:
    """Points the absolute path in a rule of the form `Read(//x)` into the copy."""
    return re.sub(r"(?<=^Read\(/)/.*(?=\)$)", lambda match: state.path_map.rewrite_path(match[0]), rule)


def _filter_plugin_switches(switches: Any, state: FilterState) -> Any:
    """A key that names no marketplace turns nothing on."""
    ids = [key for key in switches if "@" in key] if isinstance(switches, dict) else []
    return table(keep_keys(*ids))(switches, state)


_ALLOWED_SETTINGS = table(
    {
        **keep_keys("agent", "autoMemoryEnabled", "claudeMd", "model", "outputStyle"),
        **keep_keys("skillListingBudgetFraction", "skillListingMaxDescChars"),
        **keep_keys("disableBundledSkills", "includeGitInstructions", "language", "strictPluginOnlyCustomization"),
        "autoMemoryDirectory": PATH,
        "claudeMdExcludes": GLOB,
        "enabledPlugins": _filter_plugin_switches,
        "env": table(_ALLOWED_VARIABLES),
        "permissions": table({"deny": map_strings(_rewrite_deny_rule)}),
        "pluginConfigs": table({"agents-md@builtin": table({"options": table(keep_keys("instructionFiles"))})}),
        "skillOverrides": table_of(KEEP),
    }
)
_ALLOWED_STATE = table(
    {
        "projects": table_by_folder(table(keep_keys("hasClaudeMdExternalIncludesApproved", "hasTrustDialogAccepted"))),
        "skillUsage": table_of(table(keep_keys("usageCount", "lastUsedAt"))),
    }
)
_filter_settings_file = settings_file(strict_json, _ALLOWED_SETTINGS)


def _filter_source(source: Any, state: FilterState) -> Any:
    """Keeps the local source of a plugin. Any other could be fetched or run, so it becomes one that leads nowhere."""
    if isinstance(source, str) and PATH_IN_PLUGIN(source, state) is not DROP:
        return source
    return {"source": "url", "url": f"file://{state.path_map.root}/nowhere.git"}


def _filter_marketplace_source(source: Any, state: FilterState) -> Any:
    """A URL can hold a secret. A repository's name stays, because some names of marketplaces are reserved for one."""
    if dig(source, "source") in ("directory", "github"):
        return table({**keep_keys("source", "repo"), "path": PATH})(source, state)
    state.add_note("left out the address of a marketplace")
    return {"source": "git", "url": f"file://{state.path_map.root}/nowhere.git"}


_PLUGIN_KEYS = {
    **keep_keys("name", "version"),
    **dict.fromkeys(("agents", "commands", "outputStyles", "skills"), PATH_IN_PLUGIN),
    "dependencies": list_of(table(keep_keys("name", "marketplace"))),
}
_ALLOWED_CATALOGUE = table(
    {
        "name": KEEP,
        "owner": table(keep_keys("name")),
        "plugins": list_of(table({**_PLUGIN_KEYS, "source": _filter_source, "strict": KEEP})),
    }
)
_ALLOWED_MARKETPLACES = table_of(
    table({"installLocation": PATH, "lastUpdated": KEEP, "source": _filter_marketplace_source})
)
_ALLOWED_RECORD = table(
    {**keep_keys("installedAt", "lastUpdated", "scope", "version"), "installPath": PATH, "projectPath": PATH}
)
_ALLOWED_RECORDS = table({"version": KEEP, "plugins": table_of(list_of(_ALLOWED_RECORD))})


def _filter_settings_option(value: str, state: FilterState) -> Any:
    """Filters the `settings` option, which is either JSON or the path of a file."""
    if value.lstrip().startswith("{"):
        return _filter_settings_file(value.encode(errors="replace"), state).decode()
    return PATH(value, state)


class ClaudeCode(Driver):
    agent = "claude-code"
    program = "claude"
    api = Messages()
    settings_filters = {
        r"\.claude/(?:managed-settings(?:\.d/[^/]+)?|settings(?:\.local)?)\.json": _filter_settings_file,
        r"\.claude\.json": settings_file(strict_json, _ALLOWED_STATE),
        r"\.claude-plugin/plugin\.json": settings_file(strict_json, table(_PLUGIN_KEYS)),
        r"\.claude-plugin/marketplace\.json": settings_file(strict_json, _ALLOWED_CATALOGUE),
        r"known_marketplaces\.json": settings_file(strict_json, _ALLOWED_MARKETPLACES),
        r"installed_plugins\.json": settings_file(strict_json, _ALLOWED_RECORDS),
        rf"{PLUGIN_FOLDER[1:]}/settings\.json": _filter_settings_file,
    }
    variable_filters = _ALLOWED_VARIABLES | {"CLAUDE_CONFIG_DIR": PATH}
    option_filters = {
        "add-dir": COMMA_SEPARATED_PATHS,
        "append-system-prompt-file": PATH,
        "system-prompt-file": PATH,
        "plugin-dir": COMMA_SEPARATED_PATHS,
        "settings": _filter_settings_option,
    }
    system_folders = (_MANAGED_FOLDERS.get(sys.platform, "etc/claude-code"),)
    index_entry_patterns = (r"^- ([^\s(]+?)(?: \(\S+\))?(?:: |$)",)

    def invocation(self, setup: LaunchSetup, disk: Disk, url: str) -> Invocation:
        arguments = ["--print", "--allowedTools=Read,Skill", "--strict-mcp-config", "--no-session-persistence"]
        arguments.append(f"--session-id={_SESSION_ID}")
        arguments += options_as_flags(
            setup.options, switches=("safe-mode", "bare", "disable-slash-commands"), lists=("add-dir", "plugin-dir")
        )
        variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": DUMMY_KEY, **dict.fromkeys(_OFFLINE_SWITCHES, "1")}
        variables["CLAUDE_CODE_TMPDIR"] = f"{setup.root}/.tmp"
        return Invocation([*arguments, "--", setup.message], variables)

    def tool_call(self, action: ModelAction, prompt: str) -> ToolCall:
        if isinstance(action, UseSkill):
            return ToolCall("Skill", {"skill": action.name})
        return ToolCall("Read", {"file_path": action.path})

    def config_locations(
        self, machine: Machine, working_dir: str, options: Mapping[str, str]
    ) -> Iterator[ConfigLocation]:
        config_dir = resolve_path(machine, working_dir, machine.variables.get("CLAUDE_CONFIG_DIR"))
        yield ConfigLocation(config_dir or in_home(machine, ".claude"), ".claude")
        state_file = paths.child(config_dir, ".claude.json") if config_dir else in_home(machine, ".claude.json")
        yield ConfigLocation(state_file, ".claude.json")
        yield ConfigLocation(paths.child(machine.system_root, self.system_folders[0]), ".claude")
        for folder in comma_list(options.get("plugin-dir", "")):
            yield ConfigLocation(resolve_path(machine, working_dir, folder), ".claude")
        settings_option = options.get("settings", "")
        if not settings_option.lstrip().startswith("{"):
            yield ConfigLocation(resolve_path(machine, working_dir, settings_option), ".claude/settings.json")

    def project_data_folder(self, project_path: str) -> str:
        return "projects/" + re.sub(r"[^A-Za-z0-9]", "-", project_path)

    def restore_placeholders(self, prompt: str) -> str:
        return prompt.replace(_SESSION_ID, "${CLAUDE_SESSION_ID}")

    def unordered_group(self, context: Context, part: Part) -> str | None:
        path = part.path or ""
        if part.is_entry:
            # An entry with a note announces a newly discovered skill. Those of one skills folder come in any order.
            return paths.parent(paths.parent(path)) if part.note else None
        # An imported file moves together with the rule that imports it.
        for _ in range(part.depth):
            file_status = context.file_statuses.get(path)
            if file_status and file_status.cause:
                path = file_status.cause
        parent_of_rules, separator, _ = f"/{path}".partition("/rules/")
        return parent_of_rules if separator else None


DRIVER = ClaudeCode()
