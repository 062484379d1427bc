"""Builds the index of custom agents, and works out what the selected one adds to the prompt and takes from it."""

from typing import NamedTuple

from whatloads.agents.copilot_vscode import builtin, checks, definition_files
from whatloads.agents.copilot_vscode.document import Document, Obstacle
from whatloads.agents.copilot_vscode.instructions_block import index_entry
from whatloads.engine import steps
from whatloads.engine.agent_definition_steps import STILL_SELECTABLE, describe_agent, list_agent, send_selected
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_unlisted
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import trim
from whatloads.model import AgentDefinition, Code, Part, Status
from whatloads.wording import series

# A tool can be named by its set, its full or short name, an earlier name, or Claude's name in `.claude/agents`.
# A set also turns on the tools that were once in it, which is why `search` can read files.
_FILE_TOOLS = ("read", "read/readFile", "readFile", "search", "search/readFile", "Read")
_TERMINAL_TOOLS = ("execute", "execute/runInTerminal", "runInTerminal", "runCommands", "shell", "Bash")
_READING_TOOLS = frozenset(("*", *_FILE_TOOLS, *_TERMINAL_TOOLS))
_SUBAGENT_TOOLS = frozenset(("*", "agent", "agent/runSubagent", "runSubagent", "custom-agent", "Task"))
_AGENT_KEYS = ("agent", "mode")
"""The key with which a prompt file selects an agent, and its earlier name."""

_File = Definition[Document]


class AgentParts(NamedTuple):
    selected: _File | None
    index_entries: list[Part]
    mode_instructions: list[Part]
    why_no_index: str | None
    """Why no rule or skill is indexed, if the request's tools prevent that."""


class _Selection(NamedTuple):
    """The selected agent, and the typed prompt file if its `tools` replace the agent's."""

    agent: _File | None
    prompt_with_tools: _File | None

    def why_without(self, tools: frozenset[str], what: str) -> str | None:
        """Return a clause if the request has none of these tools."""
        file = self.prompt_with_tools or self.agent
        allowed = _tools(file) if file else None
        if file is None or allowed is None or not tools.isdisjoint(allowed):
            return None
        subject = f"the prompt file /{file.name}" if self.prompt_with_tools else f"the selected agent, {file.name},"
        return f"{subject} has no {what}"


def collect(builder: ContextBuilder, catalog: Catalog[Document], prompt: _File | None) -> AgentParts:
    """`prompt` is the prompt file that the message starts."""
    builder.choices["agent"] = tuple(catalog.names)
    selected = None
    if wanted := builder.options.get("agent"):
        selected = catalog.get(wanted)
        if selected is None:
            raise steps.unknown_agent_definition(builder, wanted, catalog.names)
    if prompt:
        selected = _switch_agent(builder, catalog, prompt, selected)
    selection = _Selection(selected, prompt if prompt and _tools(prompt) is not None else None)

    mode_instructions = []
    if selected:
        text = f"<modeInstructions>\n{trim(selected.body)}\n</modeInstructions>\n"
        mode_instructions.append(send_selected(builder, selected, text, "follows all instructions"))
    why_no_index = selection.why_without(_READING_TOOLS, "tool that reads files")
    if why_no_index and (file := selection.prompt_with_tools or selected):
        notice = "Its tools allow neither reading files nor the terminal, so no rule or skill is indexed."
        builder.notice(notice, file.path)
    builder.agent_definitions += builder.shared(_describe_all, catalog, selected)
    return AgentParts(selected, builder.shared(_index, catalog, selection), mode_instructions, why_no_index)


def check_prompt_files(recorder: Recorder, prompts: Catalog[Document], agents: Catalog[Document]) -> None:
    """Report a prompt file that just misses an agent. Any other name may be that of a personal agent.

    VS Code compares the name exactly, and the name of an agent's file counts only if that file has no `name`.
    """
    for prompt in prompts.winners:
        key, name = _agent_named_by(prompt)
        if name and name not in agents and not _is_built_in(name) and (meant := _agent_meant_by(name, agents)):
            recorder.report(
                Code.IGNORED_SETTING,
                prompt.path,
                f"key:{key}",
                "This prompt file selects no agent",
                f"Write `{key}: {meant.name}`.",
                cause=f"none is named `{name}`",
                line=prompt.header.lines.get(key),
            )


def _agent_named_by(prompt: _File) -> tuple[str, str | None]:
    key = next((key for key in _AGENT_KEYS if prompt.header.string(key)), _AGENT_KEYS[0])
    return key, prompt.header.string(key)


