"""Custom agents: their lines in the `task` tool, and what the selected one adds and takes away."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_cli import audit, document, ladder, layout
from whatloads.agents.copilot_cli.document import Document, Types
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.agents.flaws.files import flag_encoding
from whatloads.agents.flaws.rivals import flag_namesake
from whatloads.agents.vendor_parts import placeholder, tag
from whatloads.formats.front_matter import Fault
from whatloads.formats.text import is_utf16
from whatloads.model import Part, Persona, Status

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


def collect(a: Assembly, where: Layout) -> Team:
    agents = list(_discover(a, where))
    winners = {agent.id: agent for agent in reversed(agents)}
    usable = sorted((agent for agent in agents if winners[agent.id] is agent), key=lambda agent: agent.label)
    a.choices["agent"] = tuple(agent.id for agent in usable)
    selected = None
    if wanted := a.options.get("agent"):
        selected = next((agent for agent in usable if wanted in (agent.id, agent.label)), None)
        if selected is None:
            raise steps.unknown_persona(a, wanted, a.choices["agent"])

    losers: dict[str, str] = {}
    for agent in agents:
        if (winner := winners[agent.id]) is not agent:
            losers.setdefault(agent.id, a.show(agent.path))
            is_users = where.home is not None and paths.is_within(winner.path, where.home)
            why = "the user's agents come first" if is_users else "is found first"
            steps.shadow(a, agent.path, winner.path, agent.id, why)
            if is_users or paths.parent(agent.path) == paths.parent(winner.path):
                flag_namesake(a, agent.path, winner.path, "agent definition")
    a.personas += [
        Persona(
            agent.id,
            a.show(agent.path),
            agent.description,
            tools=agent.tools,
            body=agent.document.body,
            overrides=losers.get(agent.id),
            selected=agent is selected,
        )
        for agent in usable
    ]
    index = _index(a, usable, selected)
    if selected is None:
        return Team(index, [], None)
    a.judge(selected.path, Status.LOADED, "it is the selected agent, so its body follows all instructions.")
    instructions = [
        tag("<agent_instructions>\n"),
        placeholder("Preamble of the selected agent", 36),
        a.part("Agent definition", selected.path, f"{selected.document.body.strip()}\n"),
        tag("</agent_instructions>\n"),
    ]
    cannot_view = f"the selected agent, {selected.label}, has no tool that views files"
    return Team(index, instructions, None if selected.has_tool(_VIEW_TOOL) else cannot_view)


def _index(a: Assembly, agents: list[Custom], selected: Custom | None) -> list[Part]:
    entries = []
    for agent in agents:
        body = agent.document.body
        if why := _why_unlisted(agent, selected):
            a.judge(agent.path, Status.EXCLUDED, f"{why}, so it is not listed; it can still be selected.", text=body)
            continue
        reason = "its name and description are in the task tool; selecting it sends its body."
        a.judge(agent.path, Status.LISTED, reason, text=body)
        entries.append(a.entry("Agent index", agent.path, f"- **{agent.label}**: {agent.description}\n\n", agent.label))
    return [tag("User-provided custom agents:\n"), *entries] if entries else []


def _why_unlisted(agent: Custom, selected: Custom | None) -> str | None:
    header = agent.document.header
    key = "infer" if header.values.get("disable-model-invocation") is None else "disable-model-invocation"
    if header.values.get(key) is (key != "infer"):
        return f"{key} is {header.scalar(key)} (line {header.lines[key]})"
    if selected and not selected.has_tool(_TASK_TOOL):
        return f"the selected agent, {selected.label}, has no task tool"
    return None


def _discover(a: Assembly, where: Layout) -> Iterator[Custom]:
    folders = [paths.child(where.home, "agents")] if where.home else []
    for name in (".github/agents", ".claude/agents"):
        folders += [folder for folder, _ in layout.project_folders(a, where, name)]
    folders += [paths.child(folder, ".github/agents") for folder in where.added]
    for folder in dict.fromkeys(folders):
        if a.look(ladder.PERSONAS.title, folder, "**/*.md"):
            for path in sorted(a.walk(folder)):
                inside = paths.relative(path, folder)
                if path.endswith(".md") and "/." not in f"/{inside}" and (found := _read(a, path)):
                    yield Custom(inside.removesuffix(".md").removesuffix(".agent").replace("/", "--"), path, found)


def _read(a: Assembly, path: str) -> Document | None:
    if not (content := a.read(path)):
        return None
    flag_encoding(a, path)
    steps.judge_if_garbled(a, path, content.data)
    found = content.parsed(document.parse)
    fault = found.header.fault or document.type_fault(found.header, _TYPES)
    if not fault and "description" not in found.header.values:
        fault = Fault(1, found.misplaced_header or "it has no description")
    if fault:
        a.judge(path, Status.BROKEN, f"{fault}, so the agent is dropped.", line=fault.line)
        if a.audit and not is_utf16(content.data):
            audit.dropped(a, path, "agent definition", found.header, fault)
        return None
    return found
