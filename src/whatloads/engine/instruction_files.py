"""What becomes of instruction files and rules in the same way for many agents: empty ones, repeats and imports."""

from whatloads.engine.problems.imports import report_too_deep
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat
from whatloads.engine.sources import FileKind
from whatloads.formats.text import as_utf8
from whatloads.model import Status
from whatloads.wording import plural

PLAIN_TEXT = FileFormat(FileKind.INSTRUCTIONS, as_utf8, Decoding.UTF8)
"""A file that is read as UTF-8 and sent as it is written."""


def mark_empty(recorder: Recorder, path: str) -> None:
    recorder.set_status(path, Status.EXCLUDED, "it is empty.")


# Repeats


def mark_same_file(recorder: Recorder, path: str, first: str) -> None:
    """Mark a second path to the file that was first found at `first`. Nothing happens if the two paths are equal."""
    if path != first:
        reason = f"it is the same file as {recorder.show(first)}."
        recorder.set_status(path, Status.SHADOWED, reason, cause=first)


def mark_same_text(recorder: Recorder, path: str, first: str, text: str | None = None) -> None:
    """Mark a file that is dropped because another has the same text. Nothing happens if the two paths are equal."""
    if path != first:
        reason = f"{recorder.show(first)} has the same text, and is already sent."
        recorder.set_status(path, Status.SHADOWED, reason, cause=first, text=text)


# Imports


def imported_by(recorder: Recorder, importer: str, line: int) -> str:
    """Return the clause that begins the reason of an imported file."""
    return f"{recorder.show(importer)} imports it on line {line}"


def import_note(line: int) -> str:
    """Return the note for the part of an imported file."""
    return f"imported, line {line}"


def exclude_too_deep(
    recorder: Recorder, target: str, importer: str, written: str, line: int, *, deepest: int, is_lost: bool = True
) -> None:
    """Mark the target of an import that lies past the deepest level. It is a problem only if the file `is_lost`."""
    reason = f"{imported_by(recorder, importer, line)}, but imports stop after {plural(deepest, 'level')}."
    recorder.set_status(target, Status.EXCLUDED, reason, cause=importer)
    if is_lost:
        report_too_deep(recorder, importer, written, line, deepest)
