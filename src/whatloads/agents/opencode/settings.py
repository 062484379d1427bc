"""The settings, from the weakest source to the strongest, and the definitions that merge in between."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import definitions, ladder, permissions, schema
from whatloads.agents.opencode.definitions import Definition
from whatloads.agents.opencode.layout import Layout
from whatloads.disk.store import LARGEST_FILE
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.engine.problems.text import text_of, whole_text
from whatloads.formats.front_matter import OverLimit, ParseError
from whatloads.formats.settings import Settings, dig, json_with_comments, line_of_key, merged, strict_json
from whatloads.formats.text import as_utf8, is_utf16, trim
from whatloads.model import Code

FILE_NAMES = ("opencode.json", "opencode.jsonc")
INLINE = "OPENCODE_CONFIG_CONTENT"
_VARIABLE = re.compile(r"\{env:([^}]{1,1000}+)\}")
_FILE = re.compile(r"\{file:([^}]{1,4096}+)\}")
_PROSE_KEY = re.compile(r'"(?:prompt|system|template|description)"')


class Source(NamedTuple):
    path: str | None
    values: Settings
    data: bytes


class Entry(NamedTuple):
    """An item of a list in the settings."""

    text: str
    source: Source

    @property
    def line(self) -> int | None:
        return line_of_key(self.source.data, self.text) if self.source.path else None

    def is_filled_in(self, builder: ContextBuilder) -> bool:
        """Whether a variable or a file gave its text, which may then differ elsewhere."""
        written = text_of(builder, self.source.path or "")
        return ("{env:" in written or "{file:" in written) and json.dumps(self.text, ensure_ascii=False) not in written


@dataclass
class Config:
    sources: list[Source] = field(default_factory=list)
    values: Settings = field(default_factory=dict)
    instructions: dict[str, Entry] = field(default_factory=dict)
    agents: list[Definition] = field(default_factory=list)
    commands: list[Definition] = field(default_factory=list)
    included: dict[tuple[str | None, str], str] = field(default_factory=dict)
    """The file behind each `{file:}`, by the settings file and the text that it gave."""

    def skill_entries(self, key: str) -> list[Entry]:
        """The last list stands."""
        for source in reversed(self.sources):
            if (items := dig(source.values, "skills", key)) is not None:
                return [Entry(item, source) for item in dict.fromkeys(items)]
        return []

    def home_of(self, definition: Definition, key: str) -> str | None:
        """The file in which a definition's value is written."""
        return self.included.get((definition.path, definition.values.get(key, "")), definition.path)


def load(builder: ContextBuilder, layout: Layout) -> Config:
    loader = _Loader(builder, layout)
    config = loader.config
    if layout.global_folder:
        loader.global_files(layout.global_folder)
    if custom := layout.named_by("OPENCODE_CONFIG"):
        loader.add(loader.file(custom))
    for folder in reversed(layout.project_folders):
        loader.folder(folder)
    for folder in layout.own_folders:
        if folder != layout.global_folder or folder == layout.custom_folder:
            loader.folder(folder)
        config.agents += definitions.agent_files(builder, folder)
        config.commands += definitions.command_files(builder, folder)
    loader.inline()
    loader.folder(
        builder.machine.system_folder(
            "etc/opencode", darwin="Library/Application Support/opencode", win32="ProgramData/opencode"
        )
    )
    for source in config.sources:
        for name, values in source.values.get("mode", {}).items():
            config.agents.append(definitions.agent(name, source.path, values | {"mode": "primary"}, in_settings=True))
    loader.finish_permission()
    return config


