"""Where PraisonAI reads. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

ROOT_FILES = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "GEMINI.md",
    ".cursorrules",
    ".windsurfrules",
    "PRAISON.md",
    "PRAISON.local.md",
)
"""The files that the rules engine reads in the git root and the working directory, in its order."""
CONTEXT_FILES = ("AGENTS.md", "agents.md", ".agents/AGENTS.md", "CLAUDE.md")
"""The files that the context loader and the attacher read in each folder, in their order."""

RULE_SUFFIXES = (".md", ".mdc", ".txt")
OWN_RULES = Source(FileKind.RULE, ".praisonai/rules/*.{md,mdc,txt}", Root.UPWARD | Root.HOME, Ownership.OWNED)
BORROWED_RULES = (
    Source(FileKind.RULE, ".claude/rules/*.{md,mdc,txt}", Root.UPWARD),
    Source(FileKind.RULE, ".windsurf/rules/*.{md,mdc,txt}", Root.UPWARD),
    Source(FileKind.RULE, ".cursor/rules/*.{md,mdc,txt}", Root.UPWARD),
)

YAML_SETTINGS = (
    Source(FileKind.SETTINGS, ".praisonai/config.yaml", Root.UPWARD | Root.HOME),
    Source(FileKind.SETTINGS, ".praisonai/config.yml", Root.UPWARD | Root.HOME),
    Source(FileKind.SETTINGS, "praisonai.yaml", Root.UPWARD),
    Source(FileKind.SETTINGS, "praisonai.yml", Root.UPWARD),
    Source(FileKind.SETTINGS, "praison.yaml", Root.UPWARD),
    Source(FileKind.SETTINGS, "praison.yml", Root.UPWARD),
)
LEGACY_SETTINGS = Source(FileKind.SETTINGS, ".praison/config.toml", Root.HOME)


def _instruction_source(name: str) -> Source:
    ownership = Ownership.OWNED if name.startswith("PRAISON") else Ownership.BORROWED
    return Source(FileKind.INSTRUCTIONS, name, Root.UPWARD, ownership)


PROFILE = Profile(
    id="praisonai",
    name="PraisonAI",
    heading=("Prai-", "sonAI"),
    dot_folder=".praisonai",
    sources=(
        *map(_instruction_source, dict.fromkeys(ROOT_FILES + CONTEXT_FILES)),
        OWN_RULES,
        *BORROWED_RULES,
        *YAML_SETTINGS,
        LEGACY_SETTINGS,
    ),
    keys=Keys(
        patterns=("globs",),
        front_matter=("description", "activation", "priority"),
        settings=("instructions", "rules", "max_chars"),
    ),
)
PROFILES = (PROFILE,)
