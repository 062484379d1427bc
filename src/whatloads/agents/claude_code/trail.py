"""What the passes over the instruction files met on their way, kept for the audit."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from whatloads.agents.claude_code.reader import Entry


class Bar(Enum):
    """What keeps a file out."""

    SWITCH = auto()
    SOURCE = auto()
    EXCLUDED = auto()
    DENIED = auto()
    DEPTH = auto()
    EXTENSION = auto()
    UNAPPROVED = auto()
    """It lies outside the start folder, and an approval would let it in."""
    EXTERNAL = auto()
    """It lies outside the start folder, and nothing would."""
    SIZE = auto()


class Refusal(NamedTuple):
    entry: "Entry"
    bar: Bar
    reason: str
    """A clause."""
    settings_file: str | None = None


@dataclass(slots=True)
class Trail:
    read: "dict[str, Entry]" = field(default_factory=dict)
    """By real path, the files that are sent at the start, or would be on a read."""
    refused: dict[tuple[str, str | None], Refusal] = field(default_factory=dict)
    """By path and importer."""
    tried: dict[str, None] = field(default_factory=dict)
    """The places of files and rules folders where something lies."""
    misnamed: dict[str, None] = field(default_factory=dict)
    """What else lies in rules folders."""
    displaced: dict[str, list[str]] = field(default_factory=dict)
    """Each AGENTS.md that is turned off, with the CLAUDE files that do it."""
