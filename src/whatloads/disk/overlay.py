"""Stores that hide or change some of another store's files."""

from collections.abc import Callable, Mapping

from whatloads import paths
from whatloads.disk.memory import names_in
from whatloads.disk.store import Content, Kind, Listing, Node, Store


class MaskedStore:
    def __init__(self, store: Store, is_hidden: Callable[[str], bool]) -> None:
        self._store = store
        self._is_hidden = is_hidden

    def node(self, path: str) -> Node | None:
        return None if self._is_hidden(path) else self._store.node(path)

    def listing(self, folder: str) -> Listing:
        def shown(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(name for name in names if not self._is_hidden(paths.child(folder, name)))

        return Listing(*map(shown, self._store.listing(folder)))

    def content(self, path: str) -> Content:
        return self._store.content(path)


class DraftStore:
    """Gives some files other contents. Those files and their folders need not exist."""

    def __init__(self, store: Store, drafts: Mapping[str, bytes]) -> None:
        self._store = store
        self._drafts = {path: Content(data) for path, data in drafts.items()}
        self._folders = {folder for path in drafts for folder in paths.upward(paths.parent(path))}

    def node(self, path: str) -> Node | None:
        if path in self._drafts:
            return Node(Kind.FILE, len(self._drafts[path].data))
        return self._store.node(path) or (Node(Kind.FOLDER) if path in self._folders else None)

    def listing(self, folder: str) -> Listing:
        if folder not in self._folders:
            return self._store.listing(folder)

        stored = self._store.listing(folder) if self._store.node(folder) else Listing()
        return Listing(
            folders=tuple(sorted({*stored.folders, *names_in(folder, self._folders)})),
            files=tuple(sorted({*stored.files, *names_in(folder, self._drafts)})),
            possible_links=stored.possible_links,
        )

    def content(self, path: str) -> Content:
        return self._drafts.get(path) or self._store.content(path)


def without(store: Store, gone: frozenset[str]) -> Store:
    """Hide the files at these paths."""
    return MaskedStore(store, gone.__contains__) if gone else store


def fenced(store: Store, root: str) -> Store:
    """Hide everything but `root` and the folders that lead to it."""
    return MaskedStore(store, lambda path: not paths.is_within(path, root) and not paths.is_within(root, path))
