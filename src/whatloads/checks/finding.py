"""The values that an audit returns: findings, costs and their totals."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from whatloads.checks.codes import ERRORS
from whatloads.edits.file_changes import FileChange
from whatloads.model import Code, Problem
from whatloads.skipped_folders import SkippedFolder
from whatloads.wording import plural

Progress = Callable[[str], None]
"""A callback that is called often, with a few words on the next step. It may raise an exception to abandon the work."""


class Severity(StrEnum):
    """The members are in order, with the most severe first."""

    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"

    @property
    def rank(self) -> int:
        """The most severe has the lowest rank."""
        return list(Severity).index(self)


@dataclass(frozen=True, slots=True)
class Finding:
    """One problem, with all the agents and files that have it."""

    problem: Problem
    agents: tuple[str, ...]
    copies: tuple[str, ...] = ()
    """The other files that it stands for: links to this one, identical copies, or the rest of a full index."""
    remarks: tuple[str, ...] = ()
    """Whole sentences that follow the problem's own in the message."""
    failing_files: tuple[str, ...] = ()
    """The files for which a test with `each` fails."""
    excess: tuple[tuple[str, int], ...] = ()
    """For a budget, each agent with the tokens by which it is over."""
    is_unchecked: bool = False
    """Whether it says that a budget or a test could not be checked, rather than that it does not hold."""
    changes: tuple[FileChange, ...] = ()
    """What `--fix` does to its files, if that removes the finding. Other fixes in those files are included."""

    @property
    def is_fixable(self) -> bool:
        return bool(self.changes)

    @property
    def code(self) -> Code:
        return self.problem.code

    @property
    def path(self) -> str:
        return self.problem.path

    @property
    def line(self) -> int | None:
        return self.problem.line

    @property
    def key(self) -> str:
        """The problem's key. With the code and the path, it identifies a finding even after lines have moved."""
        return self.problem.key

    @property
    def severity(self) -> Severity:
        if self.problem.is_hint:
            return Severity.HINT
        return Severity.ERROR if self.code in ERRORS else Severity.WARNING

    @property
    def message(self) -> str:
        sentences = [self.problem.message]
        conditions = []
        if self.problem.working_dir:
            conditions.append(f"the working directory is {self.problem.working_dir}/")
        if self.problem.attachment:
            conditions.append(f"a file such as {self.problem.attachment} is attached")
        if conditions:
            sentences.append(f"This happens when {' and '.join(conditions)}.")
        return _on_one_line(" ".join((*sentences, *self.remarks)))

    @property
    def fix(self) -> str:
        return _on_one_line(self.problem.fix)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    def is_at_least(self, level: Severity) -> bool:
        return self.severity.rank <= level.rank


@dataclass(frozen=True, slots=True)
class Cost:
    """How many tokens from the user's files one agent gets in one working directory."""

    agent: str
    start: str
    """The working directory."""
    at_start: int
    """The tokens with nothing attached."""
    worst: int
    """The tokens with the most expensive single attachment."""
    attachment: str | None = None
    costliest: tuple[tuple[str, int], ...] = ()
    """The files that add most to the worst case, with their tokens."""


@dataclass(frozen=True, slots=True)
class Audit:
    agents: tuple[str, ...]
    findings: tuple[Finding, ...]
    """They are sorted by severity, then by path and line."""
    costs: tuple[Cost, ...] = ()
    ignored: int = 0
    """How many findings `.whatloads.toml` leaves out."""
    skipped: tuple[SkippedFolder, ...] = ()
    """The folders whose instruction files neither the checks nor the budget count."""
    baselined: int = 0
    """How many findings the baseline accepts. They are not among `findings`."""
    changes: tuple[FileChange, ...] = ()
    """All that `--fix` does."""

    @property
    def counts(self) -> dict[Severity, int]:
        return {severity: sum(finding.severity is severity for finding in self.findings) for severity in Severity}

    @property
    def tally(self) -> str:
        """The counts in words, such as "1 error, 2 hints"."""
        text = ", ".join(plural(count, severity) for severity, count in self.counts.items() if count) or "no findings"
        if self.ignored:
            text += f" ({self.ignored:,} ignored by .whatloads.toml)"
        if self.baselined:
            text += f" ({self.baselined:,} accepted by the baseline)"
        return text

    def fails(self, level: Severity) -> bool:
        return any(finding.is_at_least(level) for finding in self.findings)


def _on_one_line(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text)
