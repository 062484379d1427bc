"""Files that a tracked file loads, and that a commit would leave behind."""

from collections.abc import Iterator

from whatloads import paths
from whatloads.findings.sent import importer_of, mention_of
from whatloads.formats.credentials import looks_secret
from whatloads.model import REACHES_THE_MODEL, Code, Context, Flaw, Owner
from whatloads.project import Project


def flaws(project: Project, context: Context) -> Iterator[Flaw]:
    checkout, disk, naming = project.checkout, project.disk(), project.naming
    if checkout is None or not checkout.is_known_to_git:
        return
    for importer, target in dict.fromkeys(_references(project, context)):
        real = disk.real(naming.locate(target))
        if not (paths.is_within(real, project.root) and disk.is_file(real)):
            continue
        target = paths.relative(real, project.root)
        importer_inside = paths.relative_if_within(disk.own_path(naming.locate(importer)), project.root)
        if paths.is_absolute(importer_inside) or not checkout.is_tracked(importer_inside):
            continue
        if checkout.is_tracked(target) or looks_secret(target) or ".local." in paths.name(target):
            continue
        line, _ = mention_of(disk, naming.locate(importer), target)
        message = f"This file loads {target}, which git does not track, so other clones will lack that text."
        # A file that git ignores may be meant to differ between clones.
        is_ignored = project.tree().ignored_part(target) is not None
        fix = f"Add {target} to git{' and stop ignoring it' if is_ignored else ''}, or stop loading it."
        yield Flaw(Code.BROKEN_IMPORT, importer, f"untracked:{target}", message, fix, line, is_hint=is_ignored)


def _references(project: Project, context: Context) -> Iterator[tuple[str, str]]:
    """Yield each file that imports, names or links to another, with that other file."""
    for part in context.owned_by(Owner.YOURS):
        if part.path and (importer := importer_of(context, part)):
            yield importer, part.path
    attached = {attachment.path for attachment in context.attachments}
    for verdict in context.files:
        if verdict.status not in REACHES_THE_MODEL or verdict.link:
            continue
        if verdict.cause and verdict.cause not in attached:
            yield verdict.cause, verdict.path
        if project.disk().is_link(project.naming.locate(verdict.path)):
            yield verdict.path, verdict.path
