"""Merges OpenCode's settings from the weakest to the strongest, with the agent and command files in between."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import declarations, lookup_groups, permissions, schema
from whatloads.agents.opencode.declarations import Declaration
from whatloads.agents.opencode.layout import INLINE_CONFIG, Layout
from whatloads.disk.store import LARGEST_FILE, Content
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.engine.problems.text import whole_text
from whatloads.engine.settings import refuse_to_start, strongest_layer
from whatloads.formats.front_matter import OverLimit, ParseError
from whatloads.formats.secrets import public_address
from whatloads.formats.settings import Settings, json_with_comments, line_of_key, merged, strict_json
from whatloads.formats.text import as_utf8, is_utf16, trim
from whatloads.model import Code

FILE_NAMES = ("opencode.json", "opencode.jsonc")
_MEANT_AS_INSTRUCTIONS = ("instruction", "rules", "contextpaths", "instructions")
_ENV_REFERENCE = re.compile(r"\{env:([^}]{1,1000}+)\}")
_FILE_REFERENCE = re.compile(r"\{file:([^}]{1,4096}+)\}")
_URL_PATH = re.compile(r"(?<=[^:/])/.*", re.DOTALL)
_PROSE_KEY = re.compile(r'"(?:prompt|system|template|description)"')


class SettingsLayer(NamedTuple):
    path: str | None
    """The settings file, or None for `$OPENCODE_CONFIG_CONTENT`."""
    values: Settings
    data: bytes
    """The text, with its `{env:}` and `{file:}` references filled in."""
    written: str
    """The text before that."""

    @property
    def misnamed_keys(self) -> list[str]:
        """The keys that OpenCode ignores, and that were probably meant as `instructions`."""
        return [key for key in self.values if key != "instructions" and key.lower() in _MEANT_AS_INSTRUCTIONS]

    def table(self, key: str) -> Settings:
        value = self.values.get(key)
        return value if isinstance(value, dict) else {}


class PathEntry(NamedTuple):
    """An item of `instructions`, `skills.paths` or `skills.urls`."""

    text: str
    layer: SettingsLayer

    @property
    def settings_file(self) -> str | None:
        return self.layer.path

    @property
    def line(self) -> int | None:
        return line_of_key(self.layer.data, self.text) if self.layer.path else None

    @property
    def is_relative(self) -> bool:
        return not (self.text.startswith("~/") or paths.is_absolute(self.text))

    @property
    def address(self) -> str:
        """The entry as it is shown. A URL loses what may be a secret, which includes a path that was filled in."""
        address = public_address(self.text)
        return _URL_PATH.sub("/…", address) if "://" in address and self.is_filled_in else address

    @property
    def is_filled_in(self) -> bool:
        """Whether a variable or a file supplied its text, which may then differ on another machine."""
        written = self.layer.written
        has_references = "{env:" in written or "{file:" in written
        return has_references and json.dumps(self.text, ensure_ascii=False) not in written

    def origin(self, builder: ContextBuilder) -> str:
        """Return the file or the variable that holds the entry, as it is shown."""
        return builder.show(self.settings_file) if self.settings_file else f"${INLINE_CONFIG}"


@dataclass
class Config:
    layers: list[SettingsLayer] = field(default_factory=list)
    values: Settings = field(default_factory=dict)
    """The merged values of `model`, `default_agent`, `tools`, `permission` and `tool_output`."""
    instructions: dict[str, PathEntry] = field(default_factory=dict)
    replaced_instructions: dict[str, PathEntry] = field(default_factory=dict)
    """The entries of a global settings file whose list a later global file replaces."""
    agents: list[Declaration] = field(default_factory=list)
    commands: list[Declaration] = field(default_factory=list)
    included_files: dict[tuple[str | None, str], str] = field(default_factory=dict)
    """Maps a settings file and a text that a `{file:}` put into it to the file that the text came from."""

    def skill_entries(self, key: str) -> list[PathEntry]:
        """Return `skills.paths` or `skills.urls`. The strongest layer's list replaces the others."""
        layer = strongest_layer(self.layers, "skills", key)
        return [PathEntry(item, layer) for item in dict.fromkeys(layer.values["skills"][key])] if layer else []

    def file_of(self, declaration: Declaration, key: str) -> str | None:
        """Return the file in which a declaration's value is written, following a `{file:}` reference."""
        return self.included_files.get((declaration.path, declaration.values.get(key, "")), declaration.path)


