"""Where OpenCode reads. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PERSONAL_CLAUDE_MD = Source(FileKind.INSTRUCTIONS, ".claude/CLAUDE.md", Root.HOME)
CLAUDE_SKILLS = Source(FileKind.SKILL, ".claude/skills/**/SKILL.md", Root.UPWARD | Root.HOME)
AGENTS_SKILLS = Source(FileKind.SKILL, ".agents/skills/**/SKILL.md", Root.UPWARD | Root.HOME)

# Environment variables can move `.config/opencode` and add another folder like it; see `layout.py`.
PROFILE = Profile(
    id="opencode",
    name="OpenCode",
    heading=("Open", "Code"),
    dot_folder=".opencode",
    sources=(
        Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.PROJECT, Ownership.SHARED),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.md", Root.PROJECT),
        Source(FileKind.INSTRUCTIONS, "CONTEXT.md", Root.PROJECT),
        Source(FileKind.INSTRUCTIONS, ".config/opencode/AGENTS.md", Root.HOME),
        PERSONAL_CLAUDE_MD,
        CLAUDE_SKILLS,
        AGENTS_SKILLS,
        Source(FileKind.SKILL, ".opencode/{skill,skills}/**/SKILL.md", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(FileKind.SKILL, ".config/opencode/{skill,skills}/**/SKILL.md", Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".opencode/{agent,agents}/**/*.md", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(
            FileKind.AGENT_DEFINITION,
            ".opencode/{mode,modes}/*.md",
            Root.UPWARD | Root.HOME,
            Ownership.OWNED,
            claims_subfolders=True,
        ),
        Source(FileKind.AGENT_DEFINITION, ".config/opencode/{agent,agents}/**/*.md", Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".config/opencode/{mode,modes}/*.md", Root.HOME),
        Source(FileKind.COMMAND, ".opencode/{command,commands}/**/*.md", Root.UPWARD | Root.HOME, Ownership.OWNED),
        Source(FileKind.COMMAND, ".config/opencode/{command,commands}/**/*.md", Root.HOME),
        Source(FileKind.SETTINGS, "opencode.{json,jsonc}", Root.UPWARD),
        Source(FileKind.SETTINGS, ".opencode/opencode.{json,jsonc}", Root.UPWARD | Root.HOME),
        Source(FileKind.SETTINGS, ".config/opencode/{config.json,opencode.json,opencode.jsonc}", Root.HOME),
        Source(FileKind.SETTINGS, "etc/opencode/opencode.{json,jsonc}", Root.SYSTEM),
    ),
    keys=Keys(
        front_matter=("name", "description", "tools", "mode", "model", "hidden", "disable"),
        settings=(
            "instructions",
            "permissions",
            "deny",
            "default_agent",
            "skills",
            "disabled",
            "name",
            "description",
            "prompt",
        ),
    ),
)
PROFILES = (PROFILE,)
