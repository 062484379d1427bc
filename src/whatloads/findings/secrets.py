"""Imports that hand the model a secret, or text that the repository does not hold."""

import re
from collections.abc import Iterator

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.findings.sent import importer_of
from whatloads.formats.text import line_at
from whatloads.model import Code, Context, Flaw, Owner, Part

_SECRET_NAME = re.compile(
    r"(?:^|/)(?:\.env(?:\.[^/]+)?|[^/]+\.(?:env|pem|key|p12|pfx|tfvars)|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|\.(?:netrc|npmrc|pypirc|pgpass|htpasswd|envrc|git-credentials)|\.(?:ssh|gnupg|aws|kube)/[^/]+"
    r"|(?:[^/]*[-_.])?(?:secrets?|credentials)(?:\.(?:json|ya?ml|toml|ini|txt|cfg|conf|properties))?)$",
    re.IGNORECASE,
)
_HARMLESS = re.compile(r"(?:^|[-_./])(?:example|sample|template|dist|defaults?|schema|pub|md)\b[^/]*$", re.IGNORECASE)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[A-Za-z0-9+/]{40}")


def looks_secret(path: str) -> bool:
    return bool(_SECRET_NAME.search(path)) and not _HARMLESS.search(path)


def holds_secret(part: Part) -> bool:
    return bool((part.path and looks_secret(part.path)) or _PRIVATE_KEY.search(part.text))


def flaws(disk: Disk, context: Context) -> Iterator[Flaw]:
    """Each stands on the importing line. The user's own files outside the repository may import their like."""
    for part in context.owned_by(Owner.YOURS):
        if not part.depth or not part.path:
            continue
        target = part.path
        real = context.naming.show(disk.real(context.naming.locate(target)))
        is_secret = holds_secret(part) or looks_secret(real)
        if not is_secret and not paths.is_outside(real):
            continue
        importer = importer_of(context, part) or target
        line, written = _mention(disk, context.naming.locate(importer), target) if importer != target else (None, "")
        cause = f"import:{written or target}"
        if is_secret:
            message = f"{target} looks like a secret, and is sent to the model."
            fix = "Remove the import, and replace the secret if it is real."
            yield Flaw(Code.OUTSIDE_IMPORT, importer, cause, message, fix, line)
        elif not paths.is_outside(importer) and not _is_personal(importer):
            message = f"{real} lies outside the repository, so the model gets text that differs by machine."
            fix = "Move that text into the repository, or import it from a personal file."
            yield Flaw(Code.OUTSIDE_IMPORT, importer, cause, message, fix, line)


def _is_personal(path: str) -> bool:
    return ".local." in paths.name(path)


def _mention(disk: Disk, importer: str, target: str) -> tuple[int | None, str]:
    """The line on which a file names another, and how it spells the path."""
    try:
        text = disk.content(importer).data.decode("utf-8", "replace")
    except OSError:
        return None, ""
    pattern = rf"(?:@|\]\(|#file:)((?:[^\s@()]{{0,400}}/)?{re.escape(paths.name(target))})(?![\w/-]|\.\w)"
    found = re.search(pattern, text)
    return (line_at(text, found.start()), found[1]) if found else (None, "")
