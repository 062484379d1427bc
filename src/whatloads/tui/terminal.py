"""Keeps the app able to end when its terminal is closed, or is left in a bad state by another program."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


class _ForgivingFile(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def ignoring_write_errors() -> Iterator[None]:
    """Textual draws on `sys.__stderr__`. After one failed write its queue of output fills, and it blocks for ever."""
    original = sys.__stderr__
    if original is None or sys.platform == "win32":
        yield
        return
    file = io.BufferedWriter(_ForgivingFile(original.fileno(), "w", closefd=False))
    vars(sys)["__stderr__"] = io.TextIOWrapper(file, original.encoding, original.errors)
    try:
        yield
    finally:
        vars(sys)["__stderr__"] = original


@contextmanager
def restoring_modes() -> Iterator[None]:
    """Restore echo and line editing afterwards. A program that is killed cannot do so itself."""
    if sys.platform == "win32":
        yield
        return
    import termios

    modes = None
    with suppress(termios.error):
        modes = termios.tcgetattr(0)
    try:
        yield
    finally:
        if modes:
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, modes)
