"""How an agent scopes a rule by patterns, declared so that the glob workbench can ask it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.model import Context


class Reach(StrEnum):
    MATCHING = "matching"
    ALWAYS = "always"
    NEVER = "never"


class Scope(NamedTuple):
    """What one agent makes of one file's front matter."""

    key: str
    """The key that it reads in this file, whether or not the file has it."""
    line: int | None
    patterns: Patterns
    reach: Reach
    why: str = ""
    """Why patterns do not decide, as a clause: "applyTo (line 2) is a list, where only a string counts"."""


@dataclass(frozen=True, slots=True)
class Scoping:
    dialect: Dialect
    read: Callable[[str, bytes], Scope]
    """From a rule's absolute path and its bytes, by the agent's own parser. It never raises."""
    base: Callable[[Context, str], str]
    """The absolute folder from which the patterns of the rule at an absolute path count."""
    new_rule: str
    """Where a new rule goes, from the agent's root, with `{}` for its name."""
