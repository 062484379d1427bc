"""Finds the findings that only one of two sides has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from whatloads.analysis.diff.sides import Side
from whatloads.checks.audit import audit
from whatloads.checks.finding import Finding, Progress
from whatloads.checks.ignore_list import is_ignored
from whatloads.disk.git import GitError
from whatloads.errors import UsageError
from whatloads.model import Code
from whatloads.scenario import Setting


class FindingChanges(NamedTuple):
    new: tuple[Finding, ...] = ()
    fixed: tuple[Finding, ...] = ()


def compare_findings(
    sides: tuple[Side, Side],
    agents: Sequence[str],
    settings: tuple[Setting, ...],
    progress: Progress,
    *,
    are_named: bool,
) -> FindingChanges:
    """The newer side's `ignore` list holds for both, so that ignoring a finding does not count as fixing it."""

    def findings_of(side: Side) -> list[Finding]:
        scenario = replace(side.scenario, settings=settings)
        try:
            result = audit(side.project, scenario, agents, are_named=are_named, with_fixes=False, progress=progress)
        except GitError:
            raise
        except UsageError:  # The comparison has left out the options on this side too, and says so.
            scenario = replace(scenario, persona=None, settings=())
            result = audit(side.project, scenario, agents, are_named=are_named, with_fixes=False, progress=progress)
        return [finding for finding in result.findings if not is_ignored(finding, sides[1].ignore)]

    before, after = map(findings_of, sides)
    return FindingChanges(new=_missing_from(before, after), fixed=_missing_from(after, before))


def _missing_from(others: Sequence[Finding], findings: Sequence[Finding]) -> tuple[Finding, ...]:
    known = set().union(*map(_identities, others))
    return tuple(finding for finding in findings if not _identities(finding) <= known)


def _identities(finding: Finding) -> set[tuple[Code, str, str]]:
    """A finding that stands for several files is new or fixed if that holds for any of them."""
    return {(finding.code, path, finding.key) for path in (finding.path, *finding.copies)}
