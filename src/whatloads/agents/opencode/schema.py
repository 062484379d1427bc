"""Checks the types that OpenCode requires of the settings that affect the prompt, and of every key of an agent."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings

_ACTIONS = ("allow", "ask", "deny")
_COLOR = re.compile("#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info")


class ValueType(NamedTuple):
    accepts: Callable[[Any], bool]
    description: str
    """It reads on from "must be"."""
    fix: str = ""


class Violation(NamedTuple):
    key: str
    """The key to search for in the file, to find the line."""
    error: ParseError

    def at_line(self, line: int | None) -> ParseError:
        return replace(self.error, line=line)


def _map_of(value: object, accepts: Callable[[Any], bool]) -> bool:
    return isinstance(value, dict) and all(map(accepts, value.values()))


def _is_rule(value: object) -> bool:
    return value in _ACTIONS or _map_of(value, _ACTIONS.__contains__)


def is_permission(value: object) -> bool:
    return value in _ACTIONS or _map_of(value, _is_rule)


_TEXT = ValueType(lambda value: isinstance(value, str), "text")
_TEXTS = ValueType(lambda value: isinstance(value, list) and all(map(_TEXT.accepts, value)), "a list of texts")
_SWITCH = ValueType(lambda value: isinstance(value, bool), "true or false")
_NUMBER = ValueType(lambda value: type(value) in (int, float), "a number")
_COUNT = ValueType(lambda value: _NUMBER.accepts(value) and value > 0 and value % 1 == 0, "a whole number above 0")
_MAP = ValueType(lambda value: isinstance(value, dict), "a map")
_MAPS = ValueType(lambda value: _map_of(value, _MAP.accepts), "a map of names to maps")
_TOOLS = ValueType(
    lambda value: _map_of(value, _SWITCH.accepts),
    "a map of tools to true or false",
    "Write `tools` as a map, with entries such as `read: true`.",
)
_PERMISSION = ValueType(is_permission, "allow, ask or deny, or a map of those")

AGENT = {
    **dict.fromkeys(("model", "variant", "prompt", "description"), _TEXT),
    **dict.fromkeys(("temperature", "top_p"), _NUMBER),
    **dict.fromkeys(("disable", "hidden"), _SWITCH),
    **dict.fromkeys(("steps", "maxSteps"), _COUNT),
    "mode": ValueType(lambda value: value in ("subagent", "primary", "all"), "primary, subagent or all"),
    "color": ValueType(
        lambda value: bool(_TEXT.accepts(value) and _COLOR.fullmatch(value)), '"#RRGGBB" or a theme\'s colour'
    ),
    "options": _MAP,
    "tools": _TOOLS,
    "permission": _PERMISSION,
}
COMMAND = {**dict.fromkeys(("template", "description", "agent", "model", "variant"), _TEXT), "subtask": _SWITCH}
SETTINGS = {
    **dict.fromkeys(("model", "default_agent"), _TEXT),
    **dict.fromkeys(("skills", "tool_output"), _MAP),
    **dict.fromkeys(("agent", "mode", "command"), _MAPS),
    "instructions": _TEXTS,
    "permissions": ValueType(lambda value: False, "written permission, without the s", "Rename it to `permission`."),
    "tools": _TOOLS,
    "permission": _PERMISSION,
}
SECTIONS = {"skills": {"paths": _TEXTS, "urls": _TEXTS}, "tool_output": {"max_lines": _COUNT, "max_bytes": _COUNT}}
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
    if _TEXTS.accepts(values.get("skills")):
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
