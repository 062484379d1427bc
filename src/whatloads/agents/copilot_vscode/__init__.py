"""Where Copilot in VS Code reads. `agent.py` builds its prompt."""

from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PROFILE = Profile(
    id="copilot-vscode",
    name="Copilot in VS Code",
    heading=("Copilot", "VSCode"),
    dot_folder=".github",
    sources=(
        Source(
            FileKind.INSTRUCTIONS, ".github/copilot-instructions.md", Root.WORKING_DIR, Ownership.OWNED, any_case=True
        ),
        Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.WORKING_DIR, Ownership.SHARED, any_case=True),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.md", Root.WORKING_DIR, any_case=True),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.local.md", Root.WORKING_DIR, any_case=True),
        Source(FileKind.INSTRUCTIONS, ".claude/CLAUDE.md", Root.WORKING_DIR | Root.HOME, any_case=True),
        Source(FileKind.INSTRUCTIONS, ".copilot/copilot-instructions.md", Root.HOME),
        Source(FileKind.RULE, ".github/instructions/**/*.instructions.md", Root.WORKING_DIR, Ownership.OWNED),
        Source(FileKind.RULE, ".claude/rules/**/*.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.RULE, ".copilot/instructions/**/*.instructions.md", Root.HOME),
        Source(FileKind.RULE, ".config/Code/User/prompts/**/*.instructions.md", Root.HOME),
        Source(FileKind.SKILL, ".github/skills/*/SKILL.md", Root.WORKING_DIR, Ownership.OWNED),
        Source(FileKind.SKILL, ".agents/skills/*/SKILL.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.SKILL, ".claude/skills/*/SKILL.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.SKILL, ".copilot/skills/*/SKILL.md", Root.HOME),
        Source(
            FileKind.COMMAND, ".github/prompts/*.prompt.md", Root.WORKING_DIR, Ownership.OWNED, claims_subfolders=True
        ),
        Source(FileKind.COMMAND, ".config/Code/User/prompts/*.prompt.md", Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".github/agents/*.md", Root.WORKING_DIR, Ownership.OWNED),
        Source(FileKind.AGENT_DEFINITION, ".claude/agents/*.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".copilot/agents/*.md", Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".config/Code/User/prompts/*.{agent,chatmode}.md", Root.HOME),
        Source(FileKind.SETTINGS, ".vscode/settings.json", Root.WORKING_DIR),
        Source(FileKind.SETTINGS, ".config/Code/User/settings.json", Root.HOME),
    ),
)
PROFILES = (PROFILE,)
