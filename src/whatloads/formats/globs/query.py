"""A query describes the files that a dialect's patterns match, in terms that the file index can evaluate quickly.

Each dialect builds its own queries, so the index knows nothing about any agent.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from whatloads.formats.globs.gitignore import IgnoreLine


class Subject(Enum):
    """This is the text that a glob is matched against. The base is the folder that patterns are relative to."""

    RELATIVE_PATH = auto()
    """The path from the base is used, and files outside the base never match."""
    FILE_NAME = auto()
    """The last name of the path is used, and files outside the base never match."""
    PATH_FROM_DISK_ROOT = auto()
    """The absolute path is used without its leading slash, for every file."""
    ABSOLUTE_PATH_OUTSIDE_BASE = auto()
    """The absolute path is used with its leading slash, and files inside the base never match."""


class Globs(NamedTuple):
    """A file matches if its subject matches any of these wcmatch globs, which have no braces or extglobs."""

    globs: Sequence[str]
    ignore_case: bool
    subject: Subject = Subject.RELATIVE_PATH
    required_text: Sequence[Sequence[str]] | None = None
    """If the dialect asks `may_match` before it matches, this holds the pieces that it passes for each glob."""


class IgnoreLines(NamedTuple):
    """A file matches if these gitignore lines, the last one first, would ignore it in any letter case."""

    lines: Sequence[IgnoreLine]


class Scan(NamedTuple):
    """A file matches if a test accepts its relative path. The other fields say which files are worth testing."""

    make_test: Callable[[], Callable[[str], object]]
    """This is called only if there is a file to test. It and the test may raise `GlobError`."""
    prefix: str = ""
    name_glob: str = "*"
    contains: Sequence[str] = ()
    is_slow: bool = False
    """If one test can take long, the index checks its time limit after every file."""


class AnyOf(NamedTuple):
    """A file matches if any part matches it. A `Scan` does not test the files that an earlier part has matched."""

    parts: Sequence["Query"]


class Not(NamedTuple):
    """A file inside the base matches if `query` does not match it."""

    query: "Query"


class InFolder(NamedTuple):
    """A file matches if `query` matches it with another folder as the base."""

    folder: str
    """This is absolute, or relative to the base."""
    query: "Query"


Query = Globs | IgnoreLines | Scan | AnyOf | Not | InFolder

NO_FILES = AnyOf(())
ALL_FILES_IN_BASE = Not(NO_FILES)
