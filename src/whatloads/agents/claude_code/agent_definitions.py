"""Lists the subagents, and finds the agent that runs the chat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import SUBAGENTS, definition_files, lookup_groups, roles, skill_body
from whatloads.agents.claude_code.document import DefinitionFile, parse_definition
from whatloads.agents.claude_code.launch import DefinitionFolder, Launch
from whatloads.agents.claude_code.roles import AGENT_TOOL, FORK, Role, Subagent, tool_names
from whatloads.agents.claude_code.settings import Denial, Origin
from whatloads.engine import steps
from whatloads.engine.agent_definition_steps import describe_agent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed, mark_unlisted
from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import Header, ParseError
from whatloads.formats.settings import dig, line_of_key, strict_json
from whatloads.formats.text import dictionary_order, is_utf16
from whatloads.model import AgentDefinition, Code, Part, Status
from whatloads.wording import series

# A UTF-16 file has no readable front matter, so it is skipped. Only a plugin's subagent can do without any.
_SUBAGENT_FILE = FileFormat(FileKind.AGENT_DEFINITION, parse_definition)
_PLUGIN_SUBAGENT_FILE = FileFormat(FileKind.AGENT_DEFINITION, parse_definition, Decoding.UTF8)
_STRONGEST_FIRST = (Origin.MANAGED, Origin.PROJECT, Origin.ADDED, Origin.USER, Origin.PLUGIN)


class _Access(NamedTuple):
    """What decides which subagents an agent can call."""

    caller: Role
    why_no_tool: str | None
    denials: tuple[Denial, ...]

    @classmethod
    def of(cls, launch: Launch, caller: Role) -> "_Access":
        return cls(caller, caller.why_no_tool(launch, *AGENT_TOOL), tuple(launch.settings.denials(*AGENT_TOOL)))

    def why_not_callable(self, name: str) -> str | None:
        for denial in reversed(self.denials):
            if denial.argument == name:
                return f"{denial.file_name} denies Agent({name})"
        callable_names = self.caller.callable_names
        if callable_names and name not in callable_names:
            return f"{self.caller.subject} may call only {series(callable_names)}"
        return self.why_no_tool


@dataclass(frozen=True, slots=True)
class Subagents:
    """What the subagents mean for the rest of the prompt."""

    catalog: Catalog[DefinitionFolder]
    main: Role
    """The agent of the main chat."""
    role: Role
    """The agent whose prompt is built. It is `main` unless the scenario asks for a subagent."""

    def listing(self, builder: ContextBuilder, launch: Launch) -> Sequence[Part]:
        return builder.shared(_listing, self.catalog, _Access.of(launch, self.role))

    def explain_no_listing_yet(self, builder: ContextBuilder, launch: Launch) -> None:
        """A subagent is told about the others only after its first tool call."""
        reason = "a subagent is told about it only after its first tool call, such as the read of an attachment."
        for subagent in _callable(builder, self.catalog, _Access.of(launch, self.role)):
            builder.set_status(subagent.path, Status.WAITING, reason, text=subagent.body)


def collect(builder: ContextBuilder, launch: Launch) -> Subagents:
    catalog = builder.shared(_read_subagents, _folders(builder, launch))
    builder.choices["agent"] = tuple(dict.fromkeys((*catalog.names, *roles.built_in(launch.is_interactive))))
    name = _chosen_name(builder, launch)
    main = Role(name, catalog.get(name))
    access = _Access.of(launch, main)
    builder.agent_definitions += builder.shared(_describe_all, catalog, access, launch.is_interactive)
    return Subagents(catalog, main, _dispatched(builder, catalog, access) or main)


def _dispatched(builder: ContextBuilder, catalog: Catalog[DefinitionFolder], access: _Access) -> Role | None:
    name, known = builder.chat_kind.subagent, builder.choices["agent"]
    if name is None:
        return None
    if name == FORK and name not in known:
        builder.notice(f"The subagent {FORK} continues the main chat, so it has all that the main chat has.")
        return None
    if name not in known:
        raise UnknownSubagentError(builder.agent, name, known)
    if why_not := access.why_not_callable(name):
        builder.notice(f"The main chat cannot dispatch {name}, because {why_not}. This is what it would get.")
    return Role(name, catalog.get(name), is_dispatched=True)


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
        for path in definition_files.files_in(recorder, SUBAGENTS, folder):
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
                "Remove `omitClaudeMd`, unless this is intended.",
                cause="`omitClaudeMd` is on",
                line=header.lines["omitClaudeMd"],
                hint=True,
            )
    return catalog


def _define(recorder: Recorder, folder: DefinitionFolder, path: str, parsed: DefinitionFile) -> Subagent | None:
    header = parsed.header
    name, description = header.string("name") or "", header.string("description") or ""
    if folder.origin is Origin.PLUGIN:
        *subfolders, file_name = definition_files.path_in(folder, path).split("/")
        name = ":".join((folder.owner, *subfolders, name or file_name.removesuffix(".md")))
        description = description or f"Agent from {folder.owner} plugin"
    elif error := _error_in(header):
        _mark_skipped(recorder, path, header, error)
        return None
    else:
        description = description.replace("\\n", "\n")
    body = skill_body.with_plugin_folders(parsed.body, folder)
    return Definition(name, path, folder.path, description, folder, header=header, body=body)


def _mark_skipped(recorder: Recorder, path: str, header: Header, error: ParseError) -> None:
    is_hint = not header.present  # It may be a note that lies among the subagents.
    if is_utf16(recorder.peek(path)):
        error, is_hint = ParseError(1, "it is saved as UTF-16", "utf-16", "Save the file as UTF-8."), False
    recorder.set_status(path, Status.BROKEN, f"{error}, so the subagent is skipped.", line=error.line)
    effect = "This file is never available as a subagent"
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
        return ParseError(header.lines["name"], "its name contains a colon or begins with a dash", "name", fix)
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
            "This subagent is never available",
            "Give it a `name` of its own.",
            cause=f'{shown} has the same name, "{winner.name}"',
            line=loser.header.lines.get("name"),
            related=winner.path,
        )


def _chosen_name(builder: ContextBuilder, launch: Launch) -> str:
    """Return the name of the agent that runs the main conversation. It is empty for the default."""
    option, known, switch = builder.options.get("agent"), builder.choices["agent"], launch.safe_switch
    name: str = option or launch.settings.strongest("agent") or ""
    if not name:
        return _chosen_by_plugin(builder, launch, known)
    for full_name in (name, *(f"{plugin.name}:{name}" for plugin in launch.plugins)):
        if full_name in known:
            return full_name
    if not option:
        file = launch.settings.strongest_file("agent")
        builder.notice(f'{file.name} names the agent "{name}", but no agent has that name.')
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


def _chosen_by_plugin(recorder: Recorder, launch: Launch, known: Sequence[str]) -> str:
    """A plugin's own settings.json can choose an agent. It is the weakest of all settings."""
    for plugin in reversed(launch.plugins):
        path = paths.child(plugin.folder, "settings.json")
        content = recorder.read(path)
        written = dig(content.parsed(strict_json), "agent") if content else None
        name = next((name for name in (written, f"{plugin.name}:{written}") if name in known), None)
        if written and name:
            effect = f"The plugin {plugin.id} replaces the base prompt with its agent {name}"
            line = line_of_key(recorder.peek(path), "agent")
            recorder.notice(f"{effect}.", path, line)
            fix = "Turn the plugin off or set `agent` in your settings, unless this is intended."
            recorder.report(Code.SHADOWED, path, "key:agent", effect, fix, line=line, hint=True)
            return name
    return ""


