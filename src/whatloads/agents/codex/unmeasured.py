"""Names the MCP servers and hooks, whose text files cannot tell. Only their names and files are recorded."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex import shell
from whatloads.agents.codex.config import HOOKS_FILE, Config
from whatloads.agents.codex.plugins import ActivePlugin
from whatloads.engine import json_declarations
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.formats.settings import Settings, dig, node_json
from whatloads.model import Status, UnmeasuredKind

_LONGEST_SERVER_INSTRUCTIONS = 250
_MOMENTS = {
    "SessionStart": "when the chat starts",
    "UserPromptSubmit": "with each message",
    "PreToolUse": "before a tool runs",
    "PostToolUse": "after a tool has run",
}
_MOMENTS_IN_A_SUBAGENT = _MOMENTS | {"SubagentStart": "when the subagent starts"}


class _Declarations(NamedTuple):
    path: str
    values: Settings


def record(builder: ContextBuilder, config: Config, plugins: list[ActivePlugin]) -> None:
    _record_servers(builder, config, plugins)
    if config.get("features.hooks", True):
        _record_hooks(builder, config, plugins)


def _record_servers(recorder: Recorder, config: Config, plugins: list[ActivePlugin]) -> None:
    """The tables of one name merge, so a stronger layer can switch off a server that a weaker one declares."""
    tables = []
    for plugin in plugins:
        for path, values in _in_plugin(recorder, plugin, "mcpServers", ".mcp.json"):
            tables.append(_Declarations(path, values.get("mcpServers", values)))
    tables += [_Declarations(layer.path, layer.values.get("mcp_servers", {})) for layer in config.layers]
    declared_in: dict[str, str] = {}
    is_enabled: dict[str, bool] = {}
    for path, servers in tables:
        for name, server in servers.items() if isinstance(servers, dict) else ():
            if dig(server, "command") or dig(server, "url"):
                declared_in[name] = path
            if isinstance(switch := dig(server, "enabled"), bool):
                is_enabled[name] = switch
    limit = shell.estimated_tokens(_LONGEST_SERVER_INSTRUCTIONS)
    for name, path in declared_in.items():
        if is_enabled.get(name, True):
            effect = "add the start of its instructions, and its tools once the model asks for them"
            recorder.record_unmeasured(UnmeasuredKind.MCP, name, path, effect, max_tokens=limit)


def _record_hooks(builder: ContextBuilder, config: Config, plugins: list[ActivePlugin]) -> None:
    files = [_Declarations(layer.path, layer.values) for layer in config.layers]
    for folder in dict.fromkeys(layer.folder for layer in config.layers):
        files.append(_read(builder, paths.child(folder, HOOKS_FILE)))
    for plugin in plugins:
        files += _in_plugin(builder, plugin, "hooks", f"hooks/{HOOKS_FILE}")
    moments = _MOMENTS if builder.chat_kind.subagent is None else _MOMENTS_IN_A_SUBAGENT
    for path, values in files:
        is_managed = paths.is_within(path, config.system_folder)
        condition = "" if is_managed else ", once you have trusted the hook in Codex"
        for event, moment in moments.items():
            if dig(values, "hooks", event):
                builder.record_unmeasured(UnmeasuredKind.HOOK, event, path, f"add text {moment}{condition}")
    for dot_folder in config.dot_folders:
        path, why = paths.child(dot_folder, HOOKS_FILE), config.why_not_trusted(dot_folder)
        if why and builder.disk.is_file(path):
            builder.set_status(path, Status.EXCLUDED, f"{why}.")


def _in_plugin(recorder: Recorder, plugin: ActivePlugin, key: str, usual_file: str) -> Iterator[_Declarations]:
    """The manifest's key holds the declarations, or names the files that replace the usual one."""
    inline = plugin.manifest.values.get(key)
    if isinstance(inline, dict):
        yield _Declarations(plugin.copy.manifest_path, inline)
        return
    for written in plugin.manifest.paths_at(key) or [usual_file]:
        yield _read(recorder, paths.join(plugin.copy.folder, written))


def _read(recorder: Recorder, path: str) -> _Declarations:
    return _Declarations(path, json_declarations.read(recorder, path, node_json))
