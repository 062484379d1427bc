"""Where Automaker reads. `agent.py` builds its prompt."""

from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

PROFILE = Profile(
    id="automaker",
    name="Automaker",
    heading=("Auto-", "maker"),
    dot_folder=".automaker",
    sources=(
        Source(
            FileKind.INSTRUCTIONS, ".automaker/context/*.{md,txt}", Root.WORKING_DIR, Ownership.OWNED, any_case=True
        ),
        Source(FileKind.INSTRUCTIONS, ".automaker/memory/*.md", Root.WORKING_DIR, Ownership.OWNED, any_case=True),
        Source(FileKind.SETTINGS, ".automaker/settings.json", Root.WORKING_DIR),
        Source(FileKind.SETTINGS, ".automaker/context/context-metadata.json", Root.WORKING_DIR),
    ),
)
PROFILES = (PROFILE,)
