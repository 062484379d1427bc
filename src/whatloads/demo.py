"""The sample project. It is one text file, so that no agent working on whatloads takes it for instructions."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from whatloads import paths
from whatloads.disk import overlay
from whatloads.disk.memory import MemoryStore
from whatloads.disk.store import RealStore
from whatloads.project import Project
from whatloads.scenario import Machine

FOLDER = "shop"
HOME = "/home/you"
_GIT = {f"{FOLDER}/.git/HEAD": "ref: refs/heads/main\n"}
_ARCHIVE = Path(__file__).parent / "data" / "demo.txt"


def files() -> dict[str, str]:
    """By path from the home folder. In the archive, each follows a line `==> path <==`."""
    _, *pieces = re.split(r"(?m)^==> (.+) <==\n", _ARCHIVE.read_text(encoding="utf-8"))
    return {**_GIT, **dict(zip(pieces[::2], pieces[1::2], strict=True))}


def write(home: str) -> str:
    """Lay it out, and return the project's folder."""
    for name, text in files().items():
        path = Path(home, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return str(Path(home, FOLDER))


def written_in(home: str) -> Project:
    """Nothing outside `home` is read: the temporary folder may well lie inside the user's own."""
    real = paths.from_system(os.path.realpath(home))
    return Project(paths.child(real, FOLDER), Machine(real), overlay.fenced(RealStore(), real))


def in_memory(files: Mapping[str, str]) -> Project:
    """Frames hold absolute paths, so only a project at a fixed place always has the same counts."""
    store = MemoryStore({f"{HOME}/{name}": text for name, text in {**_GIT, **files}.items()})
    return Project(f"{HOME}/{FOLDER}", Machine(HOME), store)
