"""The working tree as `git add -A` would commit it. No filter runs, and the index is not written."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.disk import stored_form
from whatloads.disk.checkout import is_linked_worktree
from whatloads.disk.git import LINK_MODE, SUBMODULE_MODE
from whatloads.disk.revision import (
    Blobs,
    CommittedFile,
    Doubt,
    Snapshot,
    StoredFile,
    link_node,
    utf8_name,
)
from whatloads.disk.store import LARGEST_FILE, Content, Kind, Node, RealStore
from whatloads.disk.stored_form import Conversion

_SECOND = 1_000_000_000
_FALSE = ("false", "no", "off", "0", "")
# git does not promise to keep this format. Without a stamp, a file is compared by its contents.
_STAMP = re.compile(
    r"([^\0]+)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n(?:  [^\0\n]*\n){2}  size: (\d+)\tflags: \w+\n"
)


class Stamp(NamedTuple):
    """What the index recorded about a file when git last compared it. Times are in nanoseconds."""

    changed: int
    modified: int
    size: int


class IndexEntry(NamedTuple):
    mode: str
    id: str
    is_frozen: bool
    """Whether git disregards the file on disk, under --skip-worktree or --assume-unchanged."""


class WorkingTree:
    """One working tree, with the index and the settings that decide how git stores its files."""

    def __init__(self, blobs: Blobs) -> None:
        self.blobs = blobs
        self.root = blobs.git.root
        self._git = blobs.git
        self._real = RealStore()
        self._real_folders = {"": True}
        self._settings: dict[str, str] = {}
        for record in self._git.records("config", "-z", "--list"):
            key, has_value, value = record.partition("\n")
            self._settings[key] = value.lower() if has_value else "true"
        self.has_symlinks = self._is_on("core.symlinks", default=True)
        self.hash_algorithm = self._settings.get("extensions.objectformat", "sha1")

    def snapshot(self) -> Snapshot:
        index, untracked = self._list()
        snapshot = Snapshot()
        for name in untracked:
            if name.endswith("/") and not is_linked_worktree(paths.child(self.root, name)):
                snapshot.untracked_repositories.add(utf8_name(name.rstrip("/")))
        new_files = [name for name in untracked if not name.endswith("/")]
        attributes = self._git.attributes([*index, *new_files], *stored_form.ATTRIBUTES)
        for name, entry in index.items():
            if entry.mode == SUBMODULE_MODE:
                self._add_submodule(snapshot, name, entry, attributes.get(name, {}))
            else:
                self._add_file(snapshot, name, entry, attributes.get(name, {}))
        for name in new_files:
            self._add_file(snapshot, name, None, attributes.get(name, {}))
        return snapshot

    def conversion(self, attributes: Mapping[str, str]) -> Conversion:
        return Conversion.of(attributes, autocrlf=self._is_on("core.autocrlf", default=False))

    def has_driver(self, filter_name: str) -> bool:
        """Whether git would run a program for this filter."""
        return any(self._settings.get(f"filter.{filter_name}.{kind}") for kind in ("clean", "process"))

    def is_untouched(self, name: str, status: os.stat_result, *, has_filter: bool) -> bool:
        """Whether the file's times and size are still those that git saw when it last compared the file."""
        stamp = self.stamps.get(name)
        if stamp is None or stamp.size != status.st_size % 2**32 or not _is_same(stamp.modified, status.st_mtime_ns):
            return False
        if self._is_on("core.trustctime", default=True) and not _is_same(stamp.changed, status.st_ctime_ns):
            return False
        # An edit in the same tick of the clock would not show. Only contents can tell, but a filter hides those, and
        # a checkout often ends within one tick. So a filtered file is trusted unless the clock counts whole seconds.
        return stamp.modified < self._index_modified or (has_filter and stamp.modified % _SECOND != 0)

    @cached_property
    def stamps(self) -> dict[str, Stamp]:
        stamps = {}
        for match in _STAMP.finditer(os.fsdecode(self._git.output("ls-files", "-z", "--debug"))):
            changed, changed_nanos, modified, modified_nanos, size = map(int, match.groups()[1:])
            stamps[match[1]] = Stamp(changed * _SECOND + changed_nanos, modified * _SECOND + modified_nanos, size)
        return stamps

    @cached_property
    def _index_modified(self) -> int:
        path = os.fsdecode(self._git.output("rev-parse", "--git-path", "index")).rstrip("\n")
        try:
            return os.stat(os.path.join(self.root, path)).st_mtime_ns
        except OSError:
            return 0

    def _is_on(self, key: str, *, default: bool) -> bool:
        return self._settings[key] not in _FALSE if key in self._settings else default

    def _list(self) -> tuple[dict[str, IndexEntry], list[str]]:
        """Return the index without what was deleted, and the untracked names. A nested repository's ends in a slash."""
        index: dict[str, IndexEntry] = {}
        untracked = []
        for record in self._git.records("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"):
            if record.startswith("?"):
                untracked.append(record[2:])
                continue
            facts, _, name = record.partition("\t")
            tag, mode, entry_id, _ = facts.split()
            entry = IndexEntry(mode, entry_id, is_frozen=tag == "S" or tag.islower())
            if entry.is_frozen or self._is_present(name, entry):
                index[name] = entry
        return index, untracked

    def _is_present(self, name: str, entry: IndexEntry) -> bool:
        """git takes a file for deleted if a folder has taken its place, or if a link has replaced its folder."""
        if not self._is_real_folder(name.rpartition("/")[0]):
            return False
        node = self._real.node(paths.child(self.root, name))
        return node is not None and (node.kind is not Kind.FOLDER or entry.mode == SUBMODULE_MODE)

    def _is_real_folder(self, name: str) -> bool:
        unknown = []
        while name not in self._real_folders:
            unknown.append(name)
            name = name.rpartition("/")[0]
        is_real = self._real_folders[name]
        for folder in reversed(unknown):
            node = self._real.node(paths.child(self.root, folder)) if is_real else None
            is_real = self._real_folders[folder] = node is not None and node.kind is Kind.FOLDER
        return is_real

    def _add_submodule(self, snapshot: Snapshot, name: str, entry: IndexEntry, attributes: Mapping[str, str]) -> None:
        if not entry.is_frozen and not self._is_real_folder(name):  # a file or a link has taken its place
            self._add_file(snapshot, name, None, attributes)
            return
        snapshot.submodules[utf8_name(name)] = entry.id
        if not entry.is_frozen and is_own_repository(paths.child(self.root, name)):
            snapshot.checked_out.add(utf8_name(name))

    def _add_file(self, snapshot: Snapshot, name: str, entry: IndexEntry | None, attributes: Mapping[str, str]) -> None:
        path = utf8_name(name)
        filter_name = stored_form.filter_of(attributes)
        if filter_name:
            snapshot.filtered.add(path)
        staged = CommittedFile(self.blobs, entry.mode, entry.id) if entry else None
        if entry and staged and entry.is_frozen:
            snapshot.files[path] = staged
        elif staged or filter_name in (None, stored_form.LFS) or os.path.islink(paths.child(self.root, name)):
            snapshot.files[path] = WorkingFile(self, name, staged, attributes)
        else:
            snapshot.new_filtered.add(path)


