"""Finds credentials, such as API keys, in the text that is sent to the model."""

from collections.abc import Iterator

from whatloads.checks.sent_text import SentText
from whatloads.disk.disk import Disk
from whatloads.disk.store import Content
from whatloads.formats.credentials import clues_in, credentials_in, looks_secret
from whatloads.formats.text import decode, line_at
from whatloads.model import Code, Context, Problem
from whatloads.wording import plural


def problems(disk: Disk, context: Context, sent: SentText) -> Iterator[Problem]:
    """Yield one problem if a file gives the model a credential, in its own text or in text that it inlines."""
    if not sent.text or looks_secret(sent.path):  # A secret file gets its finding where it is imported.
        return
    try:
        content = disk.content(context.naming.locate(sent.path))
    except OSError:
        return
    clues = _clues_in_sent_text(sent.text, content)
    credentials = [credential for credential in credentials_in(sent.text, clues) if not credential.is_made_up]
    if not credentials:
        return
    own_text = decode(content.data)
    first, *others = credentials
    offset = own_text.find(sent.text[first.start : first.end].split()[0])
    line = line_at(own_text, offset) if offset >= 0 else None
    what = f"{first.kind} and {plural(len(others), 'other credential')}" if others else first.kind
    fix = "Revoke it, and refer to an environment variable here instead."
    yield Problem(Code.CREDENTIAL, sent.path, "credential", f"This file sends {what} to the model", fix, line)


def _clues_in_sent_text(text: str, content: Content) -> frozenset[str]:
    """A file's own lines are searched once for all its copies and agents. That leaves what an agent adds or alters."""
    other_lines = set(text.splitlines()).difference(decode(content.data).splitlines())
    return content.parsed(_clues_in_file) | clues_in("\n".join(other_lines))


def _clues_in_file(data: bytes) -> frozenset[str]:
    return clues_in(decode(data))
