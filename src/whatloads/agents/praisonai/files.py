"""Reads files and resolves paths as Python, and so PraisonAI, does."""

import re

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import is_utf16
from whatloads.model import Code, Status

_PARENT_SEGMENT = re.compile(r"(?<![^/])\.\.(?![^/])")


class NotUtf8Error(Exception):
    """The context loader does not catch a decoding error, so one such file loses all that are read with it."""

    def __init__(self, path: str) -> None:
        self.path = path


def decode(data: bytes) -> str | ParseError:
    """Decode strict UTF-8, and turn every line ending into a line feed. A BOM stays."""
    try:
        return data.decode().replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if is_utf16(data):
            return parse_errors.bad_encoding(line, "it is saved as UTF-16, not UTF-8", "utf-16")
        return parse_errors.bad_encoding(line, "it is not valid UTF-8", "encoding")


def mark_not_utf8(recorder: Recorder, path: str, error: ParseError, consequence: str) -> None:
    recorder.set_status(path, Status.BROKEN, f"{error}, so {consequence}.", line=error.line)
    effect = f"This file is not saved as UTF-8, so {consequence}"
    recorder.report(Code.NEVER_LOADS, path, error.key, effect, "Save the file as UTF-8.", line=error.line)


def read_context_file(recorder: Recorder, path: str) -> str | None:
    """Return None for a file that is absent or unreadable. Raise `NotUtf8Error` for one that is not UTF-8."""
    if not (content := recorder.read(path)):
        return None
    text = content.parsed(decode)
    if isinstance(text, ParseError):
        mark_not_utf8(recorder, path, text, "the loader fails and sends none of the files read with it")
        raise NotUtf8Error(path)
    return text


def resolve(recorder: Recorder, folder: str, written: str) -> str:
    """Join a path to a folder. After a symlink, `..` leads to the parent of its target, as it does for the system."""
    first, *after_each_parent = _PARENT_SEGMENT.split(written)
    path = paths.join(folder, first)
    for rest in after_each_parent:
        path = paths.join(paths.parent(recorder.disk.real(path)), rest.lstrip("/"))
    return path


def resolve_from_working_dir(builder: ContextBuilder, written: str) -> str | None:
    """Resolve a path and expand its `~`. Return None if that needs a home folder and there is none."""
    if not paths.is_within(written, "~"):
        return resolve(builder, builder.working_dir, written)
    home = builder.machine.home
    return resolve(builder, home, written[len("~/") :]) if home else None
