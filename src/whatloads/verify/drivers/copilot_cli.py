"""Launches GitHub Copilot CLI offline, with the recorder as a custom model provider."""

from collections.abc import Iterator, Mapping

from whatloads.disk.disk import Disk
from whatloads.formats.settings import json_with_comments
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
    KEEP,
    PATH,
    settings_file,
    table,
)
from whatloads.verify.launch_setup import LaunchSetup

_USER_SETTINGS = table(
    {
        "skillDirectories": PATH,
        "ignoredSkillsLocations": PATH,
        "disabledSkills": KEEP,
        "subagents": table({"disabledSubagents": KEEP}),
    }
)
_PROJECT_SETTINGS = table(
    {"skillDirectories": PATH, "agentDirectories": PATH, "instructionDirectories": PATH, "disabledSkills": KEEP}
)


class CopilotCli(Driver):
    agent = "copilot-cli"
    program = "copilot"
    api = ChatCompletions()
    settings_filters = {
        r"\.copilot/settings\.json": settings_file(json_with_comments, _USER_SETTINGS),
        r"\.copilot/config\.json": settings_file(json_with_comments, table({"trustedFolders": PATH})),
        r"\.github/copilot/settings(?:\.local)?\.json": settings_file(json_with_comments, _PROJECT_SETTINGS),
    }
    variable_filters = {
        "COPILOT_HOME": PATH,
        "COPILOT_CUSTOM_INSTRUCTIONS_DIRS": COMMA_SEPARATED_PATHS,
        "COPILOT_SKILLS_DIRS": COMMA_SEPARATED_PATHS,
    }
    option_filters = {"add-dir": COMMA_SEPARATED_PATHS}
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
        arguments += options_as_flags(options, switches=("trust-folder", "no-custom-instructions"), lists=["add-dir"])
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
