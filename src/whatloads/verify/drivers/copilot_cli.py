"""GitHub Copilot CLI, offline, in its mode for a provider of the user's own."""

from collections.abc import Iterator, Mapping

from whatloads.disk.disk import Disk
from whatloads.formats.settings import json_with_comments
from whatloads.situation import Machine
from whatloads.verify.drivers.api import Call, ChatCompletions
from whatloads.verify.drivers.driver import DUMMY_KEY, Driver, Launch, Step, at_home, flags, located
from whatloads.verify.filters import PATH, PATHS, PLAIN, settings, table
from whatloads.verify.launch_setup import Scene

_KEYS = table({"skillDirectories": PATH, "disabledSkills": PLAIN})


class CopilotCli(Driver):
    agent = "copilot-cli"
    program = "copilot"
    api = ChatCompletions()
    settings = {r"\.copilot/settings\.json": settings(json_with_comments, _KEYS)}
    variables = {"COPILOT_HOME": PATH, "COPILOT_CUSTOM_INSTRUCTIONS_DIRS": PATHS, "COPILOT_SKILLS_DIRS": PATHS}
    options = {"add-dir": PATHS}
    entries = (r"<name>(.+)</name>", r"^- \*\*(.+?)\*\*: ", r"^\|.*\| '(.+?)' \|", r"(?:by name\):|\G,) (\S+?)(?=,|$)")

    def launch(self, scene: Scene, disk: Disk, url: str) -> Launch:
        arguments = [f"--prompt={scene.message}", "--silent", "--allow-all-tools", "--allow-all-paths"]
        arguments += ["--stream=off", "--no-auto-update"]
        options = {"trust-folder": "true", **scene.options}
        arguments += flags(options, ("trust-folder", "no-custom-instructions"), ["add-dir"])
        variables = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            "COPILOT_MODEL": "claude-sonnet-4.6",
        }
        return Launch(arguments, variables)

    def call(self, step: Step, prompt: str) -> Call:
        return Call("skill", {"skill": step.subject}) if step.is_skill else Call("view", {"path": step.subject})

    def own_places(self, machine: Machine, start: str, options: Mapping[str, str]) -> Iterator[tuple[str | None, str]]:
        yield located(machine, start, machine.variables.get("COPILOT_HOME")) or at_home(machine, ".copilot"), ".copilot"


DRIVER = CopilotCli()
