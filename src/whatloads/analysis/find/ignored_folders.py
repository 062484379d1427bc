"""Searches the depths of the folders that git ignores, which the file list leaves out to keep other commands quick."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.model import Context, LimitHit
from whatloads.project import Project

MOST_FOLDERS = 100_000
_TOO_MANY_FOLDERS = f"find searches only {MOST_FOLDERS:,} of the folders that git ignores"


class UnlistedFiles(NamedTuple):
    files: list[str]
    """The absolute paths of the files that an agent may read, and that the file list lacks."""
    limits_hit: list[LimitHit]


def unlisted_files(project: Project) -> UnlistedFiles:
    """The search goes level by level, so past its limit only the deepest folders are missed."""
    tree, pick = project.tree(), SOURCES.interest.pick
    pending = deque(path for path, folder in tree.folders.items() if folder.ignored)
    files = []
    for _ in range(MOST_FOLDERS):
        if not pending:
            break
        folder = pending.popleft()
        absolute = paths.child(project.root, folder)
        try:
            listing = project.source.listing(absolute)  # The cache would keep every listing in memory.
        except OSError:
            continue
        if folder not in tree.folders:
            if ".git" in listing.files and tree.membership and tree.membership.is_other_worktree(folder):
                continue
            files += [paths.child(absolute, name) for name in pick(folder, listing.files)]
        subfolders = (paths.child(folder, name) for name in listing.folders if name != ".git")
        pending += [subfolder for subfolder in subfolders if subfolder not in tree.folders]
    unfinished = sorted({folder.partition("/")[0] for folder in pending})
    return UnlistedFiles(files, [LimitHit(folder, _TOO_MANY_FOLDERS) for folder in unfinished])


def with_statuses_for(project: Project, context: Context, unlisted: Sequence[str], *, audit: bool = False) -> Context:
    """The agent explains only the files of the file list and imaginary ones, so these are passed as imaginary."""
    disk, scenario = project.disk(context.scenario), context.scenario
    files = []
    for path in unlisted:
        with suppress(OSError):
            files.append((path, disk.content(path).data))
    return project.context(replace(scenario, imagined=(*scenario.imagined, *files)), audit=audit) if files else context
