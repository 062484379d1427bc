"""Agent definitions, which Gemini CLI runs as subagents. Only their names and descriptions reach the main chat."""

import re
from collections.abc import Iterator
from dataclasses import replace

from whatloads import paths
from whatloads.agents.gemini_cli import ACCEPTED_AGENTS, AGENT_DEFINITIONS, lookup_groups
from whatloads.agents.gemini_cli.agent_file import AgentFile, parse_agent
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.pieces import collapse_blank_lines
from whatloads.agents.gemini_cli.session import Session
from whatloads.engine import steps
from whatloads.engine.agent_definition_steps import describe_agent, list_agent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, Definition, mark_losers, mark_unlisted
from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.engine.problems.text import lines_matching
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, matching_files, read_all
from whatloads.engine.sources import FileKind
from whatloads.formats.settings import dig
from whatloads.model import AgentDefinition, Code, Evidence, Part, Status, UnmeasuredKind

AgentFileDefinition = Definition[AgentFile]

_AGENT_FILE = FileFormat(FileKind.AGENT_DEFINITION, parse_agent)
_BUILT_IN = ("codebase_investigator", "cli_help", "generalist")
_ACCEPTED_OPTION = "agents_acknowledged"
_UNKNOWN_VARIABLE = re.compile(r"\$\{(?!(?:query|cliVersion|activeModel|today)\})\w+\}", re.ASCII)


class Subagents:
    def __init__(self, builder: ContextBuilder, session: Session, extensions: list[Extension]) -> None:
        self._builder = builder
        self._session = session
        self._why_off = session.settings.why_off("experimental.enableAgents")
        self._why_off = self._why_off or session.settings.why_tool_is_missing("invoke_agent")
        self._built_in = [name for name in _BUILT_IN if not self._why_off and not self._why_disabled(name)]
        self._found: list[AgentFileDefinition] = []

        self._of_project: list[AgentFileDefinition] = []
        if not session.is_in_home:
            self._of_project = self._collect(AGENT_DEFINITIONS.folder_in(builder.working_dir), is_project=True)
        enabled = list(self._of_project)
        if session.home:
            enabled += self._collect(AGENT_DEFINITIONS.folder_in(session.home))
        for extension in extensions:
            enabled += self._collect(paths.child(extension.folder, "agents"))

        catalog = Catalog(enabled)
        mark_losers(builder, catalog, "agent")
        self._usable = catalog.winners
        two_share_a_folder = len({subagent.folder for subagent in self._usable}) < len(self._usable)
        if two_share_a_folder:
            builder.assume(steps.SORTED_ORDER)
        self._describe()
        builder.check_later(_check_variables, builder, self._usable)

    def find(self, name: str) -> AgentFileDefinition | None:
        """Return the definition that the main chat delegates to under a name, or None if that one is built in."""
        by_name = {subagent.name: subagent for subagent in self._usable}
        if name not in by_name and name not in self._built_in:
            raise UnknownSubagentError(self._builder.agent, name, [*self._built_in, *by_name])
        return by_name.get(name)

    def index(self, layer: str) -> list[Part]:
        if self._why_off:
            return []
        return [
            placeholder("Preamble of the agent index, and built-in agents", 700),
            tag("<available_subagents>\n"),
            *self._builder.shared(_list_subagents, tuple(self._usable), layer),
            tag("</available_subagents>\n\n"),
        ]

    def mark_unlisted(self, system_prompt: str, why: str) -> None:
        """Record that a custom system prompt has no place for the index."""
        for subagent in self._usable:
            mark_unlisted(self._builder, subagent, why, cause=system_prompt)
        if self._usable:
            effect, fix = "The model is not told about any agent definition", "Add `${SubAgents}` to it."
            self._builder.report(Code.NEVER_LOADS, system_prompt, "missing:SubAgents", effect, fix, cause=why)

    def not_yet_accepted(self) -> list[str]:
        """Return the project's definitions that count only because the user is assumed to accept them."""
        if _ACCEPTED_OPTION in self._builder.options:
            return []
        return [subagent.path for subagent in self._of_project if self._why_not_accepted(subagent.details)]

    def _describe(self) -> None:
        builder, usable = self._builder, set(self._usable)
        for name in self._built_in:
            builder.agent_definitions.append(AgentDefinition(name, None, selectable=False, is_subagent=True))
        for subagent in self._found:
            described = describe_agent(builder, subagent, tools=subagent.details.tools)
            builder.agent_definitions.append(replace(described, is_subagent=subagent in usable))

    def _why_disabled(self, name: str) -> str | None:
        return self._session.settings.why_off(f"agents.overrides.{name}.enabled")

    def _collect(self, folder: str, *, is_project: bool = False) -> list[AgentFileDefinition]:
        """Read a folder's definitions, and return those that are enabled."""
        builder = self._builder
        why_excluded = self._why_off
        if is_project and not why_excluded:
            why_excluded = self._session.why_restricted
        enabled = []
        for subagent in builder.shared(_read_folder, folder, why_excluded):
            name, file = subagent.name, subagent.details
            self._found.append(subagent)
            why_disabled = self._why_disabled(name)
            if is_project and not why_disabled and builder.options.get(_ACCEPTED_OPTION) == "false":
                why_disabled = self._why_not_accepted(file)
            if why_disabled:
                builder.set_status(subagent.path, Status.EXCLUDED, f"{why_disabled}.", text=subagent.body)
            elif name in _BUILT_IN:
                _mark_shadowed_by_built_in(builder, subagent)
            else:
                enabled.append(subagent)
        return enabled

    def _why_not_accepted(self, file: AgentFile) -> str | None:
        accepted_digest = dig(self._session.read_state(ACCEPTED_AGENTS), self._builder.working_dir, file.name)
        if not accepted_digest:
            return "the user has not accepted this project agent"
        return None if accepted_digest == file.digest else "it has changed since the user accepted it"


