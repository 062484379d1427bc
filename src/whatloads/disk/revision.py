"""A git revision as a store, with no checkout."""

import errno
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Protocol

from whatloads import paths
from whatloads.disk.git import LINK_MODE, SUBMODULE_MODE, Git
from whatloads.disk.store import Content, Kind, Listing, Node, RealStore, too_large
from whatloads.disk.stored_form import filter_of
from whatloads.formats.globs.gitignore import IgnoreFile
from whatloads.formats.text import decode

_ATTRIBUTES_FILE = ".gitattributes"


class MissingBlobError(Exception):
    """A partial clone lacks a file's contents."""


class Blob(NamedTuple):
    size: int
    content: Content | None
    """It is None if the blob is too large to read."""


class Blobs:
    """One repository's blobs. Both sides of a comparison share them, so an unchanged file is read and parsed once."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._by_id: dict[str, Blob | None] = {}
        self._by_data: dict[bytes, Content] = {}

    def get(self, blob_id: str) -> Blob | None:
        """Return None if the clone lacks the blob."""
        if blob_id not in self._by_id:
            blob = None
            if git_object := self.git.read(blob_id):
                blob = Blob(git_object.size, None if git_object.data is None else self.shared(git_object.data))
            self._by_id[blob_id] = blob
        return self._by_id[blob_id]

    def shared(self, data: bytes) -> Content:
        return self._by_data.setdefault(data, Content(data))


class Doubt(Enum):
    """Why a file of the working tree is represented by its last staged version."""

    EDITED_BEHIND_FILTER = auto()
    TOUCHED_BEHIND_FILTER = auto()
    UNKNOWN_ENCODING = auto()


class StoredFile(Protocol):
    """A file in the form in which git stores it."""

    @property
    def id(self) -> str:
        """The id of its blob. It is empty if the file cannot be read."""

    @property
    def doubt(self) -> Doubt | None: ...

    def node(self) -> Node | None: ...

    def content(self) -> Content:
        """Raises `OSError` or `MissingBlobError`."""


class CommittedFile(NamedTuple):
    blobs: Blobs
    mode: str
    id: str
    doubt: Doubt | None = None

    def node(self) -> Node:
        if self.mode == LINK_MODE:
            with suppress(OSError):
                return link_node(self.content().data)
        # A file that a partial clone lacks is no obstacle until it is read. Until then it counts as not empty.
        blob = self.blobs.get(self.id)
        return Node(Kind.FILE, blob.size if blob else 1)

    def content(self) -> Content:
        blob = self.blobs.get(self.id)
        if blob is None:
            raise MissingBlobError
        if blob.content is None:
            raise too_large()
        return blob.content


@dataclass
class Snapshot:
    """The files of a commit or a working tree, by their path from its root.

    Names are decoded as UTF-8 under every locale, so that they equal the names in imports and patterns.
    """

    files: dict[str, StoredFile] = field(default_factory=dict)
    submodules: dict[str, str] = field(default_factory=dict)
    """The commit of each submodule whose files are not in `files`."""
    checked_out: set[str] = field(default_factory=set)
    """The submodules that have a working tree which belongs to this snapshot."""
    included_submodules: set[str] = field(default_factory=set)
    """The submodules whose files are in `files`."""
    filtered: set[str] = field(default_factory=set)
    """The files that have a git filter."""
    new_filtered: set[str] = field(default_factory=set)
    """Untracked files that have a git filter. Their stored form is unknown, so they are not in `files`."""
    untracked_repositories: set[str] = field(default_factory=set)

    def include(self, folder: str, submodule: "Snapshot") -> None:
        """Add the files of the submodule at `folder`."""
        prefix = f"{folder}/"
        del self.submodules[folder]
        self.included_submodules.add(folder)
        self.files |= {prefix + path: file for path, file in submodule.files.items()}
        self.submodules |= {prefix + path: commit for path, commit in submodule.submodules.items()}
        self.included_submodules |= {prefix + path for path in submodule.included_submodules}
        self.filtered |= {prefix + path for path in submodule.filtered}
        self.new_filtered |= {prefix + path for path in submodule.new_filtered}
        self.untracked_repositories |= {prefix + path for path in submodule.untracked_repositories}


class RevisionStore:
    """A snapshot that lies at the repository's root, in the real file system. Each `.git` is an empty folder."""

    def __init__(self, git: Git, name: str, snapshot: Snapshot) -> None:
        self.name = name
        self.snapshot = snapshot
        self.files = snapshot.files
        self.consulted: set[str] = set()
        """The files that were read or looked for in vain, and the folders that were looked into, from the root."""
        self._git = git
        self._root = git.root
        self._real = RealStore()
        self._subfolders: dict[str, list[str]] = {"": []}
        self._names: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            folder, _, file = path.rpartition("/")
            self._names[folder].append(file)
        git_folders = [paths.child(folder, ".git") for folder in ("", *snapshot.included_submodules)]
        for folder in (*git_folders, *self._names, *snapshot.submodules):
            self.add_folder(folder)

    def add_folder(self, folder: str) -> None:
        """Add an empty folder by its path from the root."""
        below: list[str] = []
        while folder not in self._subfolders:
            self._subfolders[folder] = below
            folder, _, name = folder.rpartition("/")
            below = [name]
        self._subfolders[folder] += below

    def listings(self) -> Iterator[tuple[str, Listing]]:
        """Yield every folder by its path from the root."""
        return ((folder, self._listing(folder)) for folder in self._subfolders)

    def links(self) -> Iterator[str]:
        """Yield every symlink by its path from the root."""
        for path, file in self.files.items():
            if isinstance(file, CommittedFile):
                is_link = file.mode == LINK_MODE  # Its node would need the blob.
            else:
                node = file.node()
                is_link = node is not None and node.kind is Kind.LINK
            if is_link:
                yield path

    def node(self, path: str) -> Node | None:
        if not paths.is_within(path, self._root):
            return self._real.node(path)
        inside = paths.relative(path, self._root)
        if inside in self._subfolders:
            return Node(Kind.FOLDER)
        if inside not in self.files:
            self.consulted.update((inside, paths.parent(inside)))
            return None
        try:
            return self.files[inside].node()
        except MissingBlobError:
            raise self._git.missing(f"{inside} as it is in {self.name}") from None

    def listing(self, folder: str) -> Listing:
        if not paths.is_within(folder, self._root):
            return self._real.listing(folder)
        inside = paths.relative(folder, self._root)
        if inside not in self._subfolders:
            raise FileNotFoundError(errno.ENOENT, "it does not exist")
        self.consulted.add(inside)
        return self._listing(inside)

    def content(self, path: str) -> Content:
        if not paths.is_within(path, self._root):
            return self._real.content(path)
        inside = paths.relative(path, self._root)
        if inside not in self.files:
            raise FileNotFoundError(errno.ENOENT, "it does not exist")
        self.consulted.add(inside)
        try:
            return self.files[inside].content()
        except MissingBlobError:
            raise self._git.missing(f"{inside} as it is in {self.name}") from None

    def _listing(self, folder: str) -> Listing:
        files = tuple(sorted(self._names.get(folder, ())))
        return Listing(tuple(sorted(self._subfolders[folder])), files, possible_links=files)


