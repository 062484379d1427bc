"""A program in a pseudo-terminal of 120x36, and the time from a key to the bytes that answer it."""

import os
import re
import select
import subprocess
import termios
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

_ESCAPE = re.compile(r"\x1b\[[0-9;?<>=$]*[a-zA-Z]")
_PATIENCE = 30


class Terminal:
    def __init__(self, master: int, pid: int, started: float) -> None:
        self._master = master
        self.pid = pid
        self._since = started
        self._seen = b""

    def mark(self) -> None:
        """Times count from now."""
        self._since, self._seen = time.perf_counter(), b""

    def press(self, keys: str) -> None:
        self.mark()
        os.write(self._master, keys.encode())

    def until(self, pattern: str) -> float:
        """The seconds from the last mark or key until this text was drawn."""
        now = time.perf_counter()
        while not re.search(pattern, text := _ESCAPE.sub("", self._seen.decode(errors="ignore"))):
            if not self._read(_PATIENCE):
                raise TimeoutError(f"{pattern!r} never came; the screen ended with {text[-2000:]!r}")
            now = time.perf_counter()
        return now - self._since

    def rest(self, quiet: float = 0.4) -> None:
        while self._read(quiet):
            pass

    def processes(self) -> list[Path]:
        """The program and its children, in /proc."""
        tasks = Path(f"/proc/{self.pid}/task").iterdir()
        children = [child for task in tasks for child in (task / "children").read_text().split()]
        return [Path(f"/proc/{pid}") for pid in (self.pid, *children)]

    def _read(self, timeout: float) -> bool:
        has_more = bool(select.select([self._master], [], [], timeout)[0])
        while select.select([self._master], [], [], 0)[0]:
            self._seen += os.read(self._master, 1 << 16)
        return has_more


@contextmanager
def terminal(command: Sequence[str | Path], env: Mapping[str, str]) -> Iterator[Terminal]:
    master, slave = os.openpty()
    termios.tcsetwinsize(slave, (36, 120))
    started = time.perf_counter()
    with subprocess.Popen(command, env=env, stdin=slave, stdout=slave, stderr=slave, start_new_session=True) as child:
        try:
            yield Terminal(master, child.pid, started)
        finally:
            child.kill()
            os.close(master)
            os.close(slave)
