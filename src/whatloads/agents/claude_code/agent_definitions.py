"""Lists the subagents, and finds the one that is chosen to run the main conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.claude_code import SUBAGENTS, definition_files, lookup_groups
from whatloads.agents.claude_code.document import DefinitionFile, parse_definition
from whatloads.agents.claude_code.launch import DefinitionFolder, Launch
from whatloads.agents.claude_code.settings import Denial, Origin
from whatloads.engine import steps
from whatloads.engine.agent_definition_steps import describe_agent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed, mark_unlisted
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, matching_files
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import Header, ParseError
from whatloads.formats.text import dictionary_order, is_utf16
from whatloads.model import AgentDefinition, Code, Part, Status
from whatloads.wording import series

# A UTF-16 file has no readable front matter, so it is skipped. Only a plugin's subagent can do without any.
_SUBAGENT_FILE = FileFormat(FileKind.AGENT_DEFINITION, parse_definition)
_PLUGIN_SUBAGENT_FILE = FileFormat(FileKind.AGENT_DEFINITION, parse_definition, Decoding.UTF8)
_STRONGEST_FIRST = (Origin.MANAGED, Origin.PROJECT, Origin.ADDED, Origin.USER, Origin.PLUGIN)
_BUILT_IN = {
    "claude": Header(),
    "Explore": Header({"disallowedTools": "Agent"}),
    "general-purpose": Header(),
    "Plan": Header({"disallowedTools": "Agent"}),
    "statusline-setup": Header({"tools": "Read, Edit"}),
}
_BUILT_IN_FOR_CHATS = {**_BUILT_IN, "claude-code-guide": Header()}
_AGENT_TOOL = ("Agent", "Task")
"""The tool that dispatches a subagent goes by both names."""


Subagent = Definition[DefinitionFolder]


@dataclass(frozen=True, slots=True)
class Subagents:
    """What the subagents mean for the rest of the prompt."""

    winners: Sequence[Subagent]
    listing: Sequence[Part]
    chosen_name: str
    """The agent that runs the main conversation. It is empty for the default."""
    chosen: Subagent | None
    """That agent's definition, unless it is built in."""
    model: str | None
    """The model that it asks for."""
    limits_tools: bool
    why_no_skill_tool: str | None


def collect(builder: ContextBuilder, launch: Launch) -> Subagents:
    catalog = builder.shared(_read_subagents, _folders(builder, launch))
    builder.choices["agent"] = tuple(dict.fromkeys((*catalog.names, *_built_in(launch.is_interactive))))
    name = _chosen_name(builder, launch)
    header = _header_of(catalog, name)
    model = header.string("model")
    builder.agent_definitions += builder.shared(_describe_all, catalog, name, launch.is_interactive)
    why_no_agent_tool = _why_no_tool(launch, header, name, _AGENT_TOOL)
    denials = tuple(launch.settings.denials(*_AGENT_TOOL))
    return Subagents(
        winners=catalog.winners,
        listing=builder.shared(_listing, catalog, name, why_no_agent_tool, denials),
        chosen_name=name,
        chosen=catalog.get(name),
        model=None if model == "inherit" else model,
        limits_tools=_tool_names(header, "tools") not in (None, ("*",)) or bool(_tool_names(header, "disallowedTools")),
        why_no_skill_tool=_why_no_tool(launch, header, name, ("Skill",)),
    )


def _built_in(is_interactive: bool) -> dict[str, Header]:
    return _BUILT_IN_FOR_CHATS if is_interactive else _BUILT_IN


def _folders(recorder: Recorder, launch: Launch) -> tuple[DefinitionFolder, ...]:
    ordered = sorted(
        launch.definition_folders(recorder, SUBAGENTS), key=lambda folder: _STRONGEST_FIRST.index(folder.origin)
    )
    folders = definition_files.existing(recorder, lookup_groups.AGENT_DEFINITIONS, SUBAGENTS, ordered)
    return tuple(definition_files.with_switches(launch, folder, "subagents", "agents") for folder in folders)


def _read_subagents(recorder: Recorder, folders: tuple[DefinitionFolder, ...]) -> Catalog[DefinitionFolder]:
    subagents: dict[str, Subagent] = {}
    for folder in folders:
        file_format = _PLUGIN_SUBAGENT_FILE if folder.origin is Origin.PLUGIN else _SUBAGENT_FILE
        for path in matching_files(recorder, folder.path, SUBAGENTS.names):
            parsed = definition_files.read(recorder, folder, path, file_format)
            if parsed and (subagent := _define(recorder, folder, path, parsed)):
                subagents.setdefault(path, subagent)
    catalog = Catalog(subagents.values())
    for subagent in catalog.definitions:
        header = subagent.header
        if winner := catalog.winner_over(subagent):
            _mark_loser(recorder, subagent, winner)
        elif header.values.get("omitClaudeMd") is True:
            recorder.report(
                Code.NO_INSTRUCTIONS,
                subagent.path,
                "key:omitClaudeMd",
                "This subagent gets no instruction files and no memory",
                "Remove `omitClaudeMd`, unless that is meant.",
                cause="`omitClaudeMd` is on",
                line=header.lines["omitClaudeMd"],
                hint=True,
            )
    return catalog


