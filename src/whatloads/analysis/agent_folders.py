"""The folders of a repository that hold an agent's files or settings."""

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.disk import Disk
from whatloads.disk.tree import Tree
from whatloads.model import Context


def folders_with_agent_files(tree: Tree, disk: Disk, context: Context) -> set[str]:
    """Return them as paths from the root. The root is `""`, and is always among them."""
    folders = {""} | _folders_with_sought_names(tree, disk, context)
    for path in tree.candidate_files:
        candidate = SOURCES.classify(tree.root, path)
        if candidate and context.agent in candidate.readers:
            folders.add(paths.relative(candidate.base, tree.root))
    solutions = [path for path in tree.candidate_files if bool(SOURCES.solution_owners(path))]
    if context.agent in SOURCES.agents_with_files(tree.root, solutions):
        folders.update(path.rpartition("/")[0] for path in solutions)
    return {path for path in folders if path in tree.folders and not tree.folders[path].ignored}


def _folders_with_sought_names(tree: Tree, disk: Disk, context: Context) -> set[str]:
    """Settings files, and names that the settings choose, are known only because the agent looks for them."""
    sought: dict[str, set[str]] = {}
    for lookup in context.lookups:
        if (
            not paths.is_outside(lookup.path)
            and lookup.path != "."
            and (lookup.path[0] == "." or "/" not in lookup.path)
        ):
            sought.setdefault(lookup.path.partition("/")[0], set()).add(lookup.path)
    names = frozenset(sought)
    dotted = frozenset(name for name in names if name[0] == ".")
    folders = set()
    for path, folder in tree.folders.items():
        for name in names.intersection(folder.files) | dotted.intersection(folder.folders):
            if any(disk.kind(paths.join(tree.root, paths.child(path, place))) for place in sought[name]):
                folders.add(path)
    return folders
