"""Gemini CLI, headless."""

from whatloads import paths
from whatloads.agents.gemini_cli import PROFILE, audit, extensions, ladder, subagents, survey, system
from whatloads.agents.gemini_cli.chat import Chat
from whatloads.agents.gemini_cli.commands import Commands
from whatloads.agents.gemini_cli.memory import Memory
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skills import Skills
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag, tagged
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    session = Session(builder)
    active = extensions.active(builder, session)
    memory = Memory(builder, session)
    at_start = memory.at_start(active)
    skills = Skills(builder, session, active)
    agents = subagents.collect(builder, session, active)
    commands = Commands(builder, session, active)
    chat = Chat(builder, session, memory)
    if builder.probe:
        builder.probe.reach = tuple(paths.child(folder, "") for folder in session.folders)
        builder.probe.nested_names = tuple(session.names)
        builder.probe.rereads_parent_folders = len(session.folders) > 1
        builder.probe.follows_links = True
        builder.probe.refuses = chat.cannot_read
        builder.probe.varies_by_folder = session.may_differ_by_folder

    builder.parts += system.instruction(builder, session, at_start, agents, skills)
    builder.parts += [placeholder("Tool definitions", 1688), *skills.names_in_schema()]

    builder.parts += [tag("<session_context>\n"), placeholder("Date, system and the start of the folder tree", 137)]
    loaded = tagged("extension_context", at_start.extensions)
    loaded += tagged("project_context", at_start.project)
    builder.parts += [*tagged("loaded_context", loaded), tag("</session_context>\n")]

    builder.parts += commands.expand(chat, skills.names) or chat.message()
    for path in builder.scenario.attachments:
        builder.parts += chat.read(path)
    for name in builder.scenario.skills:
        builder.parts += skills.activate(name)

    skills.record()
    commands.record()
    builder.credit_link_targets()
    if builder.audit:
        audit.report_all(builder, session, has_context=bool(at_start.project))
    survey.explain(builder, session)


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
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