def _define(recorder: Recorder, folder: DefinitionFolder, path: str, parsed: DefinitionFile) -> Subagent | None:
    header = parsed.header
    name, description = header.string("name") or "", header.string("description") or ""
    if folder.origin is Origin.PLUGIN:
        *subfolders, file_name = paths.relative(path, folder.path).split("/")
        name = ":".join((folder.owner, *subfolders, name or file_name.removesuffix(".md")))
        description = description or f"Agent from {folder.owner} plugin"
    elif error := _error_in(header):
        _mark_skipped(recorder, path, header, error)
        return None
    else:
        description = description.replace("\\n", "\n")
    return Definition(name, path, folder.path, description, folder, header=header, body=parsed.body)


def _mark_skipped(recorder: Recorder, path: str, header: Header, error: ParseError) -> None:
    is_hint = not header.present  # It may be a note that lies among the subagents.
    if is_utf16(recorder.peek(path)):
        error, is_hint = ParseError(1, "it is saved as UTF-16", "utf-16", "Save the file as UTF-8."), False
    recorder.set_status(path, Status.BROKEN, f"{error}, so the subagent is skipped.", line=error.line)
    effect = "This file is never offered as a subagent"
    recorder.report(
        Code.NEVER_LOADS, path, error.key, effect, error.fix, cause=error.cause, line=error.line, hint=is_hint
    )


def _error_in(header: Header) -> ParseError | None:
    if header.error:
        fix = "Correct the YAML here; a description of several lines needs `|` and indentation."
        return ParseError(header.error.line, f"its front matter is not YAML ({header.error.cause})", "yaml", fix)
    if not header.present:
        fix = "Begin the file with front matter that has a `name` and a `description`."
        return ParseError(1, "it does not begin with front matter", "no-front-matter", fix)
    for key in ("name", "description"):
        if not header.string(key):
            word = f"type:{key}" if header.values.get(key) else f"missing:{key}"
            return ParseError(1, f"its front matter has no {key}", word, f"Give it a `{key}` that is a string.")
    name = header.string("name") or ""
    if ":" in name or name.startswith("-"):
        fix = "Give it a `name` of letters, digits and inner dashes."
        return ParseError(header.lines["name"], "its name holds a colon or begins with a dash", "name", fix)
    return None


def _mark_loser(recorder: Recorder, loser: Subagent, winner: Subagent) -> None:
    mark_shadowed(recorder, loser, winner, definition_files.why_wins(winner.details, loser.details))
    # One in another folder is overridden on purpose.
    if winner.details == loser.details and winner.body != loser.body:
        shown = recorder.show(winner.path)
        recorder.report(
            Code.SHADOWED,
            loser.path,
            f"by:{shown}",
            "This subagent is never offered",
            "Give it a `name` of its own.",
            cause=f'{shown} has the same name, "{winner.name}"',
            line=loser.header.lines.get("name"),
            related=winner.path,
        )


def _chosen_name(builder: ContextBuilder, launch: Launch) -> str:
    """Return the name of the agent that runs the main conversation. It is empty for the default."""
    option, known, switch = builder.options.get("agent"), builder.choices["agent"], launch.safe_switch
    name: str = option or launch.settings.strongest("agent") or ""
    if not name or name in known:
        return name
    if not option:
        file = launch.settings.strongest_file("agent")
        builder.notice(f'{file.name} names the agent "{name}", and there is none of that name.')
        if not switch:
            launch.settings.report_unknown_name(builder, "agent", "subagent", known)
    elif switch:
        builder.notice(f'Claude Code would refuse to start: {switch} turns subagents off, "{name}" among them.')
        cause = f'{switch} turns subagents off and the option agent asks for "{name}"'
        fix = f"Drop the option agent, or turn {switch} off."
        builder.report(Code.AGENT_REFUSES, builder.working_dir, "key:agent", "No session starts", fix, cause=cause)
    else:
        raise steps.unknown_agent_definition(builder, name, known)
    return ""


def _header_of(catalog: Catalog[DefinitionFolder], name: str) -> Header:
    subagent = catalog.get(name)
    return subagent.header if subagent else _BUILT_IN.get(name, Header())


