"""Finds imports of files that look like secrets, or that lie outside the repository."""

from collections.abc import Iterator

from whatloads import paths
from whatloads.checks.importers import find_mention, importer_of
from whatloads.disk.disk import Disk
from whatloads.formats.credentials import looks_secret
from whatloads.model import Code, Context, Owner, Problem


def problems(disk: Disk, context: Context) -> Iterator[Problem]:
    """Yield a problem at each such import. A personal file may import from outside the repository."""
    for part in context.owned_by(Owner.USER):
        if not part.depth or not part.path:
            continue
        target = part.path
        real = context.naming.show(disk.real(context.naming.locate(target)))
        is_secret = looks_secret(target) or looks_secret(real)
        if not is_secret and not paths.is_outside(real):
            continue
        importer = importer_of(context, part) or target
        is_personal = paths.is_outside(importer) or ".local." in paths.name(importer)
        if is_secret:
            effect = f"{target} looks like a secret, and is sent to the model"
            fix = "Remove the import, and replace the secret if it is real."
        elif is_personal:
            continue
        else:
            effect = f"{real} is outside the repository, so the model gets text that differs by machine"
            fix = "Move that text into the repository, or import it from a personal file."
        mention = find_mention(disk, context.naming.locate(importer), target) if importer != target else None
        key = f"import:{mention.written if mention else target}"
        line = mention.line if mention else None
        yield Problem(Code.OUTSIDE_IMPORT, importer, key, effect, fix, line, related=target)
