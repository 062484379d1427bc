"""Reads which files the latest commits touch.

It uses `rev-list` and `diff-tree`, because `git log` can run programs that git's configuration names. Neither reads
a file's contents, so a partial clone without blobs works too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.git import SUBMODULE_MODE, Git

_DIFF_FLAGS = ("--stdin", "-r", "-z", "--root", "--always", "--no-renames", "--no-ext-diff", "--no-textconv")
_ADDED, _DELETED = "A", "D"


class _Change(NamedTuple):
    path: str
    status: str
    blob: str
    """The id of the file's new contents, or of its last contents if it was deleted."""


def recent_commits(git: Git, count: int, folder: str = "") -> list[frozenset[str]]:
    """Return the files that each of the latest commits touches, with the newest commit first. Raises `GitError`.

    Paths count from the root, and a file that was moved later has its latest path. With a `folder`, only its files
    and the commits that touch them count. Merges are left out, because they repeat the changes of other commits.
    """
    head = git.read("HEAD")
    if head is None:  # The branch has no commits yet.
        return []
    pathspec = ("--", f":(literal){folder}/") if folder else ("--",)
    # The oldest commit of a shallow clone has lost its parent, so it seems to add every file.
    least_parents = 1 if git.is_shallow else 0
    selection = (f"--max-count={count}", "--no-merges", f"--min-parents={least_parents}", "--full-history")
    commit_ids = git.output("rev-list", *selection, head.id, *pathspec)

    commits = []
    latest_paths: dict[str, str] = {}
    for changes in _parse(git.records("diff-tree", *_DIFF_FLAGS, *pathspec, stdin=commit_ids)):
        latest_paths |= {old: latest_paths.get(new, new) for old, new in _moves(changes).items()}
        commits.append(frozenset(latest_paths.get(change.path, change.path) for change in changes))
    return commits


def _parse(records: Iterable[str]) -> list[list[_Change]]:
    """Each commit is its id, and then for each file `:mode mode blob blob status` and a path."""
    commits: list[list[_Change]] = []
    remaining = iter(records)
    for record in remaining:
        if not record.startswith(":"):
            commits.append([])
            continue
        old_mode, new_mode, old_blob, new_blob, status = record.removeprefix(":").split(" ")
        path = next(remaining)
        if SUBMODULE_MODE not in (old_mode, new_mode):
            commits[-1].append(_Change(path, status, old_blob if status == _DELETED else new_blob))
    return commits


def _moves(changes: Sequence[_Change]) -> dict[str, str]:
    """Return the new path of each file that a commit moves. A moved file keeps its contents or its name."""
    by_name = _pairs(changes, lambda change: paths.name(change.path))
    by_contents = _pairs(changes, lambda change: change.blob)
    return dict(by_name) | dict(by_contents)


def _pairs(changes: Sequence[_Change], key: Callable[[_Change], str]) -> Iterator[tuple[str, str]]:
    """Yield the paths of a deleted and an added file, if they are the only two with their key."""
    deleted: defaultdict[str, list[str]] = defaultdict(list)
    added: defaultdict[str, list[str]] = defaultdict(list)
    for change in changes:
        if change.status == _DELETED:
            deleted[key(change)].append(change.path)
        elif change.status == _ADDED:
            added[key(change)].append(change.path)
    for value, old_paths in deleted.items():
        if len(old_paths) == len(added[value]) == 1:
            yield old_paths[0], added[value][0]
