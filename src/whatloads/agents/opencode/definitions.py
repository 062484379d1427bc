"""Agents and commands as files and settings define them, before those of one name merge."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.opencode import document, ladder, permissions, schema
from whatloads.disk.disk import DEEPEST_SEARCH
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.front_matter import ParseError, as_text
from whatloads.formats.settings import Settings
from whatloads.formats.text import trim
from whatloads.model import Code, Status

SETTINGS_ONLY = "its settings apply, but no agent or command that it defines is in the prompt now."


class Definition(NamedTuple):
    name: str
    path: str | None
    """None for one in `$OPENCODE_CONFIG_CONTENT`."""
    values: Settings
    in_settings: bool = False


def agent(name: str, path: str | None, values: Mapping[str, Any], *, in_settings: bool = False) -> Definition:
    known = {key: value for key, value in values.items() if key in schema.AGENT and key != "options"}
    from_tools = permissions.from_tools(known.pop("tools", {}))
    known["permission"] = from_tools | permissions.as_table(known.get("permission", {}))
    if isinstance(values.get("name"), str):
        known["name"] = values["name"]
    return Definition(name, path, known, in_settings)


def command(name: str, path: str | None, values: Mapping[str, Any], *, in_settings: bool = False) -> Definition:
    return Definition(name, path, {key: values[key] for key in schema.COMMAND if key in values}, in_settings)


def agent_files(builder: ContextBuilder, folder: str) -> list[Definition]:
    agents = _files(builder, folder, "agent", "prompt", schema.AGENT)
    modes = _files(builder, folder, "mode", "prompt", schema.AGENT)
    return [agent(name, path, values) for name, path, values, _ in agents] + [
        agent(name, path, values | {"mode": "primary"}) for name, path, values, _ in modes
    ]


def command_files(builder: ContextBuilder, folder: str) -> list[Definition]:
    found = _files(builder, folder, "command", "template", schema.COMMAND)
    return [command(name, path, values) for name, path, values, _ in found]


def last_with(definitions: list[Definition], key: str) -> Definition | None:
    return next((definition for definition in reversed(definitions) if key in definition.values), None)


def refuse(builder: ContextBuilder, path: str, fault: ParseError, *, is_sure: bool = True) -> None:
    defects.report_refusal(builder, path, defects.bad_syntax(fault), hint=not is_sure)
    builder.set_status(path, Status.BROKEN, f"{fault}, so OpenCode does not start.", line=fault.line)
    builder.notice(
        f"OpenCode would refuse to start: {fault.cause}. The rest is shown without this file.", path, fault.line
    )


def _files(
    builder: ContextBuilder, folder: str, kind: str, body_key: str, types: Mapping[str, schema.Type]
) -> list[Definition]:
    """Within one folder a name's last file replaces the others, where across folders they merge."""
    found: dict[str, Definition] = {}
    for path, name in _markdown(builder, folder, kind):
        if not (file := document.read(builder, path)):
            continue
        header, body = file.header, file.body
        report_link(builder, path)
        report_encoding(builder, path)
        if fault := header.fault:
            if file.retried:
                _drop(builder, path, kind, fault)
                continue
            reason = f"{fault}, so none of its keys count, and the whole text is its {body_key}."
            builder.set_status(path, Status.BROKEN, reason, line=fault.line)
            outcome = f"No key of this {kind} counts, and its front matter is sent as part of its {body_key}"
            defects.report(builder, Code.GARBLED_TEXT, path, defects.bad_yaml(fault), outcome)
            body = file.whole
        values: Settings = {**header.values, body_key: trim(body)}
        if misfit := schema.misfit(values, types):
            fault = misfit.at(header.lines.get(misfit.key))
            if kind == "mode":
                _drop(builder, path, kind, fault)
            else:
                refuse(builder, path, fault)
            continue
        name = as_text(values.get("name")) or name
        if (rival := found.get(name)) and rival.path:
            steps.shadow(builder, rival.path, path, name, "replaces it")
            report_namesake(builder, rival.path, path, kind)
            builder.assume(steps.SORTED_ORDER)
        found[name] = Definition(name, path, values)
    return list(found.values())


def _drop(builder: ContextBuilder, path: str, kind: str, fault: ParseError) -> None:
    builder.set_status(path, Status.BROKEN, f"{fault}, so the file is dropped.", line=fault.line)
    defects.report(builder, Code.NEVER_LOADS, path, defects.bad_yaml(fault), f"This {kind} is dropped")


def _markdown(builder: ContextBuilder, folder: str, kind: str) -> Iterator[tuple[str, str]]:
    step = ladder.COMMANDS if kind == "command" else ladder.AGENTS
    pattern, depth = ("*.md", 0) if kind == "mode" else ("**/*.md", DEEPEST_SEARCH)
    for shelf in (paths.child(folder, kind), paths.child(folder, f"{kind}s")):
        # Of the two spellings the usual one is always a rung, and the other where it is used.
        is_usual = shelf.endswith("s") and kind != "mode"
        if (is_usual or builder.disk.kind(shelf)) and builder.record_lookup(step.title, shelf, pattern):
            for path in builder.walk(shelf, depth):
                if path.endswith(".md"):
                    yield path, paths.relative(path, shelf).removesuffix(".md")
