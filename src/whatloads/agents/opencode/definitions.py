"""Agents and commands as files and settings define them, before those of one name merge."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import defects
from whatloads.agents.flaws.files import flag_encoding, flag_link
from whatloads.agents.flaws.rivals import flag_namesake
from whatloads.agents.opencode import document, ladder, permissions, schema
from whatloads.disk.disk import DEEPEST_SEARCH
from whatloads.formats.front_matter import Fault, as_text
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


def agent_files(a: Assembly, folder: str) -> list[Definition]:
    agents = _files(a, folder, "agent", "prompt", schema.AGENT)
    modes = _files(a, folder, "mode", "prompt", schema.AGENT)
    return [agent(name, path, values) for name, path, values, _ in agents] + [
        agent(name, path, values | {"mode": "primary"}) for name, path, values, _ in modes
    ]


def command_files(a: Assembly, folder: str) -> list[Definition]:
    found = _files(a, folder, "command", "template", schema.COMMAND)
    return [command(name, path, values) for name, path, values, _ in found]


def last_with(definitions: list[Definition], key: str) -> Definition | None:
    return next((definition for definition in reversed(definitions) if key in definition.values), None)


def refuse(a: Assembly, path: str, fault: Fault, *, is_sure: bool = True) -> None:
    defects.flag_refusal(a, path, defects.bad_syntax(fault), hint=not is_sure)
    a.judge(path, Status.BROKEN, f"{fault}, so OpenCode does not start.", line=fault.line)
    a.notice(f"OpenCode would refuse to start: {fault.cause}. The rest is shown without this file.", path, fault.line)


def _files(a: Assembly, folder: str, kind: str, body_key: str, types: Mapping[str, schema.Type]) -> list[Definition]:
    """Within one folder a name's last file replaces the others, where across folders they merge."""
    found: dict[str, Definition] = {}
    for path, name in _markdown(a, folder, kind):
        if not (file := document.read(a, path)):
            continue
        header, body = file.header, file.body
        flag_link(a, path)
        flag_encoding(a, path)
        if fault := header.fault:
            if file.retried:
                _drop(a, path, kind, fault)
                continue
            reason = f"{fault}, so none of its keys count, and the whole text is its {body_key}."
            a.judge(path, Status.BROKEN, reason, line=fault.line)
            outcome = f"No key of this {kind} counts, and its front matter is sent as part of its {body_key}"
            defects.flag(a, Code.GARBLED_TEXT, path, defects.bad_yaml(fault), outcome)
            body = file.whole
        values: Settings = {**header.values, body_key: trim(body)}
        if misfit := schema.misfit(values, types):
            fault = misfit.at(header.lines.get(misfit.key))
            if kind == "mode":
                _drop(a, path, kind, fault)
            else:
                refuse(a, path, fault)
            continue
        name = as_text(values.get("name")) or name
        if (rival := found.get(name)) and rival.path:
            steps.shadow(a, rival.path, path, name, "replaces it")
            flag_namesake(a, rival.path, path, kind)
            a.guess(steps.SORTED_ORDER)
        found[name] = Definition(name, path, values)
    return list(found.values())


def _drop(a: Assembly, path: str, kind: str, fault: Fault) -> None:
    a.judge(path, Status.BROKEN, f"{fault}, so the file is dropped.", line=fault.line)
    defects.flag(a, Code.NEVER_LOADS, path, defects.bad_yaml(fault), f"This {kind} is dropped")


def _markdown(a: Assembly, folder: str, kind: str) -> Iterator[tuple[str, str]]:
    step = ladder.COMMANDS if kind == "command" else ladder.AGENTS
    pattern, depth = ("*.md", 0) if kind == "mode" else ("**/*.md", DEEPEST_SEARCH)
    for shelf in (paths.child(folder, kind), paths.child(folder, f"{kind}s")):
        # Of the two spellings the usual one is always a rung, and the other where it is used.
        is_usual = shelf.endswith("s") and kind != "mode"
        if (is_usual or a.disk.kind(shelf)) and a.look(step.title, shelf, pattern):
            for path in a.walk(shelf, depth):
                if path.endswith(".md"):
                    yield path, paths.relative(path, shelf).removesuffix(".md")
