"""Where Claude Code reads. `agent.py` builds its prompt."""

from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PROFILE = Profile(
    id="claude-code",
    name="Claude Code",
    heading=("Claude", "Code"),
    dot_folder=".claude",
    sources=(
        Source(FileKind.INSTRUCTIONS, "CLAUDE.md", Root.PROJECT, Ownership.OWNED),
        Source(FileKind.INSTRUCTIONS, ".claude/CLAUDE.md", Root.PROJECT | Root.HOME, Ownership.OWNED),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.local.md", Root.PROJECT, Ownership.OWNED),
        Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.PROJECT, Ownership.SHARED),
        Source(FileKind.INSTRUCTIONS, ".claude/AGENTS.md", Root.PROJECT, Ownership.OWNED),
        Source(FileKind.RULE, ".claude/rules/**/*.md", Root.PROJECT | Root.HOME, Ownership.OWNED),
        Source(FileKind.SKILL, ".claude/skills/*/SKILL.md", Root.PROJECT | Root.HOME, Ownership.OWNED),
        Source(FileKind.COMMAND, ".claude/commands/**/*.md", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(FileKind.AGENT_DEFINITION, ".claude/agents/**/*.md", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(FileKind.OUTPUT_STYLE, ".claude/output-styles/**/*.md", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(FileKind.INSTRUCTIONS, ".claude/projects/*/memory/MEMORY.md", Root.HOME),
        Source(FileKind.SETTINGS, ".claude/settings{,.local}.json", Root.UPWARD | Root.HOME),
        Source(FileKind.INSTRUCTIONS, "etc/claude-code/CLAUDE.md", Root.SYSTEM),
        Source(FileKind.RULE, "etc/claude-code/.claude/rules/**/*.md", Root.SYSTEM),
        Source(FileKind.SKILL, "etc/claude-code/.claude/skills/*/SKILL.md", Root.SYSTEM),
        Source(FileKind.COMMAND, "etc/claude-code/.claude/commands/**/*.md", Root.SYSTEM),
        Source(FileKind.AGENT_DEFINITION, "etc/claude-code/.claude/agents/**/*.md", Root.SYSTEM),
        Source(FileKind.SETTINGS, "etc/claude-code/managed-settings.json", Root.SYSTEM),
    ),
)
PROFILES = (PROFILE,)
