"""A git revision as a store, with no checkout; and the working tree as git would commit it."""

import errno
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.git import Git
from whatloads.disk.store import LARGEST_FILE, Content, Kind, Listing, Node, RealStore
from whatloads.formats.text import is_binary, is_utf16

_LINK, _SUBMODULE = "120000", "160000"


class Entry(NamedTuple):
    mode: str = ""
    id: str = ""
    """Empty for a file that git does not track."""


class Blobs:
    """Shared by the two sides of a comparison, so that a file which did not change is read and parsed once."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._by_id: dict[str, tuple[int, Content | None] | None] = {}
        self._by_data: dict[bytes, Content] = {}

    def get(self, blob: str) -> tuple[int, Content | None] | None:
        """Its size, and its content unless it is too large. None if the clone lacks it."""
        if blob not in self._by_id:
            found = self.git.read(blob)
            self._by_id[blob] = found and (found.size, None if found.data is None else self.shared(found.data))
        return self._by_id[blob]

    def shared(self, data: bytes) -> Content:
        return self._by_data.setdefault(data, Content(data))


class RevisionStore:
    """It lies at the repository's root, in the real file system. `.git` and submodules are empty folders."""

    def __init__(self, blobs: Blobs, name: str, entries: dict[str, Entry]) -> None:
        """`entries` are by their path from the root."""
        self.name = name
        self.files = {path: entry for path, entry in entries.items() if entry.mode != _SUBMODULE}
        self._blobs = blobs
        self._root = blobs.git.root
        self._real = RealStore()
        self._subfolders: dict[str, list[str]] = {"": []}
        self._names: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            folder, _, file = path.rpartition("/")
            self._names[folder].append(file)
        for folder in (".git", *self._names, *(entries.keys() - self.files.keys())):
            self.add_folder(folder)

    def add_folder(self, folder: str) -> None:
        """From the root."""
        below: list[str] = []
        while folder not in self._subfolders:
            self._subfolders[folder] = below
            folder, _, name = folder.rpartition("/")
            below = [name]
        self._subfolders[folder] += below

    def listings(self) -> Iterator[tuple[str, Listing]]:
        """Every folder, from the root."""
        return ((folder, self._listing(folder)) for folder in self._subfolders)

    def node(self, path: str) -> Node | None:
        if not paths.is_within(path, self._root):
            return self._real.node(path)
        inside = paths.relative(path, self._root)
        if inside in self._subfolders:
            return Node(Kind.FOLDER)
        return self._file_node(inside) if inside in self.files else None

    def listing(self, folder: str) -> Listing:
        if not paths.is_within(folder, self._root):
            return self._real.listing(folder)
        if (inside := paths.relative(folder, self._root)) not in self._subfolders:
            raise FileNotFoundError(errno.ENOENT, "it does not exist")
        return self._listing(inside)

    def content(self, path: str) -> Content:
        if not paths.is_within(path, self._root):
            return self._real.content(path)
        if (inside := paths.relative(path, self._root)) not in self.files:
            raise FileNotFoundError(errno.ENOENT, "it does not exist")
        return self._file_content(inside)

    def _listing(self, folder: str) -> Listing:
        return Listing(tuple(sorted(self._subfolders[folder])), tuple(sorted(self._names.get(folder, ()))))

    def _file_node(self, file: str) -> Node | None:
        mode, blob = self.files[file]
        if mode == _LINK:
            with suppress(OSError):
                return _link(self._file_content(file))
        # A file that a partial clone lacks is no obstacle until it is read; until then it counts as not empty.
        size, _ = self._blobs.get(blob) or (1, None)
        return Node(Kind.FILE, size)

    def _file_content(self, file: str) -> Content:
        if not (found := self._blobs.get(self.files[file].id)):
            raise self._blobs.git.missing(f"{file} as it is in {self.name}")
        if found[1] is None:
            raise OSError(errno.EFBIG, f"it is larger than the {LARGEST_FILE >> 20} MiB that whatloads reads")
        return found[1]


class WorkingStore(RevisionStore):
    """Less ignored files, and less what only the checkout did: CRLF, links as text files, a sparse checkout's gaps."""

    def __init__(self, blobs: Blobs, name: str) -> None:
        entries: dict[str, Entry] = {}
        self._sparse: set[str] = set()
        deleted = []
        for record in blobs.git.working_tree():
            if record[0] == "?":  # a nested repository is listed as its folder
                entries[record[2:].rstrip("/")] = Entry(_SUBMODULE if record.endswith("/") else "")
                continue
            facts, _, path = record.partition("\t")
            tag, mode, blob, _ = facts.split()
            entries[path] = Entry(mode, blob)
            if tag == "R":
                deleted.append(path)
            elif tag == "S":
                self._sparse.add(path)
        for path in (*deleted, *_replaced(blobs.git.root, entries)):
            entries.pop(path, None)
        super().__init__(blobs, name, entries)

    def _file_node(self, file: str) -> Node | None:
        node = self._real.node(paths.child(self._root, file))
        if node is None:
            return super()._file_node(file) if file in self._sparse else None
        if node.kind is Kind.FILE:
            with suppress(OSError):
                content = self._file_content(file)
                # Without symlinks, git writes the target alone. A line end shows that a real file took its place.
                if self.files[file].mode == _LINK and content.data and b"\n" not in content.data:
                    return _link(content)
                return Node(Kind.FILE, len(content.data))
        return node._replace(inode=None)

    def _file_content(self, file: str) -> Content:
        path = paths.child(self._root, file)
        if file in self._sparse and self._real.node(path) is None:
            return super()._file_content(file)
        data = self._real.content(path).data
        if b"\r\n" in data and not is_binary(data) and not is_utf16(data) and self._is_stored_with_lf(file):
            data = data.replace(b"\r\n", b"\n")
        return self._blobs.shared(data)

    def _is_stored_with_lf(self, file: str) -> bool:
        blob = self.files[file].id
        found = self._blobs.get(blob) if blob else None
        return bool(found and found[1] and b"\r\n" not in found[1].data)


def revision(blobs: Blobs, name: str, object_id: str) -> RevisionStore:
    records = (record.partition("\t") for record in blobs.git.tree(object_id))
    entries = {path: Entry(facts[:6], facts.rpartition(" ")[2]) for facts, _, path in records if _is_sound(path)}
    return RevisionStore(blobs, name, entries)


def _is_sound(path: str) -> bool:
    """A tree can be made with names that git would refuse to check out."""
    return "/." not in f"/{path}" or {".", "..", ".git"}.isdisjoint(path.split("/"))


def _link(content: Content) -> Node:
    return Node(Kind.LINK, target=content.data.decode("utf-8", "surrogateescape"))


def _replaced(root: str, entries: dict[str, Entry]) -> Iterable[str]:
    """What the index still holds where a folder has taken a file's place, or a link a folder's."""
    folders = {path.rpartition("/")[0] for path in entries}
    folders |= {above for folder in folders for above in paths.upward(folder)}
    for clash in folders & entries.keys():
        node = RealStore().node(paths.child(root, clash))
        if node and node.kind is Kind.FOLDER:
            yield clash
        else:
            yield from (path for path in entries if path.startswith(f"{clash}/"))
