"""Where PraisonAI reads. `agent.py` builds its prompt."""

from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PROFILE = Profile(
    id="praisonai",
    name="PraisonAI",
    heading=("Prai-", "sonAI"),
    dot_folder=".praisonai",
    sources=(
        Source(FileKind.INSTRUCTIONS, "PRAISON{,.local}.md", Root.UPWARD, Ownership.OWNED),
        Source(FileKind.INSTRUCTIONS, "{AGENTS,agents}.md", Root.UPWARD),
        Source(FileKind.INSTRUCTIONS, ".agents/AGENTS.md", Root.UPWARD),
        Source(FileKind.INSTRUCTIONS, "CLAUDE{,.local}.md", Root.UPWARD),
        Source(FileKind.INSTRUCTIONS, "GEMINI.md", Root.UPWARD),
        Source(FileKind.INSTRUCTIONS, ".cursorrules", Root.UPWARD),
        Source(FileKind.INSTRUCTIONS, ".windsurfrules", Root.UPWARD),
        Source(FileKind.RULE, ".praisonai/rules/*.{md,mdc,txt}", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(FileKind.RULE, ".claude/rules/*.{md,mdc,txt}", Root.UPWARD),
        Source(FileKind.RULE, ".cursor/rules/*.{md,mdc,txt}", Root.UPWARD),
        Source(FileKind.RULE, ".windsurf/rules/*.{md,mdc,txt}", Root.UPWARD),
        Source(FileKind.SETTINGS, ".praisonai/config.{yaml,yml}", Root.UPWARD | Root.HOME),
        Source(FileKind.SETTINGS, "{praisonai,praison}.{yaml,yml}", Root.UPWARD),
        Source(FileKind.SETTINGS, ".praison/config.toml", Root.HOME),
    ),
)
PROFILES = (PROFILE,)
