"""Finds the problems that take a search of their own. They are looked for once the prompt is whole."""

from whatloads.agents.claude_code.checks import agents_md, files, imports, rules, settings, skills
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine.builder import ContextBuilder


def run(builder: ContextBuilder, launch: Launch, instructions: Instructions, known_skills: Skills) -> None:
    log = instructions.log()
    missed_by_imports = imports.check(builder, launch, log)
    agents_md.check(builder, launch, log, missed_by_imports)
    files.check(builder, launch, log)
    rules.check(builder, log)
    skills.check(builder, launch, known_skills, instructions)
    settings.check(builder, launch, log)
