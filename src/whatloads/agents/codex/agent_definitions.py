"""Lists the roles, which are Codex's agent definitions. Only their descriptions reach the main model, inside a tool."""

from dataclasses import replace

from whatloads import paths
from whatloads.agents.codex import ROLES, lookup_groups, role_file
from whatloads.agents.codex.config import Config, Layer, in_dot_folder
from whatloads.agents.codex.models import Model, why_no_subagents
from whatloads.agents.codex.role_file import RoleFile, text_at
from whatloads.engine.agent_definition_steps import describe_agent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed
from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, exclude_all, matching_files, read_all, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings
from whatloads.model import AgentDefinition, Code, Evidence, Part, Status

DEFAULT_ROLE = "default"
_BUILT_IN_ROLES = (DEFAULT_ROLE, "explorer", "worker")
_DECLARED_FILE = FileFormat(FileKind.AGENT_DEFINITION, role_file.parse_declared)
_STANDALONE_FILE = FileFormat(FileKind.AGENT_DEFINITION, role_file.parse_standalone)

_Role = Definition[RoleFile]


class Roles:
    """Creating one reads the roles of all layers."""

    def __init__(self, builder: ContextBuilder, config: Config, model: Model) -> None:
        self._builder = builder
        self._why_off = why_no_subagents(config, model)
        self._roles, self._overridden = _read_layers(builder, config)
        _exclude_untrusted(builder, config)

    def dispatch(self, name: str) -> _Role | None:
        """Return the role that a subagent takes, or None for a built-in one."""
        names = [] if self._why_off else [*sorted(self._roles), *_BUILT_IN_ROLES]
        if name not in names:
            raise UnknownSubagentError(self._builder.agent, name, names)
        return self._roles.get(name)

    def index(self, model: Model) -> list[Part]:
        builder = self._builder
        entries = []
        for name, role in sorted(self._roles.items()):
            text = role.body or None
            if self._why_off:
                reason = f'{self._why_off}, so no subagent can take the role "{name}".'
                builder.set_status(role.path, Status.EXCLUDED, reason, text=text)
                continue
            definition = describe_agent(builder, role, overrides=self._overridden.get(name))
            builder.agent_definitions.append(replace(definition, is_subagent=True))
            if model.defers_subagents:
                reason = f'this model gets the role "{name}" only once it searches for the spawn_agent tool.'
                builder.set_status(role.path, Status.WAITING, reason, evidence=Evidence.ASSUMED, text=text)
            else:
                entries += _list(builder, role)
        for name in _BUILT_IN_ROLES:
            if name not in self._roles and not self._why_off:
                builder.agent_definitions.append(AgentDefinition(name, None, selectable=False, is_subagent=True))
        return [tag("Available roles:\n"), *entries, placeholder("Built-in roles", 500)] if entries else []


def _read_layers(builder: ContextBuilder, config: Config) -> tuple[dict[str, _Role], dict[str, str]]:
    """Return the winner of each name, and what each name overrides."""
    roles: dict[str, _Role] = {}
    overridden = {name: f"the built-in {name}" for name in _BUILT_IN_ROLES}
    searched_folders: set[str] = set()
    for layer in config.layers:
        layer_roles = _declared_roles(builder, layer)
        if layer.folder not in searched_folders:  # A profile lies in the same folder as the user's settings.
            searched_folders.add(layer.folder)
            layer_roles += _standalone_roles(builder, layer.folder, declared=layer_roles)
        for role in _first_of_each_name(builder, layer_roles):
            if weaker := roles.get(role.name):
                role = replace(role, description=role.description or weaker.description)
                _mark_loser(builder, weaker, role, "is in a settings layer with higher precedence")
                overridden[role.name] = builder.show(weaker.path)
            if role.description:
                roles[role.name] = role
            else:
                _report_no_description(builder, role, layer)
    return roles, overridden


def _declared_roles(builder: ContextBuilder, layer: Layer) -> list[_Role]:
    """Return the roles of a layer's `[agents.NAME]` tables."""
    tables = sorted(layer.values.get("agents", {}).items())
    roles = [_declared_role(builder, layer, name, table) for name, table in tables if isinstance(table, dict)]
    return [role for role in roles if role]


