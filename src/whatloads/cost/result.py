"""The answer of `whatloads cost`, as frozen values. Paths are written as they are shown."""

from dataclasses import dataclass
from enum import StrEnum

from whatloads.model import Notice


@dataclass(frozen=True, slots=True)
class Section:
    """The text from one heading to the next heading of any level."""

    heading: str | None
    """It is None for what stands above the first heading, which includes the agent's frame."""
    line: int
    tokens: int


@dataclass(frozen=True, slots=True)
class FileCost:
    """What one file adds to every chat."""

    path: str | None
    """It is None for the text that comes from no single file."""
    text_tokens: int
    index_tokens: int
    sections: tuple[Section, ...]
    """These divide `text_tokens`. There are none if the text has no headings."""

    @property
    def tokens(self) -> int:
        return self.text_tokens + self.index_tokens


@dataclass(frozen=True, slots=True)
class IndexEntry:
    path: str
    tokens: int
    description_tokens: int
    """This many of its tokens are the file's description."""


@dataclass(frozen=True, slots=True)
class Index:
    """A list of names and descriptions that the agent sends, such as the skill index."""

    title: str
    entries: tuple[IndexEntry, ...]
    """The largest comes first."""

    @property
    def tokens(self) -> int:
        return sum(entry.tokens for entry in self.entries)


@dataclass(frozen=True, slots=True)
class RuleCost:
    """What a scoped rule or a nested instruction file costs in practice."""

    path: str
    line: int | None
    """The line of its patterns."""
    tokens: int
    """What it adds when it loads, with its imports."""
    share: float
    """The part of the commits, or else of the files, for which it loads. It lies between 0 and 1."""
    file_count: int
    """It applies to this many of today's files."""

    @property
    def expected_tokens(self) -> int:
        return round(self.tokens * self.share)


@dataclass(frozen=True, slots=True)
class Basis:
    """What the shares of the rules are shares of."""

    commits: int
    """This many commits were read. If it is 0, the shares are of files."""
    file_count: int
    folder: str
    """Only the files below this folder count, and only the commits that touch them. It is empty for the root."""
    remark: str = ""
    """A clause that says why there are no commits, or fewer than were asked for."""


class SuggestionKind(StrEnum):
    SCOPE_RULE = "scope-rule"
    NARROW_PATTERN = "narrow-pattern"
    SHORTEN_DESCRIPTIONS = "shorten-descriptions"
    MOVE_SECTION = "move-section"
    HALVE_RULE = "halve-rule"


@dataclass(frozen=True, slots=True)
class Suggestion:
    kind: SuggestionKind
    path: str
    line: int | None
    saves: int
    """An estimate of the tokens that an average chat saves."""
    message: str
    is_upper_bound: bool
    """Whether the saving is smaller by what the chats that need the text still load."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


@dataclass(frozen=True, slots=True)
class Breakdown:
    """One agent's costs. The files, indexes, rules and suggestions each have the largest first."""

    agent: str
    files: tuple[FileCost, ...]
    indexes: tuple[Index, ...]
    rules: tuple[RuleCost, ...]
    basis: Basis
    suggestions: tuple[Suggestion, ...]
    scenario_tokens: int | None
    """The tokens with the scenario's attachments, skills and message, or None if it has none of those."""
    notices: tuple[Notice, ...]

    @property
    def start_tokens(self) -> int:
        return sum(file.tokens for file in self.files)

    @property
    def index_tokens(self) -> int:
        return sum(index.tokens for index in self.indexes)

    @property
    def expected_tokens(self) -> int:
        """What all rules together add to an average chat."""
        return sum(rule.expected_tokens for rule in self.rules)

    @property
    def text_files(self) -> list[FileCost]:
        """The files whose own text is sent, with the longest text first."""
        return sorted((file for file in self.files if file.text_tokens), key=lambda file: -file.text_tokens)
