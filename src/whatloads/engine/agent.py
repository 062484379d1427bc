"""What an agent's `agent.py` declares."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from whatloads.engine.sources import Profile
from whatloads.model import Evidence

if TYPE_CHECKING:
    from whatloads.engine.builder import ContextBuilder
    from whatloads.engine.scoping import Scoping

UNKNOWN_VERSION = "unknown"


class Option(NamedTuple):
    """Something that `--set KEY=VALUE` can change about an agent."""

    key: str
    help: str
    switch: bool = False
    is_list: bool = False
    """Whether it is a comma list, to which a second `--set` adds."""
    members: tuple[str, ...] = ()
    """The allowed values, if they are fixed. For a list, these are the allowed items."""
    is_number: bool = False


class Combine(StrEnum):
    """How the files of one group of lookups go together."""

    ADD = "all add up"
    FIRST = "the first wins"
    LAST = "the last wins"
    BUDGET = "all share a budget"


class Holds(StrEnum):
    """What kind of file belongs in a group of lookups."""

    INSTRUCTIONS = "instructions"
    RULES = "rules"
    SKILLS = "skills"
    COMMANDS = "commands"
    AGENT_DEFINITIONS = "agent definitions"
    SETTINGS = "settings"


class LookupGroup(NamedTuple):
    """A group of places where the agent looks, as the precedence view shows it."""

    title: str
    """The name by which `Recorder.record_lookup` refers to the group."""
    holds: Holds
    combine: Combine
    sentence: str
    """How its files combine, in plain words that fit one line of 76 columns."""
    purpose: str
    """What to put here. It reads on from "For": "your own habits, in every project"."""
    sample: str = ""
    """A file that would load here, with `{name}` for its name; needed only where a line of prose would not do."""


_USUAL_GROUPS = {
    "Global": (Holds.INSTRUCTIONS, "your personal preferences, in every project"),
    "Memory": (Holds.INSTRUCTIONS, "the agent's own notes on this project"),
    "Project": (Holds.INSTRUCTIONS, "what every session in this project must know"),
    "Rules": (Holds.RULES, "one topic, or one kind of file"),
    "On an attachment": (Holds.INSTRUCTIONS, "what matters only in one folder"),
    "Skills": (Holds.SKILLS, "instructions that load only when they are needed"),
    "Commands": (Holds.COMMANDS, "a prompt that you send by typing /name"),
    "Agent definitions": (Holds.AGENT_DEFINITIONS, "an agent with a prompt and tools of its own"),
    "Settings": (Holds.SETTINGS, "changing what loads"),
}


def usual_group(title: str, combine: Combine, sentence: str, *, purpose: str = "", sample: str = "") -> LookupGroup:
    """Make one of the groups that most agents have. Its title decides what it holds, and its default purpose."""
    holds, usual_purpose = _USUAL_GROUPS[title]
    return LookupGroup(title, holds, combine, sentence, purpose or usual_purpose, sample)


@dataclass(frozen=True, slots=True)
class Agent:
    """One agent: its profile, its options, and the function that builds its prompt."""

    profile: Profile
    version: str
    evidence: Evidence
    """How its rules are known, unless a file's status says otherwise."""
    options: tuple[Option, ...]
    definition_option: str | None
    """The option that chooses an agent definition, if one can be chosen."""
    message_hint: str
    """What it understands in a message."""
    first_file: str
    """What to create in an empty project, from the agent's root."""
    assemble: "Callable[[ContextBuilder], None]"
    lookup_groups: tuple[LookupGroup, ...]
    """The groups of lookups, in the order of the precedence view. Every lookup must belong to one of them."""
    scoping: "Scoping | None" = None
    """How it scopes rules by patterns, if it does."""
    models_subagents: bool = False
    """Whether `assemble` honours `builder.chat_kind.subagent`."""
    models_compaction: bool = False
    """Whether `assemble` honours `builder.chat_kind.is_compacted`."""

    @property
    def id(self) -> str:
        return self.profile.id

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def shown_version(self) -> str:
        return "version unknown" if self.version == UNKNOWN_VERSION else self.version
