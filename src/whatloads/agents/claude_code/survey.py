"""Verdicts for the files that Claude Code has not reached: those that wait for a read, and those that never load."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skills import Skills
from whatloads.agents.places import Candidate, who_reads
from whatloads.model import Status

_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def explain(a: Assembly, launch: Launch, instructions: Instructions, skills: Skills) -> None:
    if launch.replaced_config and a.disk.is_file(path := f"{launch.replaced_config}/CLAUDE.md"):
        a.judge(path, Status.IGNORED, "CLAUDE_CONFIG_DIR replaces ~/.claude wholly.")
    bases = {candidate.base for candidate in a.unjudged() if a.agent.id in candidate.place.readers}
    below = [folder for folder in sorted(bases - {a.start}) if paths.is_within(folder, a.start)]
    instructions.await_reads(below)
    for folder in below:
        skills.await_read(folder)
    a.credit_link_targets()
    for candidate in a.unjudged():
        if reason := _why_never(a, candidate):
            a.judge(candidate.path, Status.IGNORED, reason + who_reads(a.agent.id, candidate.place.readers))


def _why_never(a: Assembly, candidate: Candidate) -> str | None:
    path, place, base = candidate
    name = paths.name(path)
    if a.agent.id not in place.readers:
        if "/.claude/rules/" in path:
            return "only names that end in .md, in lower case, count in a rules folder"
        if "/.claude/skills/" in path:
            return "a skill is skills/<folder>/SKILL.md, in that spelling"
        if name not in _NAMES and name.lower() in map(str.lower, _NAMES):
            return "Claude Code takes names in their exact letter case"
        return None
    if place.kind == "skill" and paths.relative(path, base).count("/") != 3:
        return "a skill must lie exactly one folder below skills/"
    if not paths.is_within(base, a.start):
        return None if paths.is_within(a.start, base) else "it lies beside the start folder, so no read brings it"
    if paths.parent(base).endswith("/.claude/worktrees"):
        return "the top of a folder in .claude/worktrees is skipped"
    if base != a.start and place.kind in ("command", "persona", "style"):
        return "commands, subagents and output styles below the start folder never load"
    return None
