"""Finds and reads the files that define skills, commands, subagents and output styles."""

from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.claude_code import SKILLS
from whatloads.agents.claude_code.document import DefinitionFile
from whatloads.agents.claude_code.launch import DefinitionFolder, Launch
from whatloads.agents.claude_code.settings import Origin
from whatloads.engine.agent import LookupGroup
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, matching_files, read_file
from whatloads.engine.sources import Source
from whatloads.model import Code, Status

_LARGEST_FILE = 1_048_576
_PLUGINS_ONLY = "strictPluginOnlyCustomization"
_WHOSE = {
    Origin.MANAGED: "the managed one",
    Origin.USER: "the user's",
    Origin.PROJECT: "the project's",
    Origin.ADDED: "an added folder's",
    Origin.PLUGIN: "a plugin's",
}


def existing(
    recorder: Recorder, group: LookupGroup, source: Source, folders: Iterable[DefinitionFolder]
) -> list[DefinitionFolder]:
    """Record a lookup of each folder, and return those that exist.

    Working directories that see the same folders can then share the step that reads them.
    """
    present = []
    for folder in folders:
        path, names = folder.path, source.names
        if folder.plugin and (single_file := _single_file(recorder, source, path)):
            path, names = single_file, ""
        if recorder.record_lookup(group.title, path, names):
            present.append(folder)
    return present


def files_in(recorder: Recorder, source: Source, folder: DefinitionFolder) -> list[str]:
    if folder.plugin:
        return files_at(recorder, source, folder.path)
    return matching_files(recorder, folder.path, source.names)


def files_at(recorder: Recorder, source: Source, place: str) -> list[str]:
    """Return the files at a place of a plugin."""
    single_file = _single_file(recorder, source, place)
    return [single_file] if single_file else matching_files(recorder, place, source.names)


def path_in(folder: DefinitionFolder, path: str) -> str:
    """Return the part of a file's path that names it."""
    return paths.name(path) if path == folder.path else paths.relative(path, folder.path)


def _single_file(recorder: Recorder, source: Source, place: str) -> str | None:
    """A plugin may name one Markdown file, or the folder of one skill."""
    path = paths.child(place, "SKILL.md") if source is SKILLS else place
    return path if path.endswith(".md") and recorder.disk.is_file(path) else None


def with_switches(launch: Launch, folder: DefinitionFolder, plural_noun: str, surface: str = "") -> DefinitionFolder:
    """Fill in why a folder's files are not read, if an option, a variable or a managed setting turns them off.

    `surface` is the word for such files in the setting strictPluginOnlyCustomization, if it has one.
    """
    if launch.safe_switch:
        return folder._replace(why_off=f"{launch.safe_switch} turns {plural_noun} off")
    policy = launch.settings.strongest_managed(_PLUGINS_ONLY)
    if policy and surface and folder.origin not in (Origin.MANAGED, Origin.PLUGIN):
        locked = policy.values[_PLUGINS_ONLY]
        if locked is True or (isinstance(locked, list) and surface in locked):
            why_off = f"{_PLUGINS_ONLY} in {policy.name} allows only managed {plural_noun} and those of plugins"
            return folder._replace(why_off=why_off)
    origin = Origin.PROJECT if folder.origin is Origin.ADDED else folder.origin
    return folder._replace(why_off=launch.why_left_out(origin) or folder.why_off)


def why_wins(winner: DefinitionFolder, loser: DefinitionFolder) -> str:
    if winner.origin != loser.origin:
        return f"{_WHOSE[winner.origin]} overrides {_WHOSE[loser.origin]}"
    if winner.origin is Origin.PROJECT and winner.path != loser.path:
        return "is nearer the working directory"
    return "is found first"


def read(
    recorder: Recorder,
    folder: DefinitionFolder,
    path: str,
    file_format: FileFormat[DefinitionFile],
    largest: int = _LARGEST_FILE,
) -> DefinitionFile | None:
    """Return None if Claude Code does not read the file. Then it has a status."""
    if folder.why_off:
        recorder.set_status(path, Status.EXCLUDED, f"{folder.why_off}.")
        return None
    if (size := recorder.disk.size(path)) > largest:
        cause = f"it has {size:,} bytes, and such a file is skipped if it has more than {largest:,}"
        recorder.set_status(path, Status.EXCLUDED, f"{cause}.")
        code = Code.SKILL_DROPPED if paths.name(path) == "SKILL.md" else Code.NEVER_LOADS
        recorder.report(
            code, path, "size", "The model never gets this file", "Move most of it to other files.", cause=cause
        )
        return None
    parsed = read_file(recorder, path, file_format)
    if parsed:
        recorder.give_up_if_over_limit(path, parsed.header.error)
    return parsed
