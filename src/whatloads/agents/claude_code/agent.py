"""Builds Claude Code's prompt: what it loads at the start, and what each turn of the chat adds.

The start of a chat comes from shared steps, as values that no scenario changes. `Instructions` and `Skills` keep only
what one chat adds to those values, so a further attachment costs little however many rules and skills there are.
"""

from whatloads import paths
from whatloads.agents.claude_code import (
    CLAUDE_MD,
    PROFILE,
    agent_definitions,
    dialogs,
    layout,
    lookup_groups,
    memory,
    plugins,
    programs,
    unmodelled,
    unread,
)
from whatloads.agents.claude_code.chat import Chat
from whatloads.agents.claude_code.compaction import CompactedChat
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import SETTING_SOURCES, Launch
from whatloads.agents.claude_code.roles import AGENT_TOOL
from whatloads.agents.claude_code.scoping import SCOPING
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine import interactive
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import CostProbe, ScopedFile
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs import dialects
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    options = tuple(builder.options.items())
    launch = builder.shared(Launch, builder.working_dir, options, interactive.is_interactive(builder))
    known_plugins = plugins.collect(builder, launch)
    if known_plugins.on:
        launch = builder.shared(_with_plugins, launch, known_plugins)
    subagents = agent_definitions.collect(builder, launch)
    role = subagents.role
    if subagents.main.model and not builder.options.get("model"):
        launch = builder.shared(_with_model, launch, subagents.main.model)
    if role.is_dispatched and role.model:
        launch = builder.shared(_with_model, launch, role.model)
    builder.model, builder.context_window = launch.model.name, launch.model.window
    if launch.model.assumed_like:
        budgets = f"it is assumed to have the budgets and order of {launch.model.assumed_like}"
        builder.notice(f"The model {launch.model.name} was not measured; {budgets}.", assumed=True)
    # What loads at the start is settled first, although the message's mentions come before it in the prompt.
    instructions = Instructions(builder, launch, role.why_no_start_files)
    skills = Skills(builder, launch, role.why_no_tool(launch, "Skill"))
    chat: Chat
    if builder.chat_kind.is_compacted:
        chat = CompactedChat(builder, launch, instructions, skills, role)
        builder.parts += layout.compacted_chat(chat, subagents)
    else:
        chat = Chat(builder, launch, instructions, skills, role)
        lay_out = layout.subagent_chat if role.is_dispatched else layout.main_chat
        builder.parts += lay_out(chat, subagents)

    builder.explain_later(plugins.explain, builder, launch, known_plugins)
    builder.explain_later(programs.record, builder, launch, role, skills.active())
    builder.explain_later(unread.explain, builder, launch, instructions, skills)
    builder.explain_later(skills.record)
    builder.explain_later(memory.explain_other_subagents, builder, launch, subagents.catalog.winners)
    builder.explain_later(unmodelled.give_notices, builder, launch)
    builder.explain_later(dialogs.note_unanswered, builder, launch, instructions)
    if builder.probe:
        _fill_in(builder.probe, chat, subagents, known_plugins)
    builder.check_later(_run_checks, chat, subagents)


def _fill_in(
    probe: CostProbe, chat: Chat, subagents: agent_definitions.Subagents, known_plugins: plugins.Plugins
) -> None:
    builder = chat.builder
    probe.nested_names = PROFILE.nested_names
    probe.landmarks |= chat.instructions.landmarks() | known_plugins.projects
    if not (chat.role.is_dispatched and subagents.catalog.winners) or chat.role.why_no_tool(chat.launch, *AGENT_TOOL):
        probe.reach = (paths.child(builder.working_dir, ""),)
        probe.refuses = chat.loads_nothing_for
        return
    # A subagent's first read brings the listing of subagents, wherever the file lies and even if it is refused.
    # The second pattern tells apart the files under the working directory, which alone can load more.
    for base in (builder.naming.root, builder.working_dir):
        probe.scoped_files.append(ScopedFile(subagents.catalog.winners[0].path, dialects.CLAUDE, ("*",), base, None))
    for path in builder.scenario.attachments:
        if paths.is_within(path, builder.working_dir) and chat.loads_nothing_for(path):
            probe.is_partial = True


def _with_plugins(_recorder: Recorder, launch: Launch, known_plugins: plugins.Plugins) -> Launch:
    return launch.with_plugins(known_plugins.on)


def _with_model(_recorder: Recorder, launch: Launch, name: str) -> Launch:
    return launch.with_model(name)


def _run_checks(chat: Chat, subagents: agent_definitions.Subagents) -> None:
    from whatloads.agents.claude_code import checks  # Most commands never need these modules.

    checks.run(chat, subagents)


AGENT = Agent(
    profile=PROFILE,
    version="2.1.358",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the subagent that runs the main conversation"),
        Option("model", "claude-opus-5-6 (default), claude-sonnet-4-5, or another"),
        Option("add-dir", "additional folders, separated by commas", is_list=True),
        Option("plugin-dir", "plugin folders, separated by commas", is_list=True),
        Option(
            "setting-sources",
            "which settings to load: user, project, local (default: all)",
            is_list=True,
            members=SETTING_SOURCES,
        ),
        Option("settings", "additional settings, as JSON or a file"),
        Option("system-prompt", "text that replaces the base prompt"),
        Option("system-prompt-file", "a file that replaces the base prompt"),
        Option("append-system-prompt", "text to append to the base prompt"),
        Option("append-system-prompt-file", "a file to append to the base prompt"),
        Option("safe-mode", "no instruction files, memory, skills or subagents", switch=True),
        Option("bare", "like safe-mode, and @ mentions are not read either", switch=True),
        Option("disable-slash-commands", "no skills or commands", switch=True),
        interactive.OPTION,
    ),
    definition_option="agent",
    message_hint="/skill-name at the start, @path anywhere",
    first_file=CLAUDE_MD.pattern,
    assemble=assemble,
    scoping=SCOPING,
    models_subagents=True,
    models_compaction=True,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
