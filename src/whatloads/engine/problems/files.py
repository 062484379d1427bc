"""Flaws of a whole file: where its link leads, how it is saved, and how long it is."""

from whatloads import paths
from whatloads.disk.store import Kind
from whatloads.engine.problems import authors
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import is_utf16
from whatloads.model import Code


def report_link(recorder: Recorder, path: str, lost: Code = Code.NEVER_LOADS) -> None:
    """For a place of the repository that a link takes out of it, or to nothing. The flaw stands at the link."""
    if (
        not recorder.audit
        or not recorder.is_in_repository(path)
        or (recorder.disk.real(path) == path and not recorder.disk.is_link(path))
    ):
        return
    for link in filter(recorder.disk.is_link, (*paths.between(recorder.naming.root, path), path)):
        if not recorder.is_in_repository(recorder.disk.real(link)):
            message = "This link leads out of the repository, so what the model gets differs from machine to machine."
            recorder.report(Code.OUTSIDE_IMPORT, link, "link", message, "Replace the link with what it leads to.")
            return
        if recorder.disk.kind(link) is Kind.LINK:
            message = "This link leads nowhere, so the model gets nothing from it."
            recorder.report(lost, link, "link", message, "Point the link at something that exists, or remove it.")


def report_skill_links(recorder: Recorder, shelf: str) -> None:
    if recorder.audit:
        report_link(recorder, shelf, Code.SKILL_DROPPED)
        for path, _ in recorder.disk.children(shelf):
            report_link(recorder, paths.child(path, "SKILL.md"), Code.SKILL_DROPPED)


def report_encoding(recorder: Recorder, path: str, *, is_assumed: bool = False) -> None:
    """For an agent that reads every file as UTF-8, and replaces what is not.

    Where its reading `is_assumed`, it is taken to know UTF-16, and the rest is a hint.
    """
    if not recorder.audit:
        return
    data, fix = recorder.peek(path), "Save the file as UTF-8."
    if is_utf16(data):
        if not is_assumed:
            message = "This file is saved as UTF-16 and read as UTF-8, so the model gets noise."
            recorder.report(Code.GARBLED_TEXT, path, "utf-16", message, fix, line=1)
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        message = "This file is not valid UTF-8, so the model gets a replacement sign for each accented letter."
        line = data.count(b"\n", 0, error.start) + 1
        recorder.report(Code.GARBLED_TEXT, path, "encoding", message, fix, line=line, hint=is_assumed)


def report_long_skill(recorder: Recorder, path: str, limit: str, lost: str, line: int | None) -> None:
    message = f"When the model uses this skill, {limit}: {lost}."
    recorder.report(Code.TRUNCATED, path, "size", message, "Move the details into files beside SKILL.md.", line=line)


def report_crowded_out(recorder: Recorder, path: str, budget: int) -> None:
    message = f"The model does not get this skill's description, because the index is full at {budget:,} characters."
    authors.report(
        recorder, Code.SKILL_DROPPED, path, "budget", message, "Shorten the descriptions of the skills, or remove some."
    )
