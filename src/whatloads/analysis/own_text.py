"""Reads a file's text as its author wrote it, so that it can be looked for in what an agent sends."""

import html
from typing import NamedTuple

from whatloads.disk.disk import Disk
from whatloads.formats import front_matter
from whatloads.formats.text import decode, is_binary
from whatloads.model import Context


class TextLine(NamedTuple):
    number: int
    text: str


def own_text(disk: Disk, context: Context, path: str) -> str:
    """Return the text of the file at a shown path. It is empty if the file is absent, unreadable or binary."""
    try:
        return disk.content(context.naming.locate(path)).parsed(as_text)
    except OSError:
        return ""


def real_path(disk: Disk, context: Context, path: str) -> str:
    """Resolve the links in a shown path."""
    return context.naming.show(disk.real(context.naming.locate(path)))


def as_text(data: bytes) -> str:
    return "" if is_binary(data) else decode(data)


def own_lines(data: bytes) -> list[TextLine]:
    """Return the normalized lines by which a file can be recognized in a prompt.

    That leaves out front matter, imports, and lines such as `---` that an agent may add around any file.
    """
    text = decode(data)
    _, body = front_matter.split(text)
    first_number = text.count("\n") - body.count("\n") + 1
    return [
        TextLine(number, line)
        for number, line in enumerate(map(normalized, body.split("\n")), first_number)
        if any(map(str.isalnum, line)) and not line.startswith(("@", "```"))
    ]


def normalized(line: str) -> str:
    """Undo the escaping and indentation that an agent may add to a line."""
    return html.unescape(line).strip()
