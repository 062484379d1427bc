"""The flaws of a project for Claude Code, found from what its passes over the files met."""

from whatloads.agents.assembly import Assembly
from whatloads.agents.claude_code.audit import bridges, definitions, files, imports, rules, settings
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skills import Skills


def flag_all(a: Assembly, launch: Launch, instructions: Instructions, skills: Skills) -> None:
    trail = instructions.trail
    missed = imports.flag_all(a, trail)
    bridges.flag_all(a, trail, instructions.exclusions, missed)
    files.flag_all(a, launch, trail, instructions.exclusions)
    rules.flag_all(a, trail)
    definitions.flag_all(a, launch, skills, instructions)
    settings.flag_all(a, launch, trail)
