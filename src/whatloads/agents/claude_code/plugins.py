"""Decides which plugins are on, and says what becomes of each plugin and of the files that it never sends."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import AGENTS_MD, CLAUDE_MD, DOT_CLAUDE_MD, RULES, SKILLS, plugin_manifest
from whatloads.agents.claude_code.definition_files import files_at
from whatloads.agents.claude_code.launch import DefinitionFolder, Launch
from whatloads.agents.claude_code.plugin_manifest import MANIFEST, Plugin
from whatloads.agents.claude_code.plugin_store import PluginStore, Unavailable
from whatloads.agents.claude_code.settings import Origin, SettingsFile
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.plugins import NO_INSTRUCTION_FILES, report_instruction_file, report_missing
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.formats.settings import line_of_key
from whatloads.model import Code, Status
from whatloads.wording import series

_KEY = "enabledPlugins"
_FROM_OPTION = "inline"
_FROM_SKILLS_FOLDER = "skills-dir"
"""Claude Code gives these two words in place of a marketplace's name."""


class _Switch(NamedTuple):
    """The entry of `enabledPlugins` that decides a plugin."""

    is_on: bool
    file: SettingsFile


class _Outcome(NamedTuple):
    id: str
    status: Status
    why: str
    plugin: Plugin | None = None
    """The copy on disk, if there is one."""


@dataclass(frozen=True, slots=True, eq=False)
class Plugins:
    outcomes: tuple[_Outcome, ...] = ()
    projects: frozenset[str] = frozenset()
    """The folders for which a plugin is installed."""

    @property
    def on(self) -> tuple[Plugin, ...]:
        """The plugins that load, in the order of the skill listing."""
        return tuple(each.plugin for each in self.outcomes if each.plugin and each.status is Status.LOADED)


def collect(builder: ContextBuilder, launch: Launch) -> Plugins:
    among_skills: list[tuple[DefinitionFolder, Plugin]] = []
    for folder in launch.definition_folders(builder, SKILLS):
        if folder.origin in (Origin.USER, Origin.PROJECT) and builder.disk.is_folder(folder.path):
            among_skills += [(folder, plugin) for plugin in builder.shared(_in_skills_folder, folder.path)]
    return builder.shared(_decide, launch, tuple(among_skills))


def explain(builder: ContextBuilder, launch: Launch, plugins: Plugins) -> None:
    # Two plugins may share a folder. The last recorded is credited with its files, so those that are on come last.
    for outcome in sorted(plugins.outcomes, key=lambda outcome: outcome.status is Status.LOADED):
        if outcome.status is Status.LOADED and launch.safe_switch:
            outcome = outcome._replace(status=Status.EXCLUDED, why=f"{launch.safe_switch} lists no plugin")
        files = builder.shared(_record, outcome)
        if outcome.status is not Status.LOADED:
            status = Status.SHADOWED if outcome.status is Status.SHADOWED else Status.EXCLUDED
            for path in files:
                if not builder.status_of(path):
                    builder.set_status(path, status, f"its plugin, {outcome.id}, is off: {outcome.why}.")
    for plugin in plugins.on:
        if not paths.is_within(launch.working_dir, plugin.folder):  # There, they are the project's own files.
            builder.shared(_explain_instruction_files, plugin, paths.is_within(plugin.folder, launch.working_dir))


def _in_skills_folder(recorder: Recorder, folder: str) -> list[Plugin]:
    folders = (path for path, _ in recorder.disk.children(folder) if recorder.disk.is_file(paths.child(path, MANIFEST)))
    return [plugin_manifest.read(recorder, path, _FROM_SKILLS_FOLDER).without_top_skill() for path in folders]


