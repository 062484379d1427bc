"""An agent definition. Its front matter is strict: one fault drops the agent."""

import hashlib
import re
from collections.abc import Callable
from typing import NamedTuple

from whatloads.agents.gemini_cli.skill_file import fenced, lacking
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.formats.front_matter import Header, ParseError, Value
from whatloads.formats.text import as_utf8, is_utf16

_TOOL = re.compile(
    r"\*|mcp_\*|mcp_[A-Za-z0-9.:-]+_(?:\*|(?!_*$)[A-Za-z0-9_.:-]+)|discovered_tool_.*"
    r"|read_file|read_many_files|write_file|replace|list_directory|glob|grep_search|search_file_content"
    r"|run_shell_command|web_fetch|google_web_search|write_todos|activate_skill|ask_user|invoke_agent|complete_task"
    r"|update_topic|get_internal_docs|enter_plan_mode|exit_plan_mode|read_mcp_resource|list_mcp_resources"
    r"|tracker_(?:create_task|update_task|get_task|list_tasks|add_dependency|visualize)"
)


def _is_text(value: Value) -> bool:
    return isinstance(value, str)


def _is_count(value: Value) -> bool:
    return isinstance(value, float) and value > 0 and value.is_integer()


def _is_slug(value: Value) -> bool:
    return isinstance(value, str) and re.fullmatch("[a-z0-9_-]+", value) is not None


def _is_table_of_tables(value: Value) -> bool:
    return isinstance(value, dict) and all(isinstance(server, dict) for server in value.values())


_KEYS: dict[str, tuple[Callable[[Value], bool], str]] = {
    "name": (_is_slug, "text of lower-case letters, digits, - and _"),
    "description": (lambda value: _is_text(value) and value != "", "text"),
    "kind": (lambda value: value == "local", "local or remote"),
    "display_name": (_is_text, "text"),
    "tools": (lambda value: isinstance(value, list), "a list"),
    "mcp_servers": (_is_table_of_tables, "a table of servers"),
    "model": (_is_text, "text"),
    "temperature": (lambda value: isinstance(value, float), "a number"),
    "max_turns": (_is_count, "a whole number above 0"),
    "timeout_mins": (_is_count, "a whole number above 0"),
}


class AgentFile(NamedTuple):
    name: str
    description: str
    tools: tuple[str, ...] | None
    body: str
    digest: str
    """What an acceptance is stored as."""
    is_remote: bool


def agent_file(data: bytes) -> AgentFile | ParseError:
    if is_utf16(data):
        return defects.bad_encoding(1, "it is saved as UTF-16 and read as UTF-8", "utf-16")
    text = as_utf8(data)
    if isinstance(found := fenced(text), ParseError):
        return found
    header = found.header
    is_remote = header.string("kind") == "remote" or "agent_card_url" in header.values
    if not is_remote and (fault := _fault(header)):
        return fault
    tools = header.strings("tools")
    return AgentFile(
        header.string("name") or "",
        header.string("description") or "",
        None if tools is None else tuple(tools),
        found.body,
        hashlib.sha256(text.encode()).hexdigest(),
        is_remote,
    )


def _fault(header: Header) -> ParseError | None:
    if header.fault:
        return header.fault
    for key, value in header.values.items():
        line = header.lines[key]
        if key in header.repeated:
            return ParseError(line, f"the key {key} is written twice")
        if key not in _KEYS:
            return defects.wrong_key(line, f"the key {key} is not allowed", key)
        fits, wanted = _KEYS[key]
        if not fits(value):
            return defects.wrong_type(line, key, wanted)
        for tool in value if key == "tools" and isinstance(value, list) else ():
            if not (isinstance(tool, str) and _TOOL.fullmatch(tool)):
                fix = "Use the agent's own names of tools, such as `read_file` and `run_shell_command`."
                return Defect(line, f'Gemini CLI has no tool "{tool}"', "type:tools", fix)
    missing = [key for key in ("name", "description") if key not in header.values]
    return lacking(missing) if missing else None
