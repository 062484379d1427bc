"""The descriptions that come with whatloads.

Every run needs their profiles, and parsing them all would slow every start. So `profiles.json` holds the profiles,
`scripts/described_profiles.py` writes it, and a test keeps it current.
"""

import json
import os
from dataclasses import asdict
from typing import TYPE_CHECKING

from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

if TYPE_CHECKING:
    from whatloads.agents.described.description import Description

FOLDER = os.path.dirname(os.path.dirname(__file__))
PROFILES_FILE = os.path.join(FOLDER, "described", "profiles.json")


def description(agent_id: str) -> "Description":
    from whatloads.agents.described.parser import parse

    path = os.path.join(FOLDER, f"{agent_id}.toml")
    with open(path, "rb") as file:
        return parse(file.read(), agent_id, path)


def profiles() -> list[Profile]:
    with open(PROFILES_FILE, "rb") as file:
        rows = json.load(file)
    return [
        Profile(
            id=row["id"],
            name=row["name"],
            heading=tuple(row["heading"]),
            sources=tuple(
                Source(FileKind[kind], pattern, Root(roots), Ownership[ownership])
                for kind, pattern, roots, ownership in row["sources"]
            ),
            dot_folder=row["dot_folder"],
            is_default=False,
            keys=Keys(**{group: tuple(keys) for group, keys in row["keys"].items()}),
        )
        for row in rows
    ]


def profiles_as_json() -> str:
    """Return what `profiles.json` must hold, from the descriptions themselves."""
    from whatloads.agents.described.profiles import profile_of

    ids = sorted(name.removesuffix(".toml") for name in os.listdir(FOLDER) if name.endswith(".toml"))
    lines = []
    for profile in (profile_of(description(agent_id)) for agent_id in ids):
        sources = [(each.kind.name, each.pattern, each.roots.value, each.ownership.name) for each in profile.sources]
        row = {"id": profile.id, "name": profile.name, "heading": profile.heading, "dot_folder": profile.dot_folder}
        lines.append(json.dumps({**row, "keys": asdict(profile.keys), "sources": sources}))
    return "[\n" + ",\n".join(lines) + "\n]\n"
