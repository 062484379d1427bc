"""The header shows the worst case and the number of findings. These values say whether they are still current."""

from dataclasses import dataclass

from whatloads.checks.finding import Cost
from whatloads.model import LimitHit, Target
from whatloads.scenario import Scenario


@dataclass(frozen=True)
class Setup:
    """All that the worst case and the findings depend on. Both try every attachment, so the chat is left out."""

    scenario: Scenario
    revision: int
    """This counts the changes on disk."""
    target: Target | None = None
    """The chosen solution or application, if there is one. The worst case then counts only its files."""


@dataclass(frozen=True)
class WorstCase:
    """One agent's most expensive chat with one file attached, from each working directory."""

    setup: Setup
    costs: tuple[Cost, ...] = ()
    """The most expensive comes first."""
    limits_hit: tuple[LimitHit, ...] = ()
    """These limits kept whatloads from counting everything."""
    error: str = ""
