"""Groups findings for display."""

from collections.abc import Sequence

from whatloads.checks.finding import Finding, Severity
from whatloads.model import Code


def by_kind(findings: Sequence[Finding]) -> dict[tuple[Severity, Code], list[Finding]]:
    """Group the findings by severity and code, with the most severe first."""
    kinds: dict[tuple[Severity, Code], list[Finding]] = {(severity, code): [] for severity in Severity for code in Code}
    for finding in findings:
        kinds[finding.severity, finding.code].append(finding)
    return {kind: group for kind, group in kinds.items() if group}


def alike(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Group the findings that differ only in their file and line."""
    groups: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.message, finding.fix, *finding.agents), []).append(finding)
    return list(groups.values())
