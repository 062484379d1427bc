"""The files that an agent scopes, or could scope, by patterns."""

from typing import NamedTuple

from whatloads.agents.scoping import Reach, Scope
from whatloads.formats.globs.dialects import Dialect
from whatloads.globs.index import FileIndex
from whatloads.model import Context
from whatloads.project import Project


class Rule(NamedTuple):
    path: str
    """As shown."""
    agent: str
    dialect: Dialect
    base: str
    scope: Scope
    tokens: int
    """What it adds when it applies."""

    def select(self, index: FileIndex) -> int:
        """The files with which it applies. Raises `GlobError`."""
        if self.scope.reach is Reach.MATCHING:
            return index.select(self.dialect, self.scope.patterns, self.base)
        return index.everything if self.scope.reach is Reach.ALWAYS else 0


def rules_of(project: Project, context: Context) -> list[Rule]:
    """By path: every rule file that the agent reads, scoped or not, and every skill that it scopes."""
    raise NotImplementedError


def readers(project: Project, context: Context, path: str) -> list[Rule]:
    """The file at a shown path as each agent that reads it as a rule sees it, in the registry's order."""
    raise NotImplementedError
