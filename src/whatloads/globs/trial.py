"""These values describe the patterns that the user is typing, and what they would do once saved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from whatloads.formats import front_matter
from whatloads.formats.globs import copilot_cli
from whatloads.formats.globs.dialects import Patterns
from whatloads.globs.advice.suggestion import PatternSuggestion
from whatloads.globs.file_groups import FileGroups
from whatloads.globs.file_set import FileSet
from whatloads.globs.rules import Rule

NEW_RULE = b"Write here what holds for these files.\n"


@dataclass(frozen=True, slots=True)
class Draft:
    """An unsaved edit of one rule's patterns."""

    path: str
    """This is the rule's path, as it is shown."""
    saved: bytes | None
    """This is the file as it was when the edit began, or None for a new rule."""
    typed: str
    probe: str | None = None
    """If the patterns miss this file, that is explained, as it is for the attachments."""

    @property
    def patterns(self) -> Patterns:
        """The typed text is split at commas outside braces and classes, whichever agent is selected."""
        return tuple(copilot_cli.patterns(self.typed))

    @property
    def is_blank(self) -> bool:
        """Whether this is a new rule that has no pattern yet."""
        return self.saved is None and not self.patterns

    @property
    def original(self) -> bytes:
        """The patterns are written into these bytes."""
        return NEW_RULE if self.saved is None else self.saved


class AgentMatches(NamedTuple):
    """The files that one agent would match once the draft is saved."""

    rule: Rule
    selected: FileSet | None
    """This is None if the patterns are too complex for the agent's matcher."""
    difference: str = ""
    """This sentence says why the files differ from those of the selected agent."""


class DraftPrice(NamedTuple):
    """What saving a draft would do to the size of chats."""

    tokens: int
    """The rule adds this many tokens when it applies."""
    gained: int
    """The number of files that would load the rule and do not now."""
    lost: int
    in_a_new_chat: int
    """This is the change in tokens if the rule starts or stops loading without any attachment, and 0 otherwise."""


@dataclass(frozen=True, eq=False)
class Trial:
    """The result of trying a draft. It is published several times, and its fields fill in from top to bottom."""

    draft: Draft
    error: str = ""
    """This sentence says why the draft cannot be saved."""
    data: bytes = b""
    """These are the bytes that saving would write."""
    warnings: tuple[str, ...] = ()
    """Each sentence is about an agent that would not follow the saved patterns."""
    own_warnings: tuple[str, ...] = ()
    """These are the warnings that concern the selected agent."""
    first_matches: tuple[str, ...] = ()
    """A slow search shows these until `selected` is known."""
    selected: FileSet | None = None
    before: FileSet = field(default_factory=FileSet)
    """The rule matches these files as it is saved now."""
    price: DraftPrice | None = None
    """This is None for a new rule, whose text is not written yet, and for a draft that cannot be saved."""
    groups: Mapping[FileSet, FileGroups] = field(default_factory=dict)
    """This sums up each long list of gained, lost or matched files."""
    by_agent: tuple[AgentMatches, ...] = ()
    """The selected agent comes first."""
    corrections: tuple[PatternSuggestion, ...] = ()
    suggestions: tuple[PatternSuggestion, ...] = ()
    """These patterns cover the attached files."""
    is_complete: bool = False

    @property
    def gained(self) -> FileSet:
        return FileSet() if self.selected is None or self.draft.saved is None else self.selected - self.before

    @property
    def lost(self) -> FileSet:
        return FileSet() if self.selected is None else self.before - self.selected


def as_typed(patterns: Patterns) -> str:
    return ", ".join(patterns)


def written_patterns(rule: Rule, data: bytes) -> Patterns:
    """Return the patterns that the agent reads or, if it reads none, those that the author wrote."""
    if rule.scope.patterns:
        return rule.scope.patterns
    header, _ = front_matter.read(data)
    return tuple(header.strings(rule.scope.key) or ())
