"""The kinds of edit that a problem can name as its one evident correction. `edits/correcting.py` carries them out."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class RemoveBom:
    """Remove the byte order mark of a UTF-8 file."""


@dataclass(frozen=True, slots=True)
class RaiseFrontMatter:
    """Delete the blank space above the front matter, and move any text from there to below it."""


@dataclass(frozen=True, slots=True)
class QuoteValues:
    """Put quotes around the values of the front matter that YAML cannot read without them."""

    key: str | None = None
    """If this is set, only its value is quoted, because YAML takes it for something other than text."""


@dataclass(frozen=True, slots=True)
class RenameKey:
    """Rename a top-level key of the front matter. If the new key takes no list, the items are joined with commas."""

    name: str
    new_name: str


@dataclass(frozen=True, slots=True)
class CorrectTypo:
    corrected: bytes = field(repr=False)
    """The whole file without the typo."""


@dataclass(frozen=True, slots=True)
class RenameFile:
    new_name: str
    """The file stays in its folder."""


Correction = RemoveBom | RaiseFrontMatter | QuoteValues | RenameKey | CorrectTypo | RenameFile
