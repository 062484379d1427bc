"""Launches `codex exec` with the recorder as its provider. It is set up by flags, which override every config.toml."""

import json
import re
import shlex
import sys
from collections.abc import Iterator, Mapping

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats import front_matter
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, plain_json, toml_1_1
from whatloads.formats.text import decode
from whatloads.formats.yaml_dialects import LIBYAML
from whatloads.scenario import Machine
from whatloads.verify.drivers.api import Responses, ToolCall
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
    PATH,
    as_toml,
    keep_keys,
    list_of,
    settings_file,
    table,
    table_by_folder,
    table_of,
)
from whatloads.verify.launch_setup import LaunchSetup

_DISABLED_SETTINGS = (
    "analytics.enabled",
    "feedback.enabled",
    "check_for_update_on_startup",
    "features.remote_plugin",
    "features.apps",
    "features.api_key_model_discovery",
    "features.daemon_auto_start",
    "features.daemon_updates",
)
_ROLE_KEYS = keep_keys("name", "description", "nickname_candidates")
_ALLOWED_SETTINGS = {
    **keep_keys("developer_instructions", "instructions", "model", "model_context_window", "model_reasoning_effort"),
    **keep_keys("personality"),
    **keep_keys("project_doc_fallback_filenames", "project_doc_max_bytes", "project_root_markers"),
    **keep_keys("include_environment_context", "include_permissions_instructions", "tool_output_token_limit"),
    "model_instructions_file": PATH,
    "features": table(keep_keys("omit_skill_descriptions", "memories", "multi_agent", "multi_agent_v2", "plugins")),
    "plugins": table_of(table(keep_keys("enabled"))),
    "memories": table(keep_keys("use_memories")),
    "projects": table_by_folder(table(keep_keys("trust_level"))),
    "agents": table(keep_keys("enabled"), other_keys=table({**_ROLE_KEYS, "config_file": PATH})),
    "skills": table(
        {
            **keep_keys("include_instructions", "max_context_tokens"),
            "bundled": table(keep_keys("enabled")),
            "config": list_of(table({**keep_keys("name", "enabled"), "path": PATH})),
        }
    ),
}


def _parse_yaml(data: bytes) -> Settings | ParseError:
    header = front_matter.parse_yaml(decode(data), 1, dialect=LIBYAML)
    return header.error or dict(header.values)


class Codex(Driver):
    agent = "codex"
    program = "codex"
    api = Responses()
    settings_filters = {
        r"\.codex/.+\.toml": settings_file(toml_1_1, table(_ALLOWED_SETTINGS | _ROLE_KEYS), as_toml),
        r"\.(?:codex|claude|cursor)-plugin/plugin\.json": settings_file(plain_json, table(keep_keys("name", "skills"))),
        r"agents/openai\.yaml": settings_file(
            _parse_yaml, table({"policy": table(keep_keys("allow_implicit_invocation", "products"))})
        ),
    }
    variable_filters = {"CODEX_HOME": PATH}
    system_folders = ("etc/codex", "ProgramData/OpenAI/Codex")
    leftover_folders = ("/tmp/codex-daemon-*",)
    index_entry_patterns = (r"^- (\S+): .*\(file: .+\)$", r"^(\S+): \{$")

    def invocation(self, setup: LaunchSetup, disk: Disk, url: str) -> Invocation:
        provider = f'{{name="loopback", base_url="{url}/v1", env_key="LOOPBACK_KEY", stream_max_retries=0}}'
        overrides = ["model_provider=loopback", f"model_providers.loopback={provider}"]
        overrides += [f"{key}=false" for key in _DISABLED_SETTINGS]
        variables = {"LOOPBACK_KEY": DUMMY_KEY}
        # With plugins on, Codex tries to download its list of plugins. As a proxy, the recorder refuses that.
        if any("/plugins/cache/" in path for path in setup.files):
            variables |= {"https_proxy": url, "HTTPS_PROXY": url}
        else:
            overrides.append("features.plugins=false")
        arguments = ["exec", "--skip-git-repo-check", "--ephemeral"]
        for override in overrides:
            arguments += ["-c", override]
        arguments += options_as_flags(setup.options, switches=["trust"])
        return Invocation([*arguments, "--", setup.message], variables)

    def tool_call(self, action: ModelAction, prompt: str) -> ToolCall:
        # Codex has no tool for files or skills, so the model reads both with a shell command.
        path = _skill_file(prompt, action.name) if isinstance(action, UseSkill) else action.path
        command = {"cmd": f"cat {_shell_quote(path)}" if path else "echo", "login": False}
        if '"name":"exec_command"' in prompt:  # Older models have this as a tool of its own.
            return ToolCall("exec_command", command)
        return ToolCall("exec", f"text((await tools.exec_command({json.dumps(command)})).output)")

    def config_locations(
        self, machine: Machine, working_dir: str, options: Mapping[str, str]
    ) -> Iterator[ConfigLocation]:
        codex_home = resolve_path(machine, working_dir, machine.variables.get("CODEX_HOME"))
        yield ConfigLocation(codex_home or in_home(machine, ".codex"), ".codex")
        yield ConfigLocation(paths.child(machine.system_root, self.system_folders[0]), ".codex")


def _shell_quote(path: str) -> str:
    if sys.platform == "win32":
        # The shell is PowerShell, which also treats typographic quotes as quotes. Doubling one escapes it.
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", path) + "'"
    return shlex.quote(path)


def _skill_file(prompt: str, name: str) -> str | None:
    """Returns the path in the first index entry for a skill, with a root alias such as `r1` expanded."""
    entry = re.search(rf"^- {re.escape(name)}: .*\(file: (.+)\)$", prompt, re.MULTILINE)
    if not entry:
        return None
    roots = dict(re.findall(r"^- `(r\d+)` = `(.+)`$", prompt, re.MULTILINE))
    alias, _, rest = entry[1].partition("/")
    return f"{roots.get(alias, alias)}/{rest}"


DRIVER = Codex()
