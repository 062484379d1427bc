"""Finds the problems that take a search of their own. They are looked for once the prompt is whole."""

from whatloads.agents.claude_code.agent_definitions import Subagents
from whatloads.agents.claude_code.chat import Chat
from whatloads.agents.claude_code.checks import agents_md, files, imports, plugins, rules, settings, skills


def run(chat: Chat, subagents: Subagents) -> None:
    builder, launch, instructions = chat.builder, chat.launch, chat.instructions
    log = instructions.log()
    missed_by_imports = imports.check(builder, launch, log)
    agents_md.check(builder, launch, log, missed_by_imports)
    files.check(builder, launch, log)
    rules.check(builder, log)
    skills.check(builder, launch, chat.skills, instructions)
    skills.check_preloads(builder, chat.skills, subagents.catalog.winners)
    plugins.check(builder, launch, chat.skills)
    settings.check(builder, launch, log)
