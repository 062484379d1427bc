"""Gives the comparison the text, description and names of each file in the scratch copy.

Files are parsed leniently here and not by the agents' own code, because the aim is to recognise a file in the prompt
even if the prediction wrongly rejects it.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.disk import Disk
from whatloads.formats import front_matter
from whatloads.formats.settings import Settings, json_with_comments, toml
from whatloads.formats.text import as_utf8, decode
from whatloads.model import Context, Part
from whatloads.verify.copying import ScratchCopy
from whatloads.verify.transcript import normalize

PROSE_KEYS = ("claudeMd", "description", "developer_instructions", "instructions", "prompt", "system", "template")
"""These keys of a settings file hold text that can reach the prompt."""
_FRONT_MATTER = re.compile(r"\ufeff?\s*+---\s*?\n(.*?\n)---\s*?(?:\n|\Z)", re.DOTALL)
_DEFINITION_NAME = re.compile(r"/(?:agent|command|mode|skill)s?/(.+?)(?:\.agent)?\.(?:md|toml)\Z")


@dataclass(eq=False)
class CopiedFile:
    """Represents one file of the copy. `text`, `body`, `lines` and `description` are normalized."""

    path: str
    """The path in the copy, with symlinks resolved."""
    data: bytes
    repository: str
    """The path of the repository in the copy. The names of the folders above it say nothing about a file."""
    is_settings: bool = False
    aliases: set[str] = field(default_factory=set)
    """These other paths lead to the file through symlinks."""

    @cached_property
    def text(self) -> str:
        """All the text that the file could add to the prompt."""
        if self.is_settings:
            return normalize("\n".join(_prose_values(self._settings)))
        return normalize(as_utf8(self.data))

    @cached_property
    def body(self) -> str:
        """The text without its front matter."""
        if not self.is_settings:
            content = as_utf8(self.data)
            if header := _FRONT_MATTER.match(content):
                return normalize(content[header.end() :])
        return self.text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n") if self.text else []

    @cached_property
    def description(self) -> str:
        return normalize(self._field("description"))

    @cached_property
    def names(self) -> set[str]:
        """An index of skills, commands or subagents could list the file under any of these names."""
        names = {self._field("name")}
        for path in self.all_paths:
            if paths.name(path).upper() == "SKILL.MD":
                names.add(paths.name(paths.parent(path)))
            elif match := _DEFINITION_NAME.search(f"/{paths.relative_if_within(path, self.repository)}"):
                names.update(match[1].replace("/", separator) for separator in ("/", ":", "--"))
        return names - {""}

    @property
    def all_paths(self) -> tuple[str, ...]:
        return (self.path, *self.aliases)

    def has_path_in(self, text: str) -> bool:
        return any(path in text for path in self.all_paths)

    @cached_property
    def _settings(self) -> Settings:
        parse = toml if self.path.endswith(".toml") else json_with_comments
        values = parse(self.data)
        return values if isinstance(values, dict) else {}

    @cached_property
    def _header_text(self) -> str:
        match = _FRONT_MATTER.match(decode(self.data))
        return match[1] if match else ""

    @cached_property
    def _header(self) -> front_matter.Header:
        return front_matter.parse_yaml(self._header_text) if self._header_text else front_matter.NO_HEADER

    def _field(self, key: str) -> str:
        """Returns a string from the settings or the front matter, or "" if there is none."""
        if self.is_settings:
            setting = self._settings.get(key)
            return setting if isinstance(setting, str) else ""
        if value := self._header.scalar(key):
            return value
        # Some agents repair broken YAML, or read it line by line.
        line = re.search(rf"(?m)^{key}:(.*)", self._header_text)
        return line[1].strip().strip("\"'") if line else ""


class CopiedFiles:
    """Holds every file of the copy whose text could reach the prompt."""

    def __init__(self, copy: ScratchCopy, disk: Disk, context: Context, original_naming: paths.Naming) -> None:
        """`disk` and `context` belong to the copy, and `original_naming` belongs to the real project."""
        self._copy = copy
        self._disk = disk
        self._locate = context.naming.locate
        self._original_naming = original_naming
        self._by_path = {
            path: CopiedFile(path, data, copy.repository, is_settings=path in copy.settings_files)
            for path, data in sorted(copy.texts.items())
        }
        self.all = list(self._by_path.values())
        paths_with_status = [self._locate(file_status.path) for file_status in context.files]
        self._real_paths_with_status = set(map(disk.real, paths_with_status))
        for path in (*paths_with_status, *copy.setup.files):
            file = self._by_path.get(disk.real(path))
            if file and file.path != path:
                file.aliases.add(path)

    def file_of(self, part: Part) -> CopiedFile | None:
        return self._by_path.get(self._disk.real(self._locate(part.path))) if part.path else None

    def display_path(self, path: str) -> str:
        """Returns the path that the user knows, for a path in the copy."""
        return self._original_naming.show(self._copy.path_map.to_original(path))

    def is_candidate(self, file: CopiedFile) -> bool:
        """Tells whether some agent could load the file, so that its absence from the prompt is worth a row."""
        if file.path in self._real_paths_with_status:
            return True
        root = self._copy.setup.root
        return SOURCES.classify(root, paths.relative(file.path, root)) is not None


def _prose_values(settings: Settings) -> list[str]:
    texts = []
    for key, value in settings.items():
        if isinstance(value, dict):
            texts += _prose_values(value)
        elif key in PROSE_KEYS and isinstance(value, str):
            texts.append(value)
    return texts
