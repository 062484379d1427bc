"""Builds the index of custom agents, and works out what the selected one adds to the prompt and takes from it."""

from typing import NamedTuple

from whatloads.agents.copilot_vscode import document
from whatloads.agents.copilot_vscode.document import Document, Obstacle
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import FileKind
from whatloads.formats.text import trim
from whatloads.model import AgentDefinition, Code, Part, Status
from whatloads.wording import series

# A tool can be named by its set, its full or short name, an earlier name, or Claude's name in `.claude/agents`.
_FILE_TOOLS = ("read", "read/readFile", "readFile", "search/readFile", "Read")
_TERMINAL_TOOLS = ("execute", "execute/runInTerminal", "runInTerminal", "runCommands", "shell", "Bash")
_READING_TOOLS = frozenset(("*", *_FILE_TOOLS, *_TERMINAL_TOOLS))
_SUBAGENT_TOOLS = frozenset(("*", "agent", "agent/runSubagent", "runSubagent", "custom-agent", "Task"))


class AgentParts(NamedTuple):
    index_entries: list[Part]
    mode_instructions: list[Part]
    why_no_index: str | None
    """Why no rule or skill is indexed, if the selected agent prevents that."""


def collect(builder: ContextBuilder, workspace: Workspace) -> AgentParts:
    kind = FileKind.AGENT_DEFINITION
    catalog = builder.shared(document.read_catalog, workspace.files(kind), kind)
    builder.choices["agent"] = tuple(catalog.names)
    selected = None
    if wanted := builder.options.get("agent"):
        selected = catalog.get(wanted)
        if selected is None:
            raise steps.unknown_agent_definition(builder, wanted, catalog.names)

    mode_instructions, why_no_index = [], None
    if selected:
        reason = "it is the selected agent, so its body follows all instructions."
        builder.set_status(selected.path, Status.LOADED, reason)
        text = f"<modeInstructions>\n{trim(selected.details.body)}\n</modeInstructions>\n"
        mode_instructions.append(builder.part("Agent definition", selected.path, text))
        if not _has_any_tool(selected, _READING_TOOLS):
            why_no_index = f"the selected agent, {selected.name}, has no tool that reads files"
            notice = "Its tools allow neither reading files nor the terminal, so no rule or skill is indexed."
            builder.notice(notice, selected.path)
    builder.agent_definitions += builder.shared(_describe_all, catalog, selected)
    return AgentParts(builder.shared(_index, catalog, selected), mode_instructions, why_no_index)


def _describe_all(
    recorder: Recorder, catalog: Catalog[Document], selected: Definition[Document] | None
) -> list[AgentDefinition]:
    return [
        AgentDefinition(
            agent.name,
            recorder.show(agent.path),
            agent.description,
            tools=_tools(agent),
            body=agent.details.body,
            selectable=catalog.winner_over(agent) is None,
            selected=agent is selected,
        )
        for agent in catalog.definitions
    ]


def _index(recorder: Recorder, catalog: Catalog[Document], selected: Definition[Document] | None) -> list[Part]:
    """Agents that share a name are all listed."""
    entries = []
    for agent in catalog.definitions:
        path, file = agent.path, agent.details
        if why := _why_unlisted(agent, selected):
            reason = f"{why}, so it is not listed; it can still be selected."
            recorder.set_status(path, Status.EXCLUDED, reason, text=file.body)
            continue
        reason = "its name and description are in the index; selecting it sends its body."
        if file.hidden_by is Obstacle.BOM:
            reason = "a BOM hides its front matter, so only its file's name is in the index; selecting it sends all."
            effect = "Its name, description and tools have no effect"
            parse_errors.report_borrowed(recorder, Code.IGNORED_SETTING, path, parse_errors.BEHIND_BOM, effect)
        recorder.set_status(path, Status.LISTED, reason, text=file.body)
        fields = {
            "name": agent.name,
            "description": agent.description,
            "argumentHint": file.header.string("argument-hint"),
        }
        lines = "".join(f"<{tag}>{value}</{tag}>\n" for tag, value in fields.items() if value)
        entries.append(recorder.entry("Agent index", path, f"<agent>\n{lines}</agent>\n", agent.name))
    return entries


def _tools(agent: Definition[Document]) -> tuple[str, ...] | None:
    """Return None if the definition does not limit its tools."""
    names = agent.details.header.words("tools")
    return None if names is None else tuple(name.strip("'\"") for name in names)


def _has_any_tool(agent: Definition[Document], names: frozenset[str]) -> bool:
    tools = _tools(agent)
    return tools is None or not names.isdisjoint(tools)


def _why_unlisted(agent: Definition[Document], selected: Definition[Document] | None) -> str | None:
    if selected:
        if not _has_any_tool(selected, _SUBAGENT_TOOLS):
            return f"the selected agent, {selected.name}, has no subagent tool"
        header = selected.details.header
        allowed = header.strings("agents") if isinstance(header.values.get("agents"), list) else None
        if allowed is not None and "*" not in allowed:
            if agent.name in allowed:
                return None
            callable_agents = f"only {series(allowed, most=3)}" if allowed else "no other"
            return f"the selected agent, {selected.name}, may call {callable_agents}"
    header = agent.details.header
    if header.string("infer") == "false":
        return "infer is false"
    if header.string("infer") != "true" and header.string("disable-model-invocation") == "true":
        return "disable-model-invocation is true"
    return None
