"""The text that each file gives the model, now or once it is called for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.analysis.deferred_files import on_request
from whatloads.disk.disk import Disk
from whatloads.formats.text import line_at
from whatloads.model import REACHES_THE_MODEL, Context, Owner, Part, Status


class Sent(NamedTuple):
    path: str
    text: str | None
    """As the agent would frame and escape it; None for a file that it has not read yet."""


def sent_by(context: Context) -> Iterator[Sent]:
    bodies = on_request(context)
    for file_status in context.files:
        if file_status.link or (file_status.status not in REACHES_THE_MODEL and file_status.path not in bodies):
            continue
        parts = context.parts_of(file_status.path)
        own = [part for part in parts if part.owner is Owner.USER]
        if parts and not own:  # only an attachment
            continue
        texts = [part.text for part in own]
        if all(part.is_entry for part in own):
            texts.append(bodies.get(file_status.path) or file_status.text or "")
        if any(texts) or file_status.status is Status.WAITING:
            yield Sent(file_status.path, "\n".join(texts) or None)


def importer_of(context: Context, part: Part) -> str | None:
    """The file that brought a part. A verdict names it, unless the file also came by another way."""
    if not part.depth or not part.path:
        return None
    file_status = context.file_statuses.get(part.path)
    named = context.parts_of(file_status.cause) if file_status and file_status.cause else []
    if found := next((each for each in named if _may_have_brought(each, part)), None):
        return found.path
    importer = None
    for earlier in context.parts:
        if earlier is part:
            break
        if _may_have_brought(earlier, part):
            importer = earlier.path or importer
    return importer


def mention_of(disk: Disk, importer: str, target: str) -> tuple[int | None, str]:
    """Return the line on which a file names another, and how it spells the path."""
    try:
        text = disk.content(importer).data.decode("utf-8", "replace")
    except OSError:
        return None, ""
    pattern = rf"(?:@|\]\(|#file:)((?:[^\s@()]{{0,400}}/)?{re.escape(paths.name(target))})(?![\w/-]|\.\w)"
    match = re.search(pattern, text)
    return (line_at(text, match.start()), match[1]) if match else (None, "")


def _may_have_brought(importer: Part, part: Part) -> bool:
    return importer.owner is Owner.USER and importer.depth == part.depth - 1 and not importer.is_entry