def _read_folder(recorder: Recorder, folder: str, why_excluded: str | None) -> list[AgentFileDefinition]:
    subagents = []
    for file in read_all(recorder, _find_files(recorder, folder), folder, _AGENT_FILE, why_excluded=why_excluded):
        parsed = file.value
        if parsed.is_remote:
            reason = "it is a remote agent, whose card whatloads does not fetch."
            recorder.set_status(file.path, Status.EXCLUDED, reason, evidence=Evidence.ASSUMED)
            effect = "add the description from a remote agent's card to the index of agents"
            recorder.record_unmeasured(UnmeasuredKind.REMOTE, parsed.name or paths.name(file.path), file.path, effect)
        else:
            subagents.append(Definition(parsed.name, file.path, folder, parsed.description, parsed, body=parsed.body))
    return subagents


def _find_files(recorder: Recorder, folder: str) -> Iterator[str]:
    if not recorder.record_lookup(lookup_groups.AGENT_DEFINITIONS.title, folder, AGENT_DEFINITIONS.names):
        return
    for path in matching_files(recorder, folder, AGENT_DEFINITIONS.names):
        if recorder.disk.is_link(path):
            recorder.set_status(path, Status.IGNORED, "it is a link, and an agent definition must be a plain file.")
            effect, cause = "This agent is skipped", "its definition is a link"
            fix = "Replace the link with a copy of the file."
            recorder.report(Code.NEVER_LOADS, path, "linked-file", effect, fix, cause=cause)
        elif paths.name(path).startswith("_"):
            recorder.set_status(path, Status.IGNORED, "an agent definition whose file name starts with _ is skipped.")
        else:
            yield path


def _check_variables(recorder: Recorder, subagents: list[AgentFileDefinition]) -> None:
    """Gemini CLI fills in a body as a template when it dispatches the subagent, and fails on a name that it lacks."""
    for subagent in subagents:
        if variable := _UNKNOWN_VARIABLE.search(subagent.body):
            effect = "This agent fails whenever it is dispatched"
            cause = f"`{variable[0]}` in its body is read as a variable, but no variable has that name"
            line = max(lines_matching(recorder, subagent.path, re.compile(re.escape(variable[0]))), default=None)
            fix = "Write it without the braces or without the `$`."
            recorder.report(
                Code.NEVER_LOADS, subagent.path, f"variable:{variable[0]}", effect, fix, cause=cause, line=line
            )


def _mark_shadowed_by_built_in(recorder: Recorder, subagent: AgentFileDefinition) -> None:
    reason = f'a built-in agent has the same name, "{subagent.name}".'
    recorder.set_status(subagent.path, Status.SHADOWED, reason, text=subagent.body)
    effect, cause = "This agent is never available", f'a built-in one has the name "{subagent.name}"'
    recorder.report(Code.SHADOWED, subagent.path, "by:built-in", effect, "Give it another `name`.", cause=cause)


def _list_subagents(recorder: Recorder, subagents: tuple[AgentFileDefinition, ...], layer: str) -> list[Part]:
    entries = []
    for subagent in subagents:
        fields = f"    <name>{subagent.name}</name>\n    <description>{subagent.description}</description>\n"
        entry = collapse_blank_lines(f"  <subagent>\n{fields}  </subagent>\n")
        entries.append(list_agent(recorder, subagent, layer, entry))
    return entries
