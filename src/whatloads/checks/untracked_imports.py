"""Finds files that a tracked file loads, but that git does not track, so that a commit would leave them behind."""

from collections.abc import Iterator

from whatloads import paths
from whatloads.checks.importers import find_mention, importer_of
from whatloads.formats.credentials import looks_secret
from whatloads.model import REACHES_THE_MODEL, Code, Context, Owner, Problem
from whatloads.project import Project


def problems(project: Project, context: Context) -> Iterator[Problem]:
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
        mention = find_mention(disk, naming.locate(importer), target)
        is_ignored = project.tree().ignored_part(target) is not None
        action = f"Add {target} to git and stop ignoring it" if is_ignored else f"Add {target} to git"
        yield Problem(
            Code.BROKEN_IMPORT,
            importer,
            key=f"untracked:{target}",
            effect=f"This file loads {target}, which git does not track, so other clones will lack that text",
            fix=f"{action}, or stop loading it.",
            line=mention.line if mention else None,
            is_hint=is_ignored,  # A file that git ignores may be meant to differ between clones.
            related=target,
        )


def _references(project: Project, context: Context) -> Iterator[tuple[str, str]]:
    """Yield each file that imports, names or links to another, with that other file."""
    for part in context.owned_by(Owner.USER):
        if part.path and (importer := importer_of(context, part)):
            yield importer, part.path
    attached = {attachment.path for attachment in context.attachments}
    for file_status in context.files:
        if file_status.status not in REACHES_THE_MODEL or file_status.link:
            continue
        if file_status.cause and file_status.cause not in attached:
            yield file_status.cause, file_status.path
        if project.disk().is_link(project.naming.locate(file_status.path)):
            yield file_status.path, file_status.path
