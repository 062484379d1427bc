"""Files that look as if they steer an agent, and are only test data or a pattern for other projects."""

import re

from whatloads import paths
from whatloads.agents import places
from whatloads.disk.tree import Tree
from whatloads.model import Context, Status

_DECOY = re.compile(
    r"(?:.+[-_.])?(?:fixtures?|templates?|examples?|samples?|snapshots|test[-_]?(?:data|apps|applications|projects))"
    r"|boilerplates?|scaffolds?|.*\{\{.+\}\}.*|node_modules|vendor|third[-_]?party",
    re.IGNORECASE,
)
_DATA_OF_TESTS = re.compile(r"(?<![^/])(?:tests?|__tests__|spec)/(?:data|resources|cases)(?![^/])", re.IGNORECASE)


def in_decoy_folder(path: str, start: str) -> bool:
    """Shown paths. Only folders below the start count, and none within an agent's own, where any name may stand."""
    for name in _folders_below(path, start):
        if places.is_agents_folder(name):
            return False
        if _is_decoy(name):
            return True
    return False


def is_decoy(path: str, context: Context) -> bool:
    """Whether a file is of no account to an agent that was started as in this context."""
    start = context.naming.show(context.situation.start)
    if not any(map(_is_decoy, _folders_below(path, start))) or context.parts_of(path):
        return False
    verdict = context.verdicts.get(path)
    if verdict is None or verdict.status is Status.IGNORED:
        return True
    # A setting may point the agent at such a folder.
    searched = (rung.path for rung in context.rungs if rung.names or rung.path == path)
    is_searched = any(paths.is_within(path, place) and in_decoy_folder(f"{place}/", start) for place in searched)
    return in_decoy_folder(path, start) and not (is_searched and verdict.status is not Status.WAITING)


def is_build_output(tree: Tree, path: str, context: Context) -> bool:
    """Whether a file belongs to a folder below the start that git ignores, such as `dist` or a worktree."""
    candidate = places.classify(tree.root, path)
    if not candidate or paths.is_within(context.situation.start, candidate.base) or context.parts_of(path):
        return False
    folder = tree.folders.get(paths.relative(candidate.base, tree.root))
    return folder is not None and folder.ignored


def _folders_below(path: str, start: str) -> list[str]:
    if paths.is_outside(path):
        return []
    names, shared = path.split("/")[:-1], start.split("/")
    while names and shared and names[0] == shared[0]:
        del names[0], shared[0]
    return _DATA_OF_TESTS.sub("testdata", "/".join(names)).split("/")


def _is_decoy(name: str) -> bool:
    return _DECOY.fullmatch(name.strip("_.")) is not None
