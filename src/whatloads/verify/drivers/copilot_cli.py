"""Launches GitHub Copilot CLI offline, with the recorder as a custom model provider."""

from collections.abc import Iterator, Mapping

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.settings import dig, json_with_comments
from whatloads.scenario import Machine
from whatloads.verify.drivers.api import ChatCompletions, ToolCall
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
    KEEP,
    PATH,
    PATH_IN_PLUGIN,
    FilterState,
    keep_keys,
    list_of,
    map_strings,
    settings_file,
    table,
    table_of,
)
from whatloads.verify.launch_setup import LaunchSetup


def _drop_declarations(path: str, state: FilterState) -> object:
    """A file of servers or hooks that a manifest names can hold secrets under any name."""
    folder = paths.parent(state.path).removesuffix("/.claude-plugin").removesuffix("/.github/plugin")
    state.files_to_empty.add(paths.join(folder, path))
    return DROP


def _local_marketplace(value: object, state: FilterState) -> object:
    """Any other marketplace would be fetched, and its address may hold a token."""
    if dig(value, "source", "source") != "directory":
        return DROP
    return table({"source": table({"source": KEEP, "path": PATH})})(value, state)


def _claude_settings(values: object, state: FilterState) -> object:
    """Only the repository's file is read, and not the user's."""
    is_projects = paths.is_within(state.path, state.path_map.repository)
    return table(_PLUGIN_SETTINGS if is_projects else {})(values, state)


_FOLDER_OPTIONS = ("add-dir", "plugin-dir")
_PLUGIN_SETTINGS = {"enabledPlugins": table_of(KEEP), "extraKnownMarketplaces": table_of(_local_marketplace)}
_INSTALLED_PLUGIN = table(
    {**keep_keys("name", "marketplace", "version", "installed_at", "enabled"), "cache_path": PATH}
)
_STATE = table({"trustedFolders": PATH, "installedPlugins": list_of(_INSTALLED_PLUGIN)})
_MANIFEST = table(
    {
        **keep_keys("$schema", "name", "version", "skills", "rules"),
        **dict.fromkeys(("agents", "commands"), PATH_IN_PLUGIN),
        **dict.fromkeys(("mcpServers", "hooks"), map_strings(_drop_declarations)),
    }
)
_MARKETPLACE = table(
    {"name": KEEP, "owner": table(keep_keys("name")), "plugins": list_of(table({"name": KEEP, "source": PATH}))}
)
_USER_SETTINGS = table(
    {
        **_PLUGIN_SETTINGS,
        "skillDirectories": PATH,
        "ignoredSkillsLocations": PATH,
        "disabledSkills": KEEP,
        "subagents": table({"disabledSubagents": KEEP}),
    }
)
_PROJECT_SETTINGS = table(
    {
        **_PLUGIN_SETTINGS,
        "skillDirectories": PATH,
        "agentDirectories": PATH,
        "instructionDirectories": PATH,
        "disabledSkills": KEEP,
    }
)


class CopilotCli(Driver):
    agent = "copilot-cli"
    program = "copilot"
    api = ChatCompletions()
    settings_filters = {
        r"\.copilot/settings\.json": settings_file(json_with_comments, _USER_SETTINGS),
        r"\.copilot/config\.json": settings_file(json_with_comments, _STATE),
        r"\.claude/settings\.json": settings_file(json_with_comments, _claude_settings),
        r"plugin\.json": settings_file(json_with_comments, _MANIFEST),
        r"marketplace\.json": settings_file(json_with_comments, _MARKETPLACE),
        r"\.github/copilot/settings(?:\.local)?\.json": settings_file(json_with_comments, _PROJECT_SETTINGS),
    }
    variable_filters = {
        "COPILOT_HOME": PATH,
        "COPILOT_CUSTOM_INSTRUCTIONS_DIRS": COMMA_SEPARATED_PATHS,
        "COPILOT_SKILLS_DIRS": COMMA_SEPARATED_PATHS,
    }
    option_filters = dict.fromkeys(_FOLDER_OPTIONS, COMMA_SEPARATED_PATHS)
    index_entry_patterns = (
        r"<name>(.+)</name>",
        r"^- \*\*(.+?)\*\*: ",
        r"^\|.*\| '(.+?)' \|",
        r"(?:by name\):|\G,) (\S+?)(?=,|$)",
    )

    def invocation(self, setup: LaunchSetup, disk: Disk, url: str) -> Invocation:
        arguments = [f"--prompt={setup.message}", "--silent", "--allow-all-tools", "--allow-all-paths"]
        arguments += ["--stream=off", "--no-auto-update"]
        options = {"trust-folder": "true", **setup.options}
        arguments += options_as_flags(
            options, switches=("trust-folder", "no-custom-instructions"), lists=_FOLDER_OPTIONS
        )
        variables = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            "COPILOT_MODEL": "claude-sonnet-4.6",
        }
        return Invocation(arguments, variables)

    def tool_call(self, action: ModelAction, prompt: str) -> ToolCall:
        if isinstance(action, UseSkill):
            return ToolCall("skill", {"skill": action.name})
        return ToolCall("view", {"path": action.path})

    def config_locations(
        self, machine: Machine, working_dir: str, options: Mapping[str, str]
    ) -> Iterator[ConfigLocation]:
        copilot_home = resolve_path(machine, working_dir, machine.variables.get("COPILOT_HOME"))
        yield ConfigLocation(copilot_home or in_home(machine, ".copilot"), ".copilot")


DRIVER = CopilotCli()
