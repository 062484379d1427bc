"""The file system as agents see it. Links are resolved one hop at a time, so that each hop is cached and watched."""

import errno
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.overlay import DraftStore
from whatloads.disk.store import Content, Kind, Listing, Node, Store

MOST_HOPS = 40
MOST_FOLDERS = 20_000
DEEPEST_SEARCH = 64
_MOST_NAMES_IN_A_PATH = 200
_NEVER_SEARCHED = (".git", "node_modules")
_TOO_DEEP = f"whatloads searches only {DEEPEST_SEARCH} levels deep"
_TOO_MANY_FOLDERS = f"whatloads searches only {MOST_FOLDERS:,} of its folders"


class Gap(NamedTuple):
    """A folder in which a search would miss files."""

    folder: str
    cause: str
    is_our_limit: bool


class Disk:
    """One consistent view of a store: make a new one when the store has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._resolved: dict[str, tuple[str, Node | None]] = {}
        self._kinds: dict[str, Kind | None] = {}
        self._contents: dict[str, Content] = {}
        self._names: dict[str, list[str]] = {}
        self._children: dict[str, tuple[tuple[str, Kind | None], ...]] = {}
        self._names_on_disk: dict[str, str] = {}
        self._gaps: dict[tuple[str, int], tuple[Gap, ...]] = {}

    def with_drafts(self, drafts: Sequence[tuple[str, bytes]]) -> "Disk":
        """Return a disk on which these files hold these bytes."""
        return Disk(DraftStore(self._store, {self.real(path): data for path, data in drafts})) if drafts else self

    def real(self, path: str) -> str:
        """Return the path with links resolved as far as they lead."""
        return (self._resolved.get(path) or self._resolve(path))[0]

    def spelt(self, path: str) -> str:
        """Return the path with each name as it is on disk, which differs only where letter case does not count."""
        self._own_node(path)
        return self.spelt_as_seen(path)

    def spelt_as_seen(self, path: str) -> str:
        """Like `spelt`, from the answers so far. This costs nothing on a disk where letter case counts."""
        if not self._names_on_disk:
            return path
        spelt, *below = reversed(paths.upward(path))
        for step in below:
            spelt = paths.child(spelt, self._names_on_disk.get(step) or paths.name(step))
        return spelt

    def identity(self, path: str) -> Hashable:
        """Return a value that is equal for all names of one physical file, such as its hard links."""
        real, node = self._resolve(path)
        return node.inode if node and node.inode else real

    def kind(self, path: str) -> Kind | None:
        """Return what the path leads to. That is `LINK` only for a link that leads nowhere."""
        if path not in self._kinds:
            node = self._resolve(path)[1]
            if node:
                self._kinds[path] = node.kind
            else:
                self._kinds[path] = Kind.LINK if self.is_link(path) else None
        return self._kinds[path]

    def is_file(self, path: str) -> bool:
        return self.kind(path) is Kind.FILE

    def is_folder(self, path: str) -> bool:
        return self.kind(path) is Kind.FOLDER

    def is_link(self, path: str) -> bool:
        real, target = self._resolved.get(path, ("", None))
        if target and real == path:  # It is known to lead to itself.
            return False
        node = self._own_node(path)[1]
        return node is not None and node.kind is Kind.LINK

    def own_path(self, path: str) -> str:
        """Return the path with its folders resolved, but not its last name."""
        return self._own_node(path)[0]

    def size(self, path: str) -> int:
        node = (self._resolved.get(path) or self._resolve(path))[1]
        return node.size if node else 0

    def content(self, path: str) -> Content:
        """Raises `OSError`, whose `strerror` reads as a cause."""
        if known := self._contents.get(path):
            return known
        kind = self.kind(path)
        if kind is Kind.FILE:
            return self._contents.setdefault(path, self._store.content(self.real(path)))
        if kind is Kind.LINK:
            raise OSError(errno.ENOENT, f"it is a link to {self._link_target(path)}, which leads nowhere")
        raise OSError(errno.EINVAL, f"it is a {kind.value}" if kind else "it does not exist")

    def children(self, folder: str) -> tuple[tuple[str, Kind | None], ...]:
        """Return each entry's path and what it leads to, sorted. An absent or unreadable folder has none."""
        if folder not in self._children:
            entries = (paths.child(folder, name) for name in self.names(folder))
            self._children[folder] = tuple((path, self.kind(path)) for path in entries)
        return self._children[folder]

    def names(self, folder: str) -> list[str]:
        """Return the names of a folder's entries, sorted. An absent or unreadable folder has none."""
        if folder not in self._names:
            try:
                listing = self._store.listing(self.real(folder)) if self.is_folder(folder) else Listing()
            except OSError:
                return []
            self._names[folder] = sorted(listing.folders + listing.files)
        return list(self._names[folder])

    def subfolders(self, folder: str) -> list[str]:
        """Return the paths of the folders in a folder, sorted and without links. No file in it is looked at."""
        try:
            names = self._store.listing(self.real(folder)).folders if self.is_folder(folder) else ()
        except OSError:
            return []
        return [paths.child(folder, name) for name in names]

    def why_unlistable(self, folder: str) -> str | None:
        try:
            if self.is_folder(folder):
                self._store.listing(self.real(folder))
        except OSError as error:
            return error.strerror or str(error)
        return None

    def gaps(self, folder: str, names: str) -> tuple[Gap, ...]:
        """Return the folders in which a search for `names`, a glob, would miss files, each with the cause."""
        depth = DEEPEST_SEARCH if "**" in names else names.count("/")
        if (folder, depth) not in self._gaps:
            self._gaps[folder, depth] = tuple(self._find_gaps(folder, depth))
        return self._gaps[folder, depth]

    def _find_gaps(self, top: str, depth: int) -> Iterator[Gap]:
        pending, entered = [(top, 0)], {self.real(top)}
        for folder, level in pending:
            if cause := self.why_unlistable(folder):
                yield Gap(folder, cause.lower(), is_our_limit=False)
            elif level < depth or depth == DEEPEST_SEARCH:
                for path, kind in self.children(folder):
                    if kind is not Kind.FOLDER or paths.name(path) in _NEVER_SEARCHED or self.real(path) in entered:
                        continue
                    entered.add(self.real(path))
                    if level < depth:
                        pending.append((path, level + 1))
                    else:
                        yield Gap(path, _TOO_DEEP, is_our_limit=True)
            if len(entered) > MOST_FOLDERS:
                yield Gap(top, _TOO_MANY_FOLDERS, is_our_limit=True)
                return

    def walk(
        self,
        folder: str,
        depth: int = DEEPEST_SEARCH,
        skip: Container[str] = (),
        on_limit: Callable[[str, str], None] = lambda folder, limit: None,
    ) -> Iterator[str]:
        """Yield all but folders, depth first, up to `depth` subfolders down. Each real folder is entered once.

        Where a limit of whatloads ends the search, `on_limit` gets the folder and a clause that names the limit.
        """
        entered: set[str] = set()

        def enter(current: str, levels_left: int) -> Iterator[str]:
            real = self.real(current)
            if real in entered:
                return
            if len(entered) >= MOST_FOLDERS:
                on_limit(folder, _TOO_MANY_FOLDERS)
                return
            entered.add(real)
            for path, kind in self.children(current):
                if kind is not Kind.FOLDER:
                    yield path
                elif paths.name(path) in skip:
                    continue
                elif levels_left:
                    yield from enter(path, levels_left - 1)
                elif depth == DEEPEST_SEARCH and self.real(path) not in entered:
                    on_limit(path, _TOO_DEEP)

        return enter(folder, depth)

    def git_root(self, folder: str) -> str | None:
        return self.nearest_with(folder, (".git",))

    def nearest_with(self, folder: str, markers: Sequence[str]) -> str | None:
        """Return the nearest folder, from this one up, that holds an entry of one of these names."""
        for ancestor in paths.upward(folder):
            if any(self.kind(paths.child(ancestor, marker)) for marker in markers):
                return ancestor
        return None

    def _link_target(self, path: str) -> str:
        node = self._own_node(path)[1]
        return node.target if node else ""

    def _own_node(self, path: str, hops: int = 0) -> tuple[str, Node | None]:
        """Return where the path's last name really lies, and what is there. A link in that place is not followed."""
        above = paths.parent(path)
        if above == path:
            return path, self._store.node(path)
        if path.count("/") > _MOST_NAMES_IN_A_PATH:
            return path, None
        if above not in self._resolved and paths.parent(above) not in self._resolved:
            # From the top down: by recursion alone, a chain of long links would overflow the stack.
            for outer in reversed(paths.upward(above)[1:]):
                self._resolve(outer, hops)
        real_above, folder = self._resolve(above, hops)
        # Without a link on the way, all caches share one string for the path.
        own = path if real_above == above else paths.child(real_above, paths.name(path))
        node = self._store.node(own) if folder and folder.kind is Kind.FOLDER else None
        if node and node.name:
            self._names_on_disk[path] = node.name
            own = paths.child(real_above, node.name)
            node = self._store.node(own)
        return own, node

    def _resolve(self, path: str, hops: int = 0) -> tuple[str, Node | None]:
        """Return where the path leads once every link is followed, and what is there."""
        if known := self._resolved.get(path):
            return known
        if hops > MOST_HOPS:
            return path, None
        real, node = self._own_node(path, hops)
        if node and node.kind is Kind.LINK:
            real, node = self._follow(paths.parent(real), node.target, hops + 1)
        self._resolved[path] = real, node
        return real, node

    def _follow(self, folder: str, target: str, hops: int) -> tuple[str, Node | None]:
        # In a link's target, `..` leaves the real folder, so it cannot be folded away as text.
        while "/../" in f"{target}/":
            before, _, target = f"{target}/".partition("/../")
            folder = paths.parent(self._resolve(paths.join(folder, before or "/"), hops)[0])
            target = target.strip("/")
        return self._resolve(paths.join(folder, target), hops)
