"""Where Cursor reads. `agent.py` builds its prompt."""

from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PROFILE = Profile(
    id="cursor",
    name="Cursor",
    heading=("Cursor", ""),
    dot_folder=".cursor",
    sources=(
        Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.WORKING_DIR | Root.NESTED, Ownership.SHARED),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.md", Root.WORKING_DIR | Root.NESTED),
        Source(FileKind.INSTRUCTIONS, ".cursorrules", Root.WORKING_DIR, Ownership.OWNED),
        Source(FileKind.RULE, ".cursor/rules/**/*.mdc", Root.WORKING_DIR | Root.NESTED | Root.HOME, Ownership.OWNED),
        Source(FileKind.SKILL, ".agents/skills/**/SKILL.md", Root.WORKING_DIR | Root.NESTED | Root.HOME),
        Source(
            FileKind.SKILL, ".cursor/skills/**/SKILL.md", Root.WORKING_DIR | Root.NESTED | Root.HOME, Ownership.OWNED
        ),
        Source(FileKind.SKILL, ".claude/skills/**/SKILL.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.SKILL, ".codex/skills/**/SKILL.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".cursor/agents/*.md", Root.WORKING_DIR | Root.HOME, Ownership.OWNED),
        Source(FileKind.AGENT_DEFINITION, ".claude/agents/*.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".codex/agents/*.md", Root.WORKING_DIR | Root.HOME, Ownership.OWNED),
    ),
)
PROFILES = (PROFILE,)
