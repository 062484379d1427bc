"""A finding, and the result of an audit."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from whatloads.analysis.decoys import SkippedFolder
from whatloads.model import Code
from whatloads.wording import plural

Progress = Callable[[str], None]
"""Told what is done next, often. It may raise to abandon the work."""


class Severity(StrEnum):
    """The gravest first."""

    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


@dataclass(frozen=True, slots=True)
class Finding:
    code: Code
    severity: Severity
    path: str
    line: int | None
    agents: tuple[str, ...]
    message: str
    """One sentence on the consequence."""
    fix: str
    cause: str = ""
    """With the code and the path, it tells one finding from another even after lines have moved."""
    copies: tuple[str, ...] = ()
    """Other files for which it stands too: links to this one, many copies, or the rest of a full index."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    def is_at_least(self, level: Severity) -> bool:
        return list(Severity).index(self.severity) <= list(Severity).index(level)


@dataclass(frozen=True, slots=True)
class Cost:
    """The team's own tokens for one agent started in one folder."""

    agent: str
    start: str
    at_start: int
    worst: int
    """With the dearest single attachment."""
    attachment: str | None = None
    costliest: tuple[tuple[str, int], ...] = ()
    """The files that add most to the worst case, with their tokens."""


@dataclass(frozen=True, slots=True)
class Audit:
    agents: tuple[str, ...]
    findings: tuple[Finding, ...]
    """The gravest first, then by path and line."""
    costs: tuple[Cost, ...] = ()
    ignored: int = 0
    """How many findings `.whatloads.toml` leaves out."""
    skipped: tuple[SkippedFolder, ...] = ()
    """The folders whose instruction files neither the checks nor the budget count."""

    @property
    def counts(self) -> dict[Severity, int]:
        return {severity: sum(finding.severity is severity for finding in self.findings) for severity in Severity}

    @property
    def tally(self) -> str:
        counted = ", ".join(plural(count, severity) for severity, count in self.counts.items() if count)
        return (counted or "no findings") + f" ({self.ignored:,} ignored by .whatloads.toml)" * bool(self.ignored)

    def fails(self, level: Severity) -> bool:
        return any(finding.is_at_least(level) for finding in self.findings)
