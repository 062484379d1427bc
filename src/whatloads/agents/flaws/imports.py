"""Flaws of a path that one file gives for another."""

import posixpath
from functools import lru_cache
from typing import TYPE_CHECKING

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import authors
from whatloads.agents.flaws.text import whole_text
from whatloads.formats.text import decode
from whatloads.model import Code, Status

if TYPE_CHECKING:
    from whatloads.formats.markdown import Reference

_SENT = (Status.LOADED, Status.TRUNCATED)
_WITHIN_REACH = (*_SENT, Status.SHADOWED, Status.WAITING, Status.LISTED)


def leads_out(a: Assembly, written: str, base: str | None = None) -> bool:
    """Whether a path ends beyond the repository. A relative one counts from `base`, or from the start folder."""
    return paths.is_within(written, "~") or not a.is_ours(a.disk.real(paths.join(base or a.start, written)))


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


def flag_outside(a: Assembly, path: str | None, written: str, what: str, line: int | None) -> None:
    """For a path in the repository's settings that leads out of it."""
    if path and a.is_ours(path):
        message = f"{what} leads out of the repository, so what the model gets differs from machine to machine."
        fix = "Move the text into the repository, or this setting into your own settings."
        a.flag(Code.OUTSIDE_IMPORT, path, f"import:{written}", message, fix, line=line)


def flag_too_deep(a: Assembly, importer: str, written: str, line: int, deepest: int) -> None:
    message = f"`@{written}` imports nothing, because imports stop after {deepest} levels."
    fix = "Import that file from one that is nearer the start of the chain."
    authors.flag(a, Code.BROKEN_IMPORT, importer, f"import:{written}", message, fix, line)


def flag_plain_imports(a: Assembly, path: str, fix: str = "", *, is_guess: bool = False) -> None:
    """For a file whose `@path` stays text. Call it once the prompt is whole, since the target may load by itself.

    Where it `is_guess` that an import was meant, a target that may load later is no loss.
    """
    found = mentions(a.peek(path))
    lines = whole_text(a, path).split("\n") if found else []
    reached = _WITHIN_REACH if is_guess else _SENT
    for written, line in found:
        target = paths.join(paths.parent(path), written)
        verdicts = filter(None, map(a.verdict, (target, a.disk.real(target))))
        if not a.disk.is_file(target) or any(verdict.status in reached for verdict in verdicts):
            continue
        is_meant = not is_guess and line <= len(lines) and lines[line - 1].strip() == f"@{written}"
        if is_meant or authors.is_document(written):
            message = (
                f"`@{written}` is sent as plain text by an agent that expands no import here, so that file stays out."
            )
            advice = fix or f"Copy the text of {a.show(target)} here, or make that file a rule."
            a.flag(Code.BROKEN_IMPORT, path, f"import:{written}", message, advice, line=line, hint=not is_meant)