def _callable(recorder: Recorder, catalog: Catalog[DefinitionFolder], access: _Access) -> list[Subagent]:
    """Return the subagents that can be called, by name, and give the others their status."""
    subagents = []
    for subagent in sorted(catalog.winners, key=lambda subagent: dictionary_order(subagent.name)):
        if why_not := access.why_not_callable(subagent.name):
            mark_unlisted(recorder, subagent, why_not)
        else:
            subagents.append(subagent)
    return subagents


def _listing(recorder: Recorder, catalog: Catalog[DefinitionFolder], access: _Access) -> list[Part]:
    entries = []
    for subagent in _callable(recorder, catalog, access):
        header = subagent.header
        recorder.set_status(subagent.path, Status.LISTED, _why_listed(header), text=subagent.body)
        entry = f"- {subagent.name}: {subagent.description} (Tools: {_tools_in_words(header)})\n"
        entries.append(recorder.entry("Subagent index", subagent.path, entry, subagent.name))
    if access.why_no_tool:
        return []
    return [tag("Available agent types for the Agent tool:\n"), *entries, placeholder("Built-in subagents", 332)]


def _why_listed(header: Header) -> str:
    gets = "no instruction files" if header.values.get("omitClaudeMd") is True else "the instruction files"
    if skills := header.words("skills"):
        gets += f", plus the skills {series(skills, most=3)}"
    if header.string("memory"):
        gets += ", and its own memory after about 2,700 tokens of built-in text"
    return f"only its description is sent; once dispatched, it gets its body and {gets}."


def _tools_in_words(header: Header) -> str:
    tools, disallowed = tool_names(header, "tools"), tool_names(header, "disallowedTools") or ()
    if tools and tools != ("*",):
        return ", ".join(tool for tool in tools if tool not in disallowed) or "None"
    return f"All tools except {', '.join(disallowed)}" if disallowed else "All tools"


def _describe_all(
    recorder: Recorder, catalog: Catalog[DefinitionFolder], access: _Access, is_interactive: bool
) -> list[AgentDefinition]:
    """Describe the winners, then the losers, then the built-in agents that no file overrides."""
    built_in, chosen_name = roles.built_in(is_interactive), access.caller.name
    definitions = []
    for winner, losers in catalog.losers_by_winner().items():
        overridden = [recorder.show(loser.path) for loser in losers]
        if winner.name in built_in:
            overridden.append(f"the built-in {winner.name}")
        described = describe_agent(
            recorder,
            winner,
            tools=tool_names(winner.header, "tools"),
            overrides=series(overridden) or None,
            selectable=True,
            selected=winner.name == chosen_name,
        )
        definitions.append(replace(described, is_subagent=not access.why_not_callable(winner.name)))
    for loser, _ in catalog.losers():
        definitions.append(describe_agent(recorder, loser, tools=tool_names(loser.header, "tools")))
    for name, agent in built_in.items():
        if not catalog.get(name):
            definitions.append(
                AgentDefinition(
                    name,
                    None,
                    "built in",
                    tools=tool_names(agent.header, "tools"),
                    selected=name == chosen_name,
                    is_subagent=not access.why_not_callable(name),
                )
            )
    return definitions
