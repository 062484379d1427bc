"""A file as its author sees it, and a path as its author would write it."""

import posixpath
import re

from whatloads import paths
from whatloads.agents import defects
from whatloads.agents.assembly import Assembly
from whatloads.agents.claude_code.document import Document, document
from whatloads.agents.claude_code.reader import LARGEST_FILE
from whatloads.formats.text import decode, is_utf16
from whatloads.model import Code

# `@/components/Button` is a bundler's alias far more often than a path from the top of the disk.
_SYSTEM_FOLDER = re.compile(r"/(?:Users|Volumes|etc|home|mnt|opt|private|proc|root|srv|tmp|usr|var)/")


def written(a: Assembly, path: str) -> str:
    try:
        return a.disk.content(path).parsed(decode)
    except OSError:
        return ""


def as_read(a: Assembly, path: str) -> Document:
    """What the agent would make of a file. One that it would not read is empty, and gets no verdict."""
    try:
        return a.disk.content(path).parsed(document) if a.disk.size(path) <= LARGEST_FILE else document(b"")
    except OSError:
        return document(b"")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_with(a: Assembly, path: str, piece: str) -> int | None:
    text = written(a, path)
    return line_at(text, offset) if (offset := text.find(piece)) >= 0 else None


def in_repository(a: Assembly, path: str) -> bool:
    return paths.is_within(path, a.naming.root)


def import_of(target: str, folder: str) -> str:
    """The line that imports a file from a folder."""
    return "@" + posixpath.relpath(f"/{target}", f"/{folder}").replace(" ", "\\ ")


def leads_out(a: Assembly, word: str, target: str) -> bool:
    """Whether `@word` is meant as a file beyond the repository, which may be hidden from view."""
    if word.startswith("/") and not in_repository(a, target):
        return a.disk.is_file(target) or _SYSTEM_FOLDER.match(word) is not None
    return (word.startswith("~/") and not a.machine.home) or ("/" in word and not in_repository(a, target))


def flag_encoding(a: Assembly, path: str) -> None:
    """For a file that has been read."""
    data = a.disk.content(path).data
    defects.flag_if_garbled(a, path, data)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        if not is_utf16(data):
            message = "The model gets a stand-in for some characters, because this file is not saved as UTF-8."
            line = data.count(b"\n", 0, error.start) + 1
            a.flag(Code.GARBLED_TEXT, path, "encoding", message, "Save the file as UTF-8.", line=line)
