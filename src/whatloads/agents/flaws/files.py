"""Flaws of a whole file: where its link leads, how it is saved, and how long it is."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import authors
from whatloads.disk.store import Kind
from whatloads.formats.text import is_utf16
from whatloads.model import Code


def flag_link(a: Assembly, path: str, lost: Code = Code.NEVER_LOADS) -> None:
    """For a place of the repository that a link takes out of it, or to nothing. The flaw stands at the link."""
    if not a.audit or not a.is_ours(path) or (a.disk.real(path) == path and not a.disk.is_link(path)):
        return
    for link in filter(a.disk.is_link, (*paths.between(a.naming.root, path), path)):
        if not a.is_ours(a.disk.real(link)):
            message = "This link leads out of the repository, so what the model gets differs from machine to machine."
            a.flag(Code.OUTSIDE_IMPORT, link, "link", message, "Replace the link with what it leads to.")
            return
        if a.disk.kind(link) is Kind.LINK:
            message = "This link leads nowhere, so the model gets nothing from it."
            a.flag(lost, link, "link", message, "Point the link at something that exists, or remove it.")


def flag_skill_links(a: Assembly, shelf: str) -> None:
    if a.audit:
        flag_link(a, shelf, Code.SKILL_DROPPED)
        for path, _ in a.disk.children(shelf):
            flag_link(a, paths.child(path, "SKILL.md"), Code.SKILL_DROPPED)


def flag_encoding(a: Assembly, path: str, *, is_assumed: bool = False) -> None:
    """For an agent that reads every file as UTF-8, and replaces what is not.

    Where its reading `is_assumed`, it is taken to know UTF-16, and the rest is a hint.
    """
    if not a.audit:
        return
    data, fix = a.peek(path), "Save the file as UTF-8."
    if is_utf16(data):
        if not is_assumed:
            message = "This file is saved as UTF-16 and read as UTF-8, so the model gets noise."
            a.flag(Code.GARBLED_TEXT, path, "utf-16", message, fix, line=1)
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        message = "This file is not valid UTF-8, so the model gets a replacement sign for each accented letter."
        line = data.count(b"\n", 0, error.start) + 1
        a.flag(Code.GARBLED_TEXT, path, "encoding", message, fix, line=line, hint=is_assumed)


def flag_long_skill(a: Assembly, path: str, limit: str, lost: str, line: int | None) -> None:
    message = f"When the model uses this skill, {limit}: {lost}."
    a.flag(Code.TRUNCATED, path, "size", message, "Move the details into files beside SKILL.md.", line=line)


def flag_crowded_out(a: Assembly, path: str, budget: int) -> None:
    message = f"The model does not get this skill's description, because the index is full at {budget:,} characters."
    authors.flag(
        a, Code.SKILL_DROPPED, path, "budget", message, "Shorten the descriptions of the skills, or remove some."
    )
