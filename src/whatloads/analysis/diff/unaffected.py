"""Proves that no change reaches an agent from a working directory, by building only one side's context.

A context follows from the scenario, the candidate files and the disk's answers. So if both sides would have given
the same answer to every question that one side's context asked, the other side's context is the same.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from whatloads import paths
from whatloads.analysis.diff.sides import Side
from whatloads.analysis.diff.support_files import skills_of
from whatloads.analysis.support import support_paths
from whatloads.disk.git import GitError
from whatloads.disk.store import Content, Listing, Node, Store
from whatloads.errors import UsageError
from whatloads.model import Context


class _ComparingStore:
    """Answers as the second store does, and notes whether the first would have answered differently."""

    def __init__(self, before: Store, after: Store, changed_files: Collection[str]) -> None:
        self._before = before
        self._after = after
        self._changed_files = changed_files
        self.met_a_change = False

    def node(self, path: str) -> Node | None:
        node = self._after.node(path)
        if path in self._changed_files or node != self._before.node(path):
            self.met_a_change = True
        return node

    def listing(self, folder: str) -> Listing:
        listing = self._after.listing(folder)
        try:
            self.met_a_change |= listing != self._before.listing(folder)
        except OSError:
            self.met_a_change = True
        return listing

    def content(self, path: str) -> Content:
        self.met_a_change |= path in self._changed_files
        return self._after.content(path)


class UnaffectedFolders:
    """Serves one agent. `asked` has its context on each side, from the working directory that was asked for."""

    def __init__(self, sides: tuple[Side, Side], asked: Sequence[Context], changed_files: Sequence[str]) -> None:
        before, after = sides
        self._changed_files = {paths.child(after.project.root, path) for path in changed_files}
        self._folders_with_changes = {folder for path in self._changed_files for folder in paths.upward(path)}
        self._store = _ComparingStore(before.project.source, after.project.source, self._changed_files)
        self._project = after.project.reading_from(self._store)
        self._scenario = asked[1].scenario
        self._known_skills = skills_of(*asked)
        self._have_the_same_inputs = (
            asked[0].scenario == asked[1].scenario
            and before.project.roster is after.project.roster
            and before.project.tree().candidate_files == after.project.tree().candidate_files
        )

    def includes(self, folder: str) -> bool:
        """Whether an absolute folder is certain to be unaffected. If not, both sides have to be compared.

        Once a change has been met, no further folder is certain: the project keeps that answer, and would use it
        again without asking the store. A folder that holds a change is therefore not even tried.
        """
        if not self._have_the_same_inputs or self._store.met_a_change or folder in self._folders_with_changes:
            return False
        try:
            context = self._project.context(replace(self._scenario, working_dir=folder), explain_unread=False)
        except GitError:
            raise
        except UsageError:
            return False
        return not (context.limits_hit or self._holds_back_a_change(context) or self._store.met_a_change)

    def _holds_back_a_change(self, context: Context) -> bool:
        """A comparison also covers files that the agent has not read yet: waiting files, and skills' support files."""
        disk = self._project.disk(context.scenario)
        files = [context.naming.locate(file_status.path) for file_status in context.files]
        for path, skill in skills_of(context).items():
            if path not in self._known_skills:
                # A limit may end the search of the skill's folder before it meets the change.
                if disk.real(paths.parent(context.naming.locate(path))) in self._folders_with_changes:
                    return True
                files += support_paths(disk, context, skill)
        return any(disk.real(path) in self._changed_files for path in files)
