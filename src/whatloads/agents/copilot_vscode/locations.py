"""Finds the rules, skills, prompt files and agents in the default locations, and in those that the settings add."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import PLUGINS, PROFILE, USER_DATA, checks, document, lookup_groups
from whatloads.agents.copilot_vscode.plugins import Plugins
from whatloads.agents.copilot_vscode.settings import LOCATION_SETTINGS, Switch
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.disk.disk import DEEPEST_SEARCH, MOST_FOLDERS
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.sources import FileKind, Root
from whatloads.formats.globs import vscode
from whatloads.formats.globs.engine import GlobError

RULE_DEPTH = 5
_GLOB = re.compile(r"[*?]|\[.*\]|\{.*\}")
_GLOB_OR_BACKSLASH = re.compile(r"[*?\[\]{}\\]")
_NOT_SEARCHED = (".git", "node_modules")


class _Search(NamedTuple):
    """How VS Code looks for one kind of file."""

    group: str
    names: str


SEARCHES = {
    FileKind.RULE: _Search(lookup_groups.RULES.title, "*.instructions.md"),
    FileKind.SKILL: _Search(lookup_groups.SKILLS.title, "*/SKILL.md"),
    FileKind.COMMAND: _Search(lookup_groups.COMMANDS.title, "*.prompt.md"),
    FileKind.AGENT_DEFINITION: _Search(lookup_groups.AGENT_DEFINITIONS.title, "*.{agent,chatmode}.md"),
}


class Glob(NamedTuple):
    folder: str
    """The last folder before the first wildcard."""
    pattern: str


class AddedLocation(NamedTuple):
    """An entry of the settings that adds a location."""

    kind: FileKind
    written: str
    settings_file: str
    places: tuple[str, ...]
    """The absolute folder, file or glob that it names in each root."""
    is_refused: bool


class _Location(NamedTuple):
    path: str
    """A folder, a file or a glob."""
    is_on: bool = True
    written: str = ""


def _default_locations(kind: FileKind) -> tuple[str, ...]:
    """Return the sources' folders as the settings write them. The user's profile and plugins are not among those."""
    sources = [source for source in PROFILE.sources_of(kind) if not source.folder.startswith((USER_DATA, PLUGINS))]
    in_workspace = [source.folder for source in sources if Root.WORKING_DIR in source.roots]
    in_home = [f"~/{source.folder}" for source in sources if Root.HOME in source.roots]
    return (*in_workspace, *in_home)


_DEFAULT_LOCATIONS = {kind: _default_locations(kind) for kind in SEARCHES}


class Locations:
    def __init__(self, builder: ContextBuilder, workspace: Workspace) -> None:
        self._builder = builder
        self._workspace = workspace
        self._settings = workspace.settings
        self.plugins = Plugins(builder, workspace.settings)
        self.added: list[AddedLocation] = []
        """What the settings add for the kinds of file that have been asked for."""

    def files(self, kind: FileKind) -> tuple[str, ...]:
        """Return the files of one kind in VS Code's order, and mark those that the settings turn off."""
        enabled: dict[str, None] = {}
        turned_off: dict[str, _Location] = {}
        for location in self._in_order(kind):
            files = self._files_at(location.path, kind)
            if location.is_on:
                enabled |= dict.fromkeys(files)
            else:
                turned_off |= dict.fromkeys(files, location)
        enabled |= dict.fromkeys(self.plugins.files(kind))
        for path, location in turned_off.items():
            if path not in enabled:
                self._settings.mark_turned_off(path, LOCATION_SETTINGS[kind], location.written)
        if kind is FileKind.SKILL and not self._settings.is_on(Switch.SKILLS):
            for path in enabled:
                self._settings.mark_turned_off(path, Switch.SKILLS)
            return ()
        return tuple(enabled)

    def _in_order(self, kind: FileKind) -> list[_Location]:
        """The workspace's skills come before the user's. For the other kinds, it is the other way round."""
        in_workspace: list[_Location] = []
        personal: list[_Location] = []
        for written, is_on in self._written_locations(kind).items():
            places = self._workspace.places(written)
            if is_on and written not in _DEFAULT_LOCATIONS[kind] and not self._add(kind, written, places):
                continue
            locations = personal if written.startswith("~/") else in_workspace
            locations.extend(_Location(place, is_on, written) for place in places)
        if kind is FileKind.SKILL:
            return [*in_workspace, *personal]
        if self._settings.user_data:
            personal.append(_Location(paths.child(self._settings.user_data, "prompts")))
        return [*personal, *in_workspace]

    def _written_locations(self, kind: FileKind) -> dict[str, bool]:
        """Return the default locations and those that the settings add, each with whether it is on."""
        key = LOCATION_SETTINGS[kind]
        setting = self._settings.value(key)
        if setting and not isinstance(setting, dict):
            settings_file = self._settings.file_that_sets(key)
            self._builder.notice(f"{key} is not a map, so it adds no folder.", settings_file)
            checks.report_not_a_map(self._builder, settings_file, key)
        return self._settings.locations(key, _DEFAULT_LOCATIONS[kind])

    def _add(self, kind: FileKind, written: str, places: tuple[str, ...]) -> bool:
        """Record an entry of the settings, and return whether VS Code accepts it."""
        builder, key = self._builder, LOCATION_SETTINGS[kind]
        settings_file = self._settings.file_that_sets(key, written)
        is_plain = not (paths.is_absolute(written) or _GLOB_OR_BACKSLASH.search(written))
        is_refused = kind in (FileKind.SKILL, FileKind.AGENT_DEFINITION) and not is_plain
        self.added.append(AddedLocation(kind, written, settings_file, places, is_refused))
        if is_refused:
            builder.notice(f'{key} does not accept absolute paths or globs, so "{written}" is skipped.', settings_file)
            checks.report_refused_location(builder, settings_file, key, written)
        else:
            builder.check_later(checks.check_location, builder, settings_file, written, self._workspace.folders)
        return not is_refused

    def _files_at(self, location: str, kind: FileKind) -> Sequence[str]:
        builder, search = self._builder, SEARCHES[kind]
        if kind is FileKind.SKILL:
            is_present = builder.record_lookup(search.group, location, search.names)
            return builder.shared(_skills_in_folder, location) if is_present else []
        if kind is not FileKind.AGENT_DEFINITION and (glob := as_glob(builder, location)):
            if glob.pattern != "*":
                return self._files_by_glob(glob, kind)
            location = glob.folder  # VS Code takes `folder/*` for the folder itself.
        if builder.disk.is_file(location):
            builder.record_lookup(search.group, location)
            return [location] if document.kind_of(location) is kind else []
        takes_any_name = document.kind_of(paths.child(location, "any.md")) is kind
        names = "*.md" if takes_any_name else search.names
        depth = RULE_DEPTH if kind is FileKind.RULE and location not in self._workspace.folders else 0
        if not builder.record_lookup(search.group, location, f"**/{names}" if depth else names):
            return []
        return builder.shared(_files_in_folder, location, depth, kind)

    def _files_by_glob(self, glob: Glob, kind: FileKind) -> list[str]:
        self._builder.record_lookup(SEARCHES[kind].group, glob.folder, glob.pattern)
        self._settings.name_search_filters()
        files = [path for path in files_matching(self._builder, glob) if document.kind_of(path) is kind]
        if len(files) > 1:
            self._builder.assume("The files that match a glob in a location setting are assumed to be sorted by path.")
        return files


