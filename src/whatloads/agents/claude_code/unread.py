"""Gives a status to the files that Claude Code has not reached. Some wait for a read, and the rest never load."""

from whatloads import paths
from whatloads.agents.claude_code import CLAUDE_MD, INSTRUCTION_FILE_NAMES, RULES, SKILLS
from whatloads.agents.claude_code.instructions import Instructions, is_worktree
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Status

_NEVER_NESTED = (FileKind.COMMAND, FileKind.AGENT_DEFINITION, FileKind.OUTPUT_STYLE)


def explain(builder: ContextBuilder, launch: Launch, instructions: Instructions, skills: Skills) -> None:
    agent_id, working_dir = builder.agent.id, builder.working_dir
    if launch.replaced_config_dir:
        path = paths.child(launch.replaced_config_dir, CLAUDE_MD.pattern)
        if builder.disk.is_file(path):
            builder.set_status(path, Status.IGNORED, "CLAUDE_CONFIG_DIR replaces ~/.claude wholly.")
    bases = {candidate.base for candidate in builder.unread_candidates() if agent_id in candidate.readers}
    below = [folder for folder in sorted(bases - {working_dir}) if paths.is_within(folder, working_dir)]
    instructions.preview(below)
    for folder in below:
        skills.preview(folder)
    builder.credit_link_targets()
    for candidate in builder.unread_candidates():
        reason = (
            _why_out_of_reach(candidate, working_dir)
            if agent_id in candidate.readers
            else _why_misnamed(candidate.path)
        )
        if reason:
            builder.set_status(
                candidate.path, Status.IGNORED, reason + builder.sources.who_reads(agent_id, candidate.readers)
            )


def _why_misnamed(path: str) -> str | None:
    name = paths.name(path)
    if f"/{RULES.folder}/" in path:
        return "only names that end in .md, in lower case, count in a rules folder"
    if f"/{SKILLS.folder}/" in path:
        return "a skill is skills/<folder>/SKILL.md, in that spelling"
    if name not in INSTRUCTION_FILE_NAMES and name.lower() in map(str.lower, INSTRUCTION_FILE_NAMES):
        return "Claude Code takes names in their exact letter case"
    return None


def _why_out_of_reach(candidate: Candidate, working_dir: str) -> str | None:
    base = candidate.base
    if candidate.kind is FileKind.SKILL and paths.relative(candidate.path, base).count("/") != SKILLS.pattern.count(
        "/"
    ):
        return "a skill must lie exactly one folder below skills/"
    if not paths.is_within(base, working_dir):
        is_above = paths.is_within(working_dir, base)
        return None if is_above else "it lies beside the working directory, so no read loads it"
    if is_worktree(base):
        return "the top of a folder in .claude/worktrees is skipped"
    if base != working_dir and candidate.kind in _NEVER_NESTED:
        return "commands, subagents and output styles below the working directory never load"
    return None
