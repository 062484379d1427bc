"""A store that gives all files with the same bytes one `Content`, so that copies are held and parsed only once."""

from whatloads.disk.store import Content, Listing, Node, Store


class DeduplicatingStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_data: dict[bytes, Content] = {}

    def node(self, path: str) -> Node | None:
        return self._store.node(path)

    def listing(self, folder: str) -> Listing:
        return self._store.listing(folder)

    def content(self, path: str) -> Content:
        content = self._store.content(path)
        return self._by_data.setdefault(content.data, content)

    def clear(self) -> None:
        """Let go of the contents, so that old versions of files do not pile up."""
        self._by_data.clear()
