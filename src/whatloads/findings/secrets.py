"""Secrets that are sent to the model, and imports of text that the repository does not hold."""

from collections.abc import Iterator

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.findings.sent import Sent, importer_of, mention_of
from whatloads.formats.credentials import credentials_in, looks_secret
from whatloads.formats.text import decode, line_at
from whatloads.model import Code, Context, Owner, Problem
from whatloads.wording import plural


def problems(disk: Disk, context: Context) -> Iterator[Problem]:
    """Each stands on the importing line. The user's own files outside the repository may import their like."""
    for part in context.owned_by(Owner.USER):
        if not part.depth or not part.path:
            continue
        target = part.path
        real = context.naming.show(disk.real(context.naming.locate(target)))
        is_secret = looks_secret(target) or looks_secret(real)
        if not is_secret and not paths.is_outside(real):
            continue
        importer = importer_of(context, part) or target
        line, written = mention_of(disk, context.naming.locate(importer), target) if importer != target else (None, "")
        cause = f"import:{written or target}"
        if is_secret:
            message = f"{target} looks like a secret, and is sent to the model."
            fix = "Remove the import, and replace the secret if it is real."
            yield Problem(Code.OUTSIDE_IMPORT, importer, cause, message, fix, line)
        elif not paths.is_outside(importer) and not _is_personal(importer):
            message = f"{real} lies outside the repository, so the model gets text that differs by machine."
            fix = "Move that text into the repository, or import it from a personal file."
            yield Problem(Code.OUTSIDE_IMPORT, importer, cause, message, fix, line)


def credential_problems(disk: Disk, context: Context, sent: Sent) -> Iterator[Problem]:
    """Warn once for each file that gives the model a credential, in its own text or in text that it inlines."""
    if not sent.text or looks_secret(sent.path):  # A secret file gets its finding where it is imported.
        return
    try:
        content = disk.content(context.naming.locate(sent.path))
    except OSError:
        return
    own_text = decode(content.data)
    text = sent.text
    credentials = [credential for credential in credentials_in(text) if not credential.is_made_up]
    if not credentials:
        return
    first = credentials[0]
    place = own_text.find(text[first.start : first.end].split()[0])
    others = f" and {plural(len(credentials) - 1, 'other credential')}" if len(credentials) > 1 else ""
    message = f"This file sends {first.kind}{others} to the model."
    fix = "Revoke it, and name an environment variable here instead."
    line = line_at(own_text, place) if place >= 0 else None
    yield Problem(Code.CREDENTIAL, sent.path, "credential", message, fix, line)


def _is_personal(path: str) -> bool:
    return ".local." in paths.name(path)