def _why_no_tool(launch: Launch, chosen: Header, chosen_name: str, tool_names: tuple[str, ...]) -> str | None:
    """Say why the model lacks a tool, which may have several names."""
    tool = tool_names[0]
    if launch.bare_switch:
        return f"{launch.bare_switch} leaves out the {tool} tool"
    for denial in launch.settings.denials(*tool_names):
        if denial.argument is None:
            return f"{denial.file_name} denies the {tool} tool"
    granted = _tool_names(chosen, "tools")
    is_granted = granted is None or any(word == "*" or word.partition("(")[0] in tool_names for word in granted)
    if not is_granted or set(tool_names) & set(_tool_names(chosen, "disallowedTools") or ()):
        return f"the chosen agent, {chosen_name}, has no {tool} tool"
    return None


def _listing(
    recorder: Recorder,
    catalog: Catalog[DefinitionFolder],
    chosen_name: str,
    why_no_tool: str | None,
    denials: tuple[Denial, ...],
) -> list[Part]:
    denied_by = {denial.argument: denial.file_name for denial in denials}
    callable_names = _callable_names(_header_of(catalog, chosen_name))
    entries = []
    for subagent in sorted(catalog.winners, key=lambda subagent: dictionary_order(subagent.name)):
        why_not = why_no_tool
        if subagent.name in denied_by:
            why_not = f"{denied_by[subagent.name]} denies Agent({subagent.name})"
        elif callable_names and subagent.name not in callable_names:
            why_not = f"the chosen agent, {chosen_name}, may call only {series(callable_names)}"
        if why_not:
            mark_unlisted(recorder, subagent, why_not)
            continue
        header = subagent.header
        recorder.set_status(subagent.path, Status.LISTED, _why_listed(header), text=subagent.body)
        entry = f"- {subagent.name}: {subagent.description} (Tools: {_tools_in_words(header)})\n"
        entries.append(recorder.entry("Subagent index", subagent.path, entry, subagent.name))
    if why_no_tool:
        return []
    return [tag("Available agent types for the Agent tool:\n"), *entries, placeholder("Built-in subagents", 332)]


def _callable_names(header: Header) -> list[str]:
    """Return the names in a grant such as `Agent(a, b)`. An empty list means that any subagent may be called."""
    names = []
    for grant in _tool_names(header, "tools") or ():
        tool, _, arguments = grant.partition("(")
        if tool in _AGENT_TOOL and arguments:
            names += [name.strip() for name in arguments[:-1].split(",")]
    return names


def _tool_names(header: Header, key: str) -> tuple[str, ...] | None:
    """Return None if the key is not set. Spaces separate names as commas do."""
    words = header.words(key)
    if words is None:
        return None
    return tuple(name for word in words for name in re.findall(r"(?:\([^()]*\)|\S)+", word))


def _why_listed(header: Header) -> str:
    gets = "no instruction files" if header.values.get("omitClaudeMd") is True else "the start files"
    if skills := header.words("skills"):
        gets += f" and the skills {series(skills, most=3)}"
    return f"only its description is sent; once dispatched, it gets its body, {gets}."


def _tools_in_words(header: Header) -> str:
    tools, disallowed = _tool_names(header, "tools"), _tool_names(header, "disallowedTools") or ()
    if tools and tools != ("*",):
        return ", ".join(tool for tool in tools if tool not in disallowed) or "None"
    return f"All tools except {', '.join(disallowed)}" if disallowed else "All tools"


def _describe_all(
    recorder: Recorder, catalog: Catalog[DefinitionFolder], chosen_name: str, is_interactive: bool
) -> list[AgentDefinition]:
    """Describe the winners, then the losers, then the built-in agents that no file overrides."""
    built_in = _built_in(is_interactive)
    definitions = []
    for winner, losers in catalog.losers_by_winner().items():
        overridden = [recorder.show(loser.path) for loser in losers]
        if winner.name in built_in:
            overridden.append(f"the built-in {winner.name}")
        definitions.append(
            describe_agent(
                recorder,
                winner,
                tools=_tool_names(winner.header, "tools"),
                overrides=series(overridden) or None,
                selectable=True,
                selected=winner.name == chosen_name,
            )
        )
    for loser, _ in catalog.losers():
        definitions.append(describe_agent(recorder, loser, tools=_tool_names(loser.header, "tools")))
    for name, header in built_in.items():
        if not catalog.get(name):
            tools = _tool_names(header, "tools")
            definitions.append(AgentDefinition(name, None, "built in", tools=tools, selected=name == chosen_name))
    return definitions
