"""A repository with some of its files corrected in memory."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property

from whatloads import config, paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis import several
from whatloads.checks import expectations
from whatloads.checks.finding import Finding
from whatloads.checks.inspection import Inspection
from whatloads.edits.file_changes import FileChange
from whatloads.model import Code

Identity = tuple[Code, str, str]
"""A finding's code, file and key."""


class Draft:
    """A file is known by its real path from the root on the disk, whatever link leads to it or name it gets here."""

    def __init__(self, original: Inspection, changes: Mapping[str, FileChange]) -> None:
        self.changes = changes
        self._original = original
        self._old_paths = {change.new_path: change.path for change in changes.values()}
        self.inspection = original
        if changes:
            root = original.project.root
            written = {paths.child(root, change.new_path): change.after for change in changes.values()}
            removed = {paths.child(root, change.path) for change in changes.values() if change.is_rename}
            self.inspection = original.of(original.project.with_files(written, removed))
        self.project = self.inspection.project

    def with_changes(self, changes: Iterable[FileChange]) -> "Draft":
        return Draft(self._original, {**self.changes, **{change.path: change for change in changes}})

    def file_at(self, shown: str) -> str:
        naming = self.project.naming
        real = naming.show(self.project.disk().real(naming.locate(shown)))
        return self._old_paths.get(real, real)

    def identity(self, finding: Finding) -> Identity:
        return finding.code, self.file_at(finding.path), finding.key

    def change_of(self, file: str) -> FileChange:
        """Return what has been done to a file so far, which may be nothing. Raises `OSError`."""
        if file in self.changes:
            return self.changes[file]
        data = self.project.disk().content(self.project.naming.locate(file)).data
        return FileChange(file, file, data, data)

    def has_a_twin(self, file: str) -> bool:
        """Whether a hard link makes it another of the agents' files too. A draft cannot show an edit to that one."""
        project = self._original.project
        disk, path = project.disk(), project.naming.locate(file)
        return bool(self._real_paths_by_identity.get(disk.identity(path), set()) - {path})

    @cached_property
    def _real_paths_by_identity(self) -> dict[Hashable, set[str]]:
        project = self._original.project
        disk = project.disk()
        real_paths: dict[Hashable, set[str]] = {}
        for file in project.tree().candidate_files:
            path = disk.real(paths.child(project.root, file))
            real_paths.setdefault(disk.identity(path), set()).add(path)
        return real_paths

    @cached_property
    def agents_in_use(self) -> set[str]:
        """The agents that a flag or the configuration names, and those that the repository has files for."""
        project = self.project
        checked = self.inspection.agents if self.inspection.are_named else ()
        with_files = SOURCES.agents_with_files(project.root, project.tree().candidate_files)
        return {*checked, *self._team.agents, *self._team.agents_in_tables, *with_files}

    @cached_property
    def _team(self) -> config.Config:
        return config.load(self._original.project.disk(), self._original.project.root)

    @cached_property
    def identities(self) -> set[Identity]:
        """Ignored findings are included, so that a finding which is only hidden does not count as fixed."""
        return set(map(self.identity, self.inspection.all_findings()))

    @cached_property
    def failed_tests(self) -> set[tuple[str, str]]:
        """The key and the agent of each failure of an `[[expect]]` test, with those that `--agent` leaves out."""
        if not self._team.expect:
            return set()
        inspection, by_default = self.inspection, several.covered(self._original.project).agents
        failures = []
        for agent in dict.fromkeys((*inspection.agents, *by_default, *self._team.agents_in_tables)):
            scenario = inspection.scenario_of(agent)
            failures += expectations.failures(self.project, scenario, [agent], inspection.progress)
        return {(failure.key, agent) for failure in failures for agent in failure.agents}
