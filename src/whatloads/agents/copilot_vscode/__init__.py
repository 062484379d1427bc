"""Where Copilot in VS Code reads. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

USER_DATA = ".config/Code/User"
"""The folder of the user's VS Code profile on Linux. `settings.py` knows the other systems."""
PLUGINS = ".copilot/installed-plugins"
"""Copilot CLI installs each plugin in `<market>/<name>` below this folder."""
WORKSPACE_SETTINGS = Source(FileKind.SETTINGS, ".vscode/settings.json")
WORKSPACE_FILE = Source(FileKind.SOLUTION, "*.code-workspace", Root.PROJECT)

# The code searches the sources of each kind and root in this order.
PROFILE = Profile(
    id="copilot-vscode",
    name="Copilot in VS Code",
    heading=("Copilot", "VSCode"),
    dot_folder=".github",
    sources=(
        Source(FileKind.INSTRUCTIONS, ".github/copilot-instructions.md", ownership=Ownership.OWNED, any_case=True),
        Source(FileKind.INSTRUCTIONS, "AGENTS.md", ownership=Ownership.SHARED, any_case=True),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.md", any_case=True),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.local.md", any_case=True),
        Source(FileKind.INSTRUCTIONS, ".copilot/copilot-instructions.md", Root.HOME, any_case=True),
        Source(FileKind.INSTRUCTIONS, ".claude/CLAUDE.md", Root.WORKING_DIR | Root.HOME, any_case=True),
        Source(FileKind.RULE, ".github/instructions/**/*.instructions.md", ownership=Ownership.OWNED),
        Source(FileKind.RULE, ".copilot/instructions/**/*.instructions.md", Root.HOME),
        Source(FileKind.RULE, ".claude/rules/**/*.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.RULE, f"{USER_DATA}/prompts/**/*.instructions.md", Root.HOME),
        Source(FileKind.RULE, f"{PLUGINS}/*/*/rules/*.{{md,mdc}}", Root.HOME),
        Source(FileKind.SKILL, ".agents/skills/*/SKILL.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.SKILL, ".github/skills/*/SKILL.md", ownership=Ownership.OWNED),
        Source(FileKind.SKILL, ".copilot/skills/*/SKILL.md", Root.HOME),
        Source(FileKind.SKILL, ".claude/skills/*/SKILL.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.SKILL, f"{PLUGINS}/*/*/skills/*/SKILL.md", Root.HOME),
        Source(FileKind.COMMAND, ".github/prompts/*.prompt.md", ownership=Ownership.OWNED, claims_subfolders=True),
        Source(FileKind.COMMAND, f"{USER_DATA}/prompts/*.prompt.md", Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".github/agents/*.md", ownership=Ownership.OWNED),
        Source(FileKind.AGENT_DEFINITION, ".copilot/agents/*.md", Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".claude/agents/*.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.AGENT_DEFINITION, f"{USER_DATA}/prompts/*.{{agent,chatmode}}.md", Root.HOME),
        Source(FileKind.AGENT_DEFINITION, f"{PLUGINS}/*/*/agents/*.md", Root.HOME),
        Source(FileKind.SETTINGS, f"{USER_DATA}/settings.json", Root.HOME),
        WORKSPACE_SETTINGS,
        WORKSPACE_FILE,
    ),
    keys=Keys(
        patterns=("applyTo", "paths"),
        front_matter=("name", "description", "tools", "mode", "model", "disable-model-invocation", "user-invocable"),
        settings=(
            "chat.useClaudeMdFile",
            "chat.useAgentsMdFile",
            "chat.useNestedAgentsMdFiles",
            "chat.instructionsFilesLocations",
            "chat.agentSkillsLocations",
            "chat.agentFilesLocations",
            "chat.useAgentSkills",
            "chat.includeApplyingInstructions",
            "chat.includeReferencedInstructions",
            "chat.promptFilesLocations",
            "github.copilot.chat.codeGeneration.useInstructionFiles",
            "name",
            "skills",
            "rules",
        ),
    ),
)
PROFILES = (PROFILE,)
