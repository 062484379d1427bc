"""Builds the index of custom agents, and works out what the selected one adds to the prompt and takes from it."""

from typing import NamedTuple

from whatloads.agents.copilot_vscode import definition_files
from whatloads.agents.copilot_vscode.document import Document, Obstacle
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.agent_definition_steps import STILL_SELECTABLE, describe_agent, list_agent, send_selected
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_unlisted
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

_Agent = Definition[Document]


class AgentParts(NamedTuple):
    index_entries: list[Part]
    mode_instructions: list[Part]
    why_no_index: str | None
    """Why no rule or skill is indexed, if the selected agent prevents that."""


def collect(builder: ContextBuilder, workspace: Workspace) -> AgentParts:
    catalog = builder.shared(definition_files.read_agents, workspace.files(FileKind.AGENT_DEFINITION))
    builder.choices["agent"] = tuple(catalog.names)
    selected = None
    if wanted := builder.options.get("agent"):
        selected = catalog.get(wanted)
        if selected is None:
            raise steps.unknown_agent_definition(builder, wanted, catalog.names)

    mode_instructions, why_no_index = [], None
    if selected:
        text = f"<modeInstructions>\n{trim(selected.body)}\n</modeInstructions>\n"
        mode_instructions.append(send_selected(builder, selected, text, "follows all instructions"))
        if not _has_any_tool(selected, _READING_TOOLS):
            why_no_index = f"the selected agent, {selected.name}, has no tool that reads files"
            notice = "Its tools allow neither reading files nor the terminal, so no rule or skill is indexed."
            builder.notice(notice, selected.path)
    builder.agent_definitions += builder.shared(_describe_all, catalog, selected)
    return AgentParts(builder.shared(_index, catalog, selected), mode_instructions, why_no_index)


def _describe_all(recorder: Recorder, catalog: Catalog[Document], selected: _Agent | None) -> list[AgentDefinition]:
    return [
        describe_agent(
            recorder,
            agent,
            tools=_tools(agent),
            selectable=catalog.winner_over(agent) is None,
            selected=agent is selected,
        )
        for agent in catalog.definitions
    ]


def _index(recorder: Recorder, catalog: Catalog[Document], selected: _Agent | None) -> list[Part]:
    """Agents that share a name are all listed."""
    entries = []
    for agent in catalog.definitions:
        if why := _why_unlisted(agent, selected):
            mark_unlisted(recorder, agent, why, other_way=STILL_SELECTABLE)
            continue
        if agent.details.hidden_by is Obstacle.BOM:
            reason = "a BOM hides its front matter, so only its file's name is in the index; selecting it sends all."
            recorder.set_status(agent.path, Status.LISTED, reason, text=agent.body)
            effect = "Its name, description and tools have no effect"
            parse_errors.report_borrowed(recorder, Code.IGNORED_SETTING, agent.path, parse_errors.BEHIND_BOM, effect)
        fields = {
            "name": agent.name,
            "description": agent.description,
            "argumentHint": agent.header.string("argument-hint"),
        }
        lines = "".join(f"<{tag}>{value}</{tag}>\n" for tag, value in fields.items() if value)
        entries.append(list_agent(recorder, agent, "Agent index", f"<agent>\n{lines}</agent>\n", is_selectable=True))
    return entries


def _tools(agent: _Agent) -> tuple[str, ...] | None:
    """Return None if the definition does not limit its tools."""
    names = agent.header.words("tools")
    return None if names is None else tuple(name.strip("'\"") for name in names)


def _has_any_tool(agent: _Agent, names: frozenset[str]) -> bool:
    tools = _tools(agent)
    return tools is None or not names.isdisjoint(tools)


def _why_unlisted(agent: _Agent, selected: _Agent | None) -> str | None:
    if selected:
        if not _has_any_tool(selected, _SUBAGENT_TOOLS):
            return f"the selected agent, {selected.name}, has no subagent tool"
        header = selected.header
        allowed = header.strings("agents") if isinstance(header.values.get("agents"), list) else None
        if allowed is not None and "*" not in allowed:
            if agent.name in allowed:
                return None
            callable_agents = f"only {series(allowed, most=3)}" if allowed else "no other"
            return f"the selected agent, {selected.name}, may call {callable_agents}"
    header = agent.header
    if header.string("infer") == "false":
        return "infer is false"
    if header.string("infer") != "true" and header.string("disable-model-invocation") == "true":
        return "disable-model-invocation is true"
    return None
