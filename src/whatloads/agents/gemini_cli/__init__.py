"""Where Gemini CLI reads. `agent.py` builds its prompt."""

from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PROFILE = Profile(
    id="gemini-cli",
    name="Gemini CLI",
    heading=("Gemini", "CLI"),
    dot_folder=".gemini",
    sources=(
        Source(FileKind.INSTRUCTIONS, "GEMINI.md", Root.PROJECT, Ownership.OWNED),
        Source(FileKind.INSTRUCTIONS, ".gemini/GEMINI.md", Root.HOME),
        Source(FileKind.INSTRUCTIONS, ".gemini/system.md", Root.WORKING_DIR, Ownership.OWNED),
        Source(FileKind.INSTRUCTIONS, ".gemini/tmp/*/memory/{MEMORY,GEMINI}.md", Root.HOME),
        Source(FileKind.SKILL, ".gemini/skills/*/SKILL.md", Root.WORKING_DIR | Root.HOME, Ownership.OWNED),
        Source(FileKind.SKILL, ".agents/skills/*/SKILL.md", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".gemini/agents/*.md", Root.WORKING_DIR | Root.HOME, Ownership.OWNED),
        Source(FileKind.COMMAND, ".gemini/commands/**/*.toml", Root.WORKING_DIR | Root.HOME, Ownership.OWNED),
        Source(FileKind.SETTINGS, ".gemini/settings.json", Root.WORKING_DIR | Root.HOME),
        Source(FileKind.SETTINGS, ".gemini/projects.json", Root.HOME),
        Source(FileKind.SETTINGS, ".gemini/extensions/*/gemini-extension.json", Root.HOME),
        Source(FileKind.SETTINGS, ".env", Root.UPWARD | Root.HOME),
        Source(FileKind.SETTINGS, ".gemini/.env", Root.UPWARD | Root.HOME),
        Source(FileKind.SETTINGS, "etc/gemini-cli/{settings,system-defaults}.json", Root.SYSTEM),
    ),
)
PROFILES = (PROFILE,)