def _declared_role(builder: ContextBuilder, layer: Layer, name: str, table: Settings) -> _Role | None:
    """The table may name a file, whose own name and description then win."""
    description, written = text_at(table, "description"), text_at(table, "config_file")
    if not written:
        return _define(RoleFile(), layer.path, layer.folder, name, description)
    path, line = builder.naming.locate(written, layer.folder), layer.line(name)
    is_outside = leads_out(builder, written, layer.folder)
    if is_outside:
        report_outside(builder, layer.path, written, f'The file of the role "{name}"', line)
    if not builder.record_lookup(lookup_groups.AGENT_DEFINITIONS.title, path):
        cause = f"there is no {builder.show(path)}"
        builder.notice(f'Codex skips the role "{name}": {cause}.', layer.path, line)
        if builder.scenario.home or not is_outside:  # With --no-home, a file outside may only be hidden.
            fix = "Correct `config_file`, which is relative to the folder of this settings file."
            error = ParseError(line, cause, f"import:{written}", fix)
            parse_errors.report(builder, Code.BROKEN_IMPORT, layer.path, error, f'The role "{name}" is skipped')
        return None
    file = read_file(builder, path, _DECLARED_FILE)
    if file is None:
        return None
    return _define(file, path, layer.folder, name, description)


def _standalone_roles(builder: ContextBuilder, dot_folder: str, declared: list[_Role]) -> list[_Role]:
    """Return the roles in an `agents` folder whose files no table names."""
    folder = in_dot_folder(dot_folder, ROLES)
    if not builder.record_lookup(lookup_groups.AGENT_DEFINITIONS.title, folder, ROLES.names):
        return []
    return builder.shared(_read_folder, folder, frozenset(role.path for role in declared))


def _read_folder(recorder: Recorder, folder: str, skipped: frozenset[str]) -> list[_Role]:
    files = sorted(set(matching_files(recorder, folder, ROLES.names)) - skipped)
    return [_define(file.value, file.path, folder) for file in read_all(recorder, files, folder, _STANDALONE_FILE)]


def _define(file: RoleFile, path: str, folder: str, name: str = "", description: str = "") -> _Role:
    """`name` and `description` stand in for those that the file leaves out."""
    return Definition(
        file.name or name, path, folder, file.description or description, file, body=file.developer_instructions
    )


def _first_of_each_name(recorder: Recorder, roles: list[_Role]) -> list[_Role]:
    catalog = Catalog(roles)
    for loser, winner in catalog.losers():
        _mark_loser(recorder, loser, winner, "is found first")
        report_namesake(recorder, loser.path, winner.path, "role")
    return catalog.winners


def _mark_loser(recorder: Recorder, loser: _Role, winner: _Role, why: str) -> None:
    if paths.name(loser.path).endswith("config.toml"):
        # The file is not shadowed, since its other roles and settings still count.
        recorder.notice(f'Its role "{loser.name}" is overridden by {recorder.show(winner.path)}.', loser.path)
    elif loser.path != winner.path:
        mark_shadowed(recorder, loser, winner, why)


def _report_no_description(recorder: Recorder, role: _Role, layer: Layer) -> None:
    recorder.notice(f'The role "{role.name}" has no description, so Codex skips it.', role.path)
    line = layer.line(role.name) if role.path == layer.path else None
    error = parse_errors.missing(line, "it has no description", "description")
    parse_errors.report(recorder, Code.NEVER_LOADS, role.path, error, f'The role "{role.name}" is skipped')


def _exclude_untrusted(builder: ContextBuilder, config: Config) -> None:
    for dot_folder in config.dot_folders:
        folder, why = in_dot_folder(dot_folder, ROLES), config.why_not_trusted(dot_folder)
        if why and builder.record_lookup(lookup_groups.AGENT_DEFINITIONS.title, folder, ROLES.names):
            builder.shared(_exclude_folder, folder, why)


def _exclude_folder(recorder: Recorder, folder: str, why: str) -> None:
    exclude_all(recorder, matching_files(recorder, folder, ROLES.names), why)


def _list(builder: ContextBuilder, role: _Role) -> list[Part]:
    name = role.name
    reason = f'the description of the role "{name}" is in the spawn_agent tool; only a subagent gets the rest.'
    builder.set_status(role.path, Status.LISTED, reason, text=role.body or None)
    parts = [builder.entry("Agent index", role.path, f"{name}: {{\n{role.description}\n}}\n", name)]
    if role.details.sets_model:
        parts.append(placeholder(f"Note on the model of {name}", 25))
    return parts
