"""This module finds out which characters and colours a terminal or a pipe supports. That varies most on Windows."""

import codecs
import os
import shutil
import sys
from functools import cache
from typing import TextIO

_ASCII_SYMBOLS = str.maketrans(
    dict(zip("●◐○✕⊘≡·□✖▲◇✓≈−×│━╸", "*%ox-=._X!?+~-x|=-", strict=True)) | {"…": "...", "→": "->", "≤": "<="}
)
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4
"""The mode in which a Windows console obeys ANSI escapes."""


def legible(text: str, encoding: str) -> str:
    """Return the text in characters that the encoding has.

    Unless it is a Unicode encoding, all of our symbols become ASCII, even those that the code page has. The program
    that reads a pipe seldom expects the code page that was written.
    """
    if codecs.lookup(encoding).name.startswith("utf"):
        return text.encode(encoding, "replace").decode(encoding)
    return text.translate(_ASCII_SYMBOLS).encode(encoding, "backslashreplace").decode(encoding)


def is_terminal(stream: TextIO) -> bool:
    """Return whether the stream is a terminal. `isatty` alone would also accept Windows' NUL device."""
    if not stream.isatty():
        return False
    return os.name != "nt" or _enable_console_mode(stream.fileno(), mode=0)


def width(stream: TextIO) -> int | None:
    """Return the number of columns of a terminal, or None for a pipe or a file. `COLUMNS` overrides the terminal's."""
    return shutil.get_terminal_size().columns if stream.isatty() else None


def takes_colour(stream: TextIO) -> bool:
    """Return whether colours should be written to the stream. On Windows, this switches them on."""
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return os.name != "nt" or _enable_console_mode(stream.fileno(), _ENABLE_VIRTUAL_TERMINAL_PROCESSING)


@cache  # It is asked for every line, and the console's mode needs to be set only once.
def _enable_console_mode(descriptor: int, mode: int) -> bool:
    """Add a mode to a Windows console. Return false if it is not a console, or is too old to have this mode."""
    if sys.platform != "win32":
        return False
    import ctypes
    import msvcrt

    kernel = ctypes.WinDLL("kernel32")
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
    current_mode = ctypes.c_ulong()
    if not kernel.GetConsoleMode(handle, ctypes.byref(current_mode)):
        return False
    return bool(kernel.SetConsoleMode(handle, current_mode.value | mode))
