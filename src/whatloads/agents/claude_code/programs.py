"""Names the MCP servers and hooks that can add text to a chat. Nothing else of their declarations is kept."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import plugin_manifest
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.plugin_manifest import Plugin, as_list
from whatloads.agents.claude_code.roles import Role, Subagent
from whatloads.agents.claude_code.settings import Origin
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.engine import json_declarations
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.formats.settings import Settings, dig, strict_json
from whatloads.model import UnmeasuredKind

_SERVERS_FILE = ".mcp.json"
_CHARACTERS_PER_TOKEN = 4
_LONGEST_INSTRUCTIONS = 4096
_LONGEST_HOOK_OUTPUT = 10_000
_TOOL_EVENTS = {"PreToolUse": "add text for each tool call", "PostToolUse": "add text after each tool call"}
_PLAIN_MATCHER = re.compile(r"[\w:|, -]+")


class _Declaration(NamedTuple):
    """A table of servers or of hooks."""

    path: str | None
    table: object


class _Server(NamedTuple):
    name: str
    path: str | None
    definition: object
    awaits_approval: bool = False


class _Event(NamedTuple):
    effect: str
    subject: str | None = None
    """What a hook's `matcher` is held against, if that is known."""


def record(builder: ContextBuilder, launch: Launch, role: Role, active_skills: Iterable[SkillFile]) -> None:
    if launch.safe_switch:
        return
    for server in _servers(builder, launch):
        _record_server(builder, launch, role, server)
    active: list[Subagent | SkillFile] = [*filter(None, [role.definition]), *active_skills]
    in_front_matter = [_Declaration(each.path, each.header.values.get("hooks")) for each in active]
    seen: set[tuple[str, str]] = set()
    for declaration in _hook_declarations(builder, launch, in_front_matter):
        events = _events(role, is_compacted=builder.chat_kind.is_compacted)
        if declaration in in_front_matter:  # These begin to count only once the chat has started.
            events = {name: event for name, event in events.items() if name in _TOOL_EVENTS}
        _record_hooks(builder, declaration, events, seen)


# MCP servers


def _servers(recorder: Recorder, launch: Launch) -> list[_Server]:
    """Return the winner of each name, unless it is switched off."""
    managed = paths.child(launch.managed_dir, "managed-mcp.json")
    if recorder.disk.kind(managed):  # An organization's list takes the place of all others.
        return list(_servers_in(_Declaration(managed, dig(_read(recorder, managed), "mcpServers"))))
    state = _read(recorder, launch.state_file) if launch.state_file else None
    of_project = dig(state, "projects", launch.project_dir)
    strongest_first: list[_Server] = []
    if not launch.why_left_out(Origin.LOCAL):
        strongest_first += _servers_in(_Declaration(launch.state_file, dig(of_project, "mcpServers")))
    if not launch.why_left_out(Origin.PROJECT):
        strongest_first += _project_servers(recorder, launch, of_project)
    if not launch.why_left_out(Origin.USER):
        strongest_first += _servers_in(_Declaration(launch.state_file, dig(state, "mcpServers")))
    winners: dict[str, _Server] = {}
    for server in strongest_first:
        winners.setdefault(server.name, server)

    disabled = _names_in(dig(of_project, "disabledMcpServers"))
    servers = [server for server in winners.values() if server.name not in disabled]
    programs = {_program_of(server) for server in servers}
    for plugin in launch.plugins:
        for server in _plugin_servers(recorder, plugin):
            program = _program_of(server, plugin)
            if server.name not in disabled and program not in programs:
                programs.add(program)
                servers.append(server)
    return sorted(servers, key=lambda server: server.name)


def _project_servers(recorder: Recorder, launch: Launch, state_of_project: object) -> Iterator[_Server]:
    def named_by(key: str) -> set[str]:
        return _names_in(dig(state_of_project, key), *(names for names, _ in launch.settings.each(key)))

    disabled, approved = named_by("disabledMcpjsonServers"), named_by("enabledMcpjsonServers")
    asks = launch.is_interactive and launch.settings.strongest("enableAllProjectMcpServers") is not True
    for folder in paths.upward(launch.working_dir):
        path = paths.child(folder, _SERVERS_FILE)
        for server in _servers_in(_Declaration(path, dig(_read(recorder, path), "mcpServers"))):
            if server.name not in disabled:
                yield server._replace(awaits_approval=asks and server.name not in approved)


def _names_in(*lists: object) -> set[str]:
    return {name for names in lists for name in as_list(names) if isinstance(name, str)}


def _plugin_servers(recorder: Recorder, plugin: Plugin) -> list[_Server]:
    servers = {}
    for declaration in _plugin_declarations(recorder, plugin, "mcpServers", _SERVERS_FILE):
        for server in _servers_in(declaration):
            servers[server.name] = server._replace(name=f"plugin:{plugin.name}:{server.name}")
    return list(servers.values())


