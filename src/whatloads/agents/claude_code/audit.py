"""The flaws of a project for Claude Code, found from what its passes over the files met."""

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
from whatloads.engine.builder import ContextBuilder


def report_all(builder: ContextBuilder, launch: Launch, instructions: Instructions, skills: Skills) -> None:
    trail = instructions.trail
    missed = audit_imports.report_all(builder, trail)
    audit_bridges.report_all(builder, trail, instructions.exclusions, missed)
    audit_files.report_all(builder, launch, trail, instructions.exclusions)
    audit_rules.report_all(builder, trail)
    audit_definitions.report_all(builder, launch, skills, instructions)
    audit_settings.report_all(builder, launch, trail)
