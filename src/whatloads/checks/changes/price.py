"""The values that say how many tokens a change adds to each chat."""

from dataclasses import dataclass
from typing import NamedTuple

from whatloads.model import LimitHit


class FilesChange(NamedTuple):
    """The chats with one of some files attached, which all change by the same number of tokens."""

    tokens: int
    file_count: int
    example: str


class Growth(NamedTuple):
    tokens: int
    attachment: str | None
    """It is None for a new chat."""


@dataclass(frozen=True, slots=True)
class Price:
    """How the tokens from the user's files change for one agent in one working directory."""

    working_dir: str
    new_chat: int
    files: tuple[FilesChange, ...] = ()
    """The attachments whose chats change by another number than a new chat does, with the largest rise first."""
    is_exact: bool = True
    """If not, one file has stood for others that only the unchanged rules and folders tell apart."""
    limits_hit: tuple[LimitHit, ...] = ()

    @property
    def is_free(self) -> bool:
        return not self.new_chat and not self.files

    @property
    def growth(self) -> Growth:
        """The largest rise. It is negative if every chat shrinks."""
        if self.files and self.files[0].tokens > self.new_chat:
            return Growth(self.files[0].tokens, self.files[0].example)
        return Growth(self.new_chat, None)
