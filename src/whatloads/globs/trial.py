"""A pattern that is being typed, and what it would do once saved."""

from dataclasses import dataclass
from typing import NamedTuple

from whatloads.formats import front_matter
from whatloads.formats.globs import copilot_cli
from whatloads.formats.globs.dialects import Patterns
from whatloads.globs.offer import Offer
from whatloads.globs.rules import Rule

NEW_RULE = b"Write here what holds for these files.\n"


@dataclass(frozen=True, slots=True)
class Draft:
    path: str
    """The rule's, as shown."""
    saved: bytes | None
    """The file as it was when the edit began; None for a new rule."""
    typed: str
    probe: str | None = None
    """A file to explain, besides the attachments."""

    @property
    def patterns(self) -> Patterns:
        """Parted by commas outside braces and classes, whatever form the file then gets."""
        return tuple(copilot_cli.patterns(self.typed))

    @property
    def is_blank(self) -> bool:
        return self.saved is None and not self.patterns

    @property
    def original(self) -> bytes:
        return NEW_RULE if self.saved is None else self.saved


class Reading(NamedTuple):
    """What one agent would make of the saved file."""

    rule: Rule
    selected: int | None
    """None where its matcher gives up."""
    why: str = ""
    """A sentence on why it differs from the agent in use."""


@dataclass(frozen=True, eq=False)
class Trial:
    """It fills in from top to bottom."""

    draft: Draft
    fault: str = ""
    """Why the draft cannot be saved."""
    data: bytes = b""
    warnings: tuple[str, ...] = ()
    """On each agent that would misread the saved file."""
    alerts: tuple[str, ...] = ()
    """Those of them that concern the agent in use."""
    first: tuple[str, ...] = ()
    """Some matches, until all are known."""
    selected: int | None = None
    before: int = 0
    """What the saved file selects."""
    readings: tuple[Reading, ...] = ()
    corrections: tuple[Offer, ...] = ()
    suggestions: tuple[Offer, ...] = ()
    is_complete: bool = False


def as_typed(patterns: Patterns) -> str:
    return ", ".join(patterns)


def written_patterns(rule: Rule, data: bytes) -> Patterns:
    """Those that the agent reads, else those that the author wrote in a form that it does not."""
    return rule.scope.patterns or tuple(front_matter.read(data)[0].strings(rule.scope.key) or ())
