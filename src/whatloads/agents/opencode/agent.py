"""Builds the prompt that OpenCode sends."""

from whatloads.agents.opencode import (
    PROFILE,
    builtin,
    checks,
    compaction,
    lookup_groups,
    references,
    settings,
    unmeasured,
    unmodelled,
    unread,
)
from whatloads.agents.opencode.agent_definitions import AgentDefinitions
from whatloads.agents.opencode.commands import Commands
from whatloads.agents.opencode.instructions import SystemInstructions
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.read_tool import ReadTool
from whatloads.agents.opencode.skills import Skills
from whatloads.engine import interactive, main_chat
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Evidence, Part


def assemble(builder: ContextBuilder) -> None:
    layout = Layout(builder)
    config = settings.load(builder, layout)
    instructions = SystemInstructions(builder, layout, config)
    skills = Skills(builder, layout, config)
    commands = Commands(builder, layout, config, skills)
    agents = AgentDefinitions(builder, config)
    selected = commands.select_agent(agents)
    model = builder.options.get("model") or selected.values.get("model") or config.values.get("model", "")
    subagent = builder.chat_kind.subagent
    if subagent is not None:
        selected = agents.dispatch(subagent, selected)
        model = selected.values.get("model") or model
    builder.model = model or None

    if builder.chat_kind.is_compacted:
        compaction.mark_lost_files(builder, commands.typed_skill)

    # The system prompt and the tools
    builder.parts += agents.prompt(selected) or [builtin.base_prompt(model)]
    builder.parts.append(builtin.ENVIRONMENT)
    builder.parts += references.index(builder, layout, config)
    builder.parts += instructions.parts
    builder.parts += skills.index(selected.permissions)
    builder.parts += builtin.tools(model, selected.permissions, in_chat=interactive.is_interactive(builder))
    builder.parts += agents.index(selected)

    # The conversation
    if builder.chat_kind.is_compacted:
        builder.parts.append(main_chat.summary(builder))
    else:
        user_reads = ReadTool(builder, layout, instructions.paths, permissions=None)
        builder.parts += _first_message(builder, commands, agents, user_reads)
        builder.parts += builtin.reminder(selected.name)
        if not _user_attaches(builder):
            builder.parts += ReadTool(builder, layout, instructions.paths, selected.permissions).attachments()
        for name in builder.scenario.skills:
            builder.parts += skills.use(name, selected.permissions)

    skills.record()
    commands.record()
    agents.record(selected)
    unmodelled.name_settings(builder, config)
    builder.explain_later(unmeasured.record_mcp_servers, builder, config, selected.permissions)
    builder.explain_later(unmeasured.record_plugin_files, builder, layout)
    builder.credit_link_targets()
    builder.check_later(checks.check_sent_instructions, builder)
    builder.check_later(checks.check_settings, builder, config)
    unread.explain(builder, layout, instructions.paths)


def _user_attaches(builder: ContextBuilder) -> bool:
    """Whether the attachments are part of the user's message. A subagent always reads them itself."""
    return builder.options.get("attach") == "file" and builder.chat_kind.subagent is None


def _first_message(
    builder: ContextBuilder, commands: Commands, agents: AgentDefinitions, user_reads: ReadTool
) -> list[Part]:
    if builder.chat_kind.subagent is not None and not commands.runs_in_this_subagent:
        commands.keep_in_main_chat()
        return []
    if not commands.typed:
        attached = user_reads.attachments() if _user_attaches(builder) else []
        return attached + commands.plain_message(user_reads)
    parts = commands.typed_message(user_reads, agents)
    if _user_attaches(builder):
        for path in builder.scenario.attachments:
            builder.explain_no_effect(path, "opencode run drops --file when it runs a command")
    return parts


AGENT = Agent(
    profile=PROFILE,
    version="1.19.5",
    evidence=Evidence.RECORDED,
    options=(
        interactive.OPTION,
        Option("agent", "the agent that is chosen with --agent"),
        Option("model", "the model's id, which picks the base prompt and the tools"),
        Option("attach", "read: the model reads the attachments; file: --file sends them", members=("read", "file")),
    ),
    definition_option="agent",
    message_hint="/skill-name or /command at the start, then its arguments",
    first_file="AGENTS.md",
    assemble=assemble,
    lookup_groups=lookup_groups.ALL,
    models_subagents=True,
    models_compaction=True,
)
AGENTS = (AGENT,)
