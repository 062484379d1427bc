"""Snapshots of two revisions with the files of their submodules, as far as those are available on this machine."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.git import Git, GitError
from whatloads.disk.revision import Blobs, Snapshot, commit_snapshot, system_name
from whatloads.disk.working_tree import WorkingTree, is_own_repository


class Version(NamedTuple):
    """One side of a comparison, in one repository."""

    blobs: Blobs
    commit: str | None
    """None for the working tree."""


class Repositories:
    """Opens each submodule's repository once. `stack` closes them."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._opened: dict[str, Blobs | None] = {}
        self._module_folders: dict[str, list[str]] = {}

    def snapshots(self, versions: Sequence[Version | None], folder: str) -> list[Snapshot]:
        """Return a snapshot for each side of the repository whose place is the absolute `folder`.

        A submodule is included on all sides or on none, because a side that is missing would look like a deletion.
        """
        snapshots = [_snapshot(version) for version in versions]
        for path in sorted({path for snapshot in snapshots for path in snapshot.submodules}):
            subfolder = paths.child(folder, system_name(path))
            self._include_if_available(path, subfolder, versions, snapshots)
        return snapshots

    def _include_if_available(
        self, path: str, folder: str, parents: Sequence[Version | None], snapshots: Sequence[Snapshot]
    ) -> None:
        versions: list[Version | None] = []
        is_available = True
        for parent, snapshot in zip(parents, snapshots, strict=True):
            version = None
            if parent and path in snapshot.submodules:
                version = self._version(parent, snapshot, path, folder)
                is_available = is_available and version is not None
            versions.append(version)
        if not is_available:
            return
        try:
            contents = self.snapshots(versions, folder)
        except GitError:  # a partial clone, for example, may have the commit without its trees
            return
        for snapshot, content in zip(snapshots, contents, strict=True):
            if path in snapshot.submodules:
                snapshot.include(path, content)

    def _version(self, parent: Version, snapshot: Snapshot, path: str, folder: str) -> Version | None:
        if path in snapshot.checked_out:
            blobs = self._open(folder)
            head = blobs.git.read("HEAD") if blobs else None
            # If the submodule cannot be compared, this still tells whether it may have changed.
            snapshot.submodules[path] = head.id if head else ""
            return Version(blobs, None) if blobs else None
        commit = snapshot.submodules[path]
        for blobs in self._candidates(parent.blobs.git, folder):
            if blobs and blobs.git.read(f"{commit}^{{commit}}"):
                return Version(blobs, commit)
        return None

    def _candidates(self, parent: Git, folder: str) -> Iterator[Blobs | None]:
        """Yield the repositories that may hold a submodule's commit. git keeps one after its checkout is removed."""
        if is_own_repository(folder):
            yield self._open(folder)
        if parent.root not in self._module_folders:
            self._module_folders[parent.root] = list(_module_folders(parent))
        for git_folder in self._module_folders[parent.root]:
            yield self._open(git_folder, is_git_folder=True)

    def _open(self, folder: str, *, is_git_folder: bool = False) -> Blobs | None:
        if folder not in self._opened:
            try:
                git = Git(folder, is_git_folder=is_git_folder)
                self._opened[folder] = Blobs(self._stack.enter_context(closing(git)))
            except GitError:
                self._opened[folder] = None
        return self._opened[folder]


def _snapshot(version: Version | None) -> Snapshot:
    if version is None:
        return Snapshot()
    if version.commit is None:
        return WorkingTree(version.blobs).snapshot()
    return commit_snapshot(version.blobs, version.commit)


def _module_folders(git: Git) -> Iterator[str]:
    """Yield the repositories that git keeps for submodules, of this worktree and of the main one."""
    options = ("--git-dir", "--git-common-dir")
    git_folders = (os.fsdecode(git.output("rev-parse", option)).rstrip("\n") for option in options)
    for git_folder in dict.fromkeys(paths.join(git.root, folder) for folder in git_folders):
        for folder, subfolders, files in os.walk(paths.child(git_folder, "modules")):
            if "HEAD" in files and "objects" in subfolders:
                subfolders.clear()
                yield paths.from_system(folder)
