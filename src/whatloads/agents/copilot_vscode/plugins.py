"""Finds the plugins that Copilot CLI has installed. VS Code takes them all, whatever Copilot CLI's settings say."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import PLUGINS, lookup_groups
from whatloads.agents.copilot_vscode.settings import EditorSettings, Switch
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.sources import FileKind
from whatloads.formats.text import dictionary_order
from whatloads.model import Status

_NO_MARKETPLACE = "_direct"


class _Component(NamedTuple):
    """Where a plugin has one kind of file."""

    group: str
    folder: str
    names: str


_COMPONENTS = {
    FileKind.RULE: _Component(lookup_groups.RULES.title, "rules", "*.{md,mdc}"),
    FileKind.SKILL: _Component(lookup_groups.SKILLS.title, "skills", "*/SKILL.md"),
    FileKind.AGENT_DEFINITION: _Component(lookup_groups.AGENT_DEFINITIONS.title, "agents", "*.md"),
}


class _Plugin(NamedTuple):
    id: str
    folder: str
    files: dict[FileKind, list[str]]


class Plugins:
    def __init__(self, builder: ContextBuilder, settings: EditorSettings) -> None:
        installed = builder.shared(_installed)
        is_on = settings.is_on(Switch.PLUGINS)
        self._enabled = installed if is_on else []
        for plugin in installed:
            files = [path for of_one_kind in plugin.files.values() for path in of_one_kind]
            if is_on:
                status, reason = Status.LOADED, "Copilot CLI has installed it, and VS Code loads all such plugins."
            else:
                status, reason = Status.EXCLUDED, settings.why_turned_off(Switch.PLUGINS)
                for path in files:
                    settings.mark_turned_off(path, Switch.PLUGINS)
            builder.record_plugin(plugin.id, status, reason, plugin.folder, files)

    @property
    def enabled_folders(self) -> list[str]:
        return [plugin.folder for plugin in self._enabled]

    def files(self, kind: FileKind) -> list[str]:
        return [path for plugin in self._enabled for path in plugin.files.get(kind, ())]


def _installed(recorder: Recorder) -> list[_Plugin]:
    home = recorder.machine.home
    if not home:
        return []
    plugins = []
    for marketplace in _folders_in(recorder, paths.child(home, PLUGINS)):
        for folder in _folders_in(recorder, marketplace):
            plugin_id = paths.name(folder)
            if paths.name(marketplace) != _NO_MARKETPLACE:
                plugin_id += f"@{paths.name(marketplace)}"
            files = {kind: _files_of(recorder, folder, component) for kind, component in _COMPONENTS.items()}
            plugins.append(_Plugin(plugin_id, folder, files))
    return plugins


def _folders_in(recorder: Recorder, folder: str) -> list[str]:
    """Symlinks to folders count too."""
    return [path for path, kind in recorder.disk.children(folder) if kind is Kind.FOLDER]


def _files_of(recorder: Recorder, plugin_folder: str, component: _Component) -> list[str]:
    folder = paths.child(plugin_folder, component.folder)
    if not recorder.disk.is_folder(folder):
        return []
    recorder.record_lookup(component.group, folder, component.names)
    return sorted(matching_files(recorder, folder, component.names), key=dictionary_order)