def _servers_in(declaration: _Declaration) -> Iterator[_Server]:
    for name, definition in declaration.table.items() if isinstance(declaration.table, dict) else ():
        if isinstance(definition, dict):
            yield _Server(name, declaration.path, definition)


def _program_of(server: _Server, plugin: Plugin | None = None) -> str:
    """Return what tells one server from another. It is only compared, and never shown."""
    program = json.dumps([dig(server.definition, key) or None for key in ("command", "args", "url")])
    return program.replace("${CLAUDE_PLUGIN_ROOT}", plugin.folder) if plugin else program


def _record_server(recorder: Recorder, launch: Launch, role: Role, server: _Server) -> None:
    defines_tools = dig(server.definition, "alwaysLoad") is True or launch.is_on("ENABLE_TOOL_SEARCH") is False
    is_denied = any(denial.argument is None for denial in launch.settings.denials(f"mcp__{server.name}"))
    effect = "add its instructions"
    if role.is_dispatched:
        effect += " after the subagent's first tool call"
    if not is_denied:
        effect += ", and the definitions of its tools" if defines_tools else ", besides the names of its tools"
    if server.awaits_approval:
        effect += ", once you approve it"
    limit = None if defines_tools and not is_denied else _LONGEST_INSTRUCTIONS // _CHARACTERS_PER_TOKEN
    recorder.record_unmeasured(UnmeasuredKind.MCP, server.name, server.path, effect, max_tokens=limit)


# Hooks


def _events(role: Role, *, is_compacted: bool) -> dict[str, _Event]:
    """Return the events whose hooks can add text to this chat."""
    if role.is_dispatched:
        events = {"SubagentStart": _Event("add text when the subagent starts", role.name)}
    elif is_compacted:
        events = {"SessionStart": _Event("add text after the compaction", "compact")}
    else:
        events = {
            "SessionStart": _Event("add text when the chat starts", "startup"),
            "UserPromptSubmit": _Event("add text to each message"),
        }
    return events | {name: _Event(effect) for name, effect in _TOOL_EVENTS.items()}


def _hook_declarations(recorder: Recorder, launch: Launch, in_front_matter: list[_Declaration]) -> list[_Declaration]:
    settings, files = launch.settings, launch.settings.files
    is_off = settings.strongest("disableAllHooks") is True
    if is_off and settings.strongest_managed("disableAllHooks"):
        return []
    policy = settings.strongest_managed("allowManagedHooksOnly")
    if is_off or (policy and policy.values["allowManagedHooksOnly"] is True):
        return [_Declaration(file.path, file.values.get("hooks")) for file in files if file.origin is Origin.MANAGED]
    declarations = [_Declaration(file.path, file.values.get("hooks")) for file in files]
    for plugin in launch.plugins:
        declarations += _plugin_declarations(recorder, plugin, "hooks", "hooks/hooks.json")
    return declarations + in_front_matter


def _record_hooks(
    recorder: Recorder, declaration: _Declaration, events: dict[str, _Event], seen: set[tuple[str, str]]
) -> None:
    """Record one source for each event of a file. `seen` has each event's commands so far, since each runs once."""
    counts: Counter[str] = Counter()
    for name, event in events.items():
        groups = [group for group in as_list(dig(declaration.table, name)) if _matches(group, event.subject)]
        for hook in (hook for group in groups for hook in as_list(dig(group, "hooks")) if isinstance(hook, dict)):
            command = repr([hook.get(key) for key in ("command", "args", "url", "prompt")])
            command = command.replace("CLAUDE_PLUGIN_ROOT", declaration.path or "")
            if (name, command) not in seen:
                seen.add((name, command))
                counts[name] += 1
    for name, count in counts.items():
        limit = count * _LONGEST_HOOK_OUTPUT // _CHARACTERS_PER_TOKEN
        recorder.record_unmeasured(UnmeasuredKind.HOOK, name, declaration.path, events[name].effect, max_tokens=limit)


def _matches(group: object, subject: str | None) -> bool:
    """A matcher that is a regular expression is not run, and is taken to match."""
    matcher = dig(group, "matcher")
    if subject is None or not isinstance(matcher, str) or not _PLAIN_MATCHER.fullmatch(matcher):
        return True
    return subject in re.split(r"[|, ]+", matcher)


# Files


def _plugin_declarations(recorder: Recorder, plugin: Plugin, key: str, usual_file: str) -> Iterator[_Declaration]:
    """Yield the tables of a plugin's usual file, and of the files and objects under a key of its manifest."""
    written = as_list(plugin_manifest.value_of(recorder, plugin, key))
    files = [path for path in plugin_manifest.paths_in(plugin.folder, [usual_file, *written]) if path.endswith(".json")]
    tables = [(path, _read(recorder, path)) for path in files]
    tables += [(plugin.manifest, item) for item in written if isinstance(item, dict)]
    for path, table in tables:
        yield _Declaration(path, dig(table, key) or table)


def _read(recorder: Recorder, path: str) -> Settings:
    return json_declarations.read(recorder, path, strict_json)
