"""The usual globs, with braces and with wildcards that match dot files, for the agents that have a description."""

import re
from enum import StrEnum

from whatloads.formats.globs import cursor
from whatloads.formats.globs.query import Query

_LEADING_DOTS = re.compile(r"(?:\.\.?/)*+")


class Bare(StrEnum):
    """Where a pattern such as `*.ts` matches."""

    ROOT = "root"
    ANYWHERE = "anywhere"
    """A pattern without a slash matches in every folder."""
    PREFIX = "prefix"
    """Every pattern matches in every folder, unless it begins with `./` or `../`."""


def split_at_commas(value: str) -> list[str]:
    return cursor.patterns(value)


def whole(value: str) -> list[str]:
    return [value.strip()] if value.strip() else []


def leading_dots(pattern: str) -> str:
    """Return the `./` and `../` with which a pattern begins."""
    match = _LEADING_DOTS.match(pattern)
    return match[0] if match else ""


def matches(bare: Bare, pattern: str, path: str) -> bool:
    return cursor.matches(_from_the_base(bare, pattern), path)


def query(bare: Bare, pattern: str) -> Query:
    return cursor.query(_from_the_base(bare, pattern))


def _from_the_base(bare: Bare, pattern: str) -> str:
    if bare is Bare.PREFIX and (dots := leading_dots(pattern)):
        return pattern.removeprefix(dots)  # The caller has moved the base by them.
    is_anywhere = bare is Bare.PREFIX or (bare is Bare.ANYWHERE and "/" not in pattern)
    if is_anywhere and pattern and not pattern.startswith(("**/", "/")):
        return f"**/{pattern}"
    return pattern.removeprefix("./")