def commit_snapshot(blobs: Blobs, object_id: str) -> Snapshot:
    snapshot = Snapshot()
    for record in blobs.git.tree(object_id):
        facts, _, name = record.partition("\t")
        mode, _, entry_id = facts.split()
        if not _can_be_checked_out(name):
            continue
        if mode == SUBMODULE_MODE:
            snapshot.submodules[utf8_name(name)] = entry_id
        else:
            snapshot.files[utf8_name(name)] = CommittedFile(blobs, mode, entry_id)
    # git answers by today's attributes. A file also counts as filtered if it was so in the commit.
    attributes = blobs.git.attributes(map(system_name, snapshot.files), "filter")
    snapshot.filtered = {utf8_name(name) for name, values in attributes.items() if filter_of(values)}
    snapshot.filtered.update(_filtered_in_commit(snapshot.files))
    return snapshot


def utf8_name(name: str) -> str:
    """Convert a file name from the locale's encoding to the form that a `Snapshot` uses."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "surrogateescape")


def system_name(name: str) -> str:
    """Reverse `utf8_name`."""
    return name if name.isascii() else os.fsdecode(name.encode("utf-8", "surrogateescape"))


def link_node(target: bytes) -> Node:
    return Node(Kind.LINK, target=target.decode("utf-8", "surrogateescape"))


def _can_be_checked_out(path: str) -> bool:
    """A tree can be made with names that git would refuse to check out."""
    return "/." not in f"/{path}" or {".", "..", ".git"}.isdisjoint(path.split("/"))


def _filtered_in_commit(files: dict[str, StoredFile]) -> Iterator[str]:
    """Yield the files to which the commit's own attribute files give a filter. git 2.40 is the first to tell."""
    patterns: dict[str, IgnoreFile] = {}
    for path, file in files.items():
        if paths.name(path) == _ATTRIBUTES_FILE:
            with suppress(OSError, MissingBlobError):
                if lines := _filter_patterns(file.content().data):
                    patterns[path.removesuffix(_ATTRIBUTES_FILE)] = IgnoreFile("\n".join(lines).encode())
    if not patterns:
        return
    outermost_first = sorted(patterns, key=len)
    for path in files:
        name = paths.name(path)
        decisions: dict[str, bool] = {}
        for base in outermost_first:
            if path.startswith(base):
                decisions |= patterns[base].decide(path[len(base) : -len(name)], [name], are_folders=False)
        if decisions.get(name):
            yield path


def _filter_patterns(attributes_file: bytes) -> list[str]:
    """Rewrite the lines that set or unset a filter as the lines of a `.gitignore`."""
    lines = []
    for line in decode(attributes_file).splitlines():
        pattern, *attributes = line.split() or [""]
        for attribute in attributes:
            if attribute.startswith("filter="):
                lines.append(pattern)
            elif attribute in ("-filter", "!filter"):
                lines.append(f"!{pattern}")
    return lines
