"""Custom agents: their index, and what the selected one adds and takes away."""

from typing import NamedTuple

from whatloads.agents.copilot_vscode import document
from whatloads.agents.copilot_vscode.document import Document
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.formats.text import trim
from whatloads.model import AgentDefinition, Code, Part, Status
from whatloads.wording import series

# Each tool by its set, its full and short names, its earlier names, and Claude's names in `.claude/agents`.
_FILE_TOOLS = ("read", "read/readFile", "readFile", "search/readFile", "Read")
_TERMINAL_TOOLS = ("execute", "execute/runInTerminal", "runInTerminal", "runCommands", "shell", "Bash")
_READING_TOOLS = frozenset(("*", *_FILE_TOOLS, *_TERMINAL_TOOLS))
_SUBAGENT_TOOLS = frozenset(("*", "agent", "agent/runSubagent", "runSubagent", "custom-agent", "Task"))


class Custom(NamedTuple):
    name: str
    path: str
    document: Document


class Team(NamedTuple):
    entries: list[Part]
    mode_instructions: list[Part]
    cannot_read: str | None
    """Why rules and skills leave the index, if they do."""


def collect(builder: ContextBuilder, workspace: Workspace) -> Team:
    agents = [
        Custom(found.header.string("name") or document.stem(path), path, found)
        for path in workspace.files("agent")
        if (found := document.read(builder, path))
    ]
    by_name = {agent.name: agent for agent in reversed(agents)}
    builder.choices["agent"] = tuple(dict.fromkeys(agent.name for agent in agents))
    wanted = builder.options.get("agent")
    if wanted and wanted not in by_name:
        raise steps.unknown_agent_definition(builder, wanted, builder.choices["agent"])
    selected = by_name.get(wanted or "")

    body, cannot_read = [], None
    if selected:
        builder.set_status(
            selected.path, Status.LOADED, "it is the selected agent, so its body follows all instructions."
        )
        text = f"<modeInstructions>\n{trim(selected.document.body)}\n</modeInstructions>\n"
        body.append(builder.part("Agent definition", selected.path, text))
        if not _has_tool(selected, _READING_TOOLS):
            cannot_read = f"the selected agent, {selected.name}, has no tool that reads files"
            builder.notice(
                "Its tools allow neither reading files nor the terminal, so no rule or skill is indexed.", selected.path
            )

    index = []
    for agent in agents:
        header = agent.document.header
        builder.agent_definitions.append(
            AgentDefinition(
                agent.name,
                builder.show(agent.path),
                header.string("description") or "",
                tools=_tools(agent),
                body=agent.document.body,
                selectable=by_name[agent.name] is agent,
                selected=agent is selected,
            )
        )
        if why := _why_unlisted(agent, selected):
            builder.set_status(
                agent.path,
                Status.EXCLUDED,
                f"{why}, so it is not listed; it can still be selected.",
                text=agent.document.body,
            )
            continue
        reason = "its name and description are in the index; selecting it sends its body."
        if agent.document.hidden_by == "a BOM":
            reason = "a BOM hides its front matter, so only its file's name is in the index; selecting it sends all."
            outcome = "Its name, description and tools have no effect"
            defects.report_borrowed(builder, Code.IGNORED_SETTING, agent.path, defects.BEHIND_BOM, outcome)
        builder.set_status(agent.path, Status.LISTED, reason, text=agent.document.body)
        fields = {
            "name": agent.name,
            "description": header.string("description"),
            "argumentHint": header.string("argument-hint"),
        }
        lines = "".join(f"<{tag}>{value}</{tag}>\n" for tag, value in fields.items() if value)
        index.append(builder.entry("Agent index", agent.path, f"<agent>\n{lines}</agent>\n", agent.name))
    return Team(index, body, cannot_read)


def _tools(agent: Custom) -> tuple[str, ...] | None:
    words = agent.document.header.words("tools")
    return words and tuple(word.strip("'\"") for word in words)


def _has_tool(agent: Custom, names: frozenset[str]) -> bool:
    tools = _tools(agent)
    return tools is None or not names.isdisjoint(tools)


def _why_unlisted(agent: Custom, selected: Custom | None) -> str | None:
    if selected:
        if not _has_tool(selected, _SUBAGENT_TOOLS):
            return f"the selected agent, {selected.name}, has no subagent tool"
        header = selected.document.header
        allowed = header.strings("agents") if isinstance(header.values.get("agents"), list) else None
        if allowed is not None and "*" not in allowed:
            only = f"only {series(allowed, most=3)}" if allowed else "no other"
            return None if agent.name in allowed else f"the selected agent, {selected.name}, may call {only}"
    header = agent.document.header
    if (infer := header.string("infer")) in ("true", "false"):
        return "infer is false" if infer == "false" else None
    return "disable-model-invocation is true" if header.string("disable-model-invocation") == "true" else None
