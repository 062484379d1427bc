"""The project's file list: the files that belong to it, and the instruction files even where git ignores them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.store import Listing, Store

MOST_FILES = 500_000
DEEPEST_FOLDER = 100


class Membership(ABC):
    """Decides which files belong to the project. Its paths count from the root, which is `""`."""

    @abstractmethod
    def ignored(self, listings: Mapping[str, Listing]) -> dict[str, Collection[str]]:
        """Return, for each folder, the names in its listing that do not belong. They need not exist."""

    @abstractmethod
    def refresh(self) -> None:
        """Forget what was read, because an ignore file or one of `git_files` has changed."""

    def is_other_worktree(self, folder: str) -> bool:
        """Return whether an ignored folder is another checkout, whose instruction files are only copies."""
        return False

    def not_checked_out(self, folder: str) -> Listing | None:
        """Return the entries of a folder that belong to the project though a sparse checkout may lack them."""
        return None

    @property
    def git_files(self) -> frozenset[str]:
        """The absolute paths of git's own files that decide the answers, such as the index."""
        return frozenset()


class Interest(NamedTuple):
    """What must be listed whatever git says."""

    pick: Callable[[str, tuple[str, ...]], tuple[str, ...]]
    """Given a folder and its files' names, it returns those that an agent may read."""
    folders: frozenset[str]
    """Names of folders that are searched to the bottom even when ignored."""


class Folder(NamedTuple):
    """What the file list holds of one folder. Its entries are given by name."""

    folders: tuple[str, ...]
    files: tuple[str, ...]
    candidate_files: tuple[str, ...]
    """The files that an agent may read."""
    ignored: bool = False
    ignored_names: Collection[str] = ()
    """The subfolders and files that are listed although they are ignored."""
    gap: str = ""
    """Why what it holds is not listed."""
    not_checked_out: tuple[str, ...] = ()
    """The files that an agent would read, and that a sparse checkout lacks."""
    possible_links: tuple[str, ...] = ()
    """The files that may be links. The others are known not to be."""
    differs_from_disk: bool = False
    """Whether its names are not exactly those on disk, as when an ignored file is left out."""


@dataclass(frozen=True)
class Tree:
    """Folders by their path from the root, which is `""`."""

    root: str
    folders: Mapping[str, Folder]
    complete: bool
    membership: Membership | None = field(default=None, compare=False)
    """None for a git revision, in which nothing is ignored."""
    ignore_edits: int = 0
    """How often an ignore file has changed, which can alter `ignored_part` while the list stays the same."""

    @cached_property
    def candidate_files(self) -> list[str]:
        return sorted(
            paths.child(path, name) for path, folder in self.folders.items() for name in folder.candidate_files
        )

    @cached_property
    def gaps(self) -> list[tuple[str, str]]:
        """The absolute paths of the folders whose files are not listed, each with the cause."""
        return sorted((paths.join(self.root, path), folder.gap) for path, folder in self.folders.items() if folder.gap)

    @cached_property
    def not_checked_out(self) -> list[str]:
        """The files that an agent would read, and that a sparse checkout lacks."""
        folders = self.folders.items()
        return sorted(paths.child(path, name) for path, folder in folders for name in folder.not_checked_out)

    @cached_property
    def ignored_files(self) -> frozenset[str]:
        """The files that are listed only because an agent may read them."""
        ignored = set()
        for path, folder in self.folders.items():
            for name in folder.candidate_files:
                if folder.ignored or name in folder.ignored_names:
                    ignored.add(paths.child(path, name))
        return frozenset(ignored)

    @cached_property
    def file_count(self) -> int:
        return sum(len(folder.files) for folder in self.folders.values())

    @cached_property
    def files(self) -> list[str]:
        return [paths.child(path, name) for path, folder in self.folders.items() for name in folder.files]

    @cached_property
    def possible_links(self) -> list[str]:
        return [paths.child(path, name) for path, folder in self.folders.items() for name in folder.possible_links]

    @cached_property
    def git_files(self) -> frozenset[str]:
        """The absolute paths of git's own files whose change can alter the list."""
        return self.membership.git_files if self.membership else frozenset()

    def ignored_part(self, path: str, *, is_folder: bool = False) -> str | None:
        """Return the outermost part of a path that is ignored, with a closing slash if it is a folder.

        The path counts from the root and need not exist.
        """
        names = path.split("/")
        if self.membership is None or "\0" in path or not {"", ".", ".."}.isdisjoint(names):
            return None
        parent = ""
        for depth, name in enumerate(names, 1):
            step = paths.child(parent, name)
            step_is_folder = is_folder or depth < len(names)
            folder = self.folders.get(parent)
            is_listed = folder is not None and (name in folder.folders or name in folder.files)
            if folder and is_listed:
                is_ignored = name in folder.ignored_names
            else:
                listing = Listing(folders=(name,)) if step_is_folder else Listing(files=(name,))
                is_ignored = name in self.membership.ignored({parent: listing})[parent]
            if is_ignored:
                return f"{step}/" if step_is_folder else step
            if folder and name in folder.files:  # what lies behind a link is not git's concern
                return None
            parent = step
        return None


