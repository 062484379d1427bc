"""`codex exec`, with a provider of its own. All that the launch needs is in flags, above every config.toml."""

import json
import re
import shlex
import sys
from collections.abc import Iterator, Mapping

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats import codex_toml, front_matter
from whatloads.formats.front_matter import Fault
from whatloads.formats.settings import Settings, strict_json
from whatloads.formats.text import decode
from whatloads.situation import Machine
from whatloads.verify.drivers.api import Call, Responses
from whatloads.verify.drivers.driver import DUMMY_KEY, Driver, Launch, Step, at_home, flags, located
from whatloads.verify.filters import PATH, as_toml, by_folder, listed, plain, settings, table
from whatloads.verify.launch_setup import Scene

_OFF = (
    "analytics.enabled",
    "feedback.enabled",
    "check_for_update_on_startup",
    "features.plugins",
    "features.apps",
    "features.api_key_model_discovery",
    "features.daemon_auto_start",
    "features.daemon_updates",
)
_OF_A_ROLE = plain("name description nickname_candidates")
_KEYS = {
    **plain("developer_instructions instructions model model_context_window model_reasoning_effort"),
    **plain("project_doc_fallback_filenames project_doc_max_bytes project_root_markers"),
    "model_instructions_file": PATH,
    "features": table(plain("omit_skill_descriptions")),
    "projects": by_folder(table(plain("trust_level"))),
    "agents": table({}, table({**_OF_A_ROLE, "config_file": PATH})),
    "skills": table(
        {
            **plain("include_instructions max_context_tokens"),
            "bundled": table(plain("enabled")),
            "config": listed(table({**plain("name enabled"), "path": PATH})),
        }
    ),
}


def _yaml(data: bytes) -> Settings | Fault:
    header = front_matter.parse_yaml(decode(data), 1)
    return header.fault or dict(header.values)


class Codex(Driver):
    agent = "codex"
    program = "codex"
    api = Responses()
    settings = {
        r"\.codex/.+\.toml": settings(codex_toml.parse, table(_KEYS | _OF_A_ROLE), as_toml),
        r"\.(?:codex|claude|cursor)-plugin/plugin\.json": settings(strict_json, table(plain("name"))),
        r"agents/openai\.yaml": settings(_yaml, table({"policy": table(plain("allow_implicit_invocation products"))})),
    }
    variables = {"CODEX_HOME": PATH}
    system_folders = ("etc/codex", "ProgramData/OpenAI/Codex")
    litter = ("/tmp/codex-daemon-*",)
    entries = (r"^- (\S+): .*\(file: .+\)$", r"^(\S+): \{$")

    def launch(self, scene: Scene, disk: Disk, url: str) -> Launch:
        provider = f'{{name="loopback", base_url="{url}/v1", env_key="LOOPBACK_KEY", stream_max_retries=0}}'
        config = ["model_provider=loopback", f"model_providers.loopback={provider}", *(f"{key}=false" for key in _OFF)]
        arguments = ["exec", "--skip-git-repo-check", "--ephemeral", *(word for key in config for word in ("-c", key))]
        return Launch([*arguments, *flags(scene.options, ["trust"]), "--", scene.message], {"LOOPBACK_KEY": DUMMY_KEY})

    def call(self, step: Step, prompt: str) -> Call:
        path = _skill_file(prompt, step.subject) if step.is_skill else step.subject
        command = {"cmd": f"cat {_quoted(path)}" if path else "echo", "login": False}
        if '"name":"exec_command"' in prompt:  # older models have it as a tool of its own
            return Call("exec_command", command)
        return Call("exec", f"text((await tools.exec_command({json.dumps(command)})).output)")

    def own_places(self, machine: Machine, start: str, options: Mapping[str, str]) -> Iterator[tuple[str | None, str]]:
        yield located(machine, start, machine.variables.get("CODEX_HOME")) or at_home(machine, ".codex"), ".codex"
        yield paths.child(machine.system_root, self.system_folders[0]), ".codex"


def _quoted(path: str) -> str:
    """On Windows the shell is PowerShell, which takes typographic quotes for quotes too."""
    if sys.platform == "win32":
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", path) + "'"
    return shlex.quote(path)


def _skill_file(prompt: str, name: str) -> str | None:
    """There is no skill tool: the model reads the path that the first index line of that name gives."""
    if not (line := re.search(rf"^- {re.escape(name)}: .*\(file: (.+)\)$", prompt, re.MULTILINE)):
        return None
    roots = dict(re.findall(r"^- `(r\d+)` = `(.+)`$", prompt, re.MULTILINE))
    alias, _, rest = line[1].partition("/")
    return f"{roots.get(alias, alias)}/{rest}"


DRIVER = Codex()
