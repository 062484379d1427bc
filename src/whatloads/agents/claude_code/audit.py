"""The flaws of a project for Claude Code, found from what its passes over the files met."""

from whatloads.agents.assembly import Assembly
from whatloads.agents.claude_code import (
    audit_bridges,
    audit_definitions,
    audit_files,
    audit_imports,
    audit_rules,
    audit_settings,
)
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skills import Skills


def flag_all(a: Assembly, launch: Launch, instructions: Instructions, skills: Skills) -> None:
    trail = instructions.trail
    missed = audit_imports.flag_all(a, trail)
    audit_bridges.flag_all(a, trail, instructions.exclusions, missed)
    audit_files.flag_all(a, launch, trail, instructions.exclusions)
    audit_rules.flag_all(a, trail)
    audit_definitions.flag_all(a, launch, skills, instructions)
    audit_settings.flag_all(a, launch, trail)
