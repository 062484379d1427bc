"""Builds the prompt that Gemini CLI sends."""

from whatloads import paths
from whatloads.agents.gemini_cli import (
    PROFILE,
    checks,
    compaction,
    dialogs,
    lookup_groups,
    programs,
    subagent,
    system_prompt,
    unread,
)
from whatloads.agents.gemini_cli.agent_definitions import Subagents
from whatloads.agents.gemini_cli.chat import Chat
from whatloads.agents.gemini_cli.commands import Commands, read_commands
from whatloads.agents.gemini_cli.context_files import ContextFiles
from whatloads.agents.gemini_cli.extensions import active_extensions, record_active
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skills import Skills
from whatloads.engine import interactive, main_chat
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tagged
from whatloads.engine.cost_probe import CostProbe
from whatloads.model import Evidence, Part


def assemble(builder: ContextBuilder) -> None:
    if builder.chat_kind.is_compacted:
        compaction.mark_lost(builder)
    session = Session(builder)
    extensions = active_extensions(builder, session)
    context_files = ContextFiles(builder, session)
    at_start = context_files.load_at_start(extensions)
    subagents = Subagents(builder, session, extensions)
    delegate = subagent.dispatched(builder, subagents)
    command_files = read_commands(builder, session, extensions)
    why_no_skills = delegate.why_tool_is_missing("activate_skill") if delegate else None
    skills = Skills(builder, session, extensions, frozenset(command_files.names), why_no_skills)
    commands = Commands(builder, command_files, skills)
    chat = Chat(builder, session, context_files, delegate.why_tool_is_missing("read_file") if delegate else None)
    builder.model = session.model(delegate.model if delegate else None)
    if builder.probe:
        _fill_probe(builder.probe, session, chat)

    workspace_context = tagged("extension_context", at_start.extensions) + tagged("project_context", at_start.project)
    loaded_context = tagged("loaded_context", workspace_context)
    if delegate:
        builder.parts += subagent.system_parts(builder, session, delegate, at_start, subagents, skills)
        builder.parts += loaded_context
        builder.explain_later(subagent.explain_missing, builder, delegate, skills)
    else:
        builder.parts += system_prompt.instruction(builder, session, at_start, subagents, skills)
        tool_tokens = 3768 if interactive.is_interactive(builder) else 1688
        builder.parts += [placeholder("Tool definitions", tool_tokens), *skills.names_in_tool_schema()]
        builder.parts += tagged("session_context", [_environment(session), *loaded_context])

    if builder.chat_kind.is_compacted:
        _add_summary(builder, skills)
    else:
        if not delegate:
            builder.parts += commands.expand(chat) or chat.message()
        for path in builder.scenario.attachments:
            builder.parts += chat.read(path)
        for name in builder.scenario.skills:
            builder.parts += skills.activate(name)

    skills.record()
    commands.record()
    builder.credit_link_targets()
    checks.schedule(builder, session, has_project_files=bool(at_start.project))
    unread.explain(builder, session)
    builder.explain_later(record_active, builder, extensions)
    builder.explain_later(programs.record, builder, session, extensions, delegate)
    builder.explain_later(dialogs.note, builder, session, subagents, extensions)


def _add_summary(builder: ContextBuilder, skills: Skills) -> None:
    builder.parts.append(main_chat.summary(builder))
    for name in builder.scenario.skills:
        if name not in skills.names:
            builder.unknown_skill(name, skills.names)


def _environment(session: Session) -> Part:
    if session.settings.is_on("context.includeDirectoryTree"):
        return placeholder("Date, system and the start of the folder tree", 137)
    return placeholder("Date and system", 60)


def _fill_probe(probe: CostProbe, session: Session, chat: Chat) -> None:
    probe.reach = tuple(paths.child(folder, "") for folder in session.workspace_folders)
    probe.nested_names = tuple(session.file_names)
    probe.rereads_parent_folders = len(session.workspace_folders) > 1
    probe.follows_links = True
    probe.refuses = chat.cannot_read
    probe.varies_by_folder = session.may_differ_by_folder


AGENT = Agent(
    profile=PROFILE,
    version="0.72.0",
    evidence=Evidence.RECORDED,
    options=(
        interactive.OPTION,
        Option("trusted", "true, false, or stored to trust only what trustedFolders.json does"),
        Option(
            "agents_acknowledged", "false: use only the project agents that the user has already accepted", switch=True
        ),
        Option("extensions", "--extensions: the only extensions that are active, or none", is_list=True),
        Option("include_directories", "--include-directories: additional folders of the workspace", is_list=True),
    ),
    definition_option=None,
    message_hint="@path, or /command or /skill at the start",
    first_file="GEMINI.md",
    assemble=assemble,
    lookup_groups=lookup_groups.ALL,
    models_subagents=True,
    models_compaction=True,
)
AGENTS = (AGENT,)
