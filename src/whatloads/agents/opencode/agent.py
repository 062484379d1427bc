"""Builds the prompt that OpenCode sends."""

from whatloads.agents.opencode import PROFILE, builtin, checks, lookup_groups, references, settings, unmodelled, unread
from whatloads.agents.opencode.agent_definitions import AgentDefinitions
from whatloads.agents.opencode.commands import Commands
from whatloads.agents.opencode.instructions import SystemInstructions
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.read_tool import ReadTool
from whatloads.agents.opencode.skills import Skills
from whatloads.engine import interactive
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    layout = Layout(builder)
    config = settings.load(builder, layout)
    instructions = SystemInstructions(builder, layout, config)
    skills = Skills(builder, layout, config)
    commands = Commands(builder, layout, config, skills)
    agents = AgentDefinitions(builder, config)
    selected = commands.select_agent(agents)
    model = builder.options.get("model") or selected.values.get("model") or config.values.get("model", "")

    # The system prompt and the tools
    builder.parts += agents.prompt(selected) or [builtin.base_prompt(model)]
    builder.parts.append(builtin.ENVIRONMENT)
    builder.parts += references.index(builder, layout, config)
    builder.parts += instructions.parts
    references.note_mcp_servers(builder, config)
    builder.parts += skills.index(selected.permissions)
    builder.parts += builtin.tools(model, selected.permissions, in_chat=interactive.is_interactive(builder))
    builder.parts += agents.index(selected)

    # The user's message
    user_attaches = builder.options.get("attach") == "file"
    user_reads = ReadTool(builder, layout, instructions.paths, permissions=None)
    if commands.typed:
        builder.parts += commands.typed_message(user_reads, agents)
        if user_attaches:
            for path in builder.scenario.attachments:
                builder.explain_no_effect(path, "opencode run drops --file when it runs a command")
    else:
        if user_attaches:
            builder.parts += user_reads.attachments()
        builder.parts += commands.plain_message(user_reads)
    builder.parts += builtin.reminder(selected.name)

    # The results of the model's tool calls
    if not user_attaches:
        builder.parts += ReadTool(builder, layout, instructions.paths, selected.permissions).attachments()
    for name in builder.scenario.skills:
        builder.parts += skills.use(name, selected.permissions)

    skills.record()
    commands.record()
    agents.record(selected)
    unmodelled.name_settings(builder, config)
    builder.credit_link_targets()
    builder.check_later(checks.check_sent_instructions, builder)
    builder.check_later(checks.check_settings, builder, config)
    unread.explain(builder, layout, instructions.paths)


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
)
AGENTS = (AGENT,)
