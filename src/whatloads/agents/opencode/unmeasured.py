"""Names the sources of text that files cannot tell: MCP servers, plugins and remote files. Nothing is started."""

import re

from whatloads import paths
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.permissions import Permissions
from whatloads.agents.opencode.settings import Config
from whatloads.engine.recorder import Recorder
from whatloads.formats.settings import dig
from whatloads.model import UnmeasuredKind

PLUGIN_EFFECT = "add skills and tools, and rewrite any part of the prompt"
_NOT_IN_A_TOOLS_NAME = re.compile(r"[^A-Za-z0-9_-]")


def record_mcp_servers(recorder: Recorder, config: Config, permissions: Permissions) -> None:
    """The declarations of one name merge, so a later file can switch off a server that an earlier one declares."""
    declared_in: dict[str, str | None] = {}
    is_enabled: dict[str, bool] = {}
    for layer in config.layers:
        for name, server in layer.table("mcp").items():
            if dig(server, "command") or dig(server, "url"):
                declared_in[name] = layer.path
            if isinstance(switch := dig(server, "enabled"), bool):
                is_enabled[name] = switch
    for name, path in declared_in.items():
        if is_enabled.get(name, True) and permissions.leaves_a_tool_of(f"{_NOT_IN_A_TOOLS_NAME.sub('_', name)}_"):
            effect = "add its instructions and the definitions of its tools to every request"
            recorder.record_unmeasured(UnmeasuredKind.MCP, name, path, effect)


def record_plugin_files(recorder: Recorder, layout: Layout) -> None:
    """A plugin is a program that hooks into OpenCode."""
    for config_folder in layout.config_folders:
        for name in ("plugin", "plugins"):
            for path, _ in recorder.disk.children(paths.child(config_folder, name)):
                if path.endswith((".js", ".ts")):
                    recorder.record_unmeasured(UnmeasuredKind.HOOK, paths.name(path), path, PLUGIN_EFFECT)
