"""Tells which folders the checks skip, because their instruction files belong to fixtures or to vendored code."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.tree import Tree
from whatloads.model import Context, Status

_TESTS = r"(?:tests?|__tests__|specs?|e2e|[^/]+[-_.]tests?)"
_PATTERNS_BY_REASON = {
    "test fixtures": (
        r"(?:[^/]+/)*?(?:"
        r"__(?:test)?(?:fixtures?|snapshots)__|[_.]?test[-_]?(?:data|fixtures?)"
        rf"|{_TESTS}/(?:[^/]+/)*?(?:(?:[^/]+[-_.])?fixtures?|snapshots)"
        r"|(?:tests?|__tests__)/(?:data|resources))"
    ),
    # A file that lies directly in `vendor` is the team's own note about the packages there.
    "vendored code": (
        r"(?:[^/]+/)*?node_modules|(?:vendor|third[-_]?party)/[^/.][^/]*"
        r"|(?:[^/]+/)*?vendor/[^/.]+\.(?:com|org|io|net|dev|in)"
    ),
    "a project template": r"(?:[^/]+/)*?[^/]*\{\{[^/]+\}\}[^/]*",
}
"""For each reason to skip a folder, the paths from the root that cannot be ordinary source."""
_SKIPPED = {reason: re.compile(f"(?:{pattern})(?=/)", re.IGNORECASE) for reason, pattern in _PATTERNS_BY_REASON.items()}
_MAY_HOLD_SAMPLES = re.compile(
    r"(?:.+[-_.])?(?:fixtures?|templates?|examples?|samples?|snapshots|test[-_]?(?:data|apps|applications|projects))"
    r"|boilerplates?|scaffolds?|vendor|third[-_]?party",
    re.IGNORECASE,
)


class SkippedFolder(NamedTuple):
    path: str
    reason: str


def skipped_folder_of(path: str, working_dir: str) -> SkippedFolder | None:
    """Return the outermost folder of fixtures or vendored code that holds a path. Both paths are shown paths.

    A folder that holds the working directory is never skipped. Nor is one inside an agent's own folder, where a
    skill or a group of rules may have any name.
    """
    if paths.is_outside(path):
        return None
    matches = []
    for reason, pattern in _SKIPPED.items():
        if match := pattern.match(path):
            matches.append(SkippedFolder(match[0], reason))
    if not matches:
        return None
    folder = min(matches)
    if paths.is_within(working_dir, folder.path) or any(map(SOURCES.is_agents_folder, folder.path.split("/"))):
        return None
    return folder


def is_in_skipped_folder(path: str, working_dir: str) -> bool:
    return skipped_folder_of(path, working_dir) is not None


def is_skipped_file(path: str, context: Context) -> bool:
    """Whether a file lies in a skipped folder, and the agent neither loads it nor is set up to look there."""
    working_dir = context.naming.show(context.scenario.working_dir)
    if not is_in_skipped_folder(path, working_dir) or context.parts_of(path):
        return False
    file_status = context.file_statuses.get(path)
    if file_status is None or file_status.status in (Status.IGNORED, Status.WAITING):
        return True
    # A setting may point the agent at such a folder.
    searched = (lookup.path for lookup in context.lookups if lookup.names or lookup.path == path)
    return not any(
        paths.is_within(path, place) and is_in_skipped_folder(f"{place}/", working_dir) for place in searched
    )


def may_be_a_sample(path: str, context: Context) -> bool:
    """Whether a file that the agent does not load lies in a folder such as `examples`, where that is to be expected."""
    file_status = context.file_statuses.get(path)
    if paths.is_outside(path) or (file_status and file_status.status is not Status.IGNORED):
        return False
    working_dir = context.naming.show(context.scenario.working_dir)
    for folder in paths.upward(paths.parent(f"/{path}"))[:-1]:
        if SOURCES.is_agents_folder(paths.name(folder)) or paths.is_within(working_dir, folder.removeprefix("/")):
            return False
        if _MAY_HOLD_SAMPLES.fullmatch(paths.name(folder).strip("_.")):
            return True
    return False


def is_build_output(tree: Tree, path: str, context: Context) -> bool:
    """Whether a file belongs to a folder below the working directory that git ignores, such as `dist` or a worktree."""
    candidate = SOURCES.classify(tree.root, path)
    if not candidate or paths.is_within(context.scenario.working_dir, candidate.base) or context.parts_of(path):
        return False
    folder = tree.folders.get(paths.relative(candidate.base, tree.root))
    return folder is not None and folder.ignored
