"""What git knows about the files of a checkout: which belong to it, which are tracked, and which are private."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from functools import cached_property

from whatloads import paths
from whatloads.disk.git import SUBMODULE_MODE, Git, GitError, NoRepositoryError
from whatloads.disk.ignore import IgnoreFiles
from whatloads.disk.store import Listing, RealStore
from whatloads.disk.tree import Membership

_ORDINARY_RECORD = "H 100"
"""How `git ls-files -v --stage` begins the record of a regular file that git watches, as nearly all are."""


class Checkout(Membership):
    """A folder on the real disk. Paths count from its root, and may lead into submodules.

    Where git cannot answer, the `.gitignore` files decide, and nothing counts as tracked.
    """

    def __init__(self, root: str, variables: Mapping[str, str]) -> None:
        """`variables` is git's environment, which tells it where the user's configuration lies."""
        self._root = root
        self._variables = variables
        self._without_git = IgnoreFiles(RealStore(), root)
        self._repositories: dict[str, _Repository | None] = {}
        """The checkout and the submodules that have been opened, each by its top folder."""
        self.problem = ""
        """Why git could not be asked, unless there is simply no git or no repository."""

    @property
    def is_known_to_git(self) -> bool:
        return self._repository_of("") is not None

    @property
    def git_files(self) -> frozenset[str]:
        files: set[str] = set()
        tops = [""]
        for top in tops:
            if repository := self._repository_of(top):
                tops += repository.submodules
                with suppress(GitError):
                    files |= repository.own_files
        return frozenset(files)

    def open_git(self) -> Git | None:
        """Return git for the top repository, or None if git does not know this folder. The caller closes it."""
        return Git(self._root, self._variables) if self.is_known_to_git else None

    def refresh(self) -> None:
        self._repositories.clear()
        self._without_git.refresh()
        self.problem = ""

    def ignored(self, listings: Mapping[str, Listing]) -> dict[str, Collection[str]]:
        by_repository: dict[_Repository | None, dict[str, Listing]] = {}
        for folder, listing in listings.items():
            by_repository.setdefault(self._repository_of(folder), {})[folder] = listing
        ignored: dict[str, Collection[str]] = {}
        for repository, own_listings in by_repository.items():
            try:
                ignored |= (repository or self._without_git).ignored(own_listings)
            except GitError as error:
                self.problem = str(error)
                self._repositories = {"": None}
                return self._without_git.ignored(listings)
        return ignored

    def is_other_worktree(self, folder: str) -> bool:
        return self.is_known_to_git and is_linked_worktree(paths.child(self._root, folder))

    def not_checked_out(self, folder: str) -> Listing | None:
        repository = self._repository_of(folder)
        return repository.sparse_listings.get(folder) if repository else None

    def is_tracked(self, path: str) -> bool:
        """Return whether a file is committed or staged."""
        repository = self._repository_of(paths.parent(path))
        return repository is not None and path in repository.tracked_files

    def is_private_edit(self, path: str, data: bytes) -> bool:
        """Return whether `data` is an edit that `--skip-worktree` or `--assume-unchanged` hides from git."""
        repository = self._repository_of(paths.parent(path))
        return repository is not None and repository.is_private_edit(path, data)

    def with_filter(self, files: Iterable[str]) -> set[str]:
        """Return the files that git stores in another form, as git-crypt and Git LFS make it do."""
        by_repository: dict[_Repository | None, list[str]] = {}
        for path in files:
            by_repository.setdefault(self._repository_of(paths.parent(path)), []).append(path)
        filtered: set[str] = set()
        for repository, own_files in by_repository.items():
            filtered |= repository.with_filter(own_files) if repository else self._without_git.with_filter(own_files)
        return filtered

    def _repository_of(self, folder: str) -> "_Repository | None":
        """Return the innermost repository that holds a folder."""
        repository = self._repository_at("")
        if repository and repository.submodules:
            for step in reversed(paths.upward(folder)):
                if repository and step in repository.submodules:
                    repository = self._repository_at(step)
        return repository

    def _repository_at(self, top: str) -> "_Repository | None":
        if top not in self._repositories:
            self._repositories[top] = self._open(top)
        return self._repositories[top]

    def _open(self, folder: str) -> "_Repository | None":
        top = paths.join(self._root, folder)
        if not os.path.lexists(paths.child(top, ".git")):
            return None
        try:
            return _Repository(Git(top, self._variables), folder, self._variables)
        except NoRepositoryError:
            return None
        except GitError as error:
            self.problem = str(error)
            return None


class _Repository:
    """One repository's index. Its paths count from the root of the whole checkout, in which it lies at `folder`."""

    def __init__(self, git: Git, folder: str, variables: Mapping[str, str]) -> None:
        self._git = git
        self._prefix = paths.child(folder, "")
        self._variables = variables
        records = git.records("ls-files", "-z", "-v", "--stage")
        self._entries = sorted([self._prefix + record.partition("\t")[2] for record in records])
        self.submodules: set[str] = set()
        self._unwatched_blobs: dict[str, str] = {}
        """The blob of each file whose edits git has been told to overlook."""
        skipped = []
        for record in records:
            if record.startswith(_ORDINARY_RECORD):
                continue
            fields, _, name = record.partition("\t")
            tag, mode, blob, _stage = fields.split(" ")
            path = self._prefix + name
            if mode == SUBMODULE_MODE:
                self.submodules.add(path)
                continue
            if tag in "Ss":  # skip-worktree, which a sparse checkout sets too
                skipped.append(path)
            if tag == "S" or tag.islower():  # a lower-case tag means assume-unchanged
                self._unwatched_blobs[path] = blob
        self.tracked_files = set(self._entries)
        self.tracked_files -= self.submodules
        self.sparse_listings = _listings_of(skipped)

    def ignored(self, listings: Mapping[str, Listing]) -> dict[str, Collection[str]]:
        ignored: dict[str, set[str]] = defaultdict(set)
        untracked: list[str] = []
        for folder, listing in listings.items():
            prefix = paths.child(folder, "")
            for name in listing.files:
                if prefix + name not in self.tracked_files:
                    untracked.append(prefix + name)
            for name in listing.folders:
                path = prefix + name
                if path in self.submodules or self._tracks_anything_in(path):
                    continue
                on_disk = paths.child(self._git.root, self._own(path))
                if _is_repository(on_disk):  # git lists none of the files of a nested repository
                    ignored[folder].add(name)
                else:
                    # git looks at the disk to tell a folder from a file, and needs the slash only if nothing is there.
                    untracked.append(path if os.path.lexists(on_disk) else f"{path}/")
        for path in self._git.ignored(map(self._own, untracked)):
            folder, _, name = (self._prefix + path.removesuffix("/")).rpartition("/")
            ignored[folder].add(name)
        return {folder: ignored.get(folder, ()) for folder in listings}

    def is_private_edit(self, path: str, data: bytes) -> bool:
        if path not in self._unwatched_blobs:
            return False
        try:
            if data != RealStore().content(paths.child(self._git.root, self._own(path))).data:
                return False  # it comes from a revision
        except OSError:
            return False
        with closing(self._git):
            blob = self._git.read(self._unwatched_blobs[path])
        return blob is None or blob.data is None or blob.data.splitlines() != data.splitlines()

    def with_filter(self, files: Iterable[str]) -> set[str]:
        attributes = self._git.attributes(map(self._own, files), "filter")
        return {self._prefix + path for path, values in attributes.items() if values["filter"] != "unset"}

    @cached_property
    def own_files(self) -> set[str]:
        """The index, and the configuration and ignore files that lie outside the working tree."""
        home = self._variables.get("HOME", "")
        config_home = self._variables.get("XDG_CONFIG_HOME") or (home and f"{home}/.config")
        files = [self._line("config", "--path", "--default", "", "--get", "core.excludesFile")]
        for name in ("index", "info/exclude", "config", "config.worktree"):
            files.append(self._line("rev-parse", "--git-path", name))
        if home:
            files.append(f"{home}/.gitconfig")
        if config_home:
            files += [f"{config_home}/git/ignore", f"{config_home}/git/config"]
        absolute = [os.path.join(self._git.root, file) for file in files if file]
        return {paths.from_system(path) for file in absolute for path in (file, os.path.realpath(file))}

    def _tracks_anything_in(self, folder: str) -> bool:
        prefix = f"{folder}/"
        position = bisect_left(self._entries, prefix)
        return position < len(self._entries) and self._entries[position].startswith(prefix)

    def _line(self, *words: str) -> str:
        return os.fsdecode(self._git.output(*words)).removesuffix("\n")

    def _own(self, path: str) -> str:
        """Count a path from this repository's own top."""
        return path[len(self._prefix) :]