def _decide(recorder: Recorder, launch: Launch, among_skills: tuple[tuple[DefinitionFolder, Plugin], ...]) -> Plugins:
    switches = {
        plugin_id: _Switch(value is True, file)
        for table, file in launch.settings.each(_KEY)
        for plugin_id, value in table.items()
    }
    outcomes = []
    for folder in filter(recorder.disk.is_folder, launch.plugin_dirs):
        plugin = plugin_manifest.read(recorder, folder, _FROM_OPTION)
        outcomes.append(_Outcome(plugin.id, Status.LOADED, "the option plugin-dir names it", plugin))

    store = None
    if launch.plugin_store and not recorder.is_fenced_off(launch.plugin_store):
        project_dirs = (launch.working_dir, launch.git_root or launch.working_dir, launch.project_dir)
        store = PluginStore(recorder, launch.plugin_store, project_dirs)
    outcomes += _from_marketplaces(recorder, store, switches)
    outcomes += [_among_skills(recorder, launch, *pair, switches) for pair in among_skills]

    outcomes = _without_namesakes([_unless_broken(recorder, outcome) for outcome in outcomes])
    outcomes = _with_dependencies_met(recorder, outcomes, knows_store=store is not None)
    return Plugins(tuple(outcomes), store.projects() if store else frozenset())


def _from_marketplaces(
    recorder: Recorder, store: PluginStore | None, switches: dict[str, _Switch]
) -> Iterator[_Outcome]:
    not_from_marketplaces = ("@builtin", f"@{_FROM_OPTION}", f"@{_FROM_SKILLS_FOLDER}")
    ids = [plugin_id for plugin_id in switches if not plugin_id.endswith(not_from_marketplaces)]
    if store is None:
        enabled = [plugin_id for plugin_id in ids if switches[plugin_id].is_on]
        why = "the list of installed plugins is in your home folder, which is read only with --home"
        if enabled:
            recorder.notice(f"What {series(enabled, most=3)} would add is not counted, because {why}.")
        for plugin_id in enabled:
            yield _Outcome(plugin_id, Status.EXCLUDED, f"{switches[plugin_id].file.name} enables it, but {why}")
        return

    for plugin_id in dict.fromkeys((*ids, *store.installed_ids())):
        switch, copy = switches.get(plugin_id), store.find(plugin_id)
        plugin = copy if isinstance(copy, Plugin) else None
        if switch is None:
            yield _Outcome(plugin_id, Status.EXCLUDED, f"no active settings file names it in {_KEY}", plugin)
        elif not switch.is_on:
            yield _Outcome(plugin_id, Status.EXCLUDED, f"{_KEY} in {switch.file.name} does not set it to true", plugin)
        elif isinstance(copy, Unavailable):
            _report_unavailable(recorder, plugin_id, switch, copy)
            yield _Outcome(plugin_id, Status.EXCLUDED, f"{switch.file.name} enables it, but {copy.cause}")
        else:
            yield _Outcome(plugin_id, Status.LOADED, f"{_KEY} in {switch.file.name} turns it on", plugin)


def _report_unavailable(recorder: Recorder, plugin_id: str, switch: _Switch, why: Unavailable) -> None:
    if why.fix:
        path = switch.file.path
        line = line_of_key(recorder.peek(path), plugin_id) if path else None
        report_missing(recorder, plugin_id, path, line, why.cause, why.fix)


def _among_skills(
    recorder: Recorder, launch: Launch, folder: DefinitionFolder, plugin: Plugin, switches: dict[str, _Switch]
) -> _Outcome:
    why_off = launch.why_left_out(folder.origin)
    if (switch := switches.get(plugin.id)) and not switch.is_on:
        why_off = f"{_KEY} in {switch.file.name} does not set it to true"
    elif folder.origin is Origin.PROJECT and not launch.trusts_project(recorder):
        why_off = "print mode loads a project's plugin only after you have trusted the project in a chat"
    if why_off:
        return _Outcome(plugin.id, Status.EXCLUDED, why_off, plugin)
    return _Outcome(plugin.id, Status.LOADED, f"it is in {recorder.show(folder.path)} and has a manifest", plugin)


def _unless_broken(recorder: Recorder, outcome: _Outcome) -> _Outcome:
    plugin = outcome.plugin
    if outcome.status is not Status.LOADED or not plugin or not (error := plugin.error):
        return outcome
    recorder.set_status(plugin.manifest, Status.BROKEN, f"{error}, so the whole plugin is dropped.", line=error.line)
    parse_errors.report(recorder, Code.NEVER_LOADS, plugin.manifest, error, f"The whole plugin {plugin.id} is dropped")
    return outcome._replace(status=Status.BROKEN, why=f"it is dropped for a mistake in its manifest ({error})")


