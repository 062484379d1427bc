"""Flaws of a path that one file gives for another."""

import posixpath
from functools import lru_cache
from typing import TYPE_CHECKING

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors
from whatloads.engine.problems.text import whole_text
from whatloads.formats.text import decode
from whatloads.model import Code, Status

if TYPE_CHECKING:
    from whatloads.formats.markdown import Reference

_SENT = (Status.LOADED, Status.TRUNCATED)
_WITHIN_REACH = (*_SENT, Status.SHADOWED, Status.WAITING, Status.LISTED)


def leads_out(builder: ContextBuilder, written: str, base: str | None = None) -> bool:
    """Whether a path ends beyond the repository. A relative one counts from `base`, or from the start folder."""
    return paths.is_within(written, "~") or not builder.is_in_repository(
        builder.disk.real(paths.join(base or builder.working_dir, written))
    )


def path_from(folder: str, target: str) -> str:
    """How a file in `folder` would write `target`."""
    return posixpath.relpath(f"/{target}", f"/{folder}")


@lru_cache(maxsize=1024)
def mentions(data: bytes) -> "tuple[Reference, ...]":
    """Each `@path` that begins a word, outside code."""
    if b"@" not in data:
        return ()
    from whatloads.formats.markdown import claude_text

    return claude_text(decode(data), 1).imports


def report_outside(builder: ContextBuilder, path: str | None, written: str, what: str, line: int | None) -> None:
    """For a path in the repository's settings that leads out of it."""
    if path and builder.is_in_repository(path):
        message = f"{what} leads out of the repository, so what the model gets differs from machine to machine."
        fix = "Move the text into the repository, or this setting into your own settings."
        builder.report(Code.OUTSIDE_IMPORT, path, f"import:{written}", message, fix, line=line)


def report_too_deep(builder: ContextBuilder, importer: str, written: str, line: int, deepest: int) -> None:
    message = f"`@{written}` imports nothing, because imports stop after {deepest} levels."
    fix = "Import that file from one that is nearer the start of the chain."
    authors.report(builder, Code.BROKEN_IMPORT, importer, f"import:{written}", message, fix, line)


def report_plain_imports(builder: ContextBuilder, path: str, fix: str = "", *, is_assumption: bool = False) -> None:
    """For a file whose `@path` stays text. Call it once the prompt is whole, since the target may load by itself.

    Where it `is_guess` that an import was meant, a target that may load later is no loss.
    """
    found = mentions(builder.peek(path))
    lines = whole_text(builder, path).split("\n") if found else []
    reached = _WITHIN_REACH if is_assumption else _SENT
    for written, line in found:
        target = paths.join(paths.parent(path), written)
        file_statuses = filter(None, map(builder.status_of, (target, builder.disk.real(target))))
        if not builder.disk.is_file(target) or any(file_status.status in reached for file_status in file_statuses):
            continue
        is_meant = not is_assumption and line <= len(lines) and lines[line - 1].strip() == f"@{written}"
        if is_meant or authors.is_document(written):
            message = (
                f"`@{written}` is sent as plain text by an agent that expands no import here, so that file stays out."
            )
            advice = fix or f"Copy the text of {builder.show(target)} here, or make that file a rule."
            builder.report(Code.BROKEN_IMPORT, path, f"import:{written}", message, advice, line=line, hint=not is_meant)