class WorkingFile:
    """A file of the working tree. Its stored form is worked out when it is first needed."""

    def __init__(
        self, tree: WorkingTree, name: str, staged: CommittedFile | None, attributes: Mapping[str, str]
    ) -> None:
        self._tree = tree
        self._name = name
        self._staged = staged
        self._attributes = attributes

    @property
    def id(self) -> str:
        return self._stored.id

    @property
    def doubt(self) -> Doubt | None:
        return self._stored.doubt

    def node(self) -> Node | None:
        return self._stored.node()

    def content(self) -> Content:
        return self._stored.content()

    @property
    def _path(self) -> str:
        return paths.child(self._tree.root, self._name)

    @cached_property
    def _stored(self) -> StoredFile:
        node = RealStore().node(self._path)
        if node and node.kind is Kind.LINK:
            return self._with_data(os.fsencode(node.target), is_link=True)
        if node is None or node.kind is not Kind.FILE:
            return _UnreadFile(self._path, node, id="")
        try:
            return self._regular_file(os.lstat(self._path))
        except OSError:
            return _UnreadFile(self._path, Node(Kind.FILE, node.size), id="")

    def _regular_file(self, status: os.stat_result) -> StoredFile:
        tree, staged = self._tree, self._staged
        conversion = tree.conversion(self._attributes)
        if staged and tree.is_untouched(self._name, status, has_filter=bool(conversion.filter)):
            return staged
        if status.st_size > LARGEST_FILE:
            return self._large_file(status.st_size, conversion)
        data = RealStore().content(self._path).data
        if staged and staged.mode == LINK_MODE and not tree.has_symlinks:
            return self._with_data(data, is_link=True)
        try:
            converted = self._with_data(conversion.apply(data, self._staged_data() if b"\r" in data else b""))
        except LookupError:
            return staged._replace(doubt=Doubt.UNKNOWN_ENCODING) if staged else self._with_data(data)
        if not conversion.filter or (staged and staged.id == converted.id):
            return converted
        if conversion.filter == stored_form.LFS and stored_form.is_lfs_pointer(data):
            return converted
        return self._behind_filter(conversion.filter, status.st_size)

    def _large_file(self, size: int, conversion: Conversion) -> StoredFile:
        if conversion.filter:
            return self._behind_filter(conversion.filter, size)
        blob_id = stored_form.blob_id_of_file(self._path, size, self._tree.hash_algorithm)
        return _UnreadFile(self._path, Node(Kind.FILE, size), blob_id)

    def _behind_filter(self, filter_name: str, size: int) -> StoredFile:
        """Stand in for a file that git would pass through a filter. The plain text must not reach the comparison."""
        if filter_name == stored_form.LFS:
            return self._with_data(stored_form.lfs_pointer(self._path, size))
        assert self._staged, "a new file with such a filter is left out of the snapshot"
        stamp = self._tree.stamps.get(self._name)
        has_other_size = stamp is not None and stamp.size not in (0, size % 2**32)  # git records 0 for unknown
        is_edited = has_other_size or not self._tree.has_driver(filter_name)
        return self._staged._replace(doubt=Doubt.EDITED_BEHIND_FILTER if is_edited else Doubt.TOUCHED_BEHIND_FILTER)

    def _staged_data(self) -> bytes:
        blob = self._tree.blobs.get(self._staged.id) if self._staged else None
        return blob.content.data if blob and blob.content else b""

    def _with_data(self, data: bytes, *, is_link: bool = False) -> StoredFile:
        blob_id = stored_form.blob_id(data, self._tree.hash_algorithm)
        return _ConvertedFile(self._tree.blobs.shared(data), is_link, blob_id)


class _ConvertedFile(NamedTuple):
    stored: Content
    is_link: bool
    id: str
    doubt: Doubt | None = None

    def node(self) -> Node:
        return link_node(self.stored.data) if self.is_link else Node(Kind.FILE, len(self.stored.data))

    def content(self) -> Content:
        return self.stored


class _UnreadFile(NamedTuple):
    """A file that is too large, unreadable, or not a regular file."""

    path: str
    on_disk: Node | None
    id: str
    doubt: Doubt | None = None

    def node(self) -> Node | None:
        return self.on_disk

    def content(self) -> Content:
        """Try again, for the error that names the cause."""
        return RealStore().content(self.path)


def is_own_repository(folder: str) -> bool:
    """Whether the folder is a repository's working tree, other than one that `git worktree add` made."""
    return os.path.lexists(paths.child(folder, ".git")) and not is_linked_worktree(folder)


def _is_same(recorded: int, actual: int) -> bool:
    """Compare two times. Some builds of git record only whole seconds."""
    return recorded in (actual, actual - actual % _SECOND)