def _is_repository(folder: str) -> bool:
    return os.path.lexists(paths.child(_git_folder(folder), "HEAD"))


def is_linked_worktree(folder: str) -> bool:
    return os.path.lexists(paths.child(_git_folder(folder), "commondir"))


def _git_folder(folder: str) -> str:
    """Return where a folder's git data would lie: in `.git`, or in the place that a `.git` file names."""
    marker = paths.child(folder, ".git")
    try:
        text = os.fsdecode(RealStore().content(marker).data)
    except (OSError, ValueError):
        return marker
    return os.path.join(folder, text.removeprefix("gitdir:").strip())


def _folders_of(files: Iterable[str]) -> set[str]:
    """Return every folder on the way to these files."""
    folders: set[str] = set()
    for folder in {path.rpartition("/")[0] for path in files}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def _listings_of(files: Collection[str]) -> dict[str, Listing]:
    """Return the listing of each folder, as it would be if only these files existed."""
    subfolders: dict[str, list[str]] = {}
    names: dict[str, list[str]] = {}
    for entries, paths_of_kind in ((subfolders, _folders_of(files)), (names, files)):
        for path in sorted(paths_of_kind):
            folder, _, name = path.rpartition("/")
            entries.setdefault(folder, []).append(name)
    folders = subfolders.keys() | names.keys()
    return {folder: Listing(tuple(subfolders.get(folder, ())), tuple(names.get(folder, ()))) for folder in folders}
