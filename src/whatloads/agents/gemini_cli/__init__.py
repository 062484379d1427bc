"""Where Gemini CLI reads. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

_HERE_AND_HOME = Root.WORKING_DIR | Root.HOME

CONTEXT_FILE = Source(FileKind.INSTRUCTIONS, "GEMINI.md", Root.PROJECT, Ownership.OWNED)
SYSTEM_PROMPT = Source(FileKind.INSTRUCTIONS, ".gemini/system.md", Root.WORKING_DIR, Ownership.OWNED)
SKILLS = (
    Source(FileKind.SKILL, ".gemini/skills/*/SKILL.md", _HERE_AND_HOME, Ownership.OWNED),
    Source(FileKind.SKILL, ".agents/skills/*/SKILL.md", _HERE_AND_HOME),
)
AGENT_DEFINITIONS = Source(FileKind.AGENT_DEFINITION, ".gemini/agents/*.md", _HERE_AND_HOME, Ownership.OWNED)
COMMANDS = Source(FileKind.COMMAND, ".gemini/commands/**/*.toml", _HERE_AND_HOME, Ownership.OWNED)
SETTINGS = Source(FileKind.SETTINGS, ".gemini/settings.json", _HERE_AND_HOME)
ENV_FILES = (
    Source(FileKind.SETTINGS, ".gemini/.env", Root.UPWARD | Root.HOME),
    Source(FileKind.SETTINGS, ".env", Root.UPWARD | Root.HOME),
)
PROJECT_LIST = Source(FileKind.SETTINGS, ".gemini/projects.json", Root.HOME)
TRUSTED_FOLDERS = Source(FileKind.SETTINGS, ".gemini/trustedFolders.json", Root.HOME)
POLICIES = Source(FileKind.SETTINGS, ".gemini/policies/*.toml", Root.HOME)
ACCEPTED_AGENTS = Source(FileKind.SETTINGS, ".gemini/acknowledgments/agents.json", Root.HOME)
EXTENSIONS = Source(FileKind.SETTINGS, ".gemini/extensions/*/gemini-extension.json", Root.HOME)
ENABLED_EXTENSIONS = Source(FileKind.SETTINGS, ".gemini/extensions/extension-enablement.json", Root.HOME)
ENABLED_SERVERS = Source(FileKind.SETTINGS, ".gemini/mcp-server-enablement.json", Root.HOME)

PROFILE = Profile(
    id="gemini-cli",
    name="Gemini CLI",
    heading=("Gemini", "CLI"),
    dot_folder=".gemini",
    sources=(
        CONTEXT_FILE,
        Source(FileKind.INSTRUCTIONS, ".gemini/GEMINI.md", Root.HOME),
        SYSTEM_PROMPT,
        Source(FileKind.INSTRUCTIONS, ".gemini/tmp/*/memory/{MEMORY,GEMINI}.md", Root.HOME),
        *SKILLS,
        AGENT_DEFINITIONS,
        COMMANDS,
        SETTINGS,
        Source(FileKind.SETTINGS, "etc/gemini-cli/{settings,system-defaults}.json", Root.SYSTEM),
        *ENV_FILES,
        PROJECT_LIST,
        TRUSTED_FOLDERS,
        POLICIES,
        ACCEPTED_AGENTS,
        EXTENSIONS,
        ENABLED_EXTENSIONS,
        ENABLED_SERVERS,
        Source(FileKind.INSTRUCTIONS, ".gemini/extensions/*/GEMINI.md", Root.HOME),
        Source(FileKind.SKILL, ".gemini/extensions/*/skills/*/SKILL.md", Root.HOME),
        Source(FileKind.AGENT_DEFINITION, ".gemini/extensions/*/agents/*.md", Root.HOME),
        Source(FileKind.COMMAND, ".gemini/extensions/*/commands/**/*.toml", Root.HOME),
    ),
    keys=Keys(
        front_matter=("name", "description", "tools"),
        settings=(
            "context",
            "fileName",
            "includeDirectories",
            "memoryBoundaryMarkers",
            "skills",
            "disabled",
            "name",
            "description",
            "prompt",
        ),
    ),
)
PROFILES = (PROFILE,)
