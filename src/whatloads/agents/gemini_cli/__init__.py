"""Gemini CLI, headless."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.gemini_cli import audit, extensions, ladder, subagents, survey, system
from whatloads.agents.gemini_cli.chat import Chat
from whatloads.agents.gemini_cli.commands import Commands
from whatloads.agents.gemini_cli.memory import Memory
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skills import Skills
from whatloads.agents.spec import Agent, Option
from whatloads.agents.vendor_parts import placeholder, tag, tagged
from whatloads.model import Evidence


def assemble(a: Assembly) -> None:
    session = Session(a)
    active = extensions.active(a, session)
    memory = Memory(a, session)
    at_start = memory.at_start(active)
    skills = Skills(a, session, active)
    agents = subagents.collect(a, session, active)
    commands = Commands(a, session, active)
    chat = Chat(a, session, memory)
    if a.probe:
        a.probe.reach = tuple(paths.child(folder, "") for folder in session.folders)
        a.probe.nested_names = tuple(session.names)
        a.probe.rereads_parent_folders = len(session.folders) > 1
        a.probe.follows_links = True
        a.probe.refuses = chat.cannot_read
        a.probe.varies_by_folder = session.may_differ_by_folder

    a.parts += system.instruction(a, session, at_start, agents, skills)
    a.parts += [placeholder("Tool definitions", 1688), *skills.names_in_schema()]

    a.parts += [tag("<session_context>\n"), placeholder("Date, system and the start of the folder tree", 137)]
    loaded = tagged("extension_context", at_start.extensions)
    loaded += tagged("project_context", at_start.project)
    a.parts += [*tagged("loaded_context", loaded), tag("</session_context>\n")]

    a.parts += commands.expand(chat, skills.names) or chat.message()
    for path in a.situation.attachments:
        a.parts += chat.read(path)
    for name in a.situation.skills:
        a.parts += skills.activate(name)

    skills.record()
    commands.record()
    a.credit_link_targets()
    if a.audit:
        audit.flag_all(a, session, has_context=bool(at_start.project))
    survey.explain(a, session)


AGENT = Agent(
    id="gemini-cli",
    version="0.72.0",
    evidence=Evidence.RECORDED,
    options=(
        Option("trusted", "true (the default), false, or stored to let trustedFolders.json decide"),
        Option("agents_acknowledged", "false: only project agents with a stored acceptance count", switch=True),
        Option("extensions", "--extensions: the only extensions that are active, or none", is_list=True),
        Option("include_directories", "--include-directories: further folders of the workspace", is_list=True),
    ),
    persona_key=None,
    message_hint="@path, or /command at the start",
    first_file="GEMINI.md",
    assemble=assemble,
    steps=ladder.STEPS,
)