class Scanner:
    """Makes a `Tree` by walking a store, and keeps it current."""

    def __init__(self, store: Store, root: str, interest: Interest, membership: Membership) -> None:
        self._store = store
        self._root = root
        self._interest = interest
        self._membership = membership

    def scan(self) -> Tree:
        folders: dict[str, Folder] = {}
        is_complete = self._descend([""], folders)
        return Tree(self._root, folders, is_complete, self._membership)

    def update(self, tree: Tree, changed: Collection[str]) -> Tree:
        """Return the tree after these absolute paths changed; the same object if it is no different."""
        inside = {paths.relative(path, self._root) for path in changed if paths.is_within(path, self._root)}
        ignore_files = {path for path in inside if paths.name(path) == ".gitignore"}
        # A folder that is itself reported may have been swapped for another, so all of it is read again.
        rescanned = {path for path in inside if path in tree.folders} | set(map(paths.parent, ignore_files))
        # A new or removed `.git` changes whether the folder around it belongs to the project.
        if not tree.git_files.isdisjoint(changed) or any(paths.name(path) == ".git" for path in inside):
            rescanned.add("")
        if rescanned:
            self._membership.refresh()

        folders = dict(tree.folders)
        is_complete = tree.complete
        if "" in rescanned:
            folders.clear()
            is_complete = self._descend([""], folders)
        else:
            is_complete &= self._reread(rescanned, set(map(paths.parent, inside)), folders)
        if folders == tree.folders and not ignore_files:
            return tree
        return Tree(self._root, folders, is_complete, self._membership, tree.ignore_edits + len(ignore_files))

    def _reread(self, subtrees: set[str], parents: set[str], folders: dict[str, Folder]) -> bool:
        """Read `subtrees` to the bottom and `parents` by themselves; return false if the list hit its limit."""
        is_complete = True
        for _, group in groupby(sorted(subtrees | parents, key=_depth), _depth):
            level = [path for path in group if path in folders]
            before = {path: folders[path] for path in level}
            folders.update(self._read(level, folders))
            unread = []
            for path in level:
                kept = set() if path in subtrees else _unchanged_subfolders(before[path], folders[path])
                _remove((paths.child(path, name) for name in before[path].folders if name not in kept), folders)
                unread += [paths.child(path, name) for name in folders[path].folders if name not in kept]
            is_complete &= self._descend(unread, folders)
        return is_complete

    def _descend(self, level: list[str], folders: dict[str, Folder]) -> bool:
        """Read these folders and all below them; return false if the list hit its limit.

        It goes level by level, so that git is asked once for each, and a tree past the limit loses only its depths.
        """
        entries = 0
        while level:
            below: list[str] = []
            for path, folder in self._read(level, folders).items():
                folders[path] = folder
                for name in folder.folders:
                    below.append(paths.child(path, name))
                entries += len(folder.files) + 1
                if entries > MOST_FILES:
                    return False
            level = below
        return True

    def _read(self, level: list[str], known: Mapping[str, Folder]) -> dict[str, Folder]:
        """Read these folders, whose parents are `known`."""
        on_disk: dict[str, Listing] = {}
        gaps: dict[str, str] = {}
        for path in level:
            on_disk[path], gaps[path] = self._listing(path)
        listings = {path: _without_git(listing) for path, listing in on_disk.items()}
        ignored = self._membership.ignored({path: listings[path] for path in level if not _is_ignored(path, known)})
        folders = {}
        for path, listing in listings.items():
            if path in ignored:
                folder = self._project_folder(path, listing, ignored[path], gaps[path])
            else:
                folder = self._ignored_folder(path, listing, gaps[path])
            if gaps[path] or folder.folders != on_disk[path].folders or folder.files != on_disk[path].files:
                folder = folder._replace(differs_from_disk=True)
            folders[path] = folder
        return folders

    def _project_folder(self, path: str, listing: Listing, ignored: Collection[str], gap: str) -> Folder:
        subfolders, files = listing.folders, listing.files
        candidate_files = self._interest.pick(path, files)
        if ignored:
            files = tuple(name for name in files if name not in ignored or name in candidate_files)
            worktrees = {name for name in ignored if self._membership.is_other_worktree(paths.child(path, name))}
            subfolders = tuple(name for name in subfolders if name not in worktrees)
            ignored = {name for name in (*subfolders, *candidate_files) if name in ignored}
        absent_candidates: tuple[str, ...] = ()
        if sparse := self._membership.not_checked_out(path):
            absent = tuple(sorted(set(sparse.files) - set(listing.files)))
            absent_candidates = self._interest.pick(path, absent)
            files = tuple(sorted({*files, *absent}))
            subfolders = tuple(sorted({*subfolders, *sparse.folders} - {*listing.files}))
        return Folder(
            subfolders,
            files,
            candidate_files,
            ignored_names=ignored or (),
            gap=gap,
            not_checked_out=absent_candidates,
            possible_links=_among(listing.possible_links, files),
        )

    def _ignored_folder(self, path: str, listing: Listing, gap: str) -> Folder:
        """Look once into an ignored folder, which finds a private CLAUDE.md without walking a node_modules."""
        wanted = self._interest.folders
        is_agents_folder = not wanted.isdisjoint(path.split("/")) and paths.name(path) != "node_modules"
        entered = tuple(
            name
            for name in listing.folders
            if (is_agents_folder or name in wanted) and not self._membership.is_other_worktree(paths.child(path, name))
        )
        candidate_files = self._interest.pick(path, listing.files)
        return Folder(
            entered,
            candidate_files,
            candidate_files,
            ignored=True,
            gap=gap if is_agents_folder else "",
            possible_links=_among(listing.possible_links, candidate_files),
        )

    def _listing(self, folder: str) -> tuple[Listing, str]:
        """Return a folder's entries, or the reason why they cannot be listed."""
        if _depth(folder) > DEEPEST_FOLDER:
            return Listing(), f"it is over {DEEPEST_FOLDER} folders deep"
        try:
            listing = self._store.listing(paths.child(self._root, folder) if folder else self._root)
        except (FileNotFoundError, NotADirectoryError):  # it went during the scan, or a sparse checkout lacks it
            return Listing(), ""
        except OSError as error:
            return Listing(), (error.strerror or str(error)).lower()
        return listing, ""


def _without_git(listing: Listing) -> Listing:
    if ".git" in listing.folders or ".git" in listing.files:
        return Listing(*(tuple(name for name in names if name != ".git") for names in listing))
    return listing


def _among(names: tuple[str, ...], listed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(set(names).intersection(listed))) if names else ()


def _depth(folder: str) -> int:
    return folder.count("/") + 1 if folder else 0


def _is_ignored(folder: str, known: Mapping[str, Folder]) -> bool:
    if not folder:
        return False
    parent, _, name = folder.rpartition("/")
    return known[parent].ignored or name in known[parent].ignored_names


def _unchanged_subfolders(before: Folder, after: Folder) -> set[str]:
    in_both = set(before.folders) & set(after.folders)
    return {name for name in in_both if (name in before.ignored_names) == (name in after.ignored_names)}


def _remove(tops: Iterable[str], folders: dict[str, Folder]) -> None:
    pending = list(tops)
    for path in pending:
        if folder := folders.pop(path, None):
            pending += [paths.child(path, name) for name in folder.folders]
