"""Roles, Codex's agent definitions. Only their descriptions reach the main model, inside a tool."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex import ladder, schema
from whatloads.agents.codex.config import Config, Layer
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, toml_1_1
from whatloads.model import AgentDefinition, Code, Part, Status

_BUILT_IN = ("default", "explorer", "worker")


class Role(NamedTuple):
    name: str
    path: str
    description: str
    body: str = ""
    fixes_model: bool = False


def index(builder: ContextBuilder, config: Config) -> list[Part]:
    roles: dict[str, Role] = {}
    replaced: dict[str, str] = {}
    searched: set[str] = set()
    for layer in config.layers:
        found = list(_declared(builder, layer))
        if layer.folder not in searched:
            searched.add(layer.folder)
            declared_files = {role.path for role in found}
            files = [path for path in _files(builder, layer.folder) if path not in declared_files]
            found += filter(None, (_from_file(builder, path) for path in files))
        for role in _first_of_each_name(builder, found):
            if weaker := roles.get(role.name):
                role = role._replace(description=role.description or weaker.description)
                _shadow(builder, weaker, role, "lies in a stronger layer of settings")
                replaced[role.name] = builder.show(weaker.path)
            if role.description:
                roles[role.name] = role
            else:
                builder.notice(f'The role "{role.name}" has no description, so Codex skips it.', role.path)
                line = layer.line(role.name) if role.path == layer.path else None
                defect = defects.missing(line, "it has no description", "description")
                defects.report(builder, Code.NEVER_LOADS, role.path, defect, f'The role "{role.name}" is skipped')
    for folder in config.dot_folders:
        if why := config.why_distrusted(folder):
            for path in _files(builder, folder):
                builder.set_status(path, Status.EXCLUDED, f"{why}.")

    parts = []
    for name, role in sorted(roles.items()):
        reason = f'the description of the role "{name}" is in the spawn_agent tool; only a subagent gets the rest.'
        builder.set_status(role.path, Status.LISTED, reason, text=role.body or None)
        overrides = replaced.get(name, f"the built-in {name}" if name in _BUILT_IN else None)
        builder.agent_definitions.append(
            AgentDefinition(
                name, builder.show(role.path), role.description, body=role.body, overrides=overrides, selectable=False
            )
        )
        parts.append(builder.entry("Agent index", role.path, f"{name}: {{\n{role.description}\n}}\n", name))
        if role.fixes_model:
            parts.append(placeholder(f"Note on the model of {name}", 25))
    return [tag("Available roles:\n"), *parts, placeholder("Built-in roles", 500)] if parts else []


def _files(builder: ContextBuilder, folder: str) -> list[str]:
    shelf = paths.child(folder, "agents")
    if not builder.record_lookup(ladder.ROLES.title, shelf, "**/*.toml"):
        return []
    return sorted(path for path in builder.walk(shelf) if path.endswith(".toml"))


def _declared(builder: ContextBuilder, layer: Layer) -> Iterator[Role]:
    """`[agents.NAME]` tables. One may name a file, whose own name and description then win."""
    for name, table in sorted(layer.values.get("agents", {}).items()):
        if not isinstance(table, dict):
            continue
        description = _text(table, "description")
        file = _text(table, "config_file")
        if is_outside := bool(file) and leads_out(builder, file, layer.folder):
            report_outside(builder, layer.path, file, f'The file of the role "{name}"', layer.line(name))
        if not file:
            yield Role(name, layer.path, description)
        elif not builder.record_lookup(ladder.ROLES.title, path := builder.naming.locate(file, layer.folder)):
            builder.notice(
                f'Codex skips the role "{name}": there is no {builder.show(path)}.', layer.path, layer.line(name)
            )
            if builder.scenario.home or not is_outside:
                fix = "Correct `config_file`, which counts from the folder of this settings file."
                defect = Defect(layer.line(name), f"there is no {builder.show(path)}", f"import:{file}", fix)
                defects.report(builder, Code.BROKEN_IMPORT, layer.path, defect, f'The role "{name}" is skipped')
        elif role := _from_file(builder, path, needs=()):
            yield role._replace(name=role.name or name, description=role.description or description)


def _from_file(
    builder: ContextBuilder, path: str, needs: tuple[str, ...] = ("name", "description", "developer_instructions")
) -> Role | None:
    if not (content := builder.read(path)):
        return None
    values = builder.parse(path, content, _parse)
    if not isinstance(values, ParseError):
        if not (missing := next((key for key in needs if not _text(values, key)), None)):
            name, description, body = (_text(values, key) for key in ("name", "description", "developer_instructions"))
            return Role(name, path, description, body, "model" in values or "model_reasoning_effort" in values)
        values = defects.missing(None, f"it has no {missing}", missing)
    builder.set_status(path, Status.BROKEN, f"{values}, so Codex skips this role.", line=values.line)
    defect = defects.bad_syntax(values)
    if defect.word.startswith("key:"):  # a flaw names no agent
        defect = replace(defect, cause=defect.cause.replace("Codex knows", "a role has"))
    defects.report(builder, Code.NEVER_LOADS, path, defect, "This role is skipped")
    return None


def _parse(data: bytes) -> Settings | ParseError:
    values = toml_1_1(data)
    if isinstance(values, ParseError):
        return values
    for key in values:
        if key not in schema.ROLE:
            return defects.wrong_key(schema.line_of(data, key), f"Codex knows no key {key}", key)
    for key, shape in schema.misfits(values, schema.ROLE):
        return defects.wrong_type(schema.line_of(data, key), key, shape)
    for name, server in values.get("mcp_servers", {}).items():
        if not (dig(server, "command") or dig(server, "url")):
            return defects.missing(
                schema.line_of(data, name), f"the MCP server {name} needs a command or a url", "command"
            )
    for name, value in values.get("features", {}).items():
        if not isinstance(value, bool | dict):
            return defects.wrong_type(schema.line_of(data, name), f"features.{name}", "true or false")
    return values


def _first_of_each_name(builder: ContextBuilder, roles: list[Role]) -> list[Role]:
    first: dict[str, Role] = {}
    for role in roles:
        if (winner := first.setdefault(role.name, role)) is not role:
            _shadow(builder, role, winner, "is found first")
            report_namesake(builder, role.path, winner.path, "role")
    return list(first.values())


def _shadow(builder: ContextBuilder, loser: Role, winner: Role, why: str) -> None:
    if paths.name(loser.path).endswith("config.toml"):  # the file's other roles and settings still count
        builder.notice(f'Its role "{loser.name}" gives way to {builder.show(winner.path)}.', loser.path)
    elif loser.path != winner.path:
        steps.shadow(builder, loser.path, winner.path, loser.name, why)


def _text(values: Settings, key: str) -> str:
    value = values.get(key)
    return value.strip() if isinstance(value, str) else ""
