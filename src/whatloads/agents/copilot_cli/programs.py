"""MCP servers and hooks. They are programs, so files tell only that they can add text, and when."""

from collections.abc import Iterator

from whatloads import paths
from whatloads.agents.copilot_cli import plugin_manifest
from whatloads.agents.copilot_cli.agent_definitions import CustomAgent, Toolset
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.agents.copilot_cli.plugin_manifest import Plugin
from whatloads.agents.copilot_cli.settings import SettingsFile
from whatloads.engine import json_declarations
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.scanning import matching_files
from whatloads.formats.settings import Settings
from whatloads.model import UnmeasuredKind

_SERVER_EFFECT = "define its tools in full, and add its instructions if the agent allows them for this server"
_AFTER_A_TOOL = dict.fromkeys(("postToolUse", "PostToolUse"), "add text to a tool's result")
_MAIN_CHAT_HOOKS = dict.fromkeys(("sessionStart", "SessionStart"), "add text ahead of the first message")
_SUBAGENT_HOOKS = dict.fromkeys(("subagentStart", "SubagentStart"), "add text ahead of the subagent's task")


def project_files(builder: ContextBuilder, layout: Layout) -> list[str]:
    """Return the repository's declarations, which count only in a trusted folder."""
    return [*_project_server_files(builder, layout), *_project_hook_files(builder, layout)]


def record(
    builder: ContextBuilder, layout: Layout, plugins: list[Plugin], agent: CustomAgent | None, toolset: Toolset
) -> None:
    """`agent` is the definition that drives this chat, if one does."""
    settings = [file for file in (layout.user_settings.file, *layout.project_settings.files) if file]
    disabled = {name for file in settings for name in file.strings("disabledMcpServers")}
    winners: dict[str, str] = {}
    own_servers = agent.header.values.get("mcp-servers") if agent else None
    if agent and isinstance(own_servers, dict):
        winners = dict.fromkeys(own_servers, agent.path)
    for file in _server_files(builder, layout, plugins):
        for name, server in (file.table("mcpServers") or file.values).items():
            if isinstance(server, dict) and ("command" in server or "url" in server):
                winners.setdefault(name, file.path)
    for name, path in winners.items():
        if name not in disabled and toolset.has_server(name):
            builder.record_unmeasured(UnmeasuredKind.MCP, name, path, _SERVER_EFFECT)

    if not any(file.values.get("disableAllHooks") is True for file in settings):
        effects = (_SUBAGENT_HOOKS if builder.chat_kind.subagent else _MAIN_CHAT_HOOKS) | _AFTER_A_TOOL
        for file in _hook_files(builder, layout, plugins):
            json_declarations.record_hooks(builder, file.path, file.values, effects)


def _server_files(builder: ContextBuilder, layout: Layout, plugins: list[Plugin]) -> Iterator[SettingsFile]:
    """Yield the strongest first."""
    for plugin in plugins:
        yield from _of_plugin(builder, plugin, "mcpServers", ".mcp.json")
    files = _project_server_files(builder, layout) if layout.project_settings.is_trusted else []
    if layout.copilot_home:
        files.append(paths.child(layout.copilot_home, "mcp-config.json"))
    yield from _read(builder, files)


def _hook_files(builder: ContextBuilder, layout: Layout, plugins: list[Plugin]) -> Iterator[SettingsFile]:
    if layout.copilot_home:
        yield from _read(builder, matching_files(builder, paths.child(layout.copilot_home, "hooks"), "*.json"))
    if layout.project_settings.is_trusted:
        yield from _read(builder, _project_hook_files(builder, layout))
    for plugin in plugins:
        yield from _of_plugin(builder, plugin, "hooks", "hooks/hooks.json")


def _project_server_files(builder: ContextBuilder, layout: Layout) -> list[str]:
    files = []
    for folder in paths.upward(builder.working_dir, layout.root):
        alternatives = (paths.child(folder, name) for name in (".mcp.json", ".github/mcp.json"))
        if path := next(filter(builder.disk.kind, alternatives), None):
            files.append(path)
    return files


def _project_hook_files(builder: ContextBuilder, layout: Layout) -> list[str]:
    return matching_files(builder, paths.child(layout.root, ".github/hooks"), "*.json")


def _of_plugin(builder: ContextBuilder, plugin: Plugin, key: str, usual_file: str) -> Iterator[SettingsFile]:
    """The manifest can hold the declarations, or name their files."""
    value = plugin.values.get(key)
    if plugin.manifest is None or value is None:
        yield from _read(builder, [paths.child(plugin.folder, usual_file)])
    elif isinstance(value, dict):
        values: Settings = value if key in value else {key: value}
        yield SettingsFile(plugin.manifest, values)
    else:
        yield from _read(builder, plugin_manifest.named_paths(builder, plugin.folder, plugin.manifest, key, value))


def _read(builder: ContextBuilder, files: list[str]) -> Iterator[SettingsFile]:
    return (SettingsFile(path, json_declarations.read(builder, path)) for path in files)
