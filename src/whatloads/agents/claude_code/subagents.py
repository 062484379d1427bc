"""Subagents: their listing, and the one that may run the main conversation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from whatloads import paths
from whatloads.agents.claude_code import ladder, shelves
from whatloads.agents.claude_code.document import Definition
from whatloads.agents.claude_code.launch import Launch, Shelf
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.formats.front_matter import Header, ParseError
from whatloads.formats.text import dictionary_order, is_utf16, trim
from whatloads.model import AgentDefinition, Code, Part, Status
from whatloads.wording import series

_STRONGEST_FIRST = ("managed", "project", "added", "user", "plugin")
_BUILT_IN = {
    "claude": Header(),
    "Explore": Header({"disallowedTools": "Agent"}),
    "general-purpose": Header(),
    "Plan": Header({"disallowedTools": "Agent"}),
    "statusline-setup": Header({"tools": "Read, Edit"}),
}
_FRONT_MATTER_FIRST = "Begin the file with front matter that has a `name` and a `description`."
_AGENT_TOOL = ("Agent", "Task")


@dataclass(frozen=True, slots=True)
class Subagent:
    name: str
    path: str
    shelf: Shelf
    description: str
    definition: Definition


@dataclass(frozen=True, slots=True)
class Team:
    system_prompt: Part | None = None
    limits_tools: bool = False
    no_skill_tool: str | None = None
    """Why the model has no Skill tool, if it has none."""
    listing: list[Part] = field(default_factory=list)


def collect(builder: ContextBuilder, launch: Launch) -> Team:
    winners: dict[str, Subagent] = {}
    losers = []
    for subagent in _discover(builder, launch):
        if (winner := winners.setdefault(subagent.name, subagent)) is not subagent:
            steps.shadow(
                builder, subagent.path, winner.path, subagent.name, shelves.why_beaten(winner.shelf, subagent.shelf)
            )
            losers.append(subagent)
            if winner.shelf == subagent.shelf and winner.definition.body != subagent.definition.body:
                shown, line = builder.show(winner.path), subagent.definition.header.lines.get("name")
                message = f'This subagent is never offered, because {shown} has the same name, "{winner.name}".'
                builder.report(
                    Code.SHADOWED, subagent.path, f"by:{shown}", message, "Give it a `name` of its own.", line=line
                )
        elif subagent.definition.header.values.get("omitClaudeMd") is True:
            message = "This subagent gets no instruction files and no memory, because `omitClaudeMd` is on."
            fix, line = "Remove `omitClaudeMd`, unless that is meant.", subagent.definition.header.lines["omitClaudeMd"]
            builder.report(Code.NO_INSTRUCTIONS, subagent.path, "key:omitClaudeMd", message, fix, line=line, hint=True)
    builder.choices["agent"] = tuple(dict.fromkeys((*winners, *_BUILT_IN)))
    name = _chosen(builder, launch)
    chosen = winners.get(name)
    header = chosen.definition.header if chosen else _BUILT_IN.get(name, Header())

    system_prompt = placeholder(f'Prompt of the built-in agent "{name}"') if name else None
    if chosen and builder.options.get("system-prompt"):
        builder.notice("The option system-prompt takes the place of this subagent's body.", chosen.path)
    elif chosen:
        builder.set_status(chosen.path, Status.LOADED, "it is the chosen agent, so its body replaces the base prompt.")
        system_prompt = builder.part("Agent definition", chosen.path, f"{trim(chosen.definition.body)}\n\n")

    _record(builder, winners, losers, name)
    limits_tools = _tool_names(header, "tools") not in (None, ("*",)) or bool(_tool_names(header, "disallowedTools"))
    listing = _listing(builder, launch, winners, header, name)
    return Team(system_prompt, limits_tools, _why_no_tool(launch, header, name, "Skill"), listing)


def _discover(builder: ContextBuilder, launch: Launch) -> Iterator[Subagent]:
    seen = set()
    for shelf in sorted(launch.shelves("agents"), key=lambda shelf: _STRONGEST_FIRST.index(shelf.source)):
        for path in shelves.markdown_files(builder, ladder.AGENT_DEFINITIONS.title, shelf):
            found = shelves.read(builder, path, shelves.why_off(launch, shelf, "subagents"))
            if found and (subagent := _validated(builder, shelf, path, found)) and path not in seen:
                seen.add(path)
                yield subagent


def _validated(builder: ContextBuilder, shelf: Shelf, path: str, found: Definition) -> Subagent | None:
    header = found.header
    name, description = header.string("name"), header.string("description")
    if shelf.source == "plugin":
        *folders, file = paths.relative(path, shelf.folder).split("/")
        name = ":".join((shelf.owner, *folders, name or file.removesuffix(".md")))
        return Subagent(name, path, shelf, description or f"Agent from {shelf.owner} plugin", found)
    if header.fault:
        fault = ParseError(header.fault.line, f"its front matter is not YAML ({header.fault.cause})")
        cause, fix = "yaml", "Mend the YAML here; a description of several lines needs `|` and indentation."
    elif not name or not description:
        key = "description" if name else "name"
        fault = ParseError(1, f"its front matter has no {key}")
        cause = f"type:{key}" if header.values.get(key) else f"missing:{key}" if header.present else "no-front-matter"
        fix = f"Give it a `{key}` that is a string." if header.present else _FRONT_MATTER_FIRST
    elif ":" in name or name.startswith("-"):
        fault = ParseError(header.lines["name"], "its name holds a colon or begins with a dash")
        cause, fix = "name", "Give it a `name` of letters, digits and inner dashes."
    else:
        return Subagent(name, path, shelf, description.replace("\\n", "\n"), found)
    builder.set_status(path, Status.BROKEN, f"{fault}, so the subagent is skipped.", line=fault.line)
    why = fault.cause if header.present else "it does not begin with front matter"
    message = f"This file is never offered as a subagent, because {why}."
    is_assumption = not header.present  # it may be a note that lies among the subagents
    if builder.audit and is_utf16(builder.disk.content(path).data):
        cause, fix, is_assumption = "utf-16", "Save the file as UTF-8.", False
        message = "This file is never offered as a subagent, because it is saved as UTF-16."
    builder.report(Code.NEVER_LOADS, path, cause, message, fix, line=fault.line, hint=is_assumption)
    return None


def _chosen(builder: ContextBuilder, launch: Launch) -> str:
    option = builder.options.get("agent")
    name: str = option or launch.settings.strongest("agent") or ""
    if not name or name in builder.choices["agent"]:
        return name
    if not option:
        builder.notice(f'{launch.settings.who_sets("agent")} names the agent "{name}", and there is none of that name.')
        if not launch.safe:
            launch.settings.report_unknown_name("agent", "subagent", builder.choices["agent"])
    elif launch.safe:
        builder.notice(f'Claude Code would refuse to start: {launch.safe} turns subagents off, "{name}" among them.')
        message = (
            f'No session starts, because {launch.safe} turns subagents off and the option agent asks for "{name}".'
        )
        builder.report(
            Code.AGENT_REFUSES,
            builder.working_dir,
            "key:agent",
            message,
            f"Drop the option agent, or turn {launch.safe} off.",
        )
    else:
        raise steps.unknown_agent_definition(builder, name, builder.choices["agent"])
    return ""


def _why_no_tool(launch: Launch, chosen: Header, name: str, *tool: str) -> str | None:
    if launch.bare:
        return f"{launch.bare} leaves out the {tool[0]} tool"
    for argument, file in launch.settings.denials(*tool):
        if argument is None:
            return f"{file.name} denies the {tool[0]} tool"
    tools = _tool_names(chosen, "tools")
    granted = tools is None or any(word == "*" or word.partition("(")[0] in tool for word in tools)
    if not granted or set(tool) & set(_tool_names(chosen, "disallowedTools") or ()):
        return f"the chosen agent, {name}, has no {tool[0]} tool"
    return None


def _listing(
    builder: ContextBuilder, launch: Launch, winners: dict[str, Subagent], chosen: Header, name: str
) -> list[Part]:
    no_tool = _why_no_tool(launch, chosen, name, *_AGENT_TOOL)
    denied = dict(launch.settings.denials(*_AGENT_TOOL))
    grants = [word.partition("(") for word in _tool_names(chosen, "tools") or ()]
    only = [
        item.strip() for tool, _, names in grants if tool in _AGENT_TOOL and names for item in names[:-1].split(",")
    ]
    parts = []
    for subagent in sorted(winners.values(), key=lambda subagent: dictionary_order(subagent.name)):
        why_not = no_tool
        if file := denied.get(subagent.name):
            why_not = f"{file.name} denies Agent({subagent.name})"
        elif only and subagent.name not in only:
            why_not = f"the chosen agent, {name}, may call only {series(only)}"
        if why_not:
            builder.set_status(subagent.path, Status.EXCLUDED, f"{why_not}, so it is not listed.")
            continue
        header = subagent.definition.header
        builder.set_status(subagent.path, Status.LISTED, _hand_off(header), text=subagent.definition.body)
        entry = f"- {subagent.name}: {subagent.description} (Tools: {_tools(header)})\n"
        parts.append(builder.entry("Subagent index", subagent.path, entry, subagent.name))
    if no_tool:
        return []
    return [tag("Available agent types for the Agent tool:\n"), *parts, placeholder("Built-in subagents", 332)]


def _tool_names(header: Header, key: str) -> tuple[str, ...] | None:
    """Spaces part them as commas do."""
    words = header.words(key)
    return words and tuple(name for word in words for name in re.findall(r"(?:\([^()]*\)|\S)+", word))


def _hand_off(header: Header) -> str:
    files = "no instruction files" if header.values.get("omitClaudeMd") is True else "the start files"
    skills = f" and the skills {series(names, most=3)}" if (names := header.words("skills")) else ""
    return f"only its description is sent; once dispatched, it gets its body, {files}{skills}."


def _tools(header: Header) -> str:
    tools, barred = _tool_names(header, "tools"), _tool_names(header, "disallowedTools") or ()
    if tools and tools != ("*",):
        return ", ".join(tool for tool in tools if tool not in barred) or "None"
    return f"All tools except {', '.join(barred)}" if barred else "All tools"


def _record(builder: ContextBuilder, winners: dict[str, Subagent], losers: list[Subagent], chosen: str) -> None:
    def persona(subagent: Subagent) -> AgentDefinition:
        tools = _tool_names(subagent.definition.header, "tools")
        return AgentDefinition(
            subagent.name, builder.show(subagent.path), subagent.description, (), tools, subagent.definition.body
        )

    for name, subagent in winners.items():
        beaten = [builder.show(loser.path) for loser in losers if loser.name == name]
        beaten += [f"the built-in {name}"] * (name in _BUILT_IN)
        builder.agent_definitions.append(
            replace(persona(subagent), overrides=series(beaten) or None, selected=name == chosen)
        )
    builder.agent_definitions += [replace(persona(loser), selectable=False) for loser in losers]
    for name, header in _BUILT_IN.items():
        if name not in winners:
            builder.agent_definitions.append(
                AgentDefinition(name, None, "built in", tools=_tool_names(header, "tools"), selected=name == chosen)
            )