def _is_built_in(name: str) -> bool:
    return name.lower() in (builtin.DEFAULT_AGENT, *builtin.OTHER_AGENTS)


def _agent_meant_by(name: str, agents: Catalog[Document]) -> _File | None:
    """Return the agent whose name or file name differs from this name at most in letter case and separators."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    for agent in agents.winners:
        if letters(name) in (letters(agent.name), letters(definition_files.stem(agent.path))):
            return agent
    return None


def _switch_agent(recorder: Recorder, catalog: Catalog[Document], prompt: _File, current: _File | None) -> _File | None:
    """Return the custom agent that answers a prompt file. A name that is not known changes nothing."""
    key, name = _agent_named_by(prompt)
    if not name:
        return current
    line = prompt.header.lines.get(key)
    if name == builtin.DEFAULT_AGENT:
        return None
    if agent := catalog.get(name):
        reason = f"{recorder.show(prompt.path)} selects it on line {line}, so its body follows all instructions."
        recorder.set_status(agent.path, Status.LOADED, reason, cause=prompt.path)
        return agent
    if _is_built_in(name):
        recorder.notice(f'It selects the built-in agent "{name}", whose prompt is not modelled.', prompt.path, line)
        return None
    text = f'No agent is named "{name}", so this prompt file selects none.'
    if meant := _agent_meant_by(name, catalog):
        text += f" Did you mean {meant.name}?"
    recorder.notice(text, prompt.path, line)
    return current


def _describe_all(recorder: Recorder, catalog: Catalog[Document], selected: _File | None) -> list[AgentDefinition]:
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


def _index(recorder: Recorder, catalog: Catalog[Document], selection: _Selection) -> list[Part]:
    """Agents that share a name are all listed."""
    entries = []
    first_with_entry: dict[str, str] = {}
    for agent in catalog.definitions:
        if why := _why_unlisted(agent, selection):
            mark_unlisted(recorder, agent, why, other_way=STILL_SELECTABLE)
            continue
        if agent.details.hidden_by is Obstacle.BOM:
            reason = (
                "a BOM hides its front matter, so only its file's name is in the index; selecting it sends the "
                "whole file."
            )
            recorder.set_status(agent.path, Status.LISTED, reason, text=agent.body)
            effect = "Its name, description and tools have no effect"
            parse_errors.report_borrowed(recorder, Code.IGNORED_SETTING, agent.path, parse_errors.BEHIND_BOM, effect)
        hint = agent.header.string("argument-hint")
        entry = index_entry("agent", name=agent.name, description=agent.description, argumentHint=hint)
        first = first_with_entry.setdefault(entry, agent.path)
        if first != agent.path:
            reason = f"it is in the index a second time, because {recorder.show(first)} has the same entry."
            recorder.set_status(agent.path, Status.LISTED, reason, cause=first, text=agent.body)
            checks.report_listed_twice(recorder, agent.path, first, f"The agent `{agent.name}`")
        entries.append(list_agent(recorder, agent, "Agent index", entry, is_selectable=True))
    if not _why_not_callable(builtin.SUBAGENT, selection):
        entries.append(builtin.SUBAGENT_ENTRY)
    return entries


def _tools(file: _File) -> tuple[str, ...] | None:
    """Return None if the file does not limit the tools."""
    names = file.header.words("tools")
    return None if names is None else tuple(name.strip("'\"") for name in names)


def _callable_agents(selection: _Selection) -> list[str] | None:
    """Return None unless the selected agent lists those that it may call."""
    if selection.agent is None or not isinstance(selection.agent.header.values.get("agents"), list):
        return None
    names = list(selection.agent.header.strings("agents") or ())
    return None if "*" in names else names


def _why_not_callable(name: str, selection: _Selection) -> str | None:
    if why := selection.why_without(_SUBAGENT_TOOLS, "subagent tool"):
        return why
    allowed = _callable_agents(selection)
    if selection.agent is None or allowed is None or name in allowed:
        return None
    callable_agents = f"only {series(allowed, most=3)}" if allowed else "no other"
    return f"the selected agent, {selection.agent.name}, may call {callable_agents}"


def _why_unlisted(agent: _File, selection: _Selection) -> str | None:
    if why := _why_not_callable(agent.name, selection):
        return why
    if _callable_agents(selection):
        return None  # An agent that the selected one names is listed even if it hides itself.
    header = agent.header
    if header.string("infer") == "false":
        return "infer is false"
    if header.string("infer") != "true" and header.string("disable-model-invocation") == "true":
        return "disable-model-invocation is true"
    return None
