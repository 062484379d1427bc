"""Builds the prompt that Gemini CLI sends when it runs headless."""

from whatloads import paths
from whatloads.agents.gemini_cli import PROFILE, checks, lookup_groups, system_prompt, unread
from whatloads.agents.gemini_cli.agent_definitions import Subagents
from whatloads.agents.gemini_cli.chat import Chat
from whatloads.agents.gemini_cli.commands import Commands
from whatloads.agents.gemini_cli.context_files import ContextFiles
from whatloads.agents.gemini_cli.extensions import active_extensions
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skills import Skills
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag, tagged
from whatloads.engine.cost_probe import CostProbe
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    session = Session(builder)
    extensions = active_extensions(builder, session)
    context_files = ContextFiles(builder, session)
    at_start = context_files.load_at_start(extensions)
    skills = Skills(builder, session, extensions)
    subagents = Subagents(builder, session, extensions)
    commands = Commands(builder, session, extensions)
    chat = Chat(builder, session, context_files)
    if builder.probe:
        _fill_probe(builder.probe, session, chat)

    builder.parts += system_prompt.instruction(builder, session, at_start, subagents, skills)
    builder.parts += [placeholder("Tool definitions", 1688), *skills.names_in_tool_schema()]

    builder.parts += [tag("<session_context>\n"), placeholder("Date, system and the start of the folder tree", 137)]
    loaded = tagged("extension_context", at_start.extensions) + tagged("project_context", at_start.project)
    builder.parts += [*tagged("loaded_context", loaded), tag("</session_context>\n")]

    builder.parts += commands.expand(chat, skills.names) or chat.message()
    for path in builder.scenario.attachments:
        builder.parts += chat.read(path)
    for name in builder.scenario.skills:
        builder.parts += skills.activate(name)

    skills.record()
    commands.record()
    builder.credit_link_targets()
    checks.schedule(builder, session, has_project_files=bool(at_start.project))
    unread.explain(builder, session)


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
        Option("trusted", "true (the default), false, or stored to let trustedFolders.json decide"),
        Option("agents_acknowledged", "false: only project agents with a stored acceptance count", switch=True),
        Option("extensions", "--extensions: the only extensions that are active, or none", is_list=True),
        Option("include_directories", "--include-directories: further folders of the workspace", is_list=True),
    ),
    definition_option=None,
    message_hint="@path, or /command at the start",
    first_file="GEMINI.md",
    assemble=assemble,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
