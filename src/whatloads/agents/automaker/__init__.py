"""Declares where Automaker reads. `agent.py` builds its prompt."""

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Source

CONTEXT = Source(FileKind.INSTRUCTIONS, ".automaker/context/*.{md,txt}", ownership=Ownership.OWNED, any_case=True)
MEMORY = Source(FileKind.INSTRUCTIONS, ".automaker/memory/*.md", ownership=Ownership.OWNED, any_case=True)
SETTINGS = Source(FileKind.SETTINGS, ".automaker/settings.json")
METADATA = Source(FileKind.SETTINGS, ".automaker/context/context-metadata.json")

PROFILE = Profile(
    id="automaker",
    name="Automaker",
    heading=("Auto-", "maker"),
    dot_folder=".automaker",
    sources=(CONTEXT, MEMORY, SETTINGS, METADATA),
    keys=Keys(settings=("autoLoadClaudeMd", "files", "name", "description")),
)
PROFILES = (PROFILE,)
