"""Parses the TOML file of a role, which is Codex's word for an agent definition."""

from typing import NamedTuple

from whatloads.agents.codex import schema
from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import OverLimit, ParseError
from whatloads.formats.settings import Settings, dig, line_of_toml_key, toml_1_1

_UNMODELLED_KEYS = ("skills", "features", "mcp_servers", "plugins")


class RoleFile(NamedTuple):
    name: str = ""
    description: str = ""
    developer_instructions: str = ""
    model: str = ""
    sets_model: bool = False
    """Whether it sets the model or its reasoning effort."""
    unmodelled_keys: tuple[str, ...] = ()
    """Its settings that can change the subagent's prompt in ways that are not modelled."""


def parse_declared(data: bytes) -> RoleFile | ParseError:
    """Parse a file that an `[agents.NAME]` table names. The table supplies whatever the file leaves out."""
    values = toml_1_1(data)
    if isinstance(values, ParseError):
        return values if isinstance(values, OverLimit) else parse_errors.bad_syntax(values)
    if error := _first_error(values, data):
        return error
    return RoleFile(
        name=text_at(values, "name"),
        description=text_at(values, "description"),
        developer_instructions=text_at(values, "developer_instructions"),
        model=text_at(values, "model"),
        sets_model="model" in values or "model_reasoning_effort" in values,
        unmodelled_keys=tuple(key for key in _UNMODELLED_KEYS if values.get(key)),
    )


def parse_standalone(data: bytes) -> RoleFile | ParseError:
    """Parse a file that Codex finds in an `agents` folder. It must be complete."""
    file = parse_declared(data)
    if isinstance(file, ParseError):
        return file
    required = {
        "name": file.name,
        "description": file.description,
        "developer_instructions": file.developer_instructions,
    }
    for key, value in required.items():
        if not value:
            return parse_errors.missing(None, f"it has no {key}", key)
    return file


def text_at(values: Settings, key: str) -> str:
    """Return a key's trimmed text, or an empty string if it holds none."""
    value = values.get(key)
    return value.strip() if isinstance(value, str) else ""


def _first_error(values: Settings, data: bytes) -> ParseError | None:
    for key in values:
        if key not in schema.ROLE:
            return parse_errors.wrong_key(line_of_toml_key(data, key), f"a role has no key {key}", key)
    for key, expected in schema.wrong_types(values, schema.ROLE):
        return parse_errors.wrong_type(line_of_toml_key(data, key), key, expected)
    for name, server in values.get("mcp_servers", {}).items():
        if not (dig(server, "command") or dig(server, "url")):
            cause = f"the MCP server {name} needs a command or a url"
            return parse_errors.missing(line_of_toml_key(data, name), cause, "command")
    for name, value in values.get("features", {}).items():
        if not isinstance(value, bool | dict):
            return parse_errors.wrong_type(line_of_toml_key(data, name), f"features.{name}", "true or false")
    return None
