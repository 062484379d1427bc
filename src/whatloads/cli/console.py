"""What a terminal or a pipe can take, which on Windows is not a given."""

import codecs
import os
import sys
from functools import cache
from typing import TextIO

_PLAIN_SIGNS = str.maketrans(
    dict(zip("●◐○✕⊘≡·□✖▲◇✓≈−×│━╸", "*%ox-=._X!?+~-x|=-", strict=True)) | {"…": "...", "→": "->", "≤": "<="}
)
_OBEYS_ESCAPES = 4


def legible(text: str, encoding: str) -> str:
    """Outside Unicode our signs are ASCII, since the reader of a pipe seldom expects the code page that was written."""
    if codecs.lookup(encoding).name.startswith("utf"):
        return text.encode(encoding, "replace").decode(encoding)
    return text.translate(_PLAIN_SIGNS).encode(encoding, "backslashreplace").decode(encoding)


def is_terminal(stream: TextIO) -> bool:
    """To `isatty`, Windows' NUL is one."""
    return stream.isatty() and (os.name != "nt" or _set_console_mode(stream.fileno(), 0))


def takes_colour(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return os.name != "nt" or _set_console_mode(stream.fileno(), _OBEYS_ESCAPES)


@cache
def _set_console_mode(descriptor: int, added: int) -> bool:
    """False for what is no Windows console, or too old a one to know this mode."""
    if sys.platform != "win32":
        return False
    import ctypes
    import msvcrt

    kernel, handle, mode = (
        ctypes.WinDLL("kernel32"),
        ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)),
        ctypes.c_ulong(),
    )
    return bool(kernel.GetConsoleMode(handle, ctypes.byref(mode)) and kernel.SetConsoleMode(handle, mode.value | added))
