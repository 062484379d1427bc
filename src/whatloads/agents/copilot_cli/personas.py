"""Custom agents: their lines in the `task` tool, and what the selected one adds and takes away."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import audit, document, ladder, layout
from whatloads.agents.copilot_cli.document import Document, Types
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems.files import report_encoding
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import is_utf16
from whatloads.model import AgentDefinition, Part, Status

_TYPES: Types = {
    "description": (str,),
    "name": (str, type(None)),
    "tools": (list, str, type(None)),
    **dict.fromkeys(("infer", "user-invocable", "disable-model-invocation"), (bool, type(None))),
}
_VIEW_TOOL = frozenset(("*", "view", "read", "notebookread"))
_TASK_TOOL = frozenset(("*", "task", "agent", "custom-agent"))


class Custom(NamedTuple):
    id: str
    path: str
    document: Document

    @property
    def label(self) -> str:
        return self.document.header.string("name") or self.id

    @property
    def description(self) -> str:
        return self.document.header.string("description") or ""

    @property
    def tools(self) -> tuple[str, ...] | None:
        return self.document.header.words("tools")

    def has_tool(self, names: frozenset[str]) -> bool:
        return self.tools is None or any(tool.partition("/")[0].lower() in names for tool in self.tools)


class Team(NamedTuple):
    entries: list[Part]
    instructions: list[Part]
    cannot_view: str | None
    """Why the model can view no file, if it cannot."""


def collect(builder: ContextBuilder, where: Layout) -> Team:
    agents = list(_discover(builder, where))
    winners = {agent.id: agent for agent in reversed(agents)}
    usable = sorted((agent for agent in agents if winners[agent.id] is agent), key=lambda agent: agent.label)
    builder.choices["agent"] = tuple(agent.id for agent in usable)
    selected = None
    if wanted := builder.options.get("agent"):
        selected = next((agent for agent in usable if wanted in (agent.id, agent.label)), None)
        if selected is None:
            raise steps.unknown_agent_definition(builder, wanted, builder.choices["agent"])

    losers: dict[str, str] = {}
    for agent in agents:
        if (winner := winners[agent.id]) is not agent:
            losers.setdefault(agent.id, builder.show(agent.path))
            is_users = where.home is not None and paths.is_within(winner.path, where.home)
            why = "the user's agents come first" if is_users else "is found first"
            steps.shadow(builder, agent.path, winner.path, agent.id, why)
            if is_users or paths.parent(agent.path) == paths.parent(winner.path):
                report_namesake(builder, agent.path, winner.path, "agent definition")
    builder.agent_definitions += [
        AgentDefinition(
            agent.id,
            builder.show(agent.path),
            agent.description,
            tools=agent.tools,
            body=agent.document.body,
            overrides=losers.get(agent.id),
            selected=agent is selected,
        )
        for agent in usable
    ]
    index = _index(builder, usable, selected)
    if selected is None:
        return Team(index, [], None)
    builder.set_status(selected.path, Status.LOADED, "it is the selected agent, so its body follows all instructions.")
    instructions = [
        tag("<agent_instructions>\n"),
        placeholder("Preamble of the selected agent", 36),
        builder.part("Agent definition", selected.path, f"{selected.document.body.strip()}\n"),
        tag("</agent_instructions>\n"),
    ]
    cannot_view = f"the selected agent, {selected.label}, has no tool that views files"
    return Team(index, instructions, None if selected.has_tool(_VIEW_TOOL) else cannot_view)


def _index(builder: ContextBuilder, agents: list[Custom], selected: Custom | None) -> list[Part]:
    entries = []
    for agent in agents:
        body = agent.document.body
        if why := _why_unlisted(agent, selected):
            builder.set_status(
                agent.path, Status.EXCLUDED, f"{why}, so it is not listed; it can still be selected.", text=body
            )
            continue
        reason = "its name and description are in the task tool; selecting it sends its body."
        builder.set_status(agent.path, Status.LISTED, reason, text=body)
        entries.append(
            builder.entry("Agent index", agent.path, f"- **{agent.label}**: {agent.description}\n\n", agent.label)
        )
    return [tag("User-provided custom agents:\n"), *entries] if entries else []


def _why_unlisted(agent: Custom, selected: Custom | None) -> str | None:
    header = agent.document.header
    key = "infer" if header.values.get("disable-model-invocation") is None else "disable-model-invocation"
    if header.values.get(key) is (key != "infer"):
        return f"{key} is {header.scalar(key)} (line {header.lines[key]})"
    if selected and not selected.has_tool(_TASK_TOOL):
        return f"the selected agent, {selected.label}, has no task tool"
    return None


def _discover(builder: ContextBuilder, where: Layout) -> Iterator[Custom]:
    folders = [paths.child(where.home, "agents")] if where.home else []
    for name in (".github/agents", ".claude/agents"):
        folders += [folder for folder, _ in layout.project_folders(builder, where, name)]
    folders += [paths.child(folder, ".github/agents") for folder in where.added]
    for folder in dict.fromkeys(folders):
        if builder.record_lookup(ladder.AGENT_DEFINITIONS.title, folder, "**/*.md"):
            for path in sorted(builder.walk(folder)):
                inside = paths.relative(path, folder)
                if path.endswith(".md") and "/." not in f"/{inside}" and (found := _read(builder, path)):
                    yield Custom(inside.removesuffix(".md").removesuffix(".agent").replace("/", "--"), path, found)


def _read(builder: ContextBuilder, path: str) -> Document | None:
    if not (content := builder.read(path)):
        return None
    report_encoding(builder, path)
    steps.mark_if_garbled(builder, path, content.data)
    found = content.parsed(document.parse)
    fault = found.header.fault or document.type_fault(found.header, _TYPES)
    if not fault and "description" not in found.header.values:
        fault = ParseError(1, found.misplaced_header or "it has no description")
    if fault:
        builder.set_status(path, Status.BROKEN, f"{fault}, so the agent is dropped.", line=fault.line)
        if builder.audit and not is_utf16(content.data):
            audit.dropped(builder, path, "agent definition", found.header, fault)
        return None
    return found
