"""Reads a plugin's manifest, which says what the plugin is called and where its parts lie."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import COMMANDS, OUTPUT_STYLES, SKILLS, SUBAGENTS
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import Source
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, line_of_key, strict_json

MANIFEST = ".claude-plugin/plugin.json"
_KEYS_OF_PARTS = {SKILLS: "skills", COMMANDS: "commands", SUBAGENTS: "agents", OUTPUT_STYLES: "outputStyles"}
_KEYS_OF_PROGRAMS = ("hooks", "mcpServers")
_KEYS_THAT_TAKE_OBJECTS = ("commands", *_KEYS_OF_PROGRAMS)


class Place(NamedTuple):
    """A folder or a file from which a plugin gives skills, commands, subagents or output styles."""

    source: Source
    path: str
    name: str = ""
    """The name of a command that the manifest lists in a table."""


@dataclass(frozen=True, slots=True)
class Plugin:
    id: str
    name: str
    """The prefix of all that it gives."""
    folder: str
    places: tuple[Place, ...] = field(default=(), hash=False)
    """The plugin is hashed once for each of these, so the hash leaves out the lists."""
    dependencies: tuple[str, ...] = field(default=(), hash=False)
    """Each is a plugin's id, or its id without the marketplace."""
    error: ParseError | None = None
    """The mistake in its manifest for which Claude Code drops it."""

    @property
    def manifest(self) -> str:
        return paths.child(self.folder, MANIFEST)

    @property
    def names_as_dependency(self) -> tuple[str, str]:
        return self.id, self.id.partition("@")[0]

    def without_top_skill(self) -> "Plugin":
        """For a plugin in a folder of skills, whose own SKILL.md stays an ordinary skill."""
        return replace(self, places=tuple(place for place in self.places if place != Place(SKILLS, self.folder)))


def read(recorder: Recorder, folder: str, marketplace: str, entry: Settings | None = None) -> Plugin:
    """Describe the plugin in a folder. `entry` is what its marketplace says about it, and may add further places."""
    entry = entry or {}
    parsed = _load(recorder, folder)
    error, values = (parsed, {}) if isinstance(parsed, ParseError) else (None, parsed)
    name = values.get("name") or entry.get("name") or paths.name(folder)
    # Such an entry shares its folder with the marketplace's other plugins, and gives only the skills that it lists.
    picks_its_skills = entry.get("source") == "./" and bool(entry.get("skills"))
    places = []
    for source, key in _KEYS_OF_PARTS.items():
        if source is not SKILLS:
            places += _places(source, folder, values.get(key, f"./{paths.name(source.folder)}"))
        elif not picks_its_skills:
            places += _skill_places(recorder, folder, values)
        places += _places(source, folder, entry.get(key))
    present = tuple(place for place in dict.fromkeys(places) if recorder.disk.kind(place.path))
    return Plugin(f"{entry.get('name') or name}@{marketplace}", name, folder, present, _dependencies(values), error)


def value_of(recorder: Recorder, plugin: Plugin, key: str) -> object:
    return dig(_load(recorder, plugin.folder), key)


def paths_in(folder: str, written: object) -> list[str]:
    """Return the paths that a value of the manifest names, except those that lead out of the plugin."""
    located = (paths.join(folder, item) for item in as_list(written) if isinstance(item, str))
    return list(dict.fromkeys(path for path in located if paths.is_within(path, folder)))


def as_list(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _load(recorder: Recorder, folder: str) -> Settings | ParseError:
    path = paths.child(folder, MANIFEST)
    content = recorder.read(path)
    return recorder.parse(path, content, _parse) if content else {}


def _parse(data: bytes) -> Settings | ParseError:
    values = strict_json(data)
    if isinstance(values, ParseError):
        return parse_errors.bad_syntax(values)
    if not values.get("name"):
        return parse_errors.missing(1, "it has no name", "name")
    if not isinstance(values["name"], str) or " " in values["name"]:
        return parse_errors.wrong_type(line_of_key(data, "name"), "name", "a string without spaces")
    for key in (*_KEYS_OF_PARTS.values(), *_KEYS_OF_PROGRAMS):
        for item in as_list(values.get(key)):
            if wanted := _what_is_wanted(key, item):
                return parse_errors.wrong_type(line_of_key(data, key), key, wanted)
    return values


def _what_is_wanted(key: str, item: object) -> str | None:
    """Describe what a key takes, if the item is something else. The item is not quoted, since it may be a secret."""
    if isinstance(item, dict) and key in _KEYS_THAT_TAKE_OBJECTS:
        return None
    if isinstance(item, str) and (item, key) == (".", "skills"):
        return None
    if isinstance(item, str) and key == "mcpServers" and item.endswith((".mcpb", ".dxt")):
        return None
    if not isinstance(item, str) or not item.startswith("./"):
        return "a path that begins with ./, or a list of such paths"
    if key == "agents" and not item.endswith(".md"):
        return "a list of .md files, not of folders"
    return None


def _places(source: Source, folder: str, written: object) -> list[Place]:
    if isinstance(written, dict):
        named = ((name, paths_in(folder, dig(command, "source"))) for name, command in written.items())
        return [Place(source, path, name) for name, files in named for path in files]
    return [Place(source, path) for path in paths_in(folder, written)]


def _skill_places(recorder: Recorder, folder: str, values: Settings) -> list[Place]:
    usual, added = paths.child(folder, "skills"), _places(SKILLS, folder, values.get("skills"))
    if not added and not recorder.disk.is_folder(usual) and recorder.disk.is_file(paths.child(folder, "SKILL.md")):
        return [Place(SKILLS, folder)]
    return [Place(SKILLS, usual), *added]


def _dependencies(values: Settings) -> tuple[str, ...]:
    names = (dig(item, "name") or item for item in as_list(values.get("dependencies")))
    return tuple(name for name in names if isinstance(name, str))
