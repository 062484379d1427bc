"""The usual globs, with braces and with wildcards that match dot files, for the agents that have a description."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from whatloads import paths
from whatloads.formats.globs import cursor
from whatloads.formats.globs.engine import Patterns
from whatloads.formats.globs.query import AnyOf, InFolder, Query

_LEADING_DOTS = re.compile(r"(?:\.\.?/)++")


class Bare(StrEnum):
    """Where a pattern such as `*.ts` matches."""

    ROOT = "root"
    ANYWHERE = "anywhere"
    """A pattern without a slash matches in every folder."""
    PREFIX = "prefix"
    """Every pattern matches in every folder, but one that begins with `./` or `../` counts from the rule's folder."""


def split_at_commas(value: str) -> list[str]:
    return cursor.patterns(value)


def whole(value: str) -> list[str]:
    return [value.strip()] if value.strip() else []


class Anchored(NamedTuple):
    """A pattern, split into the folder from which it counts and the glob for the paths below that folder."""

    folder: str
    """This is absolute, or relative to the base. It is "." for the base itself."""
    glob: str


def anchored(bare: Bare, rule_folder: str, pattern: str) -> Anchored:
    """`rule_folder` is absolute, or "." for a pattern that belongs to no file."""
    if bare is Bare.PREFIX and (dots := _LEADING_DOTS.match(pattern)):
        return Anchored(paths.child(rule_folder, dots[0]), pattern.removeprefix(dots[0]))
    is_anywhere = bare is Bare.PREFIX or (bare is Bare.ANYWHERE and "/" not in pattern)
    if is_anywhere and pattern and not pattern.startswith(("**/", "/")):
        return Anchored(".", f"**/{pattern}")
    return Anchored(".", pattern.removeprefix("./"))


def rule_matches(anchor: Callable[[str], Anchored], patterns: Patterns, base: str, path: str) -> bool:
    for folder, glob in map(anchor, patterns):
        own_base = paths.join(base, folder)
        if paths.is_within(path, own_base) and cursor.matches(glob, paths.relative(path, own_base)):
            return True
    return False


def query(anchor: Callable[[str], Anchored], patterns: Patterns) -> Query:
    return AnyOf([InFolder(folder, cursor.query(glob)) for folder, glob in map(anchor, patterns)])
