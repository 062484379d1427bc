"""Which files are not in the prompt but could come, and a file's own text, to look for in the prompt."""

import html
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.disk import Disk
from whatloads.engine.sources import FileKind
from whatloads.formats import front_matter
from whatloads.formats.text import decode, is_binary
from whatloads.model import Context, Status

ANY_FILE = "any-file.txt"
"""An imaginary file, attached for what its folder brings."""


class TextLine(NamedTuple):
    number: int
    text: str


def on_request(context: Context) -> dict[str, str]:
    """The skills and agent definitions that can be called up, each with its text."""
    found = {skill.path: skill.body for skill in context.skills if skill.is_usable}
    return found | {
        persona.path: persona.body for persona in context.agent_definitions if persona.path and persona.selectable
    }


def held_back(context: Context) -> dict[str, str | None]:
    """The files that a trigger would bring, each with its text; None where the agent has not read it yet."""
    bodies = on_request(context)
    found: dict[str, str | None] = {}
    for file_status in context.files:
        parts = context.parts_of(file_status.path)
        if file_status.status is Status.SHADOWED or any(not part.is_entry for part in parts):
            continue
        if (name := file_status.link or file_status.path) in bodies:
            found[file_status.path] = file_status.text or bodies[name]
        elif file_status.status is Status.WAITING or (
            file_status.text and (parts or file_status.status is Status.LISTED)
        ):
            found[file_status.path] = file_status.text
    return found


def nested_folder(context: Context, path: str) -> str | None:
    """For an instruction file, such as `web/AGENTS.md`, the absolute folder that it speaks for."""
    candidate = None if paths.is_outside(path) else SOURCES.classify(context.naming.root, path)
    return candidate.base if candidate and candidate.kind is FileKind.INSTRUCTIONS else None


def own_text(disk: Disk, context: Context, path: str) -> str:
    """A file as a person reads it; empty if it is absent, unreadable or binary."""
    try:
        return disk.content(context.naming.locate(path)).parsed(as_text)
    except OSError:
        return ""


def real_path(disk: Disk, context: Context, path: str) -> str:
    return context.naming.show(disk.real(context.naming.locate(path)))


def as_text(data: bytes) -> str:
    return "" if is_binary(data) else decode(data)


def own_lines(data: bytes) -> list[TextLine]:
    """With their numbers. Less front matter, imports, and lines such as `---` that a frame may hold too."""
    text = decode(data)
    body = front_matter.split(text)[1]
    found = enumerate(map(normalized, body.split("\n")), text.count("\n") - body.count("\n") + 1)
    return [
        TextLine(at, line) for at, line in found if any(map(str.isalnum, line)) and not line.startswith(("@", "```"))
    ]


def normalized(line: str) -> str:
    return html.unescape(line).strip()
