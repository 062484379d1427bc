"""Finds what an attachment would load beyond the files that wait for it: their imports and their support files."""

from collections.abc import Iterable
from dataclasses import replace

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis import support
from whatloads.analysis.deferred_files import ANY_FILE
from whatloads.errors import UsageError
from whatloads.model import Context, Status
from whatloads.project import Project


def with_a_file_in(project: Project, context: Context, folders: Iterable[str]) -> Context:
    """Build the context in which an imaginary file in each of these folders is attached, after any compaction."""
    attachments = tuple(paths.child(folder, ANY_FILE) for folder in folders)
    drafts = (*context.scenario.drafts, *((attachment, b"text\n") for attachment in attachments))
    scenario = replace(context.scenario, attachments=attachments, drafts=drafts, compacted=False)
    return project.context(scenario, explain_unread=False)


def loaded_indirectly(project: Project, context: Context) -> dict[str, str]:
    """Map the shown path of each such file to the absolute folder in which the attachment would lie."""
    waiting = [file.path for file in context.files if file.status is Status.WAITING]
    folder_of = {path: folder for path in waiting if (folder := _nested_folder(context, path))}
    if not folder_of:
        return {}
    try:
        opened = with_a_file_in(project, context, sorted(set(folder_of.values())))
    except UsageError:  # An option may name something that is not found with these attachments.
        return {}

    indirect = {}
    for file in opened.files:
        if file.cause in folder_of and file.status.reaches_the_model:
            indirect[file.path] = folder_of[file.cause]
    for part in opened.parts:
        if part.path and part.trigger:
            indirect.setdefault(part.path, paths.parent(context.naming.locate(part.trigger)))
    disk = project.disk(context.scenario)
    for skill in opened.skills:
        if skill.path in folder_of:
            for path in support.support_paths(disk, opened, skill):
                indirect[context.naming.show(path)] = folder_of[skill.path]
    return {path: folder for path, folder in indirect.items() if not _is_accounted_for(context, path)}


def _nested_folder(context: Context, path: str) -> str | None:
    """Return the folder to which an agent's file belongs, unless the agent starts in that folder or below it."""
    candidate = None if paths.is_outside(path) else SOURCES.classify(context.naming.root, path)
    if candidate is None or paths.is_within(context.scenario.working_dir, candidate.base):
        return None
    return candidate.base


def _is_accounted_for(context: Context, path: str) -> bool:
    file_status = context.file_statuses.get(path)
    return file_status is not None and file_status.status.reaches_the_model
