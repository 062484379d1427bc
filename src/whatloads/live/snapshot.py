"""What the thread publishes, and what it can be asked to include."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from whatloads.analysis.changes import Changes
from whatloads.analysis.compare import Comparison
from whatloads.analysis.ladder import Ladder, ladder_of
from whatloads.analysis.support import SupportFile
from whatloads.disk.tree import Tree
from whatloads.findings.finding import Audit
from whatloads.model import Context, Part
from whatloads.scenario import Scenario


class Wanted(NamedTuple):
    """The extras. Each can cost more than the answer itself, so it is kept current only while it is on show."""

    support: bool = False
    coverage: bool = False
    comparison: bool = False
    all_agents: bool = False
    """Whether the comparison is of all agents, or of those in use."""
    audit: bool = False


@dataclass(frozen=True, eq=False)
class Snapshot:
    context: Context | None = None
    tree: Tree | None = None
    """None until the repository has been scanned; until then, files that the agent never reaches have no verdict."""
    changes: Changes = field(default_factory=Changes)
    """The latest change. It stands until there is another."""
    by_message: tuple[Part, ...] = ()
    """The user's own parts that would not be there without the message."""
    support: Mapping[str, tuple[SupportFile, ...]] = field(default_factory=dict)
    """By the skill's path."""
    comparison: Comparison = field(default_factory=Comparison)
    """It fills in agent by agent."""
    audit: Audit | None = None
    audited: Context | None = None
    """The answer that was current when the audit was made."""
    audit_fault: str = ""
    error: str = ""
    """Why `context` is not the answer to the question at hand, but an earlier one."""
    refused: Scenario | None = None
    """The new question that caused the error, if it was not a change on disk."""
    watch_fault: str = ""
    changed_at: float | None = None
    """When a change on disk last altered the answer."""

    @property
    def standing_error(self) -> str:
        """The error that keeps every answer out of date until it is fixed, such as a broken configuration file."""
        return self.error if self.refused is None else ""

    @cached_property
    def ladder(self) -> Ladder:
        """Each move of the cursor on it needs it again."""
        return ladder_of(self.context) if self.context else Ladder({}, ())
