"""A store with some of another store's files taken away."""

from collections.abc import Callable

from whatloads import paths
from whatloads.disk.store import Content, Listing, Node, Store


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


def without(store: Store, gone: frozenset[str]) -> Store:
    return MaskedStore(store, gone.__contains__) if gone else store


def fenced(store: Store, root: str) -> Store:
    """Only `root` is left, and the bare folders that lead to it."""
    return MaskedStore(store, lambda path: not paths.is_within(path, root) and not paths.is_within(root, path))
