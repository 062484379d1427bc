"""Traces an imported file back to the file and the line that import it."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.text import line_at
from whatloads.model import Context, Owner, Part


class Mention(NamedTuple):
    line: int
    written: str
    """The path as the importer spells it."""


def importer_of(context: Context, part: Part) -> str | None:
    """Return the file that imported a part.

    The part's file status names it, unless the file was also loaded in another way. Then it is the last file before
    the part that is one import less deep.
    """
    if not part.depth or not part.path:
        return None
    file_status = context.file_statuses.get(part.path)
    if file_status and file_status.cause:
        for candidate in context.parts_of(file_status.cause):
            if _may_have_imported(candidate, part):
                return candidate.path
    importer = None
    for earlier in context.parts:
        if earlier is part:
            break
        if earlier.path and _may_have_imported(earlier, part):
            importer = earlier.path
    return importer


def find_mention(disk: Disk, importer: str, target: str) -> Mention | None:
    """Find where the file at the absolute path `importer` first imports or links to a file with the target's name."""
    try:
        text = disk.content(importer).data.decode("utf-8", "replace")
    except OSError:
        return None
    pattern = rf"(?:@|\]\(|#file:)((?:[^\s@()]{{0,400}}/)?{re.escape(paths.name(target))})(?![\w/-]|\.\w)"
    match = re.search(pattern, text)
    return Mention(line_at(text, match.start()), match[1]) if match else None


def _may_have_imported(importer: Part, part: Part) -> bool:
    return importer.owner is Owner.USER and importer.depth == part.depth - 1 and not importer.is_entry
