"""The prompt of a subagent to which the main chat has delegated."""

from typing import NamedTuple

from whatloads.agents.gemini_cli import system_prompt
from whatloads.agents.gemini_cli.agent_definitions import AgentFileDefinition, Subagents
from whatloads.agents.gemini_cli.context_files import LoadedAtStart
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skills import Skills
from whatloads.engine import main_chat
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.skill_steps import IN_USE_LAYER, INDEX_LAYER
from whatloads.model import Part, Status

_GENERALIST = "generalist"


class Subagent(NamedTuple):
    name: str
    tools: tuple[str, ...] | None = None
    """None stands for all of the main chat's tools."""
    prompt_tokens: int = 0
    tool_tokens: int = 1390
    model: str | None = None
    """None stands for the main chat's model."""
    definition: AgentFileDefinition | None = None

    def why_tool_is_missing(self, tool: str) -> str | None:
        if self.tools is None or "*" in self.tools or tool in self.tools:
            return None
        if self.definition:
            return f"the key tools of the subagent {self.name} leaves out {tool}"
        return f"the built-in subagent {self.name} does not have the tool {tool}"


_BUILT_IN = {
    subagent.name: subagent
    for subagent in (
        Subagent("codebase_investigator", ("read_file",), prompt_tokens=1220, tool_tokens=1250, model="flash"),
        Subagent("cli_help", (), prompt_tokens=230, tool_tokens=250, model="flash"),
        Subagent(_GENERALIST),
    )
}


def dispatched(builder: ContextBuilder, subagents: Subagents) -> Subagent | None:
    """Return the subagent that the scenario asks for, or None for the main chat."""
    name = builder.chat_kind.subagent
    if name is None:
        return None
    definition = subagents.find(name)
    if definition is None:
        return _BUILT_IN[name]
    return Subagent(name, definition.details.tools, model=definition.details.model, definition=definition)


def system_parts(
    builder: ContextBuilder,
    session: Session,
    subagent: Subagent,
    at_start: LoadedAtStart,
    subagents: Subagents,
    skills: Skills,
) -> list[Part]:
    """Return its system instruction and its tools."""
    skill_layer = INDEX_LAYER
    if subagent.name == _GENERALIST:
        parts = system_prompt.opening(builder, session, subagents, skills)
        skill_layer = f"{INDEX_LAYER}, again"
    elif definition := subagent.definition:
        builder.set_status(definition.path, Status.LOADED, "it is this subagent, so its body replaces the base prompt.")
        parts = [builder.part("Agent definition", definition.path, f"{definition.body.strip()}\n\n")]
    else:
        parts = [placeholder(f"Prompt of {subagent.name}", subagent.prompt_tokens)]
    if not skills.why_no_tool:
        parts += skills.index(skill_layer)
    parts += system_prompt.user_context(session, at_start)
    parts.append(placeholder("Folder tree, and rules for subagents", 300))
    return [*parts, placeholder("Tool definitions", subagent.tool_tokens), *skills.names_in_tool_schema()]


def explain_missing(builder: ContextBuilder, subagent: Subagent, skills: Skills) -> None:
    why_by_layer = {
        "Agent index": "the main chat lists it, but a subagent is not told about other agents",
        system_prompt.CUSTOM_LAYER: "it belongs to the main chat's system prompt, which a subagent's own replaces",
        "Command": "the message goes to the main chat, and a subagent gets only the task that is written for it",
    }
    if skills.why_no_tool:
        why = f"the main chat lists it, but this subagent gets no skill, because {skills.why_no_tool}"
        why_by_layer |= dict.fromkeys((INDEX_LAYER, IN_USE_LAYER), why)
    if why_no_read := subagent.why_tool_is_missing("read_file"):
        why_by_layer["Loaded by attachments"] = f"reading a file loads it in the main chat, but {why_no_read}"
    main_chat.exclude_from_subagent(builder, why_by_layer)
