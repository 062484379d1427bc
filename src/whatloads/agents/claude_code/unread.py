"""Gives a status to the files that Claude Code has not reached. Some wait for a read, and the rest never load."""

from whatloads import paths
from whatloads.agents.claude_code import CLAUDE_MD
from whatloads.agents.claude_code.instructions import Instructions, is_worktree
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.unread import mark_ignored
from whatloads.model import Status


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
        why = _why_out_of_reach(candidate.base, working_dir) if agent_id in candidate.readers else None
        mark_ignored(builder, candidate, why)


def _why_out_of_reach(base: str, working_dir: str) -> str | None:
    if not paths.is_within(base, working_dir):
        is_above = paths.is_within(working_dir, base)
        return None if is_above else "it lies beside the working directory, so no read loads it"
    if is_worktree(base):
        return "the top of a folder in .claude/worktrees is skipped"
    return None
