"""Reports the problems of a whole file: where its link leads, how it is saved, and how long it is."""

from whatloads import paths
from whatloads.disk.store import Kind
from whatloads.engine.problems import authors
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import is_utf16
from whatloads.model import Code


def report_link(recorder: Recorder, path: str, lost: Code = Code.NEVER_LOADS) -> None:
    """Report a link on the way to a file that leads out of the repository, or nowhere.

    `lost` is the code for a link that leads nowhere.
    """
    disk = recorder.disk
    if not recorder.audit or not recorder.is_in_repository(path):
        return
    if disk.real(path) == path and not disk.is_link(path):
        return
    for link in filter(disk.is_link, (*paths.between(recorder.naming.root, path), path)):
        if not recorder.is_in_repository(disk.real(link)):
            effect = "This link points outside the repository, so what the model gets differs from machine to machine"
            recorder.report(Code.OUTSIDE_IMPORT, link, "link", effect, "Replace the link with a copy of its target.")
            return
        if disk.kind(link) is Kind.LINK:
            effect = "This link is broken, so the model gets nothing from it"
            recorder.report(lost, link, "link", effect, "Point the link at something that exists, or remove it.")


def report_skill_links(recorder: Recorder, folder: str) -> None:
    """Check a folder of skills and each entry in it, since a scan finds nothing behind a link that leads nowhere."""
    if recorder.audit:
        report_link(recorder, folder, Code.SKILL_DROPPED)
        for path, _ in recorder.disk.children(folder):
            report_link(recorder, paths.child(path, "SKILL.md"), Code.SKILL_DROPPED)


def report_encoding(recorder: Recorder, path: str, *, is_assumed: bool = False) -> None:
    """Report a file that is not UTF-8, for an agent that reads every file as UTF-8.

    If that way of reading `is_assumed`, the agent is assumed to understand UTF-16, and other encodings get a hint.
    """
    if not recorder.audit:
        return
    data, fix = recorder.peek(path), "Save the file as UTF-8."
    if is_utf16(data):
        if not is_assumed:
            effect = "This file is saved as UTF-16 and read as UTF-8, so the model gets garbled text"
            recorder.report(Code.GARBLED_TEXT, path, "utf-16", effect, fix, line=1)
        return
    if (offset := data.find(b"\0")) >= 0:  # PowerShell's `>>` appends UTF-16 without a BOM.
        effect = "This file contains NUL bytes, as UTF-16 does, so the model gets garbled text"
        line = data.count(b"\n", 0, offset) + 1
        recorder.report(Code.GARBLED_TEXT, path, "encoding", effect, fix, line=line, hint=is_assumed)
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        effect = "This file is not valid UTF-8, so the model gets a replacement character for each accented letter"
        line = data.count(b"\n", 0, error.start) + 1
        recorder.report(Code.GARBLED_TEXT, path, "encoding", effect, fix, line=line, hint=is_assumed)


def report_long_skill(recorder: Recorder, path: str, limit: str, lost: str, line: int | None) -> None:
    """Report a skill whose body is cut. `limit` and `lost` are clauses that name the limit and what is lost."""
    effect = f"When the model uses this skill, {limit}: {lost}"
    recorder.report(Code.TRUNCATED, path, "size", effect, "Move the details into files beside SKILL.md.", line=line)


def report_crowded_out(recorder: Recorder, path: str, budget: int) -> None:
    """Report a skill for whose description the index has no room."""
    effect = "The model does not get this skill's description"
    cause = f"the index is full at {budget:,} characters"
    fix = "Shorten the descriptions of the skills, or remove some."
    authors.report(recorder, Code.SKILL_DROPPED, path, "budget", effect, fix, cause=cause)
