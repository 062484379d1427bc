"""Works out which plugins are on and which copy of each is read, and records what becomes of them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex import OWN_SKILLS, plugin_manifest
from whatloads.agents.codex.config import Config, Layer
from whatloads.agents.codex.plugin_manifest import Manifest
from whatloads.agents.codex.skills import Origin, PluginCopy, SkillRoot, SkillSet
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.plugins import NO_INSTRUCTION_FILES, report_instruction_file, report_missing
from whatloads.engine.problems.text import text_of
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import exclude_all, matching_files
from whatloads.engine.settings import read_settings
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import dig, line_of_key
from whatloads.model import Code, Status, UnmeasuredKind
from whatloads.wording import plural

_ID = re.compile(r"([\w-][\w.-]*)@([\w-][\w.-]*)", re.ASCII)
_NO_MANIFEST = ParseError(
    None, "it has no .codex-plugin/plugin.json", "manifest", "Add that file, or install the plugin again."
)
_CONVERTED_COMMANDS = ".codex-plugin/migrated-command-skills"
_UNSENT_FOLDERS = {
    "agents": "Codex does not load roles from a plugin.",
    "commands": "Codex's installer converts a plugin's command to a skill, and only that skill is read.",
}


class ActivePlugin(NamedTuple):
    copy: PluginCopy
    manifest: Manifest

    @property
    def skill_roots(self) -> list[SkillRoot]:
        return [SkillRoot(path, Origin.USER, self.copy) for path in _skill_folders(self.copy.folder, self.manifest)]


class _Switch(NamedTuple):
    """The `[plugins."name@marketplace"]` tables of one plugin."""

    layer: Layer
    """The layer that decides."""
    is_on: bool


class Plugins:
    """Creating one reads the manifests of the plugins that are on. Call `record` last."""

    def __init__(self, builder: ContextBuilder, config: Config) -> None:
        self._builder = builder
        self._switches = _switches(config)
        self._are_on = config.get("features.plugins", True)
        self._cache = paths.child(config.home, "plugins/cache") if config.home else None
        self.active: list[ActivePlugin] = []
        for plugin_id, switch in sorted(self._switches.items()):
            if self._are_on and switch.is_on and (plugin := self._load(plugin_id, switch.layer)):
                self.active.append(plugin)

    def record(self, skills: SkillSet) -> None:
        builder = self._builder
        files: dict[PluginCopy | None, list[str]] = {}
        for skill in skills.all if self.active else ():
            files.setdefault(skill.root.plugin, []).append(skill.path)
        for plugin in self.active:
            copy, own_files = plugin.copy, files.get(plugin.copy, [])
            settings_file = builder.show(self._switches[copy.id].layer.path)
            reason = f"{settings_file} enables it, and it has {plural(len(own_files), 'skill')}."
            builder.record_plugin(copy.id, Status.LOADED, reason, copy.folder, own_files)
            builder.shared(_explain_unsent_files, copy)
        for plugin_id in sorted({*self._switches, *self._cached_ids()}):
            if why := self._why_off(plugin_id):
                builder.shared(_record_inactive, plugin_id, self._copy_folder(plugin_id), why)

    def _why_off(self, plugin_id: str) -> str | None:
        switch = self._switches.get(plugin_id)
        if not self._are_on:
            return "features.plugins is false"
        if switch is None:
            return f'no active settings file has a [plugins."{plugin_id}"] table'
        return None if switch.is_on else f"{self._builder.show(switch.layer.path)} disables {plugin_id}"

    def _cached_ids(self) -> Iterator[str]:
        disk = self._builder.disk
        for marketplace, _ in disk.children(self._cache) if self._cache else ():
            for folder, kind in disk.children(marketplace):
                if kind is Kind.FOLDER:
                    yield f"{paths.name(folder)}@{paths.name(marketplace)}"

    def _copy_folder(self, plugin_id: str) -> str | None:
        match = _ID.fullmatch(plugin_id)
        if not match or not self._cache:
            return None
        folder = paths.child(self._cache, f"{match[2]}/{match[1]}")
        versions = [paths.name(path) for path, kind in self._builder.disk.children(folder) if kind is Kind.FOLDER]
        return paths.child(folder, plugin_manifest.active_version(versions)) if versions else None

    def _load(self, plugin_id: str, layer: Layer) -> ActivePlugin | None:
        builder = self._builder
        if not _ID.fullmatch(plugin_id):
            self._report_missing(plugin_id, layer, "its id lacks the form name@marketplace", "Correct the id.")
        elif not self._cache or builder.is_fenced_off(self._cache):
            builder.record_plugin(plugin_id, Status.EXCLUDED, "whether it is installed is known only with --home.")
            builder.record_unmeasured(UnmeasuredKind.SETTING, f"plugins.{plugin_id}", layer.path, "add skills")
        elif not _is_usable_store(builder, self._cache):
            builder.record_plugin(plugin_id, Status.EXCLUDED, f"{builder.show(self._cache)} cannot be read.")
        elif folder := self._copy_folder(plugin_id):
            return builder.shared(_read_copy, plugin_id, folder)
        else:
            fix = f"Install it with `codex plugin add {plugin_id}`, or remove its table."
            self._report_missing(plugin_id, layer, "it is not installed", fix)
        return None

    def _report_missing(self, plugin_id: str, layer: Layer, cause: str, fix: str) -> None:
        builder, line = self._builder, layer.line(f"plugins.{plugin_id}")
        builder.record_plugin(plugin_id, Status.EXCLUDED, f"{builder.show(layer.path)} enables it, but {cause}.")
        report_missing(builder, plugin_id, layer.path, line, cause, fix)


def _switches(config: Config) -> dict[str, _Switch]:
    """A table enables its plugin unless `enabled` is false. The strongest layer that has that key decides."""
    switches: dict[str, _Switch] = {}
    for layer in config.layers:
        for plugin_id, table in layer.values.get("plugins", {}).items():
            enabled = dig(table, "enabled")
            if isinstance(table, dict) and (enabled is not None or plugin_id not in switches):
                switches[plugin_id] = _Switch(layer, is_on=enabled is not False)
    return switches


def _is_usable_store(recorder: Recorder, cache: str) -> bool:
    """A store that does not exist is only empty. One that cannot be listed gets its status and its problem here."""
    if recorder.disk.kind(cache) is None:
        return True
    if recorder.disk.is_folder(cache):
        cause = next((f"it cannot be read ({gap.cause})" for gap in recorder.disk.gaps(cache, "*")), None)
    else:
        cause = "it is not a folder"
    if cause:
        recorder.set_status(cache, Status.BROKEN, f"{cause}, so no plugin loads.")
        fix = "Make it a folder that can be read, and install the plugins again."
        recorder.report(Code.NEVER_LOADS, cache, "unreadable", "No plugin loads", fix, cause=cause)
    return cause is None


def _read_copy(recorder: Recorder, plugin_id: str, folder: str) -> ActivePlugin | None:
    path = plugin_manifest.find(recorder.disk, folder)
    manifest = read_settings(recorder, path, plugin_manifest.parse, "the plugin is dropped") if path else None
    if path is None or not isinstance(manifest, Manifest):
        error = manifest if isinstance(manifest, ParseError) else _NO_MANIFEST
        parse_errors.report(recorder, Code.NEVER_LOADS, path or folder, error, f"The plugin {plugin_id} is dropped")
        files = _skill_files(recorder, folder, Manifest("", {}))
        why = "its manifest is broken" if path else error.cause
        exclude_all(recorder, files, f"the plugin {plugin_id} is dropped, because {why}")
        recorder.record_plugin(plugin_id, Status.BROKEN, f"{why}, so it is dropped.", folder, files)
        return None
    if manifest.has_invalid_path_at("skills"):
        effect, cause = "A path in `skills` has no effect", "it must begin with ./ and name a folder inside the plugin"
        line = line_of_key(recorder.peek(path), "skills")
        fix = "Write it as `./skills/`, for example."
        recorder.report(Code.IGNORED_SETTING, path, "type:skills", effect, fix, cause=cause, line=line, hint=True)
    return ActivePlugin(PluginCopy(plugin_id, manifest.name or paths.name(folder), folder, path), manifest)


def _skill_folders(folder: str, manifest: Manifest) -> list[str]:
    written = manifest.paths_at("skills") or ["skills"]
    return sorted({paths.join(folder, path) for path in (*written, _CONVERTED_COMMANDS)})


def _skill_files(recorder: Recorder, folder: str, manifest: Manifest) -> list[str]:
    roots = _skill_folders(folder, manifest)
    return [path for root in roots for path in matching_files(recorder, root, OWN_SKILLS.names)]


def _record_inactive(recorder: Recorder, plugin_id: str, folder: str | None, why: str) -> None:
    files = []
    if folder:
        path = plugin_manifest.find(recorder.disk, folder)
        manifest = plugin_manifest.parse(recorder.peek(path)) if path else None
        files = _skill_files(recorder, folder, manifest if isinstance(manifest, Manifest) else Manifest("", {}))
    exclude_all(recorder, files, f"its plugin is off: {why}")
    recorder.record_plugin(plugin_id, Status.EXCLUDED, f"{why}.", folder, files)


def _explain_unsent_files(recorder: Recorder, copy: PluginCopy) -> None:
    for name in ("AGENTS.md", "CLAUDE.md"):
        path = paths.child(copy.folder, name)
        if text_of(recorder, path):
            recorder.set_status(path, Status.IGNORED, f"{NO_INSTRUCTION_FILES}.")
            report_instruction_file(recorder, copy.id, path)
    for name, reason in _UNSENT_FOLDERS.items():
        for path, _ in recorder.disk.children(paths.child(copy.folder, name)):
            if path.endswith((".md", ".toml")):
                recorder.set_status(path, Status.IGNORED, reason)
    for path in matching_files(recorder, paths.child(copy.folder, "skills"), OWN_SKILLS.names):
        # A skill that is read has a status of a higher rank.
        recorder.set_status(path, Status.IGNORED, "it is outside the folders in which its plugin's skills are found.")
