"""Where Copilot CLI reads. `agent.py` builds its prompt."""

from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PROFILE = Profile(
    id="copilot-cli",
    name="Copilot CLI",
    heading=("Copilot", "CLI"),
    dot_folder=".github",
    sources=(
        Source(FileKind.INSTRUCTIONS, ".github/copilot-instructions.md", Root.PROJECT, Ownership.OWNED, any_case=True),
        Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.PROJECT, Ownership.SHARED, any_case=True),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.md", Root.PROJECT, any_case=True),
        Source(FileKind.INSTRUCTIONS, ".claude/CLAUDE.md", Root.PROJECT, any_case=True),
        Source(FileKind.INSTRUCTIONS, "GEMINI.md", Root.PROJECT, any_case=True),
        Source(FileKind.INSTRUCTIONS, ".copilot/copilot-instructions.md", Root.HOME),
        Source(
            FileKind.RULE, ".github/instructions/**/*.instructions.md", Root.PROJECT, Ownership.OWNED, any_case=True
        ),
        Source(FileKind.RULE, ".claude/rules/**/*.md", Root.PROJECT),
        Source(FileKind.RULE, ".copilot/instructions/**/*.instructions.md", Root.HOME),
        Source(FileKind.SKILL, ".github/skills/**/SKILL.md", Root.UPWARD, Ownership.OWNED),
        Source(FileKind.SKILL, ".agents/skills/**/SKILL.md", Root.UPWARD | Root.HOME),
        Source(FileKind.SKILL, ".claude/skills/**/SKILL.md", Root.UPWARD),
        Source(FileKind.SKILL, ".copilot/skills/**/SKILL.md", Root.HOME),
        Source(FileKind.COMMAND, ".claude/commands/*.md", Root.UPWARD),
        Source(FileKind.AGENT_DEFINITION, ".github/agents/**/*.md", Root.UPWARD, Ownership.OWNED),
        Source(FileKind.AGENT_DEFINITION, ".claude/agents/**/*.md", Root.UPWARD),
        Source(FileKind.AGENT_DEFINITION, ".copilot/agents/**/*.md", Root.HOME),
        Source(FileKind.SETTINGS, ".copilot/settings.json", Root.HOME),
    ),
)
PROFILES = (PROFILE,)
