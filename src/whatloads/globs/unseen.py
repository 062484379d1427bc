"""A pattern may be meant for files that git ignores. It then matches none that are counted, and is not dead."""

import re
from itertools import takewhile

from whatloads import paths
from whatloads.disk.tree import Tree

_LEAD = re.compile(r"(?:\*\*/|\./|/)*")
_WILDCARD = re.compile(r"[*?\[{!]")


def ignored_place(tree: Tree, base: str, pattern: str) -> str | None:
    """What git ignores among the plain names with which a pattern begins, from the root."""
    if not paths.is_within(base, tree.root) or "" not in tree.folders:
        return None
    names = _LEAD.sub("", pattern, count=1).split("/")
    plain = list(takewhile(lambda name: name and not _WILDCARD.search(name), names))
    above = [] if base == tree.root else paths.relative(base, tree.root).split("/")
    return tree.ignored_part("/".join(above + plain), is_folder=len(plain) < len(names))
