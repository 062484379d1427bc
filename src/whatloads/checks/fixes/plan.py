"""Chooses the corrections that remove their finding and make nothing worse.

Building a draft costs as much as a check, so one correction for each file is tried on the same draft.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.checks.finding import Finding
from whatloads.checks.fixes.draft import Draft, Identity
from whatloads.checks.fixes.harm import can_be_renamed, harmed_files, pushes_a_file_out
from whatloads.checks.inspection import Inspection
from whatloads.edits.correcting import corrected
from whatloads.edits.file_changes import FileChange, folded
from whatloads.errors import UsageError

_MOST_STEPS = 8
"""How many corrections one file may need before it is better off. This also ends a circle of corrections."""


class _Attempt(NamedTuple):
    finding: Identity
    change: FileChange
    """All that is done to the file, with the corrections that were accepted earlier."""
    steps: int = 1


class Plan:
    """All the fixes for a repository. After they are written, a new plan is empty."""

    def __init__(self, inspection: Inspection) -> None:
        self._original = self._draft = Draft(inspection, {})
        self._seen: set[FileChange] = set()
        # One fix can make another harmless, so those that were refused are tried again until nothing changes.
        while self._try_everything():
            pass

    @property
    def changes(self) -> tuple[FileChange, ...]:
        return tuple(change for _, change in sorted(self._draft.changes.items()))

    def with_changes(self, finding: Finding) -> Finding:
        """Give a finding the changes to its files, if they remove it from all of them."""
        files = dict.fromkeys(map(self._original.file_at, (finding.path, *finding.copies)))
        draft = self._draft
        if any(file not in draft.changes or (finding.code, file, finding.key) in draft.identities for file in files):
            return finding
        return replace(finding, changes=tuple(draft.changes[file] for file in files))

    def _try_everything(self) -> bool:
        """Return whether the draft has changed since an attempt was refused."""
        first_refused_on: Draft | None = None
        tried: set[_Attempt] = set()
        while attempts := _one_for_each_file(
            attempt for attempt in _attempts(self._draft) if attempt not in tried and attempt.change not in self._seen
        ):
            tried.update(attempts)
            draft = self._draft
            if self._try(attempts) and first_refused_on is None:
                first_refused_on = draft
        return first_refused_on not in (None, self._draft)

    def _try(self, attempts: Sequence[_Attempt]) -> bool:
        """Accept the attempts that are safe, and return whether any was refused."""
        if not attempts:
            return False
        files = {attempt.change.path for attempt in attempts}
        trial = self._draft.with_changes(attempt.change for attempt in attempts)
        try:
            if pushes_a_file_out(self._draft, trial, files):
                self._try(self._those_with_room(attempts, beside=[]))
                return True
            failed = {attempt.change.path for attempt in attempts if attempt.finding in trial.identities}
            failed |= harmed_files(self._draft, trial, files)
        except UsageError:  # The scenario names something that no longer exists.
            return self._try_halves(attempts)
        if not failed:
            self._draft = trial
            self._seen.update(attempt.change for attempt in attempts)
            return False
        if failed.isdisjoint(files):
            return self._try_halves(attempts)
        continued = _continued(trial, attempts, failed)
        return self._try(continued) or len(continued) < len(attempts)

    def _those_with_room(self, attempts: Sequence[_Attempt], beside: list[_Attempt]) -> list[_Attempt]:
        """Given attempts that push a file out when they join those `beside` them, return all that fit."""
        if len(attempts) == 1:
            return beside
        middle = len(attempts) // 2
        for half in (attempts[:middle], attempts[middle:]):
            changes = {attempt.change.path: attempt.change for attempt in (*beside, *half)}
            if pushes_a_file_out(self._draft, self._draft.with_changes(changes.values()), changes):
                beside = self._those_with_room(half, beside)
            else:
                beside = [*beside, *half]
        return beside

    def _try_halves(self, attempts: Sequence[_Attempt]) -> bool:
        """Find the attempts that are to blame for harm to another file."""
        if len(attempts) == 1:
            return True
        middle = len(attempts) // 2
        is_any_of_the_first_refused = self._try(attempts[:middle])
        is_any_of_the_rest_refused = self._try(attempts[middle:])
        return is_any_of_the_first_refused or is_any_of_the_rest_refused


def _continued(trial: Draft, attempts: Sequence[_Attempt], failed: Collection[str]) -> list[_Attempt]:
    """Give each failed attempt the next correction of its file, or drop it. A renamed key may need quotes, say."""
    next_changes = {attempt.change.path: attempt.change for attempt in _one_for_each_file(_attempts(trial))}
    continued = []
    for attempt in attempts:
        file = attempt.change.path
        if file not in failed:
            continued.append(attempt)
        elif file in next_changes and attempt.steps < _MOST_STEPS:
            continued.append(_Attempt(attempt.finding, next_changes[file], attempt.steps + 1))
    return continued


def _attempts(draft: Draft) -> Iterator[_Attempt]:
    """Yield an attempt for each finding whose correction can be carried out."""
    project = draft.project
    unsaved = {project.naming.show(project.disk().real(path)) for path, _ in draft.inspection.scenario.unsaved}
    for finding in draft.inspection.findings():
        if finding.problem.correction is None:
            continue
        file = draft.file_at(finding.path)
        if paths.is_outside(file) or file in unsaved or ".git" in file.lower().split("/"):
            continue
        try:
            so_far = draft.change_of(file)
        except OSError:
            continue
        change = corrected(so_far, finding.problem.correction)
        if change.new_path != so_far.new_path:
            is_link = project.disk().is_link(project.naming.locate(finding.path))
            if is_link or so_far.is_rename or not can_be_renamed(project, change):
                continue
        is_edited = change.after != change.before
        if is_edited and draft.has_a_twin(file):
            continue
        if change != so_far and (change.is_rename or is_edited):
            yield _Attempt(draft.identity(finding), change)


def _one_for_each_file(attempts: Iterable[_Attempt]) -> list[_Attempt]:
    """Return the first attempt for each file. Of two files that would get one name, the first is taken."""
    chosen = []
    files: set[str] = set()
    new_names: set[str] = set()
    for attempt in attempts:
        change = attempt.change
        if change.path in files or (change.is_rename and folded(change.new_path) in new_names):
            continue
        chosen.append(attempt)
        files.add(change.path)
        if change.is_rename:
            new_names.add(folded(change.new_path))
    return chosen
