"""This module puts every dialect behind one interface. It calls the same matchers that the agents' models call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from whatloads import paths
from whatloads.formats.globs import claude, copilot_cli, cursor, intent, praisonai, vscode
from whatloads.formats.globs.engine import Patterns
from whatloads.formats.globs.query import AnyOf, Query

__all__ = ["CLAUDE", "COPILOT_CLI", "CURSOR", "INTENT", "PRAISONAI", "VSCODE", "Anchored", "Dialect", "Patterns"]


class Anchored(NamedTuple):
    """A pattern, split into the folder from which it counts and the glob for the paths below that folder."""

    folder: str
    """This is absolute, or relative to the base. It is "." for the base itself."""
    glob: str


def _at_the_base(pattern: str) -> Anchored:
    return Anchored(".", pattern)


@dataclass(frozen=True, eq=False, kw_only=True)
class Dialect:
    """One agent's way of reading globs."""

    id: str
    """Dialects with the same id are equal. One that depends on where the rule lies has that folder in its id."""
    split: Callable[[str], list[str]]
    """This returns the patterns in one string value."""
    matches: Callable[[Patterns, str, str], bool]
    """`matches(patterns, base, path)` tests one file. Both paths are absolute. It raises `GlobError`."""
    query: Callable[[Patterns], Query]
    """This describes the same files as `matches`, for the file index. It raises `GlobError`."""
    backtracking_wildcard: str = r"\*\*+"
    """This expression finds the wildcards of which a few too many can make `matches` run out of time."""
    has_only_wildcards: bool = False
    """If this is set, every character of a pattern other than `*` and `?` stands for itself."""
    anchor: Callable[[str], Anchored] = _at_the_base
    """This says from which folder a pattern counts. In most dialects, that is always the base."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dialect) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)


def _any_matches_inside_base(matches: Callable[[str, str], bool]) -> Callable[[Patterns, str, str], bool]:
    def any_matches(patterns: Patterns, base: str, path: str) -> bool:
        return paths.is_within(path, base) and any(matches(pattern, paths.relative(path, base)) for pattern in patterns)

    return any_matches


def _any_of(query: Callable[[str], Query]) -> Callable[[Patterns], Query]:
    return lambda patterns: AnyOf([query(pattern) for pattern in patterns])


CLAUDE = Dialect(id="claude", split=claude.patterns, matches=claude.rule_matches, query=claude.query)
VSCODE = Dialect(id="vscode", split=vscode.patterns, matches=vscode.rule_matches, query=_any_of(vscode.query))
COPILOT_CLI = Dialect(
    id="copilot-cli",
    split=copilot_cli.patterns,
    matches=_any_matches_inside_base(copilot_cli.matches),
    query=_any_of(copilot_cli.query),
)
CURSOR = Dialect(
    id="cursor",
    split=cursor.patterns,
    matches=_any_matches_inside_base(cursor.matches),
    query=_any_of(cursor.query),
)
INTENT = Dialect(
    id="intent",
    split=intent.patterns,
    matches=intent.rule_matches,
    query=_any_of(intent.query),
    backtracking_wildcard=r"\*+",
    has_only_wildcards=True,
)
PRAISONAI = Dialect(
    id="praisonai",
    split=praisonai.patterns,
    matches=_any_matches_inside_base(praisonai.matches),
    query=_any_of(praisonai.query),
)
