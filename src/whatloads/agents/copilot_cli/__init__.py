"""Where Copilot CLI reads. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

COPILOT_INSTRUCTIONS = Source(
    FileKind.INSTRUCTIONS, ".github/copilot-instructions.md", Root.PROJECT, Ownership.OWNED, any_case=True
)
AGENTS_MD = Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.PROJECT, Ownership.SHARED, any_case=True)
CLAUDE_MD = Source(FileKind.INSTRUCTIONS, "CLAUDE.md", Root.PROJECT, any_case=True)
DOT_CLAUDE_MD = Source(FileKind.INSTRUCTIONS, ".claude/CLAUDE.md", Root.PROJECT, any_case=True)
GEMINI_MD = Source(FileKind.INSTRUCTIONS, "GEMINI.md", Root.PROJECT, any_case=True)
MAIN_FILES = (COPILOT_INSTRUCTIONS, AGENTS_MD, CLAUDE_MD, DOT_CLAUDE_MD, GEMINI_MD)
USER_INSTRUCTIONS = Source(FileKind.INSTRUCTIONS, ".copilot/copilot-instructions.md", Root.HOME)

GITHUB_RULES = Source(
    FileKind.RULE, ".github/instructions/**/*.instructions.md", Root.PROJECT, Ownership.OWNED, any_case=True
)
CLAUDE_RULES = Source(FileKind.RULE, ".claude/rules/**/*.md", Root.PROJECT, any_case=True)
PROJECT_RULES = (GITHUB_RULES, CLAUDE_RULES)
USER_RULES = Source(FileKind.RULE, ".copilot/instructions/**/*.instructions.md", Root.HOME)

GITHUB_SKILLS = Source(FileKind.SKILL, ".github/skills/**/SKILL.md", Root.UPWARD, Ownership.OWNED)
SHARED_SKILLS = Source(FileKind.SKILL, ".agents/skills/**/SKILL.md", Root.UPWARD | Root.HOME)
PROJECT_SKILLS = (GITHUB_SKILLS, SHARED_SKILLS, Source(FileKind.SKILL, ".claude/skills/**/SKILL.md", Root.UPWARD))
USER_SKILLS = Source(FileKind.SKILL, ".copilot/skills/**/SKILL.md", Root.HOME)
COMMANDS = Source(FileKind.COMMAND, ".claude/commands/*.md", Root.UPWARD)

GITHUB_AGENTS = Source(FileKind.AGENT_DEFINITION, ".github/agents/**/*.md", Root.UPWARD, Ownership.OWNED)
PROJECT_AGENTS = (GITHUB_AGENTS, Source(FileKind.AGENT_DEFINITION, ".claude/agents/**/*.md", Root.UPWARD))
USER_AGENTS = Source(FileKind.AGENT_DEFINITION, ".copilot/agents/**/*.md", Root.HOME)

USER_SETTINGS = Source(FileKind.SETTINGS, ".copilot/settings.json", Root.HOME)
USER_STATE = Source(FileKind.SETTINGS, ".copilot/config.json", Root.HOME)
PROJECT_SETTINGS = (
    Source(FileKind.SETTINGS, ".github/copilot/settings.json", Root.UPWARD),
    Source(FileKind.SETTINGS, ".github/copilot/settings.local.json", Root.UPWARD),
)
CLAUDE_SETTINGS = Source(FileKind.SETTINGS, ".claude/settings.json", Root.UPWARD)

PROFILE = Profile(
    id="copilot-cli",
    name="Copilot CLI",
    heading=("Copilot", "CLI"),
    dot_folder=".github",
    sources=(
        *MAIN_FILES,
        USER_INSTRUCTIONS,
        *PROJECT_RULES,
        USER_RULES,
        *PROJECT_SKILLS,
        USER_SKILLS,
        COMMANDS,
        *PROJECT_AGENTS,
        USER_AGENTS,
        USER_SETTINGS,
        USER_STATE,
        *PROJECT_SETTINGS,
        CLAUDE_SETTINGS,
    ),
    keys=Keys(
        patterns=("applyTo", "paths"),
        front_matter=(
            "name",
            "description",
            "tools",
            "disable-model-invocation",
            "user-invocable",
            "excludeAgent",
            "skills",
        ),
        settings=("disabledSkills", "skillDirectories", "name", "skills", "rules"),
    ),
)
PROFILES = (PROFILE,)
