"""Names the MCP servers and hooks that can add text to the chat."""

from collections.abc import Iterator

from whatloads import paths
from whatloads.agents.copilot_vscode.document import Document
from whatloads.agents.copilot_vscode.plugins import Plugins
from whatloads.agents.copilot_vscode.settings import HOOK_LOCATIONS, Switch
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import json_declarations
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Definition
from whatloads.engine.json_declarations import ServerTable
from whatloads.formats.settings import dig

_MCP_ACCESS = "chat.mcp.access"
_DEFAULT_HOOK_LOCATIONS = (
    ".github/hooks",
    ".claude/settings.local.json",
    ".claude/settings.json",
    "~/.copilot/hooks",
    "~/.claude/settings.json",
)
_CLAUDE_SETTINGS = ("/.claude/settings.json", "/.claude/settings.local.json")
_PLUGIN_HOOK_FILES = ("hooks.json", "hooks/hooks.json")
# VS Code takes Copilot CLI's names for the events too.
_EVENTS = {
    **dict.fromkeys(("SessionStart", "sessionStart"), "add text at the start of the chat"),
    **dict.fromkeys(("UserPromptSubmit", "userPromptSubmitted"), "add text to each message"),
    **dict.fromkeys(("PreToolUse", "preToolUse", "PostToolUse", "postToolUse"), "add text to a tool's result"),
    **dict.fromkeys(("Stop", "agentStop"), "add a reason to go on when the agent stops"),
}


def record(
    builder: ContextBuilder, workspace: Workspace, plugins: Plugins, selected_agent: Definition[Document] | None
) -> None:
    if workspace.settings.value(_MCP_ACCESS) != "none":
        json_declarations.record_servers(builder, _server_tables(builder, workspace, plugins))
    if not workspace.settings.is_on(Switch.HOOKS):
        return
    for path in _hook_files(builder, workspace, plugins):
        if workspace.settings.is_on(Switch.CLAUDE_HOOKS) or not path.endswith(_CLAUDE_SETTINGS):
            json_declarations.record_hooks(builder, path, json_declarations.read_hook_file(builder, path), _EVENTS)
    if selected_agent:
        json_declarations.record_hooks(builder, selected_agent.path, selected_agent.header.values, _EVENTS)


def _server_tables(builder: ContextBuilder, workspace: Workspace, plugins: Plugins) -> Iterator[ServerTable]:
    """Yield the workspace's servers, then the user's, and then those of plugins."""

    def table(folder: str, name: str, key: str) -> ServerTable:
        path = paths.child(folder, name)
        return ServerTable(path, json_declarations.read(builder, path).get(key))

    for folder in workspace.folders:
        yield table(folder, ".vscode/mcp.json", "servers")
        yield table(folder, ".mcp.json", "mcpServers")
    if workspace.file:
        yield ServerTable(workspace.file.path, dig(workspace.file.settings, "mcp", "servers"))
    if workspace.settings.user_data:
        yield table(workspace.settings.user_data, "mcp.json", "servers")
    if builder.machine.home:
        yield table(builder.machine.home, ".copilot/mcp-config.json", "mcpServers")
    for folder in plugins.enabled_folders:
        path = paths.child(folder, ".mcp.json")
        values = json_declarations.read(builder, path)
        yield ServerTable(path, values.get("mcpServers", values))


def _hook_files(builder: ContextBuilder, workspace: Workspace, plugins: Plugins) -> Iterator[str]:
    locations = workspace.settings.locations(HOOK_LOCATIONS, _DEFAULT_HOOK_LOCATIONS)
    places = (place for written, is_on in locations.items() if is_on for place in workspace.places(written))
    for place in places:
        if builder.disk.is_folder(place):
            yield from (path for path, _ in builder.disk.children(place) if paths.extension(path) == "json")
        else:
            yield place
    for folder in plugins.enabled_folders:
        yield from (paths.child(folder, name) for name in _PLUGIN_HOOK_FILES)
