"""Where Claude Code reads. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

CLAUDE_MD = Source(FileKind.INSTRUCTIONS, "CLAUDE.md", Root.PROJECT, Ownership.OWNED)
DOT_CLAUDE_MD = Source(FileKind.INSTRUCTIONS, ".claude/CLAUDE.md", Root.PROJECT | Root.HOME, Ownership.OWNED)
LOCAL_CLAUDE_MD = Source(FileKind.INSTRUCTIONS, "CLAUDE.local.md", Root.PROJECT, Ownership.OWNED)
AGENTS_MD = Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.PROJECT, Ownership.SHARED)
DOT_AGENTS_MD = Source(FileKind.INSTRUCTIONS, ".claude/AGENTS.md", Root.PROJECT, Ownership.OWNED)
RULES = Source(FileKind.RULE, ".claude/rules/**/*.md", Root.PROJECT | Root.HOME, Ownership.OWNED)
SKILLS = Source(FileKind.SKILL, ".claude/skills/*/SKILL.md", Root.PROJECT | Root.HOME, Ownership.OWNED)
COMMANDS = Source(FileKind.COMMAND, ".claude/commands/**/*.md", Root.UPWARD | Root.HOME, Ownership.OWNED)
SUBAGENTS = Source(FileKind.AGENT_DEFINITION, ".claude/agents/**/*.md", Root.UPWARD | Root.HOME, Ownership.OWNED)
OUTPUT_STYLES = Source(FileKind.OUTPUT_STYLE, ".claude/output-styles/**/*.md", Root.UPWARD | Root.HOME, Ownership.OWNED)

INSTRUCTION_FILE_NAMES = (CLAUDE_MD.pattern, LOCAL_CLAUDE_MD.pattern, AGENTS_MD.pattern)
MANAGED_FOLDER = "etc/claude-code"
"""Where an organization puts its files on Linux."""

PROFILE = Profile(
    id="claude-code",
    name="Claude Code",
    heading=("Claude", "Code"),
    dot_folder=".claude",
    sources=(
        CLAUDE_MD,
        DOT_CLAUDE_MD,
        LOCAL_CLAUDE_MD,
        AGENTS_MD,
        DOT_AGENTS_MD,
        RULES,
        SKILLS,
        COMMANDS,
        SUBAGENTS,
        OUTPUT_STYLES,
        Source(FileKind.INSTRUCTIONS, ".claude/projects/*/memory/MEMORY.md", Root.HOME),
        Source(FileKind.SETTINGS, ".claude/settings{,.local}.json", Root.UPWARD | Root.HOME),
        *(
            Source(source.kind, f"{MANAGED_FOLDER}/{source.pattern}", Root.SYSTEM)
            for source in (CLAUDE_MD, RULES, SKILLS, COMMANDS, SUBAGENTS)
        ),
        Source(FileKind.SETTINGS, f"{MANAGED_FOLDER}/managed-settings.json", Root.SYSTEM),
        Source(FileKind.SETTINGS, f"{MANAGED_FOLDER}/managed-settings.d/*.json", Root.SYSTEM),
    ),
    keys=Keys(
        patterns=("paths",),
        front_matter=(
            "name",
            "description",
            "tools",
            "when_to_use",
            "disable-model-invocation",
            "user-invocable",
            "disallowedTools",
            "omitClaudeMd",
            "skills",
        ),
        settings=(
            "claudeMdExcludes",
            "permissions",
            "deny",
            "outputStyle",
            "skillOverrides",
            "autoMemoryEnabled",
            "name",
            "skills",
        ),
    ),
)
PROFILES = (PROFILE,)
