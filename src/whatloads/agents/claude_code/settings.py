"""Claude Code's settings files: each is taken whole or not at all."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, line_of_key, strict_json
from whatloads.model import Code

_Shape = tuple[str, Callable[[Any], bool]]
_OVERRIDES = ("on", "name-only", "user-invocable-only", "off")
_MODES = ("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan")
_TEXT: _Shape = ("a string", lambda v: isinstance(v, str))
_SWITCH: _Shape = ("true or false", lambda v: isinstance(v, bool))
_NUMBER: _Shape = ("a number", lambda v: type(v) in (int, float))
_OBJECT: _Shape = ("an object", lambda v: isinstance(v, dict))
_LIST: _Shape = ("a list", lambda v: isinstance(v, list))
_TEXTS: _Shape = ("a list of strings", lambda v: isinstance(v, list) and all(isinstance(item, str) for item in v))
_KNOWN_KEYS: dict[str, _Shape] = {
    **dict.fromkeys(("agent", "apiKeyHelper", "autoMemoryDirectory", "claudeMd", "language", "model"), _TEXT),
    **dict.fromkeys(("alwaysThinkingEnabled", "autoMemoryEnabled", "enableAllProjectMcpServers"), _SWITCH),
    **dict.fromkeys(("disableAllHooks", "includeCoAuthoredBy", "respectGitignore"), _SWITCH),
    **dict.fromkeys(("cleanupPeriodDays", "skillListingMaxDescChars"), _NUMBER),
    **dict.fromkeys(("enabledPlugins", "env", "permissions", "pluginConfigs", "statusLine"), _OBJECT),
    **dict.fromkeys(("permissions.allow", "permissions.ask", "permissions.deny"), _LIST),
    "outputStyle": _TEXT,
    "skillListingBudgetFraction": ("a number above 0 and up to 1", lambda v: type(v) in (int, float) and 0 < v <= 1),
    "permissions.defaultMode": (f"one of {', '.join(_MODES)}", lambda v: v in _MODES),
    "claudeMdExcludes": _TEXTS,
    "permissions.additionalDirectories": _TEXTS,
    "skillOverrides": (
        f"an object of {', '.join(_OVERRIDES)}",
        lambda v: isinstance(v, dict) and all(item in _OVERRIDES for item in v.values()),
    ),
}


class SettingsFile(NamedTuple):
    source: str
    path: str | None
    name: str
    """What to call it in a sentence."""
    values: Settings


class Layers:
    """The files in force, weakest first."""

    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.files: list[SettingsFile] = []
        self.void: list[str] = []
        """The files that are there and do not count."""

    def add_file(self, source: str, path: str) -> None:
        if (found := steps.settings_file(self._builder, path, parse)) is not None:
            self.files.append(SettingsFile(source, path, self._builder.show(path), found))
        elif self._builder.disk.kind(path):
            self.void.append(path)

    def add_option(self, value: str) -> None:
        builder = self._builder
        if value.lstrip().startswith("{"):
            found = parse(value.encode("utf-8", "replace"))
            if isinstance(found, ParseError):
                builder.notice(f"The option settings has no effect: {found.cause}.")
            else:
                self.files.append(SettingsFile("flag", None, "the option settings", found))
        elif builder.disk.kind(path := paths.join(builder.working_dir, value)):
            self.add_file("flag", path)
        else:
            builder.notice(
                "Claude Code would refuse to start: the option settings names this file, which is missing.", path
            )
            message = "No session starts, because the option settings names this file, which is missing."
            if not builder.is_fenced_off(path):
                builder.report(
                    Code.AGENT_REFUSES, path, "unreadable", message, "Create the file, or correct the option."
                )

    def each(self, *keys: str) -> Iterator[tuple[Any, SettingsFile]]:
        return ((value, file) for file in self.files if (value := dig(file.values, *keys)) is not None)

    def strongest(self, *keys: str) -> Any:
        for file in reversed(self.files):
            if (value := dig(file.values, *keys)) is not None:
                return value
        return None

    def who_sets(self, *keys: str) -> str:
        return list(self.each(*keys))[-1][1].name

    def report_unknown_name(self, key: str, what: str, names: Iterable[str]) -> None:
        """For a key that names something which is not there. A plugin, or a home that is left out, may hold it."""
        builder = self._builder
        name, file = list(self.each(key))[-1]
        if builder.audit and file.path and ":" not in name and (content := builder.read(file.path)):
            right = next((other for other in names if other.lower() == name.lower()), None)
            message = f'`{key}` has no effect, because no {what} is named "{name}".'
            fix = f'Write "{right}".' if right else f"Add that {what} to the project, or correct the name."
            line = line_of_key(content.data, key)
            builder.report(Code.IGNORED_SETTING, file.path, f"key:{key}", message, fix, line=line, hint=not right)

    def denials(self, *tools: str) -> Iterator[tuple[str | None, SettingsFile]]:
        """What `permissions.deny` holds for these tools; None for the tool as a whole."""
        for rules, file in self.each("permissions", "deny"):
            for rule in rules:
                tool, _, argument = str(rule).partition("(")
                if tool in tools and (not argument or argument.endswith(")")):
                    yield None if argument[:-1] in ("", "*") else argument[:-1], file


def parse(data: bytes) -> Settings | ParseError:
    found = strict_json(data)
    if isinstance(found, ParseError):
        return found
    for key, (wanted, fits) in _KNOWN_KEYS.items():
        *outer, last = key.split(".")
        table = dig(found, *outer)
        if isinstance(table, dict) and last in table and not fits(table[last]):
            return ParseError(line_of_key(data, last), f"{key} must be {wanted}")
    return found
