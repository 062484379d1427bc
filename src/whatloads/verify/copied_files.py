"""The files of the copy, as the comparison knows them."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from whatloads import paths
from whatloads.agents import places
from whatloads.disk.disk import Disk
from whatloads.formats import front_matter
from whatloads.formats.settings import Settings, json_with_comments, toml
from whatloads.formats.text import as_utf8, decode
from whatloads.model import Context, Part
from whatloads.verify.copying import Copy
from whatloads.verify.transcript import normal

PROSE_KEYS = ("claudeMd", "description", "developer_instructions", "instructions", "prompt", "system", "template")
_HEADER = re.compile(r"\ufeff?\s*+---\s*?\n(.*?\n)---\s*?(?:\n|\Z)", re.DOTALL)


@dataclass(eq=False)
class Source:
    path: str
    """Where it really lies in the copy."""
    data: bytes
    is_settings: bool = False
    spellings: set[str] = field(default_factory=set)
    """Other paths that lead to it."""

    @cached_property
    def text(self) -> str:
        """All that it could add, in normal form."""
        return normal("\n".join(_prose(self._values)) if self.is_settings else as_utf8(self.data))

    @cached_property
    def body(self) -> str:
        header = None if self.is_settings else _HEADER.match(as_utf8(self.data))
        return normal(header.string[header.end() :]) if header else self.text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n") if self.text else []

    @cached_property
    def description(self) -> str:
        return normal(self._field("description"))

    @cached_property
    def names(self) -> set[str]:
        """What an index could call it."""
        found = {self._field("name")}
        for path in {self.path, *self.spellings}:
            if paths.name(path).upper() == "SKILL.MD":
                found.add(paths.name(paths.parent(path)))
            elif inside := re.search(r"/(?:agent|command|mode|skill)s?/(.+?)(?:\.agent)?\.(?:md|toml)\Z", path):
                found.update(inside[1].replace("/", joint) for joint in ("/", ":", "--"))
        return found - {""}

    def is_named_in(self, text: str) -> bool:
        return any(path in text for path in (self.path, *self.spellings))

    @cached_property
    def _values(self) -> Settings:
        found = (toml if self.path.endswith(".toml") else json_with_comments)(self.data)
        return found if isinstance(found, dict) else {}

    @cached_property
    def _header(self) -> tuple[front_matter.Header, str]:
        found = _HEADER.match(decode(self.data))
        return (front_matter.parse_yaml(found[1]), found[1]) if found else (front_matter.NO_HEADER, "")

    def _field(self, key: str) -> str:
        if self.is_settings:
            return value if isinstance(value := self._values.get(key), str) else ""
        header, written = self._header
        # Agents repair broken YAML, or read it by lines.
        loose = re.search(rf"(?m)^{key}:(.*)", written)
        return header.scalar(key) or (loose[1].strip().strip("\"'") if loose else "")


class Files:
    """Every file of the copy that has text, and how it is found and shown."""

    def __init__(self, copy: Copy, disk: Disk, context: Context, naming: paths.Naming) -> None:
        """`disk` and `context` are the copy's, and `naming` is the real project's."""
        self._copy, self._disk, self._locate, self._naming = copy, disk, context.naming.locate, naming
        self._by_path = {path: Source(path, data, path in copy.settings) for path, data in sorted(copy.texts.items())}
        self.sources = list(self._by_path.values())
        judged = [self._locate(verdict.path) for verdict in context.files]
        self._judged = set(map(disk.real, judged))
        for path in (*judged, *copy.scene.files):
            if (source := self._by_path.get(disk.real(path))) and source.path != path:
                source.spellings.add(path)

    def source_of(self, part: Part) -> Source | None:
        return self._by_path.get(self._disk.real(self._locate(part.path))) if part.path else None

    def title(self, path: str) -> str:
        """What the user calls a path of the copy."""
        return self._naming.show(self._copy.mirror.original(path))

    def is_candidate(self, source: Source) -> bool:
        root = self._copy.scene.root
        return source.path in self._judged or places.classify(root, paths.relative(source.path, root)) is not None


def _prose(values: Settings) -> list[str]:
    found = []
    for key, value in values.items():
        if isinstance(value, dict):
            found += _prose(value)
        elif key in PROSE_KEYS and isinstance(value, str):
            found.append(value)
    return found
