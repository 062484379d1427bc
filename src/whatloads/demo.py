"""The sample project. It is one text file, so that no agent working on whatloads takes it for instructions."""

import re
from pathlib import Path

from whatloads import scratch
from whatloads.scratch import FOLDER as FOLDER

_ARCHIVE = Path(__file__).parent / "data" / "demo.txt"


def files() -> dict[str, str]:
    """By path from the home folder. In the archive, each follows a line `==> path <==`."""
    _, *pieces = re.split(r"(?m)^==> (.+) <==\n", _ARCHIVE.read_text(encoding="utf-8"))
    return {**scratch.GIT, **dict(zip(pieces[::2], pieces[1::2], strict=True))}


def write(home: str) -> str:
    return scratch.write(home, files())
