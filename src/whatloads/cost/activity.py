"""Estimates how often chats touch some files, from the latest commits or else from the number of files."""

from collections.abc import Sequence
from contextlib import closing

from whatloads import paths
from whatloads.cost.result import Basis
from whatloads.disk.git import GitError
from whatloads.disk.history import recent_commits
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import counted_folder, index_below
from whatloads.model import Context
from whatloads.project import Project


class Activity:
    """Each commit stands for one chat that reads the files which the commit touches.

    Without commits, each of today's files stands for one chat that reads only that file.
    """

    def __init__(self, project: Project, context: Context, most_commits: int) -> None:
        folder = counted_folder(context) or context.scenario.working_dir
        if not paths.is_within(folder, project.root):
            folder = project.root
        relative_folder = "" if folder == project.root else paths.relative(folder, project.root)
        commits, remark = _read_commits(project, most_commits, relative_folder)

        self.today = index_below(project.tree(), folder)
        """The files that exist now."""
        self.touched = FileIndex(project.root, list(frozenset().union(*commits))) if commits else self.today
        """The files that the chats touch. Some of them may have been deleted since."""
        self.basis = Basis(len(commits), len(self.today.files), relative_folder, remark)
        self._commits = [self.touched.of(commit) for commit in commits]

    def share(self, files: FileSet) -> float:
        """Return the part of the chats that touch any of these files, which must be a set of `touched`."""
        if self._commits:
            return sum(bool(commit & files) for commit in self._commits) / len(self._commits)
        return len(files) / max(len(self.touched.files), 1)


def _read_commits(project: Project, most: int, folder: str) -> tuple[Sequence[frozenset[str]], str]:
    """Return the commits, and the `Basis.remark` about them."""
    checkout = project.checkout
    try:
        git = checkout.open_git() if checkout else None
        if git is None:
            return [], "git cannot read this repository" if checkout and checkout.problem else "there is no git history"
        with closing(git):
            commits = recent_commits(git, most, folder)
    except GitError as error:
        return [], f"the history cannot be read ({str(error).removesuffix('.')})"
    if git.is_shallow and len(commits) < most:
        return commits, "this clone is shallow (git fetch --unshallow gets the history)"
    if not commits:
        return [], "no commit touches this folder" if folder else "there are no commits yet"
    return commits, ""
