"""What a subagent gets when the main chat delegates to it with the `task` tool."""

from typing import NamedTuple

from whatloads.agents.copilot_cli import agent_definitions
from whatloads.agents.copilot_cli.agent_definitions import BUILT_IN, CustomAgent, Toolset
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.agents.copilot_cli.skill_use import SkillUse
from whatloads.engine import main_chat
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.engine.problems import authors
from whatloads.model import Code, Part, Status
from whatloads.wording import nearest

_INSTRUCTIONS_KEY = "include-custom-instructions"


class Subagent(NamedTuple):
    toolset: Toolset
    prompt_tokens: int
    tool_tokens: int
    why_no_instructions: str | None
    """Why it gets no main file, always-on rule or table, or None if it gets them."""
    definition: CustomAgent | None = None


def dispatched(builder: ContextBuilder, layout: Layout, agents: tuple[CustomAgent, ...]) -> Subagent | None:
    """Return the subagent that the scenario asks for, or None for the main chat."""
    name = builder.chat_kind.subagent
    if name is None:
        return None
    disabled = layout.user_settings.disabled_subagents
    custom = agent_definitions.dispatchable(agents, disabled)
    by_name = {agent.name: agent for agent in custom} | {agent.details.label: agent for agent in custom}
    if agent := by_name.get(name):
        why = None
        if agent.header.values.get(_INSTRUCTIONS_KEY) is not True:
            why = f"the subagent {name} gets no instruction file without {_INSTRUCTIONS_KEY}: true in its front matter"
        return Subagent(Toolset(f"the subagent {name}", agent.details.tools), 2850, 6650, why, agent)

    built_in_names = agent_definitions.built_in_names(disabled)
    if name not in built_in_names:
        raise UnknownSubagentError(builder.agent, name, [*built_in_names, *(agent.name for agent in custom)])
    built_in, title = BUILT_IN[name], f"the built-in subagent {name}"
    why = None if built_in.gets_instructions else f"{title} gets no instruction file, though general-purpose does"
    return Subagent(Toolset(title, built_in.tools), built_in.prompt_tokens, built_in.tool_tokens, why)


def opening(builder: ContextBuilder, subagent: Subagent) -> list[Part]:
    """Return the start of its system prompt."""
    base_prompt = placeholder("Base prompt of the subagent", subagent.prompt_tokens)
    agent = subagent.definition
    if agent is None:
        return [base_prompt]
    builder.set_status(agent.path, Status.LOADED, "it is this subagent, so its body heads the system prompt.")
    return [builder.part("Agent definition", agent.path, f"{agent.body.strip()}\n\n"), base_prompt]


def explain_missing(builder: ContextBuilder, subagent: Subagent) -> None:
    """Only imports and what a view loads are left to explain; the other files got their status when they were found."""
    why_by_layer = {}
    if subagent.why_no_instructions:
        why_by_layer["Main files"] = subagent.why_no_instructions
    if why := subagent.toolset.why_cannot_view:
        why_by_layer["Loaded by attachments"] = f"viewing a file loads it in the main chat, but {why}"
    if why_by_layer:
        main_chat.exclude_from_subagent(builder, why_by_layer)


def check_definitions(
    builder: ContextBuilder, layout: Layout, agents: tuple[CustomAgent, ...], skills: SkillUse
) -> None:
    for agent in agents:
        _check_preloaded_skills(builder, agent, skills)
    if not any(part.layer in ("Main files", "Always-on rules") for part in builder.parts):
        return
    # An agent that people cannot select exists only to be a subagent.
    for agent in agent_definitions.dispatchable(agents, layout.user_settings.disabled_subagents):
        values = agent.header.values
        is_teams = builder.is_in_repository(agent.path) and not authors.is_for_others(builder, agent.path)
        if is_teams and values.get("user-invocable") is False and _INSTRUCTIONS_KEY not in values:
            effect = "This subagent runs without the main instruction files and always-on rules"
            cause = f"it lacks `{_INSTRUCTIONS_KEY}`"
            fix = f"Add `{_INSTRUCTIONS_KEY}: true` to each subagent that needs them, or `false` if this is intended."
            builder.report(Code.NO_INSTRUCTIONS, agent.path, "default", effect, fix, cause=cause, hint=True)


def _check_preloaded_skills(builder: ContextBuilder, agent: CustomAgent, skills: SkillUse) -> None:
    """A name that resembles no skill may be that of one which only other people have."""
    for name in agent.header.strings("skills") or ():
        if not skills.exists_in_any_case(name) and (similar := nearest(name, skills.names)):
            effect, cause = f"The skill `{name}` is not preloaded", "no skill has that name"
            line = agent.header.lines["skills"]
            authors.report(
                builder,
                Code.SKILL_DROPPED,
                agent.path,
                f"name:{name}",
                effect,
                f"Write `{similar[0]}`.",
                line,
                hint=True,
                cause=cause,
            )
