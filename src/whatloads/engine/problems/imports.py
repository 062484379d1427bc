"""Reports the problems of a path by which one file names another."""

import posixpath

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors
from whatloads.engine.problems.text import whole_text
from whatloads.engine.recorder import Recorder
from whatloads.formats.markdown import Reference, claude_text
from whatloads.formats.text import decode
from whatloads.model import Code, Status
from whatloads.wording import plural

_SENT = (Status.LOADED, Status.TRUNCATED)
_WITHIN_REACH = (*_SENT, Status.SHADOWED, Status.WAITING, Status.LISTED)
OUTSIDE_FOLDER_KEY = "folder:"
"""This begins the key of an `outside-import` for a folder of the project that lies outside the repository."""


def leads_out(builder: ContextBuilder, written: str, base: str | None = None) -> bool:
    """Whether a path ends beyond the repository. A relative one counts from `base`, or from the working directory."""
    if paths.is_within(written, "~"):
        return True
    target = builder.disk.real(paths.join(base or builder.working_dir, written))
    return not builder.is_in_repository(target)


def path_from(folder: str, target: str) -> str:
    """Return the path by which a file in `folder` would name `target`."""
    return posixpath.relpath(f"/{target}", f"/{folder}")


def mentions(data: bytes) -> tuple[Reference, ...]:
    """Return each `@path` that begins a word, outside code."""
    if b"@" not in data:
        return ()
    return claude_text(decode(data), 1).imports


def report_outside(recorder: Recorder, path: str | None, written: str, what: str, line: int | None) -> None:
    """Report a path in the repository's settings that leads out of the repository."""
    if path and recorder.is_in_repository(path):
        effect = f"{what} points outside the repository, so what the model gets differs from machine to machine"
        fix = "Move the text into the repository, or move this setting to your personal settings."
        recorder.report(Code.OUTSIDE_IMPORT, path, f"import:{written}", effect, fix, line=line)


def report_too_deep(recorder: Recorder, importer: str, written: str, line: int, deepest: int) -> None:
    effect, cause = f"`@{written}` imports nothing", f"imports stop after {plural(deepest, 'level')}"
    fix = "Import that file from a file earlier in the import chain."
    authors.report(recorder, Code.BROKEN_IMPORT, importer, f"import:{written}", effect, fix, line, cause=cause)


def report_plain_imports(builder: ContextBuilder, path: str, fix: str = "", *, is_assumption: bool = False) -> None:
    """Report each `@path` that the agent leaves as text. Call it once the prompt is whole.

    A target that loads anyway is no loss. If it `is_assumption` that an import was meant, neither is one that may
    load later.
    """
    try:
        references = builder.disk.content(path).parsed(mentions)
    except OSError:
        return
    if not references:
        return
    lines = whole_text(builder, path).split("\n")
    harmless_statuses = _WITHIN_REACH if is_assumption else _SENT
    for reference in references:
        written, line = reference.path, reference.line
        target = paths.join(paths.parent(path), written)
        file_statuses = filter(None, map(builder.status_of, (target, builder.disk.real(target))))
        loads_anyway = any(file_status.status in harmless_statuses for file_status in file_statuses)
        if loads_anyway or not builder.disk.is_file(target):
            continue
        is_alone_on_its_line = line <= len(lines) and lines[line - 1].strip() == f"@{written}"
        is_meant = is_alone_on_its_line and not is_assumption
        if is_meant or authors.is_document(written):
            effect = (
                f"`@{written}` is sent as plain text, because the agent does not expand imports here, so that "
                "file does not load"
            )
            advice = fix or f"Copy the text of {builder.show(target)} here, or make that file a rule."
            builder.report(Code.BROKEN_IMPORT, path, f"import:{written}", effect, advice, line=line, hint=not is_meant)
