"""Reads Claude Code's settings files. A file with one mistake in it is ignored as a whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import lookup_groups
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.settings import read_or_ignore, strongest_layer
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, line_of_key, strict_json
from whatloads.formats.value_types import ANY, NUMBER, SWITCH, TEXT, TEXTS, ValueType, list_of, map_of, one_of
from whatloads.model import Code

_OVERRIDE = one_of("on", "name-only", "user-invocable-only", "off")
_OBJECT = map_of(ANY, "an object")
_KNOWN_KEYS: dict[str, ValueType] = {
    **dict.fromkeys(("agent", "apiKeyHelper", "autoMemoryDirectory", "claudeMd", "language", "model"), TEXT),
    **dict.fromkeys(("alwaysThinkingEnabled", "autoMemoryEnabled", "enableAllProjectMcpServers"), SWITCH),
    **dict.fromkeys(("disableAllHooks", "includeCoAuthoredBy", "respectGitignore"), SWITCH),
    **dict.fromkeys(("cleanupPeriodDays", "skillListingMaxDescChars"), NUMBER),
    **dict.fromkeys(("enabledPlugins", "env", "permissions", "pluginConfigs", "statusLine"), _OBJECT),
    **dict.fromkeys(("permissions.allow", "permissions.ask", "permissions.deny"), list_of(ANY, "a list")),
    "outputStyle": TEXT,
    "skillListingBudgetFraction": ValueType(
        "a number above 0 and up to 1", lambda value: NUMBER.accepts(value) and 0 < value <= 1
    ),
    "permissions.defaultMode": one_of(
        "acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"
    ),
    "claudeMdExcludes": TEXTS,
    "permissions.additionalDirectories": TEXTS,
    "skillOverrides": map_of(_OVERRIDE, f"an object whose values are {_OVERRIDE.description}"),
}


class Origin(StrEnum):
    """Whose file something is. This decides precedence, and which settings can keep the file out."""

    MANAGED = "managed"
    USER = "user"
    PROJECT = "project"
    LOCAL = "local"
    ADDED = "added"
    """It lies in a folder that the option add-dir names."""
    PLUGIN = "plugin"
    OPTION = "option"
    """The option settings gave it."""


class SettingsFile(NamedTuple):
    origin: Origin
    path: str | None
    name: str
    """What to call the file in a sentence."""
    values: Settings

    @property
    def belongs_to_project(self) -> bool:
        return self.origin in (Origin.PROJECT, Origin.LOCAL)


class Denial(NamedTuple):
    """One rule of `permissions.deny`."""

    argument: str | None
    """It is None if the rule denies the tool as a whole."""
    file_name: str
    file_path: str | None
    origin: Origin


@dataclass(frozen=True, slots=True)
class LayeredSettings:
    files: tuple[SettingsFile, ...]
    """The files in force, weakest first."""

    def each(self, *keys: str) -> Iterator[tuple[Any, SettingsFile]]:
        """Yield every value that a nested key has, weakest first, with the file that sets it."""
        for file in self.files:
            value = dig(file.values, *keys)
            if value is not None:
                yield value, file

    def strongest(self, *keys: str) -> Any:
        file = strongest_layer(self.files, *keys)
        return dig(file.values, *keys) if file else None

    def strongest_file(self, *keys: str) -> SettingsFile:
        """Return the file whose value counts. The key must be set."""
        return [file for _, file in self.each(*keys)][-1]

    def strongest_managed(self, key: str) -> SettingsFile | None:
        """Return the file that decides a key which counts only in managed settings."""
        return strongest_layer([file for file in self.files if file.origin is Origin.MANAGED], key)

    def denials(self, *tools: str) -> Iterator[Denial]:
        for rules, file in self.each("permissions", "deny"):
            for rule in rules:
                tool, _, rest = str(rule).partition("(")
                if tool in tools and (not rest or rest.endswith(")")):
                    argument = rest.removesuffix(")")
                    yield Denial(None if argument in ("", "*") else argument, file.name, file.path, file.origin)

    def report_unknown_name(self, recorder: Recorder, key: str, noun: str, names: Iterable[str]) -> None:
        """Report a key whose value is none of `names`.

        A plugin or a hidden home folder may define the name, so this is a hint unless only the letter case is wrong.
        """
        name, path = self.strongest(key), self.strongest_file(key).path
        if not path or ":" in name:
            return
        meant = next((other for other in names if other.lower() == name.lower()), None)
        fix = f'Write "{meant}".' if meant else f"Add that {noun} to the project, or correct the name."
        effect, cause = f"`{key}` has no effect", f'no {noun} is named "{name}"'
        line = line_of_key(recorder.peek(path), key)
        recorder.report(Code.IGNORED_SETTING, path, f"key:{key}", effect, fix, cause=cause, line=line, hint=not meant)


def from_file(recorder: Recorder, origin: Origin, path: str) -> SettingsFile | None:
    """Return None if the file is absent, or if Claude Code ignores it."""
    values = read_or_ignore(recorder, path, parse)
    return None if values is None else SettingsFile(origin, path, recorder.show(path), values)


def from_managed_folder(recorder: Recorder, folder: str) -> list[SettingsFile | None]:
    """Read managed-settings.json, and then the files of managed-settings.d by name, except hidden ones."""
    files, drop_ins = [paths.child(folder, "managed-settings.json")], paths.child(folder, "managed-settings.d")
    if recorder.record_lookup(lookup_groups.SETTINGS.title, drop_ins, "*.json"):
        files += sorted(path for path in matching_files(recorder, drop_ins, "*.json") if paths.name(path)[0] != ".")
    return [from_file(recorder, Origin.MANAGED, path) for path in files]


def from_option(recorder: Recorder, value: str, working_dir: str) -> SettingsFile | None:
    """Read the option settings, which holds either JSON or a path."""
    if value.lstrip().startswith("{"):
        values = parse(value.encode("utf-8", "replace"))
        if isinstance(values, ParseError):
            recorder.notice(f"The option settings has no effect: {values.cause}.")
            return None
        return SettingsFile(Origin.OPTION, None, "the option settings", values)
    path = paths.join(working_dir, value)
    if recorder.disk.kind(path):
        return from_file(recorder, Origin.OPTION, path)
    cause = "the option settings names this file, which is missing"
    recorder.notice(f"Claude Code would refuse to start: {cause}.", path)
    if not recorder.is_fenced_off(path):
        fix = "Create the file, or correct the option."
        recorder.report(Code.AGENT_REFUSES, path, "unreadable", "No session starts", fix, cause=cause)
    return None


def parse(data: bytes) -> Settings | ParseError:
    values = strict_json(data)
    if isinstance(values, ParseError):
        return replace(values, key="syntax", fix="Make it plain JSON, without comments or trailing commas.")
    for key, expected in _KNOWN_KEYS.items():
        *outer, last = key.split(".")
        table = dig(values, *outer)
        if isinstance(table, dict) and last in table and not expected.accepts(table[last]):
            return parse_errors.wrong_type(line_of_key(data, last), key, expected.description)
    return values