def _without_namesakes(outcomes: list[_Outcome]) -> list[_Outcome]:
    """The option plugin-dir replaces a plugin of the same name. Of several with one id, the first is kept."""
    by_id: dict[str, _Outcome] = {}
    for outcome in outcomes:
        if outcome.id not in by_id or by_id[outcome.id].status is not Status.LOADED:
            replacement = by_id.get(f"{outcome.plugin.name}@{_FROM_OPTION}") if outcome.plugin else None
            if replacement and replacement.status is outcome.status is Status.LOADED:
                outcome = outcome._replace(
                    status=Status.SHADOWED, why="the option plugin-dir gives one of the same name"
                )
            by_id[outcome.id] = outcome
    return list(by_id.values())


def _with_dependencies_met(recorder: Recorder, outcomes: list[_Outcome], *, knows_store: bool) -> list[_Outcome]:
    """Drop each plugin that needs one which is not on, until none is left that does."""
    on = Plugins(tuple(outcomes)).on
    provider_counts = Counter(name for plugin in on for name in plugin.names_as_dependency)
    dependents: dict[str, list[Plugin]] = {}
    for plugin in on:
        for name in plugin.dependencies:
            dependents.setdefault(name, []).append(plugin)

    dropped: dict[str, _Outcome] = {}
    to_check = deque(on)
    while to_check:
        plugin = to_check.popleft()
        if plugin.id not in dropped and (
            missing := [name for name in plugin.dependencies if not provider_counts[name]]
        ):
            dropped[plugin.id] = _drop_for_dependencies(recorder, plugin, missing, knows_store=knows_store)
            provider_counts.subtract(plugin.names_as_dependency)
            for name in plugin.names_as_dependency:
                to_check += dependents.get(name, ())
    return [dropped.get(outcome.id, outcome) for outcome in outcomes]


def _drop_for_dependencies(recorder: Recorder, plugin: Plugin, missing: list[str], *, knows_store: bool) -> _Outcome:
    cause = f"it depends on {series(missing, most=5)}, which no enabled plugin provides"
    if not knows_store:
        why = f"it depends on {series(missing, most=5)}, and --no-home leaves out the installed plugins"
        return _Outcome(plugin.id, Status.EXCLUDED, why, plugin)
    path, line = plugin.manifest, line_of_key(recorder.peek(plugin.manifest), "dependencies")
    recorder.set_status(path, Status.BROKEN, f"{cause}, so the whole plugin is dropped.", line=line)
    effect, fix = f"The whole plugin {plugin.id} is dropped", f"Install and enable {series(missing, most=5)}."
    recorder.report(Code.NEVER_LOADS, path, "key:dependencies", effect, fix, cause=cause, line=line)
    return _Outcome(plugin.id, Status.BROKEN, cause, plugin)


def _record(recorder: Recorder, outcome: _Outcome) -> list[str]:
    """Record a plugin, and return its files."""
    plugin = outcome.plugin
    places = plugin.places if plugin else ()
    files = [path for place in places for path in files_at(recorder, place.source, place.path)]
    recorder.record_plugin(outcome.id, outcome.status, f"{outcome.why}.", plugin.folder if plugin else None, files)
    return files


def _explain_instruction_files(recorder: Recorder, plugin: Plugin, is_below_working_dir: bool) -> None:
    """Below the working directory they load as nested files, though never for those who only install the plugin."""
    named = (paths.child(plugin.folder, source.pattern) for source in (CLAUDE_MD, DOT_CLAUDE_MD, AGENTS_MD))
    files = list(filter(recorder.disk.is_file, named))
    for folder in ("rules", RULES.folder):
        files += matching_files(recorder, paths.child(plugin.folder, folder), RULES.names)
    for path in files:
        if not is_below_working_dir:
            recorder.set_status(
                path, Status.IGNORED, f"it belongs to the plugin {plugin.id}, and {NO_INSTRUCTION_FILES}."
            )
        report_instruction_file(recorder, plugin.id, path)
