"""Where a plugin keeps its skills, commands, agent definitions, servers and hooks."""

from dataclasses import dataclass

from whatloads import paths
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.settings import read_settings
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, json_with_comments, line_of_key
from whatloads.model import Code

MANIFESTS = ("plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json")
"""The first of these that exists is read."""
_OWN_FOLDER = "com.github.copilot"


@dataclass(frozen=True, slots=True, eq=False)
class Plugin:
    id: str
    name: str
    """The prefix of its agents, and of a skill whose name another plugin has too."""
    folder: str
    manifest: str | None
    values: Settings
    skill_folders: tuple[str, ...]
    command_files: tuple[str, ...]
    agent_files: tuple[str, ...]


def read(recorder: Recorder, plugin_id: str | None, folder: str) -> Plugin:
    """A plugin that has no id is named by its manifest."""
    manifest = next((path for name in MANIFESTS if recorder.disk.kind(path := paths.child(folder, name))), None)
    values = _read_values(recorder, manifest) if manifest else {}
    if plugin_id is None:
        written_name = values.get("name")
        plugin_id = written_name if written_name and isinstance(written_name, str) else paths.name(folder)

    def locations(key: str) -> list[str]:
        if "agent-plugins.org" in str(values.get("$schema")):
            return [paths.child(folder, key if key == "skills" else f"{_OWN_FOLDER}/{key}")]
        if manifest and key in values:
            return named_paths(recorder, folder, manifest, key, values[key])
        return [paths.child(folder, key)]

    skill_folders = [paths.parent(path) if paths.name(path) == "SKILL.md" else path for path in locations("skills")]
    return Plugin(
        plugin_id,
        name=plugin_id.partition("@")[0],
        folder=folder,
        manifest=manifest,
        values=values,
        skill_folders=tuple(filter(recorder.disk.is_folder, skill_folders)),
        command_files=markdown_files(recorder, locations("commands")),
        agent_files=markdown_files(recorder, locations("agents")),
    )


def named_paths(recorder: Recorder, folder: str, manifest: str, key: str, value: object) -> list[str]:
    """Return the paths under a key of the manifest. One that leaves the plugin voids them all."""
    written = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    named = [paths.join(folder, item) for item in written]
    if all(paths.is_within(path, folder) for path in named):
        return named
    effect, cause = f"Nothing that `{key}` names loads", "one of its paths points outside the plugin"
    line = line_of_key(recorder.peek(manifest), key)
    recorder.notice(f"{effect}, because {cause}.", manifest, line)
    fix = "Name only files and folders inside the plugin."
    recorder.report(Code.NEVER_LOADS, manifest, f"key:{key}", effect, fix, cause=cause, line=line)
    return []


def markdown_files(recorder: Recorder, locations: list[str], names: str = "*.md") -> tuple[str, ...]:
    """Each location is a file, or a folder in which to look for `names`."""
    files = []
    for path in locations:
        if recorder.disk.is_folder(path):
            files += sorted(matching_files(recorder, path, names))
        elif recorder.disk.kind(path):
            files.append(path)
    markdown = (path for path in files if paths.extension(path) == "md" and not paths.name(path).startswith("."))
    return tuple(dict.fromkeys(markdown))


def _read_values(recorder: Recorder, manifest: str) -> Settings:
    values = read_settings(recorder, manifest, json_with_comments, "only the plugin's usual folders are read") or {}
    if isinstance(values, ParseError):
        parse_errors.report_void_settings(recorder, manifest, values)
        return {}
    return values
