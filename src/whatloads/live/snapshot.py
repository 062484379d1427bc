"""A snapshot holds everything that the worker has computed so far. The screen draws only from snapshots."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from whatloads.analysis.applications import Application
from whatloads.analysis.changes import Changes
from whatloads.analysis.chat_losses import ChatLosses
from whatloads.analysis.compare import Comparison
from whatloads.analysis.ladder import Ladder, ladder_of
from whatloads.analysis.support import SupportFile
from whatloads.checks.finding import Audit
from whatloads.cost.result import Breakdown
from whatloads.disk.tree import Tree
from whatloads.live.summary import Setup, WorstCase
from whatloads.model import Context, Part
from whatloads.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Snapshot:
    context: Context | None = None
    setup: Setup | None = None
    """This is the context's setup. It is None until the repository is scanned."""
    tree: Tree | None = None
    """This is None until the repository is scanned. Until then, files that the agent never reaches have no status."""
    changes: Changes = field(default_factory=Changes)
    """The latest changes to the prompt are kept until it changes again."""
    changed_at: float | None = None
    """This is the time at which a change on disk last altered the prompt."""
    message_parts: tuple[Part, ...] = ()
    """These parts of the user's files are in the prompt only because of the message."""
    chat_losses: ChatLosses | None = None
    """This is what a subagent or a compacted chat lacks. It is None for the main chat."""
    has_solutions: bool = False
    """Whether there are solutions and applications to choose from."""
    agents_in_use: tuple[str, ...] = ()
    """These are the agents that `check` and `compare` cover by default."""

    support: Mapping[str, tuple[SupportFile, ...]] = field(default_factory=dict)
    """This maps each skill's path to its support files."""
    comparison: Comparison = field(default_factory=Comparison)
    """The comparison fills in agent by agent."""
    applications: tuple[Application, ...] | None = None
    """These are listed first, and get their tokens afterwards."""
    audit: Audit | None = None
    audited_context: Context | None = None
    """This context was current when the audit ran."""
    audited_setup: Setup | None = None
    """This is None if something was in the chat when the audit ran, because that can add findings."""
    audit_error: str = ""
    worst_case: WorstCase | None = None
    breakdown: Breakdown | None = None
    broken_down_context: Context | None = None
    """This context was current when the costs were broken down."""
    breakdown_error: str = ""

    error: str = ""
    """If this is set, `context` is out of date, and this says why no new one could be built."""
    rejected_scenario: Scenario | None = None
    """This is the new scenario that caused `error`. It is None if the cause lies on disk."""
    watch_error: str = ""

    @property
    def blocking_error(self) -> str:
        """The error that keeps every result out of date until it is fixed, such as a broken configuration file."""
        return self.error if self.rejected_scenario is None else ""

    @property
    def is_audit_current(self) -> bool:
        return self.setup is not None and (self.audited_context is self.context or self.audited_setup == self.setup)

    @property
    def is_worst_case_current(self) -> bool:
        return self.worst_case is not None and self.worst_case.setup == self.setup

    def differs_only_in_extras(self, other: "Snapshot") -> bool:
        """Return whether the two have the same context, file list, changes and blocking error."""
        has_same_results = self.context is other.context and self.tree is other.tree and self.changes is other.changes
        return has_same_results and self.blocking_error == other.blocking_error

    @cached_property
    def ladder(self) -> Ladder:
        """The context's lookups in order of precedence. They are cached because each move of the cursor needs them."""
        return ladder_of(self.context) if self.context else Ladder({}, ())
