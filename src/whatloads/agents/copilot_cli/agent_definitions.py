"""Custom agents: their lines in the `task` tool, and what the selected one adds and takes away."""

from collections.abc import Container, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from whatloads import paths
from whatloads.agents.copilot_cli import GITHUB_AGENTS, PROJECT_AGENTS, USER_AGENTS, document, lookup_groups
from whatloads.agents.copilot_cli.document import AllowedTypes, Document
from whatloads.agents.copilot_cli.layout import Layout, in_home, project_roots
from whatloads.agents.copilot_cli.plugin_manifest import Plugin
from whatloads.agents.copilot_cli.settings import Entry, report_ignored_entry
from whatloads.agents.copilot_cli.skill_use import SkillUse
from whatloads.engine import steps
from whatloads.engine.agent_definition_steps import STILL_SELECTABLE, describe_agent, list_agent, send_selected
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed, mark_unlisted
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, matching_files, read_all
from whatloads.engine.skill_steps import HIDING_KEY
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import ParseError
from whatloads.formats.value_types import TEXTS
from whatloads.model import AgentDefinition, Part

_AGENT_FILE = FileFormat(FileKind.AGENT_DEFINITION, document.parse, Decoding.UTF8)
_ALLOWED_TYPES: AllowedTypes = {
    "description": (str,),
    "name": (str,),
    "tools": (list, str),
    "skills": (list,),
    "model": (str, list),
    "mcp-servers": (dict,),
    "infer": (bool,),
    "user-invocable": (bool,),
    "disable-model-invocation": (bool,),
}
_LISTS_OF_NAMES = ("tools", "skills")
_VIEW_TOOL_NAMES = frozenset(("*", "view", "read", "notebookread"))
_TASK_TOOL_NAMES = frozenset(("*", "task", "agent", "custom-agent"))


class Toolset(NamedTuple):
    """The tools of a chat."""

    owner: str = "the main chat"
    tools: tuple[str, ...] | None = None
    """None stands for all tools."""

    @property
    def why_cannot_view(self) -> str | None:
        return None if self._has(_VIEW_TOOL_NAMES) else f"{self.owner} has no tool that views files"

    @property
    def why_cannot_delegate(self) -> str | None:
        return None if self._has(_TASK_TOOL_NAMES) else f"{self.owner} has no task tool"

    @property
    def why_cannot_load_skills(self) -> str | None:
        return None if self._has({"*", "skill"}) else f"{self.owner} does not have skill among its tools"

    def has_server(self, name: str) -> bool:
        return self._has({"*", name.lower()}) or any(tool.startswith(f"{name}-") for tool in self.tools or ())

    def _has(self, names: Container[str]) -> bool:
        return self.tools is None or any(tool.partition("/")[0].lower() in names for tool in self.tools)


class _BuiltIn(NamedTuple):
    prompt_tokens: int
    tool_tokens: int = 6150
    tools: tuple[str, ...] | None = None
    gets_instructions: bool = False


BUILT_IN = {
    "explore": _BuiltIn(1700, 1900, tools=("grep", "glob", "view", "bash")),
    "task": _BuiltIn(3250),
    "general-purpose": _BuiltIn(4080, gets_instructions=True),
    "code-review": _BuiltIn(3760),
    "research": _BuiltIn(4000),
    "security-review": _BuiltIn(5740),
}


class _Details(NamedTuple):
    label: str
    """The name that the model sees. The definition's own `name` is its id, which comes from its path."""
    tools: tuple[str, ...] | None


CustomAgent: TypeAlias = Definition[_Details]


class CustomAgents(NamedTuple):
    definitions: list[AgentDefinition]
    entries: list[Part]
    """The lines in the `task` tool."""
    selected: CustomAgent | None
    toolset: Toolset


def find_all(builder: ContextBuilder, layout: Layout, plugins: list[Plugin]) -> tuple[CustomAgent, ...]:
    agents: list[CustomAgent] = []
    for folder in _folders(builder, layout):
        if builder.record_lookup(lookup_groups.AGENT_DEFINITIONS.title, folder, GITHUB_AGENTS.names):
            agents += builder.shared(_read_folder, folder)
    for plugin in plugins:
        agents += builder.shared(_read_plugin, plugin)
    return tuple(agents)


