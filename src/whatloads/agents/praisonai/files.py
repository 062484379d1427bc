"""Paths and files as Python, and so PraisonAI, takes them."""

import re

from whatloads import paths
from whatloads.disk.store import Content
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import is_utf16
from whatloads.model import Code, Status

_UP = re.compile(r"(?<![^/])\.\.(?![^/])")


class NotUtf8Error(Exception):
    """The context loader does not catch this, so one such file costs all that is read with it."""

    def __init__(self, path: str) -> None:
        self.path = path


def as_text(data: bytes) -> str | ParseError:
    """Strict UTF-8, with every line ending turned into a line feed. A BOM stays."""
    try:
        return data.decode().replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        cause = "it is saved as UTF-16, not UTF-8" if is_utf16(data) else "it is not valid UTF-8"
        return ParseError(data.count(b"\n", 0, error.start) + 1, cause)


def decoded(builder: ContextBuilder, path: str, content: Content, consequence: str) -> str | None:
    text = content.parsed(as_text)
    if isinstance(text, ParseError):
        builder.set_status(path, Status.BROKEN, f"{text}, so {consequence}.", line=text.line)
        cause = "utf-16" if is_utf16(content.data) else "encoding"
        message = f"This file is not saved as UTF-8, so {consequence}."
        builder.report(Code.NEVER_LOADS, path, cause, message, "Save the file as UTF-8.", line=text.line)
        return None
    return text


def context_text(builder: ContextBuilder, path: str) -> str | None:
    """None for a file that is absent or unreadable. Raises `NotUtf8Error`."""
    if not (content := builder.read(path)):
        return None
    if (text := decoded(builder, path, content, "the loader fails and sends none of the files read with it")) is None:
        raise NotUtf8Error(path)
    return text


def locate(builder: ContextBuilder, folder: str, written: str) -> str:
    """`..` leaves the real folder, as it does for the system."""
    first, *rest = _UP.split(written)
    path = paths.join(folder, first)
    for below in rest:
        path = paths.join(paths.parent(builder.disk.real(path)), below.lstrip("/"))
    return path


def from_start(builder: ContextBuilder, written: str) -> str | None:
    """With `~` expanded; None if that takes a home folder and there is none."""
    if paths.is_within(written, "~"):
        return builder.machine.home and locate(builder, builder.machine.home, written[2:])
    return locate(builder, builder.working_dir, written)
