"""Explains the documents that an `@path` names, for an agent that has no imports."""

from whatloads import paths
from whatloads.engine.problems.authors import is_document
from whatloads.engine.problems.imports import mentions
from whatloads.engine.recorder import Recorder
from whatloads.model import Status


def unimported_documents(recorder: Recorder, importer: str) -> dict[str, int]:
    """Return each document that a file names as `@path`, with the first line that does."""
    lines: dict[str, int] = {}
    content = recorder.read(importer)
    for reference in content.parsed(mentions) if content else ():
        target = paths.join(paths.parent(importer), reference.path)
        if is_document(target) and recorder.is_in_repository(target) and recorder.disk.is_file(target):
            lines.setdefault(target, reference.line)
    return lines


def mark_unimported(recorder: Recorder, path: str, importer: str, line: int) -> None:
    reason = (
        f"{recorder.show(importer)} refers to it with @ on line {line}, but {recorder.agent.name} does not "
        "support imports."
    )
    recorder.set_status(path, Status.IGNORED, reason, cause=importer)
