"""Which plugins are on, and which copy of each is read."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import CLAUDE_SETTINGS, plugin_manifest
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.agents.copilot_cli.plugin_manifest import Plugin
from whatloads.agents.copilot_cli.settings import SettingsFile
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.plugins import report_missing
from whatloads.engine.settings import comma_list, read_or_ignore
from whatloads.formats.settings import dig, json_with_comments, line_of_key
from whatloads.model import Status

_MARKETPLACE_FILES = ("marketplace.json", ".github/plugin/marketplace.json", ".claude-plugin/marketplace.json")


class FoundPlugin(NamedTuple):
    plugin: Plugin
    is_on: bool
    why: str
    """A clause that says what turns it on or off."""
    needs_trust: bool = False


class _Switch(NamedTuple):
    is_on: bool
    file: str


class _Record(NamedTuple):
    """An item of `installedPlugins`."""

    folder: str
    is_enabled: bool
    file: str


def find(builder: ContextBuilder, layout: Layout) -> list[FoundPlugin]:
    """Return the plugins whose files are there. Any other that is installed or enabled is recorded here."""
    store = _Store(builder, layout)
    plugins = [store.look_up(plugin_id) for plugin_id in store.ids]
    for written in dict.fromkeys(comma_list(builder.options.get("plugin-dir", ""))):
        plugins.append(_from_option(builder, paths.join(builder.working_dir, written), store.ids))
    return [plugin for plugin in plugins if plugin]


class _Store:
    def __init__(self, builder: ContextBuilder, layout: Layout) -> None:
        self._builder = builder
        self._layout = layout
        self._user_file = layout.user_settings.file
        self._claude_file = CLAUDE_SETTINGS.folder_in(layout.root)
        files = [self._user_file] if self._user_file else []
        if layout.project_settings.is_trusted:
            files += [*self._claude_settings(), *layout.project_settings.files]

        self._switches: dict[str, _Switch] = {}
        self._marketplace_folders: dict[str, str] = {}
        for file in files:
            for plugin_id, value in file.table("enabledPlugins").items():
                self._switches[plugin_id] = _Switch(value is True, file.path)
            for name, marketplace in file.table("extraKnownMarketplaces").items():
                written = dig(marketplace, "source", "path")
                if dig(marketplace, "source", "source") == "directory" and isinstance(written, str):
                    self._marketplace_folders[name] = paths.join(layout.root, written)
        self._sources_by_marketplace: dict[str, dict[str, str]] = {}
        self._records = _records(layout.state) if layout.state else {}
        enabled = [plugin_id for plugin_id, switch in self._switches.items() if switch.is_on]
        self.ids = dict.fromkeys([*self._records, *enabled])

    def look_up(self, plugin_id: str) -> FoundPlugin | None:
        builder, record, switch = self._builder, self._records.get(plugin_id), self._switches.get(plugin_id)
        is_on, why = self._decide(plugin_id)
        folder = record.folder if record else self._folder_in_marketplace(plugin_id)
        if folder and builder.disk.is_folder(folder):
            needs_trust = switch is not None and not (self._user_file and switch.file == self._user_file.path)
            return FoundPlugin(builder.shared(plugin_manifest.read, plugin_id, folder), is_on, why, needs_trust)
        if not is_on:
            builder.record_plugin(plugin_id, Status.EXCLUDED, f"{why}.")
        elif record:
            self._report_missing(plugin_id, record.file, f"its folder, {builder.show(record.folder)}, is gone")
        elif switch:
            self._explain_not_installed(plugin_id, switch, why)
        return None

    def _decide(self, plugin_id: str) -> tuple[bool, str]:
        """Return whether a plugin is on, and a clause that says why."""
        show = self._builder.show
        if switch := self._switches.get(plugin_id):
            return switch.is_on, f"enabledPlugins in {show(switch.file)} turns it {'on' if switch.is_on else 'off'}"
        if "@" in plugin_id and self._user_file and "enabledPlugins" in self._user_file.values:
            return False, f"enabledPlugins in {show(self._user_file.path)} does not name it"
        record = self._records[plugin_id]
        return record.is_enabled, f"its record in {show(record.file)} turns it {'on' if record.is_enabled else 'off'}"

    def _claude_settings(self) -> list[SettingsFile]:
        """Only the keys on plugins count here, so a file without them is left to Claude Code."""
        if b"enabledPlugins" not in self._builder.peek(self._claude_file):
            return []
        values = read_or_ignore(self._builder, self._claude_file, json_with_comments, hint=True)
        return [SettingsFile(self._claude_file, values or {})]

    def _folder_in_marketplace(self, plugin_id: str) -> str | None:
        """The plugins of a marketplace that is a local folder are read in place."""
        name, _, marketplace = plugin_id.partition("@")
        folder = self._marketplace_folders.get(marketplace)
        if folder is None:
            return None
        if marketplace not in self._sources_by_marketplace:
            self._sources_by_marketplace[marketplace] = _read_marketplace(self._builder, folder)
        return self._sources_by_marketplace[marketplace].get(name)

    def _explain_not_installed(self, plugin_id: str, switch: _Switch, why_on: str) -> None:
        builder, state = self._builder, self._layout.state
        is_store_broken = state is not None and not state.values and builder.status_of(state.path) is not None
        if not builder.scenario.home:
            why = "whether it is installed is known only with --home"
        elif is_store_broken:
            why = "the list of installed plugins is broken"
        elif switch.file == self._claude_file:  # It is probably meant for Claude Code alone.
            why = "it is not installed for Copilot CLI"
        else:
            self._report_missing(plugin_id, switch.file, "it is not installed")
            return
        builder.record_plugin(plugin_id, Status.EXCLUDED, f"{why_on}, but {why}.")

    def _report_missing(self, plugin_id: str, file: str, cause: str) -> None:
        builder = self._builder
        builder.record_plugin(plugin_id, Status.EXCLUDED, f"it is enabled, but {cause}.")
        line = line_of_key(builder.peek(file), plugin_id)
        report_missing(builder, plugin_id, file, line, cause, "Install the plugin, or turn it off.")


def _records(state: SettingsFile) -> dict[str, _Record]:
    records = {}
    for item in state.values.get("installedPlugins") or ():
        name, marketplace, written = (dig(item, key) for key in ("name", "marketplace", "cache_path"))
        if not isinstance(name, str):
            continue
        if not isinstance(written, str):
            written = f"installed-plugins/{marketplace or '_direct'}/{name}"
        record = _Record(paths.join(paths.parent(state.path), written), dig(item, "enabled") is True, state.path)
        records[f"{name}@{marketplace}" if marketplace else name] = record
    return records


def _read_marketplace(builder: ContextBuilder, folder: str) -> dict[str, str]:
    """Return the folder of each plugin that lies in the marketplace itself."""
    path = next(filter(builder.disk.kind, (paths.child(folder, name) for name in _MARKETPLACE_FILES)), None)
    entries = dig(read_or_ignore(builder, path, json_with_comments), "plugins") if path else None
    folders = {}
    for entry in entries if isinstance(entries, list) else ():
        name, source = dig(entry, "name"), dig(entry, "source")
        if isinstance(name, str) and isinstance(source, str) and paths.is_within(paths.join(folder, source), folder):
            folders[name] = paths.join(folder, source)
    return folders


def _from_option(builder: ContextBuilder, folder: str, taken_ids: dict[str, None]) -> FoundPlugin | None:
    """Such a plugin is added beside an installed one of its name."""
    plugin = builder.shared(plugin_manifest.read, None, folder)
    if plugin.manifest is None:
        why = "--no-home hides it" if builder.is_fenced_off(folder) else "it has no plugin.json"
        builder.record_plugin(plugin.id, Status.EXCLUDED, f"plugin-dir names {builder.show(folder)}, but {why}.")
        builder.notice(f"This plugin-dir adds nothing, because {why}.", folder)
        return None
    if plugin.id in taken_ids:
        plugin = builder.shared(plugin_manifest.read, f"{plugin.name}@plugin-dir", folder)
    return FoundPlugin(plugin, is_on=True, why="the option plugin-dir names it")
