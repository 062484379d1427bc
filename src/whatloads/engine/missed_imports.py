"""Finds the document that an author meant to import, where the agent's syntax reads another path, or none."""

import re
import unicodedata
from typing import NamedTuple

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors
from whatloads.engine.recorder import Recorder
from whatloads.formats import kinds
from whatloads.model import Code, Status

_UP_TO_AN_EXTENSION = re.compile(
    rf"""["']?(?P<path>[^@`\r\n]{{1,200}}?\.(?:{"|".join(kinds.PROSE)}))(?![A-Za-z0-9]|\.[A-Za-z0-9])""", re.IGNORECASE
)


class MissedImport(NamedTuple):
    written: str
    """What follows the `@`, up to the end of the file's name."""
    target: str
    cause: str
    fix: str


def find(recorder: Recorder, folder: str, text: str, start: int) -> MissedImport | None:
    """Return the existing document that is named from the offset `start`, just after an `@` that imports nothing.

    Return None if there is none, or if nothing in the way it is written explains the failure.
    """
    match = _UP_TO_AN_EXTENSION.match(text, start)
    if match is None or match["path"].startswith(" "):
        return None
    written = match[0]
    plain = match["path"].replace("\\ ", " ").replace("%20", " ").replace("\\", "/")
    spellings = (plain, unicodedata.normalize("NFC", plain), unicodedata.normalize("NFD", plain))
    path = next((path for path in spellings if recorder.disk.is_file(paths.join(folder, path))), None)
    if path is None:
        return None

    following = text[match.end() : match.end() + 1].strip()
    fix = f"Write `@{path}`, with white space on both sides."
    if " " in path:
        cause, fix = "a path ends at its first space", "Give the file a path without spaces, and import that."
    elif written != match["path"]:
        cause = "quotes are treated as part of the path"
    elif "\\" in written:
        cause = "only / separates the folders of a path"
    elif path != plain:
        cause = "its accented letters are encoded differently from those in the file's name"
    elif following:
        cause = f'"{following}" is treated as part of the path'
    else:
        return None
    return MissedImport(written, paths.join(folder, path), cause, fix)


def explain(builder: ContextBuilder, importer: str, line: int, missed: MissedImport) -> None:
    """Give the file that stays out its status, and report the import. Call it once the prompt is whole."""
    file_status = builder.status_of(missed.target)
    if file_status and file_status.status in (Status.LOADED, Status.TRUNCATED):
        return
    mark_not_imported(builder, missed.target, importer, line, missed.cause)
    key, effect = f"import:{missed.written}", f"`@{missed.written}` imports nothing"
    builder.notice(f"{effect}, because {missed.cause}.", importer, line)
    authors.report(
        builder, Code.BROKEN_IMPORT, importer, key, effect, missed.fix, line, cause=missed.cause, related=missed.target
    )


def mark_not_imported(builder: ContextBuilder, target: str, importer: str, line: int, cause: str) -> None:
    """A file that reaches the model in another way keeps its status. Call it once the prompt is whole."""
    file_status = builder.status_of(target)
    if not file_status or not file_status.status.reaches_the_model:
        reason = f"{builder.show(importer)} tries to import it on line {line}, but {cause}."
        builder.set_status(target, Status.EXCLUDED, reason, cause=importer)
