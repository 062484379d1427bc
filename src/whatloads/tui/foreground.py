"""Runs a program that takes over the terminal, and ends it if the app is told to stop."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from whatloads.tui import terminal

_SECONDS_BETWEEN_CHECKS = 0.02
_SECONDS_TO_END = 3.0


def run(command: Sequence[str], variables: Mapping[str, str], stop: threading.Event) -> int:
    """Return the program's exit code. Raises `OSError` if it cannot be started."""
    with _ignoring_keyboard_signals(), terminal.restoring_modes(), subprocess.Popen(command, env=variables) as process:
        while process.poll() is None:
            if stop.wait(_SECONDS_BETWEEN_CHECKS):
                _end(process)
        return process.returncode


@contextmanager
def _ignoring_keyboard_signals() -> Iterator[None]:
    """Ctrl+C and Ctrl+\\ are meant for the program. A handler is used because the program would inherit SIG_IGN."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGQUIT") if hasattr(signal, name)]
    previous_handlers = {number: signal.signal(number, lambda *_: None) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Send SIGTERM first, on which an editor writes its recovery file."""
    if sys.platform == "win32":
        process.terminate()
    else:
        family = _with_descendants(process.pid)
        _send(family, signal.SIGTERM)
        deadline = time.monotonic() + _SECONDS_TO_END
        while time.monotonic() < deadline and (process.poll() is None or family & _parents_in_our_group().keys()):
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        _send(family & _parents_in_our_group().keys(), signal.SIGKILL)
        process.kill()
    process.wait()


def _send(process_ids: set[int], number: int) -> None:
    for process_id in process_ids:
        with suppress(OSError):
            os.kill(process_id, number)


def _with_descendants(process_id: int) -> set[int]:
    """Include what a shell or a wrapper script has started, but not a window that has detached from the terminal."""
    parents = _parents_in_our_group()
    family = [process_id]
    for member in family:
        family.extend(child for child, parent in parents.items() if parent == member)
    return set(family)


def _parents_in_our_group() -> dict[int, int]:
    """Map each running process of this process group to its parent. The result is empty without Linux's /proc."""
    parents = {}
    for file in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            state, parent, group = (file / "stat").read_bytes().rpartition(b")")[2].split()[:3]
            if state != b"Z" and int(group) == os.getpgrp():
                parents[int(file.name)] = int(parent)
    return parents
