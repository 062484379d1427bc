"""Reads agents and commands as single files and settings declare them. Declarations of one name are merged later."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.opencode import document, lookup_groups, permissions, schema
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_losers
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, ScannedFile, matching_files, read_all
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import ParseError, as_text
from whatloads.formats.settings import Settings
from whatloads.formats.text import trim
from whatloads.formats.value_types import ValueType
from whatloads.model import Code, Status

SETTINGS_ONLY = "its settings apply, but no agent or command that it defines is in the prompt now."
"""The reason for a settings file that declares agents or commands."""
_MARKDOWN_FILE = FileFormat(FileKind.AGENT_DEFINITION, document.parse, Decoding.UTF8)


class Declaration(NamedTuple):
    name: str
    path: str | None
    """The file that holds it, or None if it is in `$OPENCODE_CONFIG_CONTENT`."""
    values: Settings
    in_settings: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class _FileType:
    noun: str
    """The files lie in a folder of this name, in the singular or the plural."""
    group: str
    names: str
    body_key: str
    """The key for which the file's body stands."""
    value_types: Mapping[str, ValueType]


_AGENT = _FileType("agent", lookup_groups.AGENT_DEFINITIONS.title, "**/*.md", "prompt", schema.AGENT)
_MODE = _FileType("mode", lookup_groups.AGENT_DEFINITIONS.title, "*.md", "prompt", schema.AGENT)
_COMMAND = _FileType("command", lookup_groups.COMMANDS.title, "**/*.md", "template", schema.COMMAND)


def agent(name: str, path: str | None, values: Mapping[str, Any], *, in_settings: bool = False) -> Declaration:
    known = {key: value for key, value in values.items() if key in schema.AGENT and key != "options"}
    from_tools = permissions.from_tools(known.pop("tools", {}))
    known["permission"] = from_tools | permissions.as_table(known.get("permission", {}))
    if isinstance(values.get("name"), str):
        known["name"] = values["name"]
    return Declaration(name, path, known, in_settings)


def mode(name: str, path: str | None, values: Mapping[str, Any], *, in_settings: bool = False) -> Declaration:
    """A mode is the older way to declare a primary agent."""
    return agent(name, path, {**values, "mode": "primary"}, in_settings=in_settings)


def command(name: str, path: str | None, values: Mapping[str, Any], *, in_settings: bool = False) -> Declaration:
    return Declaration(name, path, {key: values[key] for key in schema.COMMAND if key in values}, in_settings)


def agents_in(builder: ContextBuilder, config_folder: str) -> list[Declaration]:
    agents = [agent(file.name, file.path, file.details) for file in _scan(builder, config_folder, _AGENT)]
    modes = [mode(file.name, file.path, file.details) for file in _scan(builder, config_folder, _MODE)]
    return agents + modes


def commands_in(builder: ContextBuilder, config_folder: str) -> list[Declaration]:
    return [command(file.name, file.path, file.details) for file in _scan(builder, config_folder, _COMMAND)]


def last_with(declarations: list[Declaration], key: str) -> Declaration | None:
    return next((declaration for declaration in reversed(declarations) if key in declaration.values), None)


def mark_fatal(recorder: Recorder, path: str, error: ParseError, *, hint: bool = False) -> None:
    """Record that an error in a file keeps OpenCode from starting."""
    parse_errors.report_refusal(recorder, path, parse_errors.bad_syntax(error), hint=hint)
    recorder.set_status(path, Status.BROKEN, f"{error}, so OpenCode does not start.", line=error.line)
    text = f"OpenCode would refuse to start: {error.cause}. The rest is shown without this file."
    recorder.notice(text, path, error.line)


def _scan(builder: ContextBuilder, config_folder: str, file_type: _FileType) -> list[Definition[Settings]]:
    folders = []
    for name in (file_type.noun, f"{file_type.noun}s"):
        folder = paths.child(config_folder, name)
        # The usual spellings always show as locations, and the others only where they are used.
        is_shown = name in ("agents", "commands") or builder.disk.kind(folder) is not None
        if is_shown and builder.record_lookup(file_type.group, folder, file_type.names):
            folders.append(folder)
    return builder.shared(_read_folders, tuple(folders), file_type) if folders else []


def _read_folders(recorder: Recorder, folders: tuple[str, ...], file_type: _FileType) -> list[Definition[Settings]]:
    """Within one config folder, the last file of a name replaces the others rather than merging with them."""
    definitions = []
    for folder in folders:
        for file in read_all(recorder, matching_files(recorder, folder, file_type.names), folder, _MARKDOWN_FILE):
            values = _values(recorder, file, file_type)
            if values is not None:
                name = as_text(values.get("name")) or paths.relative(file.path, folder).removesuffix(".md")
                definitions.append(Definition(name, file.path, folder, values.get("description", ""), values))
    catalog = Catalog(definitions, last_wins=True)
    mark_losers(recorder, catalog, file_type.noun, "replaces it")
    if any(catalog.losers()):
        recorder.assume(steps.SORTED_ORDER)
    return catalog.winners


def _values(recorder: Recorder, file: ScannedFile[document.Document], file_type: _FileType) -> Settings | None:
    """Return a file's keys, including its body, or None if OpenCode rejects the file."""
    path, header, body = file.path, file.value.header, file.value.body
    noun, body_key = file_type.noun, file_type.body_key
    if error := header.error:
        recorder.give_up_if_over_limit(path, error)
        if file.value.was_rewritten:
            _mark_dropped(recorder, path, noun, error)
            return None
        reason = f"{error}, so all its keys are ignored, and the whole text is its {body_key}."
        recorder.set_status(path, Status.BROKEN, reason, line=error.line)
        effect = f"All keys of this {noun} are ignored, and its front matter is sent as part of its {body_key}"
        parse_errors.report(recorder, Code.GARBLED_TEXT, path, parse_errors.bad_yaml(error), effect)
        body = file.value.whole
    if header.values.get(body_key):
        _report_replaced_by_body(recorder, path, body_key, header.lines[body_key])
    values: Settings = {**header.values, body_key: trim(body)}
    if violation := schema.first_violation(values, file_type.value_types):
        error = violation.at_line(header.lines.get(violation.key))
        if file_type is _MODE:
            _mark_dropped(recorder, path, noun, error)
        else:
            mark_fatal(recorder, path, error)
        return None
    return values


def _report_replaced_by_body(recorder: Recorder, path: str, key: str, line: int) -> None:
    cause = "the file's body replaces it, even if that is empty"
    recorder.notice(f"Its {key} key does nothing: {cause}.", path, line)
    fix = "Put the text below the front matter, and delete the key."
    recorder.report(Code.IGNORED_SETTING, path, f"key:{key}", f"`{key}` has no effect", fix, cause=cause, line=line)


def _mark_dropped(recorder: Recorder, path: str, noun: str, error: ParseError) -> None:
    recorder.set_status(path, Status.BROKEN, f"{error}, so the file is dropped.", line=error.line)
    parse_errors.report(recorder, Code.NEVER_LOADS, path, parse_errors.bad_yaml(error), f"This {noun} is dropped")
