"""Parses an agent definition. Gemini CLI is strict about its front matter: one mistake drops the agent."""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from whatloads.agents.gemini_cli.skill_file import missing_keys_error, split_front_matter
from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import Header, ParseError, Value
from whatloads.formats.text import as_utf8, is_utf16
from whatloads.formats.value_types import NUMBER, TEXT, ValueType, map_of

_TOOL = re.compile(
    r"\*|mcp_\*|mcp_[A-Za-z0-9.:-]+_(?:\*|(?!_*$)[A-Za-z0-9_.:-]+)|discovered_tool_.*"
    r"|read_file|read_many_files|write_file|replace|list_directory|glob|grep_search|search_file_content"
    r"|run_shell_command|web_fetch|google_web_search|write_todos|activate_skill|ask_user|invoke_agent|complete_task"
    r"|update_topic|get_internal_docs|enter_plan_mode|exit_plan_mode|read_mcp_resource|list_mcp_resources"
    r"|tracker_(?:create_task|update_task|get_task|list_tasks|add_dependency|visualize)"
)
_COUNT = ValueType(
    "a whole number above 0", lambda value: isinstance(value, float) and value > 0 and value.is_integer()
)
_SLUG = ValueType(
    "text of lower-case letters, digits, - and _",
    lambda value: isinstance(value, str) and re.fullmatch("[a-z0-9_-]+", value) is not None,
)
_ALLOWED_KEYS = {
    "name": _SLUG,
    "description": ValueType("text", lambda value: isinstance(value, str) and value != ""),
    "kind": ValueType("local or remote", lambda value: value == "local"),
    "display_name": TEXT,
    "tools": ValueType("a list", lambda value: isinstance(value, list)),
    "mcp_servers": map_of(ValueType("a table", lambda value: isinstance(value, dict)), "a table of servers"),
    "model": TEXT,
    "temperature": NUMBER,
    "max_turns": _COUNT,
    "timeout_mins": _COUNT,
}


class AgentFile(NamedTuple):
    name: str
    description: str
    tools: tuple[str, ...] | None
    body: str
    digest: str
    """The hash that Gemini CLI stores when the user accepts this version of the file."""
    is_remote: bool
    model: str | None
    server_names: tuple[str, ...]


def parse_agent(data: bytes) -> AgentFile | ParseError:
    if is_utf16(data):
        return parse_errors.bad_encoding(1, "it is saved as UTF-16 and read as UTF-8", "utf-16")
    text = as_utf8(data)
    file = split_front_matter(text)
    if isinstance(file, ParseError):
        return file
    header = file.header
    is_remote = header.string("kind") == "remote" or "agent_card_url" in header.values
    if not is_remote and (error := _first_error(header)):
        return error
    tools = header.strings("tools")
    servers = header.values.get("mcp_servers")
    return AgentFile(
        name=header.string("name") or "",
        description=header.string("description") or "",
        tools=None if tools is None else tuple(tools),
        body=file.body,
        digest=hashlib.sha256(text.encode()).hexdigest(),
        is_remote=is_remote,
        model=header.string("model"),
        server_names=tuple(servers) if isinstance(servers, dict) else (),
    )


def _first_error(header: Header) -> ParseError | None:
    if header.error:
        return header.error
    for key, value in header.values.items():
        line = header.lines[key]
        if key not in _ALLOWED_KEYS:
            return parse_errors.wrong_key(line, f"the key {key} is not allowed", key)
        if not _ALLOWED_KEYS[key].accepts(value):
            return parse_errors.wrong_type(line, key, _ALLOWED_KEYS[key].description)
        if key == "tools" and isinstance(value, list) and (error := _unknown_tool_error(value, line)):
            return error
    return missing_keys_error(header.values)


def _unknown_tool_error(tools: Iterable[Value], line: int) -> ParseError | None:
    for tool in tools:
        if not isinstance(tool, str) or not _TOOL.fullmatch(tool):
            fix = "Use the agent's own names of tools, such as `read_file` and `run_shell_command`."
            return ParseError(line, f'there is no tool "{tool}"', "type:tools", fix)
    return None