class _Loader:
    def __init__(self, builder: ContextBuilder, layout: Layout) -> None:
        self._builder = builder
        self._layout = layout
        self.config = Config()

    def global_files(self, folder: str) -> None:
        builder = self._builder
        found = (self.file(paths.child(folder, name)) for name in ("config.json", *FILE_NAMES))
        sources = list(filter(None, found))
        lists = [source for source in sources if "instructions" in source.values]
        for source in sources:
            replaced = source in lists[:-1]
            self.add(source, with_instructions=not replaced)
            if replaced:
                winner = builder.show(lists[-1].path or "")
                builder.notice(f"Its instructions are replaced by those of {winner}, not added to them.", source.path)
                message = f"These instructions do not load, because the list in {winner} replaces them."
                fix, line = f"Move the entries to {winner}.", line_of_key(source.data, "instructions")
                builder.report(Code.IGNORED_SETTING, source.path or folder, f"by:{winner}", message, fix, line=line)

    def folder(self, folder: str) -> None:
        for name in FILE_NAMES:
            self.add(self.file(paths.child(folder, name)))

    def file(self, path: str) -> Source | None:
        source = self._read(path)
        if isinstance(source, ParseError):
            definitions.refuse(self._builder, path, source, is_sure=not self._is_personal(path, source.line))
            return None
        return source

    def _is_personal(self, path: str, line: int | None) -> bool:
        """Whether a line rests on what each user brings: a variable that is not seen here, or a file with a key."""
        if not self._builder.audit or not line:
            return False
        text = "".join(whole_text(self._builder, path).split("\n")[line - 1 : line])
        return ("{env:" in text and not self._builder.scenario.home) or (
            "{file:" in text and not _PROSE_KEY.search(text)
        )

    def inline(self) -> None:
        if text := self._builder.machine.variables.get(INLINE):
            source = self._source(None, text)
            if isinstance(source, OverLimit):
                self._builder.hit_limit(self._builder.naming.root, f"${INLINE} is too complex ({source.cause})")
            elif isinstance(source, ParseError):
                self._builder.notice(f"OpenCode would refuse to start: in ${INLINE}, {source.cause}.")
                defect = Defect(None, f"in ${INLINE}, {source.cause}", f"variable:{INLINE}", "Mend the variable.")
                defects.report_refusal(self._builder, None, defect)
            else:
                self.add(source)

    def add(self, source: Source | None, *, with_instructions: bool = True) -> None:
        if source is None:
            return
        config, (path, values, _) = self.config, source
        config.sources.append(source)
        plain: Settings = {key: values[key] for key in ("model", "default_agent", "tools") if key in values}
        plain["permission"] = permissions.as_table(values.get("permission", {}))
        limits = values.get("tool_output", {})
        plain["tool_output"] = {key: int(limits[key]) for key in schema.SECTIONS["tool_output"] if key in limits}
        config.values = merged(config.values, plain)
        for text in values.get("instructions", ()) if with_instructions else ():
            config.instructions.setdefault(text, Entry(text, source))
        for name, agent in values.get("agent", {}).items():
            config.agents.append(definitions.agent(name, path, agent, in_settings=True))
        for name, command in values.get("command", {}).items():
            config.commands.append(definitions.command(name, path, command, in_settings=True))

    def finish_permission(self) -> None:
        builder, values = self._builder, self.config.values
        permission = values.get("permission", {})
        if text := builder.machine.variables.get("OPENCODE_PERMISSION"):
            extra = strict_json(text.encode(errors="replace"))
            if isinstance(extra, ParseError) or not schema.is_permission(extra):
                builder.notice("$OPENCODE_PERMISSION is no JSON map of permissions, so it is skipped.")
                defect = defects.wrong_type(None, "OPENCODE_PERMISSION", "a JSON map of permissions")
                defects.report(builder, Code.IGNORED_SETTING, builder.naming.root, defect, "The variable is skipped")
            else:
                permission = merged(permission, extra)
        values["permission"] = merged(permissions.from_tools(values.get("tools", {})), permission)

    def _read(self, path: str) -> Source | ParseError | None:
        builder = self._builder
        report_link(builder, path, Code.IGNORED_SETTING)
        if not builder.record_lookup(ladder.SETTINGS.title, path) or not (content := builder.read(path)):
            return None
        if is_utf16(content.data):
            return defects.bad_encoding(1, "it is saved as UTF-16, not UTF-8", "utf-16")
        source = self._source(path, content.parsed(as_utf8))
        builder.give_up_if_over_limit(path, source)
        return source

    def _source(self, path: str | None, written: str) -> Source | ParseError:
        variables = self._builder.machine.variables
        text = self._with_files(path, _VARIABLE.sub(lambda match: variables.get(match[1], ""), written))
        return text if isinstance(text, ParseError) else _parse(path, text)

    def _with_files(self, path: str | None, text: str) -> str | ParseError:
        if "{file:" not in text:
            return text
        lines, room = [], LARGEST_FILE
        for number, line in enumerate(text.split("\n"), 1):
            pieces = [line] if line.lstrip().startswith("//") else _FILE.split(line)
            for index in range(1, len(pieces), 2):
                written = pieces[index]
                if path and _PROSE_KEY.search(line) and leads_out(self._builder, written, paths.parent(path)):
                    report_outside(self._builder, path, written, "The `{file:}` on this line", number)
                included = self._included(path, written)
                if included is None:
                    fix = "Correct the path, which counts from the folder of this settings file."
                    return Defect(
                        number, f"{{file:{written}}} names no file that can be read", f"import:{written}", fix
                    )
                if (room := room - len(included)) < 0:
                    return OverLimit(number, f"it takes in more than the {LARGEST_FILE >> 20} MiB that whatloads reads")
                pieces[index] = json.dumps(included, ensure_ascii=False)[1:-1]
            lines.append("".join(pieces))
        return "\n".join(lines)

    def _included(self, path: str | None, written: str) -> str | None:
        builder = self._builder
        target = self._layout.locate(written, paths.parent(path) if path else builder.working_dir)
        if target is None or builder.is_fenced_off(builder.disk.real(target)):
            return ""
        builder.record_lookup(ladder.SETTINGS.title, target)
        if (text := steps.utf8_text(builder, target)) is None:
            return None
        report_encoding(builder, target)
        if text := trim(text):
            self.config.included[path, text] = target
        return text


@lru_cache(maxsize=32)
def _parse(path: str | None, text: str) -> Source | ParseError:
    """Cached by the text, since what is parsed depends on variables and on other files too."""
    data = text.encode(errors="replace")
    values = json_with_comments(data)
    if isinstance(values, ParseError):
        return values
    values = schema.in_usual_spelling(values)
    if misfit := schema.settings_misfit(values):
        return misfit.at(line_of_key(data, misfit.key))
    return Source(path, values, data)
