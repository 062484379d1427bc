"""How an agent scopes a rule by patterns, declared so that the glob editor can ask it."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from whatloads import paths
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
    """Why patterns do not decide, as a clause: "applyTo (line 2) is a list, but must be a string".

    With `MATCHING` it is empty, unless the patterns are matched against something other than attachments.
    """
    dialect: Dialect | None = None
    """The dialect of this file, for an agent that has several."""


class Role(StrEnum):
    RULE = "rule"
    SKILL = "skill"
    """A match adds its line to the index of skills."""
    MAIN_FILE = "main file"
    """A file such as AGENTS.md, which the agent scopes too if it has patterns."""
    IMPORT = "import"
    """A file that another one imports, which waits for a match if it has patterns."""


class RuleLocation(NamedTuple):
    """What a file is to the agent by where it lies."""

    role: Role
    nested_in: str = ""
    """The absolute folder below which a file must lie for the agent to find this one at all."""
    matches_in: str = ""
    """The absolute folder outside which the agent matches no file against the patterns."""


class Scoping(NamedTuple):
    dialect: Dialect
    read: Callable[[str, bytes], Scope]
    """It parses a rule, given its absolute path and its bytes, as the agent does. It never raises."""
    base: Callable[[Context, str], str]
    """It returns the absolute folder from which the patterns of the rule at an absolute path count."""
    new_rule: str
    """Where a new rule goes, from the agent's root, with `{}` for its name."""
    locate: Callable[[Context, str], RuleLocation | None]
    """It says what a file that the agent reads is, given its absolute path, or None if no pattern can scope it."""
    caveat: str = ""
    """A sentence for an agent that matches patterns against something other than attachments."""


def agents_root(context: Context, _path: str = "") -> str:
    """Return the absolute folder from which the agent's own paths count. It can serve as a `Scoping.base`."""
    return context.naming.locate(context.base)


def looked_in(context: Context, path: str, *groups: str) -> bool:
    """Whether an absolute path lies in a folder that the agent searches for one of these groups of lookups."""
    return any(f"{path}/".startswith(context.searched.get(group, ())) for group in groups)


def holder(path: str, folders: Iterable[str]) -> str | None:
    """Return the folder that holds the innermost of `folders` in a path: `/web` for `/web/.claude/rules/a.md`."""
    offsets = [at for folder in folders if (at := path.rfind(f"/{folder}/")) >= 0]
    return paths.parent(path[: max(offsets) + 2]) if offsets else None
