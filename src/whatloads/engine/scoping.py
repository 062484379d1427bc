"""How an agent scopes a rule by patterns, declared so that the glob workbench can ask it."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import lru_cache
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
    """Why patterns do not decide, as a clause: "applyTo (line 2) is a list, where only a string counts".

    With `MATCHING` it is empty, unless something other than an attachment is held against the patterns.
    """


class Role(StrEnum):
    RULE = "rule"
    SKILL = "skill"
    """A match adds its line to the index of skills."""
    MAIN_FILE = "main file"
    """One such as AGENTS.md, which the agent would scope too if it had patterns."""


class RuleLocation(NamedTuple):
    """What a file is to the agent by where it lies."""

    role: Role
    nested_in: str = ""
    """The absolute folder below which a file must lie for the agent to find this one at all."""
    matches_in: str = ""
    """The absolute folder outside which the agent holds no file against patterns."""


class Scoping(NamedTuple):
    dialect: Dialect
    read: Callable[[str, bytes], Scope]
    """From a rule's absolute path and its bytes, by the agent's own parser. It never raises."""
    base: Callable[[Context, str], str]
    """The absolute folder from which the patterns of the rule at an absolute path count."""
    new_rule: str
    """Where a new rule goes, from the agent's root, with `{}` for its name."""
    standing: Callable[[Context, str], RuleLocation | None]
    """Of the file at an absolute path, given that the agent reads it. None if no pattern could scope it."""
    caveat: str = ""
    """A sentence for an agent that holds patterns against something other than attachments."""


def agents_root(context: Context, _path: str = "") -> str:
    return context.naming.locate(context.base)


def looked_in(context: Context, path: str, *steps: str) -> bool:
    """Whether an absolute path lies in a folder that the agent searches in one of these steps."""
    return any(f"{path}/".startswith(context.searched.get(step, ())) for step in steps)


def holder(path: str, folders: Iterable[str]) -> str | None:
    """The folder from which the innermost of these, such as `.claude/rules`, hangs on the way to an absolute path."""
    return _holder(path, tuple(folders))


@lru_cache(maxsize=4096)
def _holder(path: str, folders: tuple[str, ...]) -> str | None:
    offsets = [at for folder in folders if (at := path.rfind(f"/{folder}/")) >= 0]
    return paths.parent(path[: max(offsets) + 2]) if offsets else None
