"""MCP servers and hooks. They are programs, so files tell only that they can add text, and when."""

from collections.abc import Container

from whatloads import paths
from whatloads.agents.gemini_cli import ENABLED_SERVERS
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.subagent import Subagent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.interactive import is_interactive
from whatloads.engine.settings import read_or_ignore
from whatloads.formats.settings import dig, plain_json
from whatloads.model import UnmeasuredKind

_ADDRESS_KEYS = ("command", "url", "httpUrl")
_HOOK_EFFECTS = {
    "SessionStart": "add text ahead of the first message",
    "BeforeAgent": "add text after each message",
    "BeforeModel": "rewrite each request to the model",
    "AfterTool": "add text to a tool's result",
}
_MAIN_CHAT_EVENTS = ("SessionStart", "BeforeAgent")


def record(builder: ContextBuilder, session: Session, extensions: list[Extension], subagent: Subagent | None) -> None:
    if not session.why_untrusted:  # In an untrusted folder not even the user's own servers start.
        _record_servers(builder, session, extensions, subagent)
    if session.settings.is_on("hooksConfig.enabled"):
        _record_hooks(builder, session, extensions)


def _record_servers(
    builder: ContextBuilder, session: Session, extensions: list[Extension], subagent: Subagent | None
) -> None:
    files = {name: extension.manifest for extension in reversed(extensions) for name in extension.server_names}
    for path, servers in session.settings.tables("mcpServers"):
        files |= {name: path for name, server in servers.items() if any(dig(server, key) for key in _ADDRESS_KEYS)}
    if subagent and subagent.definition:
        files |= dict.fromkeys(subagent.definition.details.server_names, subagent.definition.path)
    if not files:
        return

    allow_lists = session.settings.lists("mcp.allowed")
    excluded = session.settings.combined_list("mcp.excluded")
    enablement = session.read_state(ENABLED_SERVERS)
    for name, path in files.items():
        is_allowed = all(name in allowed for allowed in allow_lists if allowed) and name not in excluded
        if not is_allowed or dig(enablement, name.strip().lower(), "enabled") is False:
            continue
        effect = "add its instructions to the project's context"
        if is_interactive(builder) or dig(session.settings.get("mcpServers"), name, "trust") is True:
            effect += ", and define its tools in full"
        builder.record_unmeasured(UnmeasuredKind.MCP, name, path, effect)


def _record_hooks(builder: ContextBuilder, session: Session, extensions: list[Extension]) -> None:
    declarations = [] if session.why_untrusted else session.settings.tables("hooks")
    for extension in extensions:
        path = paths.child(extension.folder, "hooks/hooks.json")
        if builder.disk.kind(path):
            declarations.append((path, dig(read_or_ignore(builder, path, plain_json), "hooks")))

    effects = dict(_HOOK_EFFECTS)
    if builder.chat_kind.subagent:
        effects = {event: effect for event, effect in effects.items() if event not in _MAIN_CHAT_EVENTS}
    elif builder.chat_kind.is_compacted:
        del effects["SessionStart"]
    disabled = session.settings.combined_list("hooksConfig.disabled")
    for path, hooks in declarations:
        for event, effect in effects.items():
            if any(_has_active_hook(group, event, disabled) for group in _items(dig(hooks, event))):
                builder.record_unmeasured(UnmeasuredKind.HOOK, event, path, effect)


def _has_active_hook(group: object, event: str, disabled: Container[str]) -> bool:
    if event == "SessionStart" and dig(group, "matcher") not in (None, "", "*", "startup"):
        return False
    names = (dig(hook, "name") or dig(hook, "command") for hook in _items(dig(group, "hooks")))
    return any(isinstance(name, str) and name not in disabled for name in names)


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else []
