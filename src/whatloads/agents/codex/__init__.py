"""Declares where Codex reads by default. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

_UPWARD_OR_HOME = Root.UPWARD | Root.HOME

OVERRIDE_MD = Source(FileKind.INSTRUCTIONS, "AGENTS.override.md", Root.UPWARD, Ownership.OWNED)
AGENTS_MD = Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.UPWARD, Ownership.SHARED)
OWN_SKILLS = Source(FileKind.SKILL, ".codex/skills/**/SKILL.md", _UPWARD_OR_HOME, Ownership.OWNED)
SHARED_SKILLS = Source(FileKind.SKILL, ".agents/skills/**/SKILL.md", _UPWARD_OR_HOME)
SYSTEM_SKILLS = Source(FileKind.SKILL, "etc/codex/skills/**/SKILL.md", Root.SYSTEM)
ROLES = Source(FileKind.AGENT_DEFINITION, ".codex/agents/**/*.toml", _UPWARD_OR_HOME, Ownership.OWNED)
SETTINGS = Source(FileKind.SETTINGS, ".codex/config.toml", _UPWARD_OR_HOME)

PROFILE = Profile(
    id="codex",
    name="Codex",
    heading=("Codex", ""),
    dot_folder=".codex",
    sources=(
        OVERRIDE_MD,
        AGENTS_MD,
        Source(FileKind.INSTRUCTIONS, ".codex/AGENTS{,.override}.md", Root.HOME),
        Source(FileKind.INSTRUCTIONS, ".codex/memories/memory_summary.md", Root.HOME),
        OWN_SKILLS,
        SHARED_SKILLS,
        SYSTEM_SKILLS,
        ROLES,
        Source(FileKind.AGENT_DEFINITION, "etc/codex/agents/**/*.toml", Root.SYSTEM),
        SETTINGS,
        Source(FileKind.SETTINGS, "etc/codex/{config,managed_config}.toml", Root.SYSTEM),
    ),
    keys=Keys(
        front_matter=("name", "description"),
        settings=(
            "project_doc_max_bytes",
            "project_doc_fallback_filenames",
            "project_root_markers",
            "developer_instructions",
            "model_instructions_file",
            "instructions",
            "name",
            "description",
            "skills",
            "disabled",
        ),
    ),
)
PROFILES = (PROFILE,)
