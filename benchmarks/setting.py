"""The folders and the environment that every measurement shares."""

import os
import sys
from functools import cached_property
from pathlib import Path

from benchmarks import repository
from whatloads import demo

WHATLOADS = (sys.executable, "-c", "import sys; from whatloads.cli import main; sys.exit(main())")
_MOST_SLOW_ROUNDS = 3


class Setting:
    """A repository is generated when a part first asks for it, so that a run of one part pays for no others."""

    def __init__(self, folder: Path, file_count: int, rounds: int) -> None:
        self.folder = folder
        self.rounds = rounds
        self.slow_rounds = min(rounds, _MOST_SLOW_ROUNDS)
        """For the commands that take many seconds, which also vary less."""
        self._file_count = file_count
        home = folder / "home"
        home.mkdir()
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}

    @cached_property
    def big(self) -> Path:
        return self._generate("big", self._file_count)

    @cached_property
    def small(self) -> Path:
        return self._generate("small", self._file_count // 10)

    @cached_property
    def demo(self) -> Path:
        return Path(demo.write(str(self.folder / "demo")))

    @cached_property
    def sources(self) -> list[str]:
        """The source files of the big repository."""
        return repository.source_files(self._file_count)

    def _generate(self, name: str, file_count: int) -> Path:
        repository.write(self.folder / name, file_count)
        return self.folder / name
