"""Findings in the groups in which they are shown."""

from collections.abc import Sequence

from whatloads.findings.finding import Finding, Severity
from whatloads.model import Code


def by_kind(findings: Sequence[Finding]) -> dict[tuple[Severity, Code], list[Finding]]:
    """The gravest first."""
    kinds: dict[tuple[Severity, Code], list[Finding]] = {(severity, code): [] for severity in Severity for code in Code}
    for finding in findings:
        kinds[finding.severity, finding.code].append(finding)
    return {kind: found for kind, found in kinds.items() if found}


def alike(findings: Sequence[Finding]) -> list[list[Finding]]:
    """In groups that differ only in their place."""
    groups: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.message, finding.fix, *finding.agents), []).append(finding)
    return list(groups.values())
