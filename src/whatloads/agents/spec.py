"""What an agent's module declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from whatloads.model import Evidence

if TYPE_CHECKING:
    from whatloads.agents.assembly import Assembly
    from whatloads.agents.scoping import Scoping


@dataclass(frozen=True, slots=True)
class Option:
    key: str
    help: str
    switch: bool = False
    is_list: bool = False
    """A comma list: setting it again adds to it."""
    members: tuple[str, ...] = ()
    """All that the value, or the list, may hold, where that is fixed."""
    is_number: bool = False


@dataclass(frozen=True, slots=True)
class Agent:
    id: str
    name: str
    version: str
    evidence: Evidence
    """How its rules are known, unless a verdict says otherwise."""
    options: tuple[Option, ...]
    persona_key: str | None
    """The option that chooses an agent definition, if one can be chosen."""
    message_hint: str
    """What it understands in a message."""
    first_file: str
    """What to create in an empty project, from the agent's root."""
    assemble: "Callable[[Assembly], None]"
    scoping: "Scoping | None" = None
    """None for an agent without scoped rules."""
