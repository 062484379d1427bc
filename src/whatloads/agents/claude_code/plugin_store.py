"""Reads the store that `claude plugin install` writes, and finds the copy of a plugin that Claude Code reads."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from whatloads import paths
from whatloads.agents.claude_code import plugin_manifest
from whatloads.agents.claude_code.plugin_manifest import Plugin, as_list
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, line_of_key, strict_json
from whatloads.model import Code, Status

T = TypeVar("T")

_CATALOGUE = ".claude-plugin/marketplace.json"


class Unavailable(NamedTuple):
    """Why there is no copy of a plugin to read."""

    cause: str
    fix: str = ""
    """It is empty if a broken file of the store is the cause, since that file has its own problem."""


class _Marketplace(NamedTuple):
    folder: str
    is_local: bool


class _Record(NamedTuple):
    """One installation of a plugin."""

    folder: str
    project: str | None
    """It is None if the installation serves every project."""


class PluginStore:
    def __init__(self, recorder: Recorder, folder: str, project_dirs: Sequence[str]) -> None:
        """An installation for one project counts if it names one of `project_dirs`."""
        self._recorder = recorder
        self._project_dirs = project_dirs
        self._marketplaces = self._read(paths.child(folder, "known_marketplaces.json"), _parse_marketplaces)
        self._records = self._read(paths.child(folder, "installed_plugins.json"), _parse_records)

    def installed_ids(self) -> list[str]:
        """Return the plugins that are installed for the user or for this project."""
        if isinstance(self._records, Unavailable):
            return []
        return [plugin_id for plugin_id, records in self._records.items() if self._usable(records)]

    def projects(self) -> frozenset[str]:
        """Return the folders for which a plugin is installed."""
        if isinstance(self._records, Unavailable):
            return frozenset()
        return frozenset(record.project for records in self._records.values() for record in records if record.project)

    def find(self, plugin_id: str) -> Plugin | Unavailable:
        recorder = self._recorder
        name, _, marketplace_name = plugin_id.partition("@")
        if not marketplace_name:
            return Unavailable("its id names no marketplace", f"Write `{name}@<marketplace>`.")
        if isinstance(self._marketplaces, Unavailable):
            return self._marketplaces
        install = f"run `claude plugin install {plugin_id}`."
        marketplace = self._marketplaces.get(marketplace_name)
        if marketplace is None:
            fix = f"Add the marketplace with `claude plugin marketplace add`, and {install}"
            return Unavailable(f"it is not installed, and the marketplace {marketplace_name} is not known", fix)
        catalogue = paths.child(marketplace.folder, _CATALOGUE)
        entries = self._read(catalogue, _parse_entries)
        if isinstance(entries, Unavailable):
            return entries
        if name not in entries:
            state = "does not list it" if recorder.disk.kind(catalogue) else "is gone"
            fix = f"Run `claude plugin marketplace update {marketplace_name}`, or remove it from `enabledPlugins`."
            return Unavailable(f"{recorder.show(catalogue)} {state}", fix)

        entry = entries[name]
        folder = self._folder_of(plugin_id, marketplace, entry.get("source"))
        if isinstance(folder, Unavailable):
            return folder
        if not recorder.disk.is_folder(folder):
            return Unavailable(f"its folder, {recorder.show(folder)}, is gone", f"Restore the folder, or {install}")
        return plugin_manifest.read(recorder, folder, marketplace_name, entry)

    def _folder_of(self, plugin_id: str, marketplace: _Marketplace, source: object) -> str | Unavailable:
        if marketplace.is_local and (in_place := plugin_manifest.paths_in(marketplace.folder, source)):
            return in_place[0]
        if isinstance(self._records, Unavailable):
            return self._records
        records = self._records.get(plugin_id, [])
        if usable := self._usable(records):
            return usable[0].folder
        cause = "it is installed only for another project" if records else "it is not installed"
        return Unavailable(cause, f"Run `claude plugin install {plugin_id}`.")

    def _usable(self, records: list[_Record]) -> list[_Record]:
        return [record for record in records if record.project is None or record.project in self._project_dirs]

    def _read(
        self, path: str, parser: Callable[[bytes], Mapping[str, T] | ParseError]
    ) -> Mapping[str, T] | Unavailable:
        """An absent file is empty."""
        recorder = self._recorder
        if not recorder.disk.kind(path):
            return {}
        content = recorder.read(path)
        parsed = recorder.parse(path, content, parser) if content else None
        if isinstance(parsed, ParseError):
            recorder.set_status(path, Status.BROKEN, f"{parsed}, so no plugin that needs it loads.", line=parsed.line)
            error = parse_errors.bad_syntax(parsed)
            parse_errors.report(recorder, Code.IGNORED_SETTING, path, error, "No plugin that needs this file loads")
        elif parsed is not None:
            return parsed
        return Unavailable(f"{recorder.show(path)} is broken")


def _absolute(value: object) -> str | None:
    if not isinstance(value, str) or not paths.is_absolute(path := value.replace("\\", "/")):
        return None
    return paths.join("/", path)


def _parse_marketplaces(data: bytes) -> Mapping[str, _Marketplace] | ParseError:
    values = strict_json(data)
    if isinstance(values, ParseError):
        return values
    marketplaces = {}
    for name, value in values.items():
        if folder := _absolute(dig(value, "installLocation")):
            marketplaces[name] = _Marketplace(folder, is_local=dig(value, "source", "source") == "directory")
    return marketplaces


def _parse_records(data: bytes) -> Mapping[str, list[_Record]] | ParseError:
    values = strict_json(data)
    if isinstance(values, ParseError):
        return values
    if not isinstance(plugins := values.get("plugins", {}), dict):
        return parse_errors.wrong_type(line_of_key(data, "plugins"), "plugins", "an object")
    records: dict[str, list[_Record]] = {}
    for plugin_id, installations in plugins.items():
        for installation in as_list(installations):
            if folder := _absolute(dig(installation, "installPath")):
                is_for_one_project = dig(installation, "scope") in ("project", "local")
                project = (_absolute(dig(installation, "projectPath")) or "") if is_for_one_project else None
                records.setdefault(plugin_id, []).append(_Record(folder, project))
    return records


def _parse_entries(data: bytes) -> Mapping[str, Settings] | ParseError:
    values = strict_json(data)
    if isinstance(values, ParseError):
        return values
    if not isinstance(entries := values.get("plugins"), list):
        return parse_errors.wrong_type(line_of_key(data, "plugins"), "plugins", "a list")
    return {entry["name"]: entry for entry in reversed(entries) if isinstance(dig(entry, "name"), str)}
