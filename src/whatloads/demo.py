"""The sample project. It is one text file, so that no agent working on whatloads takes it for instructions."""

import re
from pathlib import Path

FOLDER = "shop"
_ARCHIVE = Path(__file__).parent / "data" / "demo.txt"


def files() -> dict[str, str]:
    """By path from the home folder. In the archive, each follows a line `==> path <==`."""
    _, *pieces = re.split(r"(?m)^==> (.+) <==\n", _ARCHIVE.read_text(encoding="utf-8"))
    return {f"{FOLDER}/.git/HEAD": "ref: refs/heads/main\n", **dict(zip(pieces[::2], pieces[1::2], strict=True))}


def write(home: str) -> str:
    """Lay it out, and return the project's folder."""
    for name, text in files().items():
        path = Path(home, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return str(Path(home, FOLDER))
