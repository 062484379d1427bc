"""Checks the types that OpenCode requires of the settings that affect the prompt, and of every key of an agent."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings
from whatloads.formats.value_types import ANY, NUMBER, SWITCH, TEXT, TEXTS, ValueType, map_of, one_of

_COLOR = re.compile("#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info")


class Violation(NamedTuple):
    key: str
    """The key to search for in the file, to find the line."""
    error: ParseError

    def at_line(self, line: int | None) -> ParseError:
        return replace(self.error, line=line)


_COUNT = ValueType("a whole number above 0", lambda value: NUMBER.accepts(value) and value > 0 and value % 1 == 0)
_MAP = map_of(ANY, "a map")
_MAPS = map_of(_MAP, "a map of names to maps")
_TOOLS = map_of(SWITCH, "a map of tools to true or false")._replace(
    fix="Write `tools` as a map, with entries such as `read: true`."
)


def _action_or_map_of(item_type: ValueType) -> ValueType:
    table = map_of(item_type, "a map")
    return ValueType(
        "allow, ask or deny, or a map of those", lambda value: _ACTION.accepts(value) or table.accepts(value)
    )


_ACTION = one_of("allow", "ask", "deny")
PERMISSION = _action_or_map_of(_action_or_map_of(_ACTION))

AGENT = {
    **dict.fromkeys(("model", "variant", "prompt", "description"), TEXT),
    **dict.fromkeys(("temperature", "top_p"), NUMBER),
    **dict.fromkeys(("disable", "hidden"), SWITCH),
    **dict.fromkeys(("steps", "maxSteps"), _COUNT),
    "mode": one_of("primary", "subagent", "all"),
    "color": ValueType(
        '"#RRGGBB" or a theme\'s colour', lambda value: bool(TEXT.accepts(value) and _COLOR.fullmatch(value))
    ),
    "options": _MAP,
    "tools": _TOOLS,
    "permission": PERMISSION,
}
COMMAND = {**dict.fromkeys(("template", "description", "agent", "model", "variant"), TEXT), "subtask": SWITCH}
SETTINGS = {
    **dict.fromkeys(("model", "default_agent"), TEXT),
    **dict.fromkeys(("skills", "tool_output"), _MAP),
    **dict.fromkeys(("agent", "mode", "command"), _MAPS),
    "instructions": TEXTS,
    "permissions": ValueType("written permission, without the s", lambda value: False, "Rename it to `permission`."),
    "tools": _TOOLS,
    "permission": PERMISSION,
}
SECTIONS = {"skills": {"paths": TEXTS, "urls": TEXTS}, "tool_output": {"max_lines": _COUNT, "max_bytes": _COUNT}}
_AGENT_SPELLINGS = {key: key for key in ("description", "mode", "hidden")} | {"system": "prompt", "disabled": "disable"}
_COMMAND_SPELLINGS = {key: key for key in ("template", "description", "agent", "subtask")}


def first_violation(values: Mapping[str, Any], types: Mapping[str, ValueType], prefix: str = "") -> Violation | None:
    for key, value in values.items():
        if key in types and not types[key].accepts(value):
            error = parse_errors.wrong_type(None, prefix + key, types[key].description)
            return Violation(key, replace(error, fix=types[key].fix or error.fix))
    return None


def settings_violation(values: Settings) -> Violation | None:
    if violation := first_violation(values, SETTINGS):
        return violation
    for name, command in values.get("command", {}).items():
        if "template" not in command:
            return Violation(name, parse_errors.missing(None, f"command.{name} needs a template", "template"))
    for key, types in SECTIONS.items():
        if violation := first_violation(values.get(key, {}), types, f"{key}."):
            return violation
    for key, types in (("agent", AGENT), ("mode", AGENT), ("command", COMMAND)):
        for name, table in values.get(key, {}).items():
            if violation := first_violation(table, types, f"{key}.{name}."):
                return violation
    return None


def in_usual_spelling(values: Settings) -> Settings:
    """Translate the spellings of OpenCode's second engine, which count if they are valid. The usual spelling wins."""
    result = dict(values)
    if TEXTS.accepts(values.get("skills")):
        urls = [entry for entry in values["skills"] if entry.lower().startswith(("http://", "https://"))]
        result["skills"] = {"paths": [entry for entry in values["skills"] if entry not in urls], "urls": urls}
    if isinstance(model := values.get("model"), dict):
        result["model"] = model.get("model")
    for key, spellings, types in (("agent", _AGENT_SPELLINGS, AGENT), ("command", _COMMAND_SPELLINGS, COMMAND)):
        tables, usual = values.get(f"{key}s"), values.get(key, {})
        if not isinstance(tables, dict) or not isinstance(usual, dict):
            continue
        result[key] = dict(usual)
        for name, table in tables.items():
            if isinstance(table, dict) and (key == "agent" or "template" in table):
                respelled = {spellings[field]: value for field, value in table.items() if field in spellings}
                if not first_violation(respelled, types):
                    result[key].setdefault(name, respelled)
    return result
