"""The folders and the environment that every measurement shares."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks import repository
from whatloads import demo

WHATLOADS = (sys.executable, "-c", "import sys; from whatloads.cli import main; sys.exit(main())")


@dataclass(frozen=True)
class Setting:
    big: Path
    small: Path
    demo: Path
    sources: list[str]
    """The big repository's."""
    env: dict[str, str]
    rounds: int


def lay_out(folder: Path, files: int, rounds: int) -> Setting:
    big, small, home = folder / "big", folder / "small", folder / "home"
    sources = repository.write(big, files)
    repository.write(small, files // 10)
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}
    home.mkdir()
    return Setting(big, small, Path(demo.write(str(folder / "demo"))), sources, env, rounds)
