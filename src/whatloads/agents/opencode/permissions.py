"""Permissions: one list of rules, of which the last that matches decides."""

import fnmatch
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from whatloads.formats.settings import Settings


class Rule(NamedTuple):
    tool: str
    pattern: str
    action: str
    origin: str

    def __str__(self) -> str:
        return f'the permission {self.tool} "{self.pattern}": {self.action} ({self.origin})'


_ALLOW_ALL = Rule("*", "*", "allow", "built in")


class Rules:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.written = tuple(rules)
        self._rules = [_ALLOW_ALL, *self.written][::-1]
        self._by_tool: dict[str, list[Rule]] = {}

    def deciding(self, tool: str, name: str) -> Rule:
        return next(rule for rule in self._for(tool) if _matches(name, rule.pattern))

    def removing(self, tool: str) -> Rule | None:
        """The rule that takes a tool away altogether."""
        last = self._for(tool)[0]
        return last if (last.pattern, last.action) == ("*", "deny") else None

    def refusal(self, tool: str, name: str) -> str | None:
        if rule := self.removing(tool):
            undone = any(other.action != "deny" and other.pattern != "*" for other in self._for(tool))
            return f"{rule} comes last and removes the {tool} tool" + ", undoing every allow before it" * undone
        rule = self.deciding(tool, name)
        return f"{rule} is the last rule that matches" if rule.action == "deny" else None

    def _for(self, tool: str) -> list[Rule]:
        if tool not in self._by_tool:
            self._by_tool[tool] = [rule for rule in self._rules if _matches(tool, rule.tool)]
        return self._by_tool[tool]


def as_table(permission: str | Settings) -> Settings:
    return {"*": permission} if isinstance(permission, str) else permission


def from_tools(tools: Mapping[str, bool]) -> Settings:
    """The older `tools` key as permissions."""
    return {"edit" if tool in ("write", "patch") else tool: "allow" if on else "deny" for tool, on in tools.items()}


def listed(permission: Settings, origin: str) -> list[Rule]:
    return [
        Rule(tool, pattern, action, origin)
        for tool, patterns in _in_key_order(permission)
        for pattern, action in _in_key_order(as_table(patterns))
    ]


def _in_key_order(table: Settings) -> list[tuple[str, Any]]:
    """JavaScript puts keys that are whole numbers first."""
    return sorted(table.items(), key=lambda item: not item[0].isdecimal())


def _matches(name: str, pattern: str) -> bool:
    if pattern == "*":
        return True
    name, pattern = name.replace("\\", "/"), pattern.replace("\\", "/").replace("[", "[[]")
    return fnmatch.fnmatchcase(name, pattern) or (pattern.endswith(" *") and fnmatch.fnmatchcase(name, pattern[:-2]))
