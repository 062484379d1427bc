"""Verdicts for the files that Claude Code has not reached: those that wait for a read, and those that never load."""

from whatloads import paths
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Status

_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def explain(builder: ContextBuilder, launch: Launch, instructions: Instructions, skills: Skills) -> None:
    if launch.replaced_config and builder.disk.is_file(path := f"{launch.replaced_config}/CLAUDE.md"):
        builder.set_status(path, Status.IGNORED, "CLAUDE_CONFIG_DIR replaces ~/.claude wholly.")
    bases = {candidate.base for candidate in builder.unread_candidates() if builder.agent.id in candidate.readers}
    below = [folder for folder in sorted(bases - {builder.working_dir}) if paths.is_within(folder, builder.working_dir)]
    instructions.await_reads(below)
    for folder in below:
        skills.await_read(folder)
    builder.credit_link_targets()
    for candidate in builder.unread_candidates():
        if reason := _why_never(builder, candidate):
            builder.set_status(
                candidate.path, Status.IGNORED, reason + builder.sources.who_reads(builder.agent.id, candidate.readers)
            )


def _why_never(builder: ContextBuilder, candidate: Candidate) -> str | None:
    path, base = candidate.path, candidate.base
    name = paths.name(path)
    if builder.agent.id not in candidate.readers:
        if "/.claude/rules/" in path:
            return "only names that end in .md, in lower case, count in a rules folder"
        if "/.claude/skills/" in path:
            return "a skill is skills/<folder>/SKILL.md, in that spelling"
        if name not in _NAMES and name.lower() in map(str.lower, _NAMES):
            return "Claude Code takes names in their exact letter case"
        return None
    if candidate.kind is FileKind.SKILL and paths.relative(path, base).count("/") != 3:
        return "a skill must lie exactly one folder below skills/"
    if not paths.is_within(base, builder.working_dir):
        return (
            None
            if paths.is_within(builder.working_dir, base)
            else "it lies beside the start folder, so no read brings it"
        )
    if paths.parent(base).endswith("/.claude/worktrees"):
        return "the top of a folder in .claude/worktrees is skipped"
    if base != builder.working_dir and candidate.kind in (
        FileKind.COMMAND,
        FileKind.AGENT_DEFINITION,
        FileKind.OUTPUT_STYLE,
    ):
        return "commands, subagents and output styles below the start folder never load"
    return None