def as_glob(recorder: Recorder, location: str) -> Glob | None:
    """Return None for a plain path. A folder that exists is plain, even if its name looks like a glob."""
    for path in reversed(paths.upward(location)):
        if _GLOB.search(paths.name(path)) and not recorder.disk.kind(path):
            return Glob(paths.parent(path), paths.relative(location, paths.parent(path)))
    return None


def files_matching(builder: ContextBuilder, glob: Glob) -> list[str]:
    try:
        files = files_below(builder, glob.folder, _is_markdown)
        if not files and glob.folder != builder.naming.root and builder.is_in_repository(glob.folder):
            files = builder.shared(_markdown_on_disk, glob)  # The file list leaves out most of what git ignores.
        return [path for path in files if vscode.matches_from_top(glob.pattern, paths.relative(path, glob.folder))]
    except GlobError as error:
        steps.skip_pattern(builder, glob.folder, None, error)
        return []


def _is_markdown(name: str) -> bool:
    return name.endswith(".md")


def _markdown_on_disk(recorder: Recorder, glob: Glob) -> list[str]:
    depth = DEEPEST_SEARCH if "**" in glob.pattern else glob.pattern.count("/")
    return list(filter(_is_markdown, recorder.walk(glob.folder, depth, _NOT_SEARCHED)))


def files_below(builder: ContextBuilder, folder: str, is_wanted: Callable[[str], bool]) -> list[str]:
    """Return the agents' files at any depth whose name is wanted. In the repository, the file list answers."""
    if builder.is_in_repository(folder):
        return [path for path in builder.find(is_wanted) if paths.is_within(path, folder)]
    return [path for path in builder.walk(folder, skip=_NOT_SEARCHED) if is_wanted(paths.name(path))]


def _skills_in_folder(recorder: Recorder, folder: str) -> list[str]:
    files = matching_files(recorder, folder, SEARCHES[FileKind.SKILL].names)
    return sorted(files, key=lambda path: recorder.disk.is_link(paths.parent(path)))


def _files_in_folder(recorder: Recorder, top: str, depth: int, kind: FileKind) -> list[str]:
    """Search depth first, with symlinks after the plain entries. A folder counts under each of its names."""
    disk = recorder.disk
    files: list[str] = []
    entered: list[str] = []

    def enter(folder: str, on_the_way: tuple[str, ...]) -> None:
        entered.append(folder)
        for path, entry_kind in sorted(disk.children(folder), key=lambda entry: disk.is_link(entry[0])):
            if entry_kind is not Kind.FOLDER:
                files.append(path)
            elif len(on_the_way) <= depth and disk.real(path) not in on_the_way and len(entered) <= MOST_FOLDERS:
                enter(path, (*on_the_way, disk.real(path)))

    enter(top, (disk.real(top),))
    if len(entered) > MOST_FOLDERS:
        recorder.give_up(top, f"it contains more than the {MOST_FOLDERS:,} folders that whatloads searches")
    return [path for path in files if document.kind_of(path) is kind]
