"""OpenCode's permissions are one list of rules, and the last rule that matches decides."""

import fnmatch
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from whatloads.engine.builder import ContextBuilder
from whatloads.engine.interactive import is_interactive, note_unanswered
from whatloads.formats.settings import Settings


class Permission(NamedTuple):
    tool: str
    pattern: str
    action: str
    origin: str
    """Where the rule is written, such as "settings"."""

    def __str__(self) -> str:
        return f'the permission {self.tool} "{self.pattern}": {self.action} ({self.origin})'


_ALLOW_ALL = Permission("*", "*", "allow", "built in")


class Permissions:
    def __init__(self, rules: Iterable[Permission]) -> None:
        self.written = tuple(rules)
        self._last_first = [*reversed(self.written), _ALLOW_ALL]
        self._by_tool: dict[str, list[Permission]] = {}

    def deciding_rule(self, tool: str, name: str) -> Permission:
        return next(rule for rule in self._rules_for(tool) if _matches(name, rule.pattern))

    def removing_rule(self, tool: str) -> Permission | None:
        """Return the rule that takes a tool away altogether, if there is one."""
        last = self._rules_for(tool)[0]
        return last if (last.pattern, last.action) == ("*", "deny") else None

    def names(self, tool: str) -> bool:
        """Whether a rule is written for this very tool."""
        return any(rule.tool == tool for rule in self.written)

    def leaves_a_tool_of(self, prefix: str) -> bool:
        """Whether any tool whose name has a prefix may be left, if the names are not known."""
        tools = [f"{prefix}*", *(rule.tool for rule in self.written if rule.tool.startswith(prefix))]
        return not all(map(self.removing_rule, tools))

    def why_denied(self, tool: str, name: str) -> str | None:
        """Return a clause that says why the model may not use a tool on a name, or None if it may."""
        if rule := self.removing_rule(tool):
            why = f"{rule} comes last and removes the {tool} tool"
            if any(other.action != "deny" and other.pattern != "*" for other in self._rules_for(tool)):
                why += ", undoing every allow before it"
            return why
        rule = self.deciding_rule(tool, name)
        return f"{rule} is the last rule that matches" if rule.action == "deny" else None

    def _rules_for(self, tool: str) -> list[Permission]:
        if tool not in self._by_tool:
            self._by_tool[tool] = [rule for rule in self._last_first if _matches(tool, rule.tool)]
        return self._by_tool[tool]


def why_refused(
    builder: ContextBuilder, permissions: Permissions, tool: str, name: str, path: str | None
) -> str | None:
    """Return why a call of a tool fails. If a rule asks first, a chat's user approves, and print mode rejects it.

    `path` is the file that the call would send.
    """
    if why := permissions.why_denied(tool, name):
        return why
    rule = permissions.deciding_rule(tool, name)
    if rule.action != "ask":
        return None
    if not is_interactive(builder):
        return f"{rule} asks first, and opencode run rejects the call and stops"
    note_unanswered(builder, f"for approval because of {rule}", "yes", [path] if path else [])
    return None


def as_table(permission: str | Settings) -> Settings:
    return {"*": permission} if isinstance(permission, str) else permission


def from_tools(tools: Mapping[str, bool]) -> Settings:
    """Translate the older `tools` key into a table of permissions."""
    table: Settings = {}
    for tool, is_on in tools.items():
        name = "edit" if tool in ("write", "patch") else tool
        table[name] = "allow" if is_on else "deny"
    return table


def rules_of(permission: Settings, origin: str) -> list[Permission]:
    return [
        Permission(tool, pattern, action, origin)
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