def load(builder: ContextBuilder, layout: Layout) -> Config:
    loader = _Loader(builder, layout)
    config = loader.config
    if layout.global_folder:
        loader.add_global_files(layout.global_folder)
    if custom_file := layout.path_in_variable("OPENCODE_CONFIG"):
        loader.add_file(custom_file)
    for folder in reversed(layout.project_folders):
        loader.add_folder(folder)
    for folder in layout.config_folders:
        if folder != layout.global_folder or folder == layout.custom_folder:
            loader.add_folder(folder)
        config.agents += declarations.agents_in(builder, folder)
        config.commands += declarations.commands_in(builder, folder)
    loader.add_inline_config()
    system_folder = builder.machine.system_folder(
        "etc/opencode", darwin="Library/Application Support/opencode", win32="ProgramData/opencode"
    )
    loader.add_folder(system_folder)
    for layer in config.layers:
        for name, values in layer.table("mode").items():
            config.agents.append(declarations.mode(name, layer.path, values, in_settings=True))
    loader.finish_permissions()
    return config


class _Loader:
    def __init__(self, builder: ContextBuilder, layout: Layout) -> None:
        self._builder = builder
        self._layout = layout
        self.config = Config()

    def add_global_files(self, folder: str) -> None:
        """Among these files alone, the last `instructions` list replaces the others."""
        files = [paths.child(folder, name) for name in ("config.json", *FILE_NAMES)]
        layers = {}
        for path in files:
            if layer := self._read(path):
                layers[path] = layer
        with_instructions = [path for path, layer in layers.items() if "instructions" in layer.values]
        for path, layer in layers.items():
            is_replaced = path in with_instructions[:-1]
            self._add(layer, with_instructions=not is_replaced)
            if is_replaced:
                self._report_replaced(path, line_of_key(layer.data, "instructions"), with_instructions[-1])

    def add_folder(self, folder: str) -> None:
        for name in FILE_NAMES:
            self.add_file(paths.child(folder, name))

    def add_file(self, path: str) -> None:
        if layer := self._read(path):
            self._add(layer)

    def add_inline_config(self) -> None:
        builder = self._builder
        text = builder.machine.variables.get(INLINE_CONFIG)
        if not text:
            return
        layer = self._parse(None, text)
        if isinstance(layer, OverLimit):
            builder.hit_limit(builder.naming.root, f"${INLINE_CONFIG} is too complex ({layer.cause})")
        elif isinstance(layer, ParseError):
            cause = f"in ${INLINE_CONFIG}, {layer.cause}"
            refuse_to_start(builder, ParseError(None, cause, f"variable:{INLINE_CONFIG}", "Fix the variable."))
        else:
            self._add(layer)

    def finish_permissions(self) -> None:
        """Put the older `tools` key before the permissions of the settings, and `$OPENCODE_PERMISSION` after them."""
        builder, values = self._builder, self.config.values
        permission = values.get("permission", {})
        if text := builder.machine.variables.get("OPENCODE_PERMISSION"):
            extra = strict_json(text.encode(errors="replace"))
            if isinstance(extra, ParseError) or not schema.PERMISSION.accepts(extra):
                builder.notice("$OPENCODE_PERMISSION is not a JSON map of permissions, so it is skipped.")
                error = parse_errors.wrong_type(None, "OPENCODE_PERMISSION", "a JSON map of permissions")
                parse_errors.report(
                    builder, Code.IGNORED_SETTING, builder.naming.root, error, "The variable is skipped"
                )
            else:
                permission = merged(permission, extra)
        values["permission"] = merged(permissions.from_tools(values.get("tools", {})), permission)

    def _add(self, layer: SettingsLayer, *, with_instructions: bool = True) -> None:
        config, values = self.config, layer.values
        config.layers.append(layer)
        to_merge: Settings = {key: values[key] for key in ("model", "default_agent", "tools") if key in values}
        to_merge["permission"] = permissions.as_table(values.get("permission", {}))
        limits = layer.table("tool_output")
        to_merge["tool_output"] = {key: int(limits[key]) for key in schema.SECTIONS["tool_output"] if key in limits}
        config.values = merged(config.values, to_merge)
        entries = config.instructions if with_instructions else config.replaced_instructions
        for text in values.get("instructions", ()):
            entries.setdefault(text, PathEntry(text, layer))
        for name, agent in layer.table("agent").items():
            config.agents.append(declarations.agent(name, layer.path, agent, in_settings=True))
        for name, command in layer.table("command").items():
            config.commands.append(declarations.command(name, layer.path, command, in_settings=True))

    def _report_replaced(self, path: str, line: int | None, winner: str) -> None:
        shown = self._builder.show(winner)
        self._builder.notice(f"Its instructions are replaced by those of {shown}, not added to them.", path)
        self._builder.report(
            Code.IGNORED_SETTING,
            path,
            f"by:{shown}",
            "These instructions do not load",
            f"Move the entries to {shown}.",
            cause=f"the list in {shown} replaces them",
            line=line,
            related=winner,
        )

    def _read(self, path: str) -> SettingsLayer | None:
        builder = self._builder
        report_link(builder, path, Code.IGNORED_SETTING)
        if not builder.record_lookup(lookup_groups.SETTINGS.title, path) or not (content := builder.read(path)):
            return None
        layer: SettingsLayer | ParseError
        if is_utf16(content.data):
            layer = parse_errors.bad_encoding(1, "it is saved as UTF-16, not UTF-8", "utf-16")
        else:
            layer = self._parse(path, content.parsed(as_utf8), content)
        if isinstance(layer, ParseError):
            builder.give_up_if_over_limit(path, layer)
            declarations.mark_fatal(builder, path, layer, hint=self._depends_on_the_user(path, layer.line))
            return None
        return layer

    def _depends_on_the_user(self, path: str, line: int | None) -> bool:
        """Whether a line needs something that each user supplies: a variable not visible here, or an API key's file."""
        if not line:
            return False
        text = "".join(whole_text(self._builder, path).split("\n")[line - 1 : line])
        needs_variable = "{env:" in text and not self._builder.scenario.home
        needs_key_file = "{file:" in text and not _PROSE_KEY.search(text)
        return needs_variable or needs_key_file

    def _parse(self, path: str | None, written: str, content: Content | None = None) -> SettingsLayer | ParseError:
        variables = self._builder.machine.variables
        text = self._include_files(path, _ENV_REFERENCE.sub(lambda match: variables.get(match[1], ""), written))
        if isinstance(text, ParseError):
            return text
        data = text.encode(errors="replace")
        # If no reference changed the text, the file's cached result serves every scenario.
        values = content.parsed(_parse_json) if content and content.data == data else _parse_json(data)
        return values if isinstance(values, ParseError) else SettingsLayer(path, values, data, written)

    def _include_files(self, path: str | None, text: str) -> str | ParseError:
        """Replace each `{file:}` reference outside a comment line with that file's text."""
        if "{file:" not in text:
            return text
        lines, room = [], LARGEST_FILE
        for number, line in enumerate(text.split("\n"), 1):
            pieces = [line] if line.lstrip().startswith("//") else _FILE_REFERENCE.split(line)
            for index in range(1, len(pieces), 2):  # The odd pieces are the paths.
                written = pieces[index]
                if path and _PROSE_KEY.search(line) and leads_out(self._builder, written, paths.parent(path)):
                    report_outside(self._builder, path, written, "The `{file:}` on this line", number)
                included = self._included_text(path, written)
                if included is None:
                    cause = f"{{file:{written}}} names no file that can be read"
                    fix = "Correct the path, which is relative to the folder of this settings file."
                    return ParseError(number, cause, f"import:{written}", fix)
                room -= len(included)
                if room < 0:
                    return OverLimit(number, f"it includes more than the {LARGEST_FILE >> 20} MiB that whatloads reads")
                pieces[index] = json.dumps(included, ensure_ascii=False)[1:-1]
            lines.append("".join(pieces))
        return "\n".join(lines)

    def _included_text(self, path: str | None, written: str) -> str | None:
        """Return None if the file cannot be read. A file that `--no-home` hides counts as empty."""
        builder = self._builder
        target = self._layout.resolve(written, paths.parent(path) if path else builder.working_dir)
        if target is None or builder.is_fenced_off(builder.disk.real(target)):
            return ""
        builder.record_lookup(lookup_groups.SETTINGS.title, target)
        text = steps.utf8_text(builder, target)
        if text is None:
            return None
        report_encoding(builder, target)
        text = trim(text)
        if text:
            self.config.included_files[path, text] = target
        return text


def _parse_json(data: bytes) -> Settings | ParseError:
    values = json_with_comments(data)
    if isinstance(values, ParseError):
        return values
    values = schema.in_usual_spelling(values)
    if violation := schema.settings_violation(values):
        return violation.at_line(line_of_key(data, violation.key))
    return values
