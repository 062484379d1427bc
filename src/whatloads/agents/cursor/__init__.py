"""Declares where Cursor reads. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

_TOP_OR_NESTED = Root.WORKING_DIR | Root.NESTED
_TOP_OR_HOME = Root.WORKING_DIR | Root.HOME
_ANYWHERE = Root.WORKING_DIR | Root.NESTED | Root.HOME

AGENTS_MD = Source(FileKind.INSTRUCTIONS, "AGENTS.md", _TOP_OR_NESTED, Ownership.SHARED)
CLAUDE_MD = Source(FileKind.INSTRUCTIONS, "CLAUDE.md", _TOP_OR_NESTED)
CLAUDE_LOCAL_MD = Source(FileKind.INSTRUCTIONS, "CLAUDE.local.md", _TOP_OR_NESTED)
LEGACY_RULES = Source(FileKind.INSTRUCTIONS, ".cursorrules", Root.WORKING_DIR, Ownership.OWNED)
RULES = Source(FileKind.RULE, ".cursor/rules/**/*.mdc", _ANYWHERE, Ownership.OWNED)
COMMANDS = Source(FileKind.COMMAND, ".cursor/commands/*.md", _TOP_OR_HOME, Ownership.OWNED)
IGNORE_FILE = Source(FileKind.SETTINGS, ".cursorignore", Root.WORKING_DIR, Ownership.OWNED)

PROFILE = Profile(
    id="cursor",
    name="Cursor",
    heading=("Cursor", ""),
    dot_folder=".cursor",
    # The sources of one kind are searched in this order.
    sources=(
        AGENTS_MD,
        CLAUDE_MD,
        CLAUDE_LOCAL_MD,
        LEGACY_RULES,
        RULES,
        Source(FileKind.SKILL, ".agents/skills/**/SKILL.md", _ANYWHERE),
        Source(FileKind.SKILL, ".cursor/skills/**/SKILL.md", _ANYWHERE, Ownership.OWNED),
        Source(FileKind.SKILL, ".claude/skills/**/SKILL.md", _ANYWHERE),
        Source(FileKind.SKILL, ".codex/skills/**/SKILL.md", _TOP_OR_HOME),
        Source(FileKind.SKILL, ".grok/skills/**/SKILL.md", _ANYWHERE),
        COMMANDS,
        Source(FileKind.AGENT_DEFINITION, ".cursor/agents/*.md", _TOP_OR_HOME, Ownership.OWNED),
        Source(FileKind.AGENT_DEFINITION, ".claude/agents/*.md", _TOP_OR_HOME),
        Source(FileKind.AGENT_DEFINITION, ".codex/agents/*.md", _TOP_OR_HOME, Ownership.OWNED),
        Source(FileKind.AGENT_DEFINITION, ".grok/agents/*.md", _TOP_OR_HOME),
        IGNORE_FILE,
    ),
    keys=Keys(
        patterns=("globs", "paths"),
        front_matter=("name", "description", "alwaysApply", "disable-model-invocation", "user-invocable"),
        settings=("permissions", "deny"),
    ),
)
PROFILES = (PROFILE,)
