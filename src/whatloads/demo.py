"""Provides the sample project. It is stored as one text file, so that no agent that works on whatloads loads it."""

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
    """Return each file's text by its path from the home folder. In the archive, `==> path <==` starts a file."""
    _, *pieces = re.split(r"(?m)^==> (.+) <==\n", _ARCHIVE.read_text(encoding="utf-8"))
    return {**_GIT, **dict(zip(pieces[::2], pieces[1::2], strict=True))}


def write(home: str) -> str:
    """Write the files below `home`, and return the project's folder."""
    for name, text in files().items():
        path = Path(home, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return str(Path(home, FOLDER))


def written_in(home: str) -> Project:
    """Open the written project. Nothing outside `home` is read, because it may lie inside the real home folder."""
    real = paths.from_system(os.path.realpath(home))
    return Project(paths.child(real, FOLDER), Machine(real), overlay.fenced(RealStore(), real))


def in_memory(files: Mapping[str, str]) -> Project:
    """Return a project at a fixed path. Prompts contain absolute paths, so this keeps the token counts the same."""
    store = MemoryStore({f"{HOME}/{name}": text for name, text in {**_GIT, **files}.items()})
    return Project(f"{HOME}/{FOLDER}", Machine(HOME), store)
