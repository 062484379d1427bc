"""What an agent's module declares."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from whatloads.engine.sources import Profile
from whatloads.model import Evidence

if TYPE_CHECKING:
    from whatloads.engine.builder import ContextBuilder
    from whatloads.engine.scoping import Scoping


class Option(NamedTuple):
    key: str
    help: str
    switch: bool = False
    is_list: bool = False
    """A comma list: setting it again adds to it."""
    members: tuple[str, ...] = ()
    """All that the value, or the list, may hold, where that is fixed."""
    is_number: bool = False


class Combine(StrEnum):
    """How the rungs of one step go together."""

    ADD = "all add up"
    FIRST = "the first wins"
    LAST = "the last wins"
    BUDGET = "all share a budget"


class Holds(StrEnum):
    """What kind of file belongs on a step."""

    INSTRUCTIONS = "instructions"
    RULES = "rules"
    SKILLS = "skills"
    COMMANDS = "commands"
    AGENT_DEFINITIONS = "agent definitions"
    SETTINGS = "settings"


class LookupGroup(NamedTuple):
    """A group of rungs on the ladder."""

    title: str
    """What `ContextBuilder.look` is given."""
    holds: Holds
    combine: Combine
    sentence: str
    """How its rungs combine, in plain words that fit one line of 76 columns."""
    purpose: str
    """What to put here. It reads on from "For": "your own habits, in every project"."""
    sample: str = ""
    """A file that would load here, with `{name}` for its name; needed only where a line of prose would not do."""


@dataclass(frozen=True, slots=True)
class Agent:
    profile: Profile
    version: str
    evidence: Evidence
    """How its rules are known, unless a verdict says otherwise."""
    options: tuple[Option, ...]
    definition_option: str | None
    """The option that chooses an agent definition, if one can be chosen."""
    message_hint: str
    """What it understands in a message."""
    first_file: str
    """What to create in an empty project, from the agent's root."""
    assemble: "Callable[[ContextBuilder], None]"
    steps: tuple[LookupGroup, ...]
    """In the order in which the ladder shows them. It shows no rung whose step is not among them."""
    scoping: "Scoping | None" = None
    """None for an agent without scoped rules."""

    @property
    def id(self) -> str:
        return self.profile.id

    @property
    def name(self) -> str:
        return self.profile.name