def collect(
    builder: ContextBuilder, layout: Layout, agents: tuple[CustomAgent, ...], subagent_tools: Toolset | None
) -> CustomAgents:
    """Add the definitions to the context. `subagent_tools` is None in the main chat."""
    disabled, wanted = layout.user_settings.disabled_subagents, builder.options.get("agent")
    custom_agents = builder.shared(_select, agents, layout.copilot_home, disabled, wanted, subagent_tools)
    builder.agent_definitions += custom_agents.definitions
    builder.choices["agent"] = tuple(definition.id for definition in custom_agents.definitions)
    builder.agent_definitions += [
        AgentDefinition(name, None, tools=BUILT_IN[name].tools, selectable=False, is_subagent=True)
        for name in built_in_names(disabled)
        if name not in builder.choices["agent"]
    ]
    return custom_agents


def built_in_names(disabled: tuple[Entry, ...]) -> list[str]:
    return [name for name in BUILT_IN if name not in dict(disabled)]


def dispatchable(agents: tuple[CustomAgent, ...], disabled: tuple[Entry, ...]) -> list[CustomAgent]:
    """Return the definitions that the `task` tool offers."""
    disabled_in = dict(disabled)
    winners = Catalog(agents).winners
    return [agent for agent in winners if agent.details.label not in disabled_in and not _why_hidden(agent)]


def preloaded_skills(agent: CustomAgent | None, skills: SkillUse) -> list[Part]:
    if agent is None:
        return []
    return [part for name in agent.header.strings("skills") or () for part in skills.preload(name, agent.path)]


def instructions(builder: ContextBuilder, selected: CustomAgent | None, skills: SkillUse) -> list[Part]:
    """Return the selected agent's prompt, which begins with the skills that it preloads."""
    if selected is None:
        return []
    return [
        tag("<agent_instructions>\n"),
        placeholder("Preamble of the selected agent", 36),
        *preloaded_skills(selected, skills),
        send_selected(builder, selected, f"{selected.body.strip()}\n", "follows all instructions"),
        tag("</agent_instructions>\n"),
    ]


def _folders(builder: ContextBuilder, layout: Layout) -> list[str]:
    folders = [in_home(layout.copilot_home, USER_AGENTS)] if layout.copilot_home else []
    for source in PROJECT_AGENTS:
        folders += [paths.child(root, source.folder) for root in project_roots(builder, layout, source)]
    folders += [GITHUB_AGENTS.folder_in(root) for root in layout.added_folders]
    return list(dict.fromkeys([*folders, *layout.project_settings.agent_folders]))


def _read_folder(recorder: Recorder, folder: str) -> list[CustomAgent]:
    files = sorted(matching_files(recorder, folder, GITHUB_AGENTS.names))
    without_dot_names = [path for path in files if "/." not in f"/{paths.relative(path, folder)}"]
    return _read(recorder, without_dot_names, folder, plugin_name=None)


def _read_plugin(recorder: Recorder, plugin: Plugin) -> list[CustomAgent]:
    return _read(recorder, plugin.agent_files, plugin.folder, plugin.name)


def _read(recorder: Recorder, files: Iterable[str], folder: str, plugin_name: str | None) -> list[CustomAgent]:
    agents = []
    for file in read_all(recorder, files, folder, _AGENT_FILE):
        header = file.value.header
        if error := _why_refused(file.value):
            document.mark_dropped(recorder, file.path, FileKind.AGENT_DEFINITION, header, error)
            continue
        stem = paths.relative(file.path, folder).removesuffix(".md").removesuffix(".agent")
        if plugin_name:
            agent_id = label = f"{plugin_name}:{paths.name(stem)}"
        else:
            agent_id = stem.replace("/", "--")
            label = header.string("name") or agent_id
        details = _Details(label, header.words("tools"))
        description = header.string("description") or ""
        agents.append(
            Definition(agent_id, file.path, folder, description, details, header=header, body=file.value.body)
        )
    return agents


