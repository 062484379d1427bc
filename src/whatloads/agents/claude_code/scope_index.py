"""Finds the few rules or skills whose `paths` may match a file, without trying the patterns of all of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from whatloads.formats.globs import gitignore
from whatloads.formats.globs.engine import CLASS_OR_ESCAPE, GlobError

T = TypeVar("T")

_PLAIN_NAME = re.compile(r"\.*[\w@-][\w.@-]*", re.ASCII)


class ScopeIndex(Generic[T]):
    """A pattern such as `web/api/*.ts` matches only paths that hold the names `web` and `api`.

    Each pattern is filed under the rarest of its plain names. A pattern without one is a candidate for every path.
    """

    def __init__(self, items: Sequence[T], scopes: Iterable[Iterable[str]]) -> None:
        """`scopes` holds the gitignore lines of each item."""
        self.items = items
        self._by_name: dict[str, set[int]] = {}
        self._for_any_path: set[int] = set()
        patterns = [(position, names) for position, scope in enumerate(scopes) for names in _plain_names(scope)]
        counts = Counter(name for _, names in patterns for name in names)
        for position, names in patterns:
            if names:
                self._by_name.setdefault(min(names, key=counts.__getitem__), set()).add(position)
            else:
                self._for_any_path.add(position)

    def candidates(self, relative_path: str) -> Sequence[T]:
        """Return the items that may match, in their original order."""
        if not relative_path.isascii():  # Outside ASCII, `str.lower` and the matcher disagree about letter case.
            return self.items
        positions = self._for_any_path.union(
            *(self._by_name.get(name, ()) for name in relative_path.lower().split("/"))
        )
        return [self.items[position] for position in sorted(positions)]


def _plain_names(scope: Iterable[str]) -> list[list[str]]:
    """Return the names without wildcards in each line that is not a negation."""
    try:
        lines = gitignore.claude_lines(tuple(scope))
    except GlobError:
        return [[]]  # The item is always tried, and that reports the limit.
    globs = [CLASS_OR_ESCAPE.sub("?", line.glob) for line in lines if not line.negated]
    return [[name.lower() for name in glob.split("/") if _PLAIN_NAME.fullmatch(name)] for glob in globs]
