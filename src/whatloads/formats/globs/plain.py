"""The usual globs, with braces and with wildcards that match dot files, for the agents that have a description."""

import re
from collections.abc import Callable
from enum import StrEnum
from functools import partial

from whatloads import paths
from whatloads.formats.globs import cursor
from whatloads.formats.globs.dialects import Anchored, Dialect, Patterns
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


def _whole(value: str) -> list[str]:
    return [value.strip()] if value.strip() else []


def dialect(bare: Bare, *, splits_at_commas: bool = False, rule_folder: str = ".") -> Dialect:
    """`rule_folder` is the absolute folder of the rule that holds the patterns. Without it, the base stands for it."""
    name = f"plain-{bare}-commas" if splits_at_commas else f"plain-{bare}"
    anchor = partial(_anchored, bare, rule_folder)
    return Dialect(
        id=f"{name} in {rule_folder}" if bare is Bare.PREFIX else name,
        split=split_at_commas if splits_at_commas else _whole,
        matches=partial(_rule_matches, anchor),
        query=partial(_query, anchor),
        anchor=anchor,
    )


def _anchored(bare: Bare, rule_folder: str, pattern: str) -> Anchored:
    """`rule_folder` is absolute, or "." for a pattern that belongs to no file."""
    if bare is Bare.PREFIX and (dots := _LEADING_DOTS.match(pattern)):
        return Anchored(paths.child(rule_folder, dots[0]), pattern.removeprefix(dots[0]))
    is_anywhere = bare is Bare.PREFIX or (bare is Bare.ANYWHERE and "/" not in pattern)
    if is_anywhere and pattern and not pattern.startswith(("**/", "/")):
        return Anchored(".", f"**/{pattern}")
    return Anchored(".", pattern.removeprefix("./"))


def _rule_matches(anchor: Callable[[str], Anchored], patterns: Patterns, base: str, path: str) -> bool:
    for folder, glob in map(anchor, patterns):
        own_base = paths.join(base, folder)
        if paths.is_within(path, own_base) and cursor.matches(glob, paths.relative(path, own_base)):
            return True
    return False


def _query(anchor: Callable[[str], Anchored], patterns: Patterns) -> Query:
    return AnyOf([InFolder(folder, cursor.query(glob)) for folder, glob in map(anchor, patterns)])
