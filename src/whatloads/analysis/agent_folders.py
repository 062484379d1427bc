"""Finds the folders of a repository that hold an agent's files or settings."""

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.disk import Disk
from whatloads.disk.tree import Tree
from whatloads.model import Context


def folders_with_agent_files(tree: Tree, disk: Disk, context: Context) -> set[str]:
    """Return the folders as paths from the root. The root is `""`, and is always among them."""
    folders = {""} | _folders_with_looked_up_paths(tree, disk, context)
    for path in tree.candidate_files:
        candidate = SOURCES.classify(tree.root, path)
        if candidate and context.agent in candidate.readers:
            folders.add(paths.relative(candidate.base, tree.root))
    solutions = [path for path in tree.candidate_files if SOURCES.solution_owners(path)]
    if context.agent in SOURCES.agents_with_files(tree.root, solutions):
        folders.update(path.rpartition("/")[0] for path in solutions)
    return {path for path in folders if path in tree.folders and not tree.folders[path].ignored}


def _folders_with_looked_up_paths(tree: Tree, disk: Disk, context: Context) -> set[str]:
    """Return the folders that hold something which the agent looks for at the root.

    This finds settings files, and instruction files whose names the settings choose.
    """
    by_first_name: dict[str, set[str]] = {}
    for lookup in context.lookups:
        if paths.is_outside(lookup.path) or lookup.path == ".":
            continue
        if lookup.path.startswith(".") or "/" not in lookup.path:
            by_first_name.setdefault(lookup.path.partition("/")[0], set()).add(lookup.path)
    names = frozenset(by_first_name)
    dot_names = frozenset(name for name in names if name.startswith("."))
    folders = set()
    for path, folder in tree.folders.items():
        for name in names.intersection(folder.files) | dot_names.intersection(folder.folders):
            if any(disk.kind(paths.join(tree.root, paths.child(path, place))) for place in by_first_name[name]):
                folders.add(path)
    return folders
