"""Custom agents: their lines in the `task` tool, and what the selected one adds and takes away."""

from typing import NamedTuple, TypeAlias

from whatloads import paths
from whatloads.agents.copilot_cli import GITHUB_AGENTS, PROJECT_AGENTS, USER_AGENTS, document, lookup_groups
from whatloads.agents.copilot_cli.document import AllowedTypes, Document
from whatloads.agents.copilot_cli.layout import Layout, in_home, project_roots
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
from whatloads.engine.settings import TEXTS
from whatloads.engine.skill_steps import HIDING_KEY
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import ParseError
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


class _Details(NamedTuple):
    label: str
    """The name that the model sees. The definition's own `name` is its id, which comes from its path."""
    tools: tuple[str, ...] | None
    """None stands for all tools."""

    def has_tool(self, names: frozenset[str]) -> bool:
        return self.tools is None or any(tool.partition("/")[0].lower() in names for tool in self.tools)


_CustomAgent: TypeAlias = Definition[_Details]


class CustomAgents(NamedTuple):
    definitions: list[AgentDefinition]
    entries: list[Part]
    """The lines in the `task` tool."""
    selected: _CustomAgent | None = None
    why_cannot_view: str | None = None
    """Why the model cannot view files, if it cannot."""


def collect(builder: ContextBuilder, layout: Layout) -> CustomAgents:
    agents: list[_CustomAgent] = []
    for folder in _folders(builder, layout):
        if builder.record_lookup(lookup_groups.AGENT_DEFINITIONS.title, folder, GITHUB_AGENTS.names):
            agents += builder.shared(_read_folder, folder)
    disabled = layout.user_settings.disabled_subagents
    custom_agents = builder.shared(_select, tuple(agents), layout.copilot_home, disabled, builder.options.get("agent"))
    builder.agent_definitions += custom_agents.definitions
    builder.choices["agent"] = tuple(definition.id for definition in custom_agents.definitions)
    return custom_agents


def instructions(builder: ContextBuilder, selected: _CustomAgent | None, skills: SkillUse) -> list[Part]:
    """Return the selected agent's prompt, which begins with the skills that it preloads."""
    if selected is None:
        return []
    names = selected.header.strings("skills") or ()
    return [
        tag("<agent_instructions>\n"),
        placeholder("Preamble of the selected agent", 36),
        *(part for name in names for part in skills.preload(name, selected.path)),
        send_selected(builder, selected, f"{selected.body.strip()}\n", "follows all instructions"),
        tag("</agent_instructions>\n"),
    ]


def _folders(builder: ContextBuilder, layout: Layout) -> list[str]:
    folders = [in_home(layout.copilot_home, USER_AGENTS)] if layout.copilot_home else []
    for source in PROJECT_AGENTS:
        folders += [paths.child(root, source.folder) for root in project_roots(builder, layout, source)]
    folders += [GITHUB_AGENTS.folder_in(root) for root in layout.added_folders]
    return list(dict.fromkeys([*folders, *layout.project_settings.agent_folders]))


def _read_folder(recorder: Recorder, folder: str) -> list[_CustomAgent]:
    files = sorted(matching_files(recorder, folder, GITHUB_AGENTS.names))
    without_dot_names = [path for path in files if "/." not in f"/{paths.relative(path, folder)}"]
    agents = []
    for file in read_all(recorder, without_dot_names, folder, _AGENT_FILE):
        header = file.value.header
        if error := _why_refused(file.value):
            document.mark_dropped(recorder, file.path, FileKind.AGENT_DEFINITION, header, error)
            continue
        agent_id = paths.relative(file.path, folder).removesuffix(".md").removesuffix(".agent").replace("/", "--")
        details = _Details(header.string("name") or agent_id, header.words("tools"))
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
    agents: tuple[_CustomAgent, ...],
    copilot_home: str | None,
    disabled: tuple[Entry, ...],
    wanted: str | None,
) -> CustomAgents:
    catalog = Catalog(agents)
    usable = sorted(catalog.winners, key=lambda agent: agent.details.label)
    selected = next((agent for agent in usable if wanted and wanted in (agent.name, agent.details.label)), None)
    if wanted and selected is None:
        raise steps.unknown_agent_definition(recorder, wanted, (agent.name for agent in usable))

    _mark_losers(recorder, catalog, copilot_home)
    losers = catalog.losers_by_winner()
    definitions = [
        describe_agent(
            recorder,
            agent,
            tools=agent.details.tools,
            overrides=recorder.show(losers[agent][0].path) if losers[agent] else None,
            selectable=True,
            selected=agent is selected,
        )
        for agent in usable
    ]
    for entry in disabled:
        _check_disabled(recorder, usable, entry)
    why_cannot_view = None
    if selected and not selected.details.has_tool(_VIEW_TOOL_NAMES):
        why_cannot_view = f"the selected agent, {selected.details.label}, has no tool that views files"
    return CustomAgents(definitions, _index(recorder, usable, selected, dict(disabled)), selected, why_cannot_view)


def _check_disabled(recorder: Recorder, agents: list[_CustomAgent], entry: Entry) -> None:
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


def _index(
    recorder: Recorder, agents: list[_CustomAgent], selected: _CustomAgent | None, disabled_in: dict[str, str]
) -> list[Part]:
    entries = []
    for agent in agents:
        if file := disabled_in.get(agent.details.label):
            why_disabled = f"subagents.disabledSubagents in {recorder.show(file)} names it"
            mark_unlisted(recorder, agent, why_disabled, other_way=STILL_SELECTABLE, cause=file)
        elif why := _why_unlisted(agent, selected):
            mark_unlisted(recorder, agent, why, other_way=STILL_SELECTABLE)
        else:
            label = agent.details.label
            entry = f"- **{label}**: {agent.description}\n\n"
            entries.append(list_agent(recorder, agent, "Agent index", entry, is_selectable=True, label=label))
    return [tag("User-provided custom agents:\n"), *entries] if entries else []


def _why_unlisted(agent: _CustomAgent, selected: _CustomAgent | None) -> str | None:
    header = agent.header
    is_disabled = header.values.get(HIDING_KEY)
    if is_disabled is True:
        return f"{HIDING_KEY} is true (line {header.lines[HIDING_KEY]})"
    if is_disabled is None and header.values.get("infer") is False:
        return f"infer is false (line {header.lines['infer']})"
    if selected and not selected.details.has_tool(_TASK_TOOL_NAMES):
        return f"the selected agent, {selected.details.label}, has no task tool"
    return None
