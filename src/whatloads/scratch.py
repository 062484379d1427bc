"""A made-up project with a home folder of its own, for the demo and the tour."""

import os
from collections.abc import Mapping
from pathlib import Path

from whatloads import paths
from whatloads.disk import overlay
from whatloads.disk.store import RealStore
from whatloads.project import Project
from whatloads.situation import Machine

FOLDER = "shop"
GIT = {f"{FOLDER}/.git/HEAD": "ref: refs/heads/main\n"}


def write(home: str, files: Mapping[str, str]) -> str:
    """Lay out files whose paths count from `home`, and return the project's folder."""
    for name, text in {**GIT, **files}.items():
        path = Path(home, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return str(Path(home, FOLDER))


def project_in(home: str) -> Project:
    """Nothing outside `home` is read: the temporary folder may well lie inside the user's own."""
    real = paths.from_system(os.path.realpath(home))
    return Project(paths.child(real, FOLDER), Machine(real), overlay.fenced(RealStore(), real))
