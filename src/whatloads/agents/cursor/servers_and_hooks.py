"""Names the MCP servers and hooks that can add text to the chat."""

from whatloads import paths
from whatloads.engine import json_declarations
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.json_declarations import ServerTable

_AT_THE_START = "add text at the start of the chat"
_BEFORE_A_TOOL = "add a message when it blocks a tool"
_AFTER_A_TOOL = "add text after a tool's result"
_AT_THE_END = "send a further message when an agent stops"
_EVENTS = {
    "sessionStart": _AT_THE_START,
    **dict.fromkeys(("preToolUse", "beforeShellExecution", "beforeMCPExecution"), _BEFORE_A_TOOL),
    "postToolUse": _AFTER_A_TOOL,
    **dict.fromkeys(("stop", "subagentStop"), _AT_THE_END),
}
_CLAUDE_EVENTS = {
    event: f"{_EVENTS[event[0].lower() + event[1:]]}, if Cursor's switch for third-party configuration is on"
    for event in ("SessionStart", "PreToolUse", "PostToolUse", "Stop", "SubagentStop")
}


def record(builder: ContextBuilder) -> None:
    """The project's files come before the user's. All hooks add up."""
    roots = list(dict.fromkeys(filter(None, (builder.working_dir, builder.machine.home))))
    server_files = [paths.child(root, ".cursor/mcp.json") for root in roots]
    tables = [ServerTable(path, json_declarations.read(builder, path).get("mcpServers")) for path in server_files]
    json_declarations.record_servers(builder, tables)

    for root in roots:
        path = paths.child(root, ".cursor/hooks.json")
        json_declarations.record_hooks(builder, path, json_declarations.read(builder, path), _EVENTS)
    claude_files = [paths.child(builder.working_dir, ".claude/settings.local.json")]
    claude_files += [paths.child(root, ".claude/settings.json") for root in roots]
    for path in claude_files:
        json_declarations.record_hooks(builder, path, json_declarations.read_hook_file(builder, path), _CLAUDE_EVENTS)