def _why_refused(agent: Document) -> ParseError | None:
    if not agent.header.present:
        return agent.missing_header
    header = agent.header
    if error := document.header_error(header, _ALLOWED_TYPES):
        return error
    for key in _LISTS_OF_NAMES:
        value = header.values.get(key)
        if isinstance(value, list) and not TEXTS.accepts(value):
            return parse_errors.wrong_type(header.lines[key], key, TEXTS.description)
    if "description" not in header.values:
        return parse_errors.missing(1, "it has no description", "description")
    return None


def _select(
    recorder: Recorder,
    agents: tuple[CustomAgent, ...],
    copilot_home: str | None,
    disabled: tuple[Entry, ...],
    wanted: str | None,
    subagent_tools: Toolset | None,
) -> CustomAgents:
    catalog = Catalog(agents)
    usable = sorted(catalog.winners, key=lambda agent: agent.details.label)
    selected = next((agent for agent in usable if wanted and wanted in (agent.name, agent.details.label)), None)
    if wanted and selected is None:
        raise steps.unknown_agent_definition(recorder, wanted, (agent.name for agent in usable))

    toolset = subagent_tools or Toolset()
    if subagent_tools:
        selected = None  # The selected agent drives only the main chat.
    elif selected:
        toolset = Toolset(f"the selected agent, {selected.details.label},", selected.details.tools)

    _mark_losers(recorder, catalog, copilot_home)
    subagents = set(dispatchable(agents, disabled))
    losers = catalog.losers_by_winner()
    definitions = [
        replace(
            describe_agent(
                recorder,
                agent,
                tools=agent.details.tools,
                overrides=recorder.show(losers[agent][0].path) if losers[agent] else None,
                selectable=True,
                selected=agent is selected,
            ),
            is_subagent=agent in subagents,
        )
        for agent in usable
    ]
    for entry in disabled:
        _check_disabled(recorder, usable, entry)
    return CustomAgents(definitions, _index(recorder, usable, toolset, dict(disabled)), selected, toolset)


def _check_disabled(recorder: Recorder, agents: list[CustomAgent], entry: Entry) -> None:
    """Point out an entry that has an agent's file name, or its name in another letter case."""
    if any(agent.details.label == entry.text for agent in agents):
        return
    for agent in agents:
        label = agent.details.label
        if entry.text.lower() in (agent.name.lower(), label.lower()):
            cause = f'the agent in {recorder.show(agent.path)} is named "{label}"'
            report_ignored_entry(recorder, entry, "subagents.disabledSubagents", cause, f'Write "{label}".')


def _mark_losers(recorder: Recorder, catalog: Catalog[_Details], copilot_home: str | None) -> None:
    for loser, winner in catalog.losers():
        is_personal = copilot_home is not None and paths.is_within(winner.path, copilot_home)
        mark_shadowed(recorder, loser, winner, "the user's agents come first" if is_personal else "is found first")
        if is_personal or paths.parent(loser.path) == paths.parent(winner.path):
            report_namesake(recorder, loser.path, winner.path, "agent definition")


def _index(recorder: Recorder, agents: list[CustomAgent], toolset: Toolset, disabled_in: dict[str, str]) -> list[Part]:
    entries = []
    for agent in agents:
        if file := disabled_in.get(agent.details.label):
            why_disabled = f"subagents.disabledSubagents in {recorder.show(file)} names it"
            mark_unlisted(recorder, agent, why_disabled, other_way=STILL_SELECTABLE, cause=file)
        elif why := _why_hidden(agent) or toolset.why_cannot_delegate:
            mark_unlisted(recorder, agent, why, other_way=STILL_SELECTABLE)
        else:
            label = agent.details.label
            entry = f"- **{label}**: {agent.description}\n\n"
            entries.append(list_agent(recorder, agent, "Agent index", entry, is_selectable=True, label=label))
    return [tag("User-provided custom agents:\n"), *entries] if entries else []


def _why_hidden(agent: CustomAgent) -> str | None:
    header = agent.header
    is_disabled = header.values.get(HIDING_KEY)
    if is_disabled is True:
        return f"{HIDING_KEY} is true (line {header.lines[HIDING_KEY]})"
    if is_disabled is None and header.values.get("infer") is False:
        return f"infer is false (line {header.lines['infer']})"
    return None
