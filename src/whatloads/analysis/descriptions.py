"""Reads the `description` of an instruction file, a rule, a skill or an agent definition, for any agent.

Descriptions are read only where they are shown. They are no part of a `Context`, so shared output cannot hold one.
"""

import re

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats import front_matter, kinds, settings
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import decode
from whatloads.model import Context

_DESCRIPTION_LINE = re.compile(r"^description:[ \t]*([^\s>|].*)", re.MULTILINE)


def description_of(disk: Disk, context: Context, path: str) -> str | None:
    """Return the description of the file at a shown path as one line, or None if it has none."""
    extension = paths.extension(path)
    if extension in kinds.SETTINGS and extension != "toml":
        return None
    try:
        content = disk.content(context.naming.locate(path))
    except OSError:
        return None
    description = content.parsed(_in_toml if extension == "toml" else _in_front_matter)
    return " ".join(description.split()) or None


def _in_front_matter(data: bytes) -> str:
    header, _ = front_matter.read(data)
    if not header.error:
        return header.scalar("description") or ""
    # Some agents accept front matter that is not YAML, such as Cursor's unquoted `globs: *.ts`.
    block = decode(data[: front_matter.LARGEST_HEADER]).partition("\n---")[0]
    match = _DESCRIPTION_LINE.search(block)
    return match[1].strip().strip("\"'") if match else ""


def _in_toml(data: bytes) -> str:
    table = settings.toml(data)
    description = None if isinstance(table, ParseError) else table.get("description")
    return description if isinstance(description, str) else ""
