"""Where Codex reads. `agent.py` builds its prompt."""

from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PROFILE = Profile(
    id="codex",
    name="Codex",
    heading=("Codex", ""),
    dot_folder=".codex",
    sources=(
        Source(FileKind.INSTRUCTIONS, "AGENTS.override.md", Root.UPWARD, Ownership.OWNED),
        Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.UPWARD, Ownership.SHARED),
        Source(FileKind.INSTRUCTIONS, ".codex/AGENTS{,.override}.md", Root.HOME),
        Source(FileKind.SKILL, ".codex/skills/**/SKILL.md", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(FileKind.SKILL, ".agents/skills/**/SKILL.md", Root.UPWARD | Root.HOME),
        Source(FileKind.SKILL, "etc/codex/skills/**/SKILL.md", Root.SYSTEM),
        Source(FileKind.AGENT_DEFINITION, ".codex/agents/**/*.toml", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(FileKind.SETTINGS, ".codex/config.toml", Root.UPWARD | Root.HOME),
    ),
)
PROFILES = (PROFILE,)
