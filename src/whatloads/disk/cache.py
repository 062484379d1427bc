"""A store that remembers each question, hit or miss, and so knows what to watch and what a change outdates."""

import errno
from collections.abc import Iterable, Mapping

from whatloads import paths
from whatloads.disk.spelling import folded
from whatloads.disk.store import LARGEST_FILE, Content, Kind, Listing, Node, Store

LARGE_FILE = 1024 * 1024
MOST_IN_LARGE_FILES = 64 * 1024 * 1024


class CachedStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._nodes: dict[str, Node | None] = {}
        self._listings: dict[str, Listing] = {}
        self._contents: dict[str, Content] = {}

    def node(self, path: str) -> Node | None:
        if path not in self._nodes:
            self._nodes[path] = self._store.node(path)
        return self._nodes[path]

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = self._store.listing(folder)
        return self._listings[folder]

    def content(self, path: str) -> Content:
        if path not in self._contents:
            if (node := self._nodes.get(path)) and node.size > LARGE_FILE:
                self._check_room(node.size)
            self._contents[path] = self._store.content(path)
        return self._contents[path]

    def _check_room(self, size: int) -> None:
        """Raise `OSError` if a large file of this size would take the large files past their shared limit."""
        sizes = (len(content.data) for content in self._contents.values())
        taken = sum(other for other in sizes if other > LARGE_FILE)
        if size <= LARGEST_FILE and taken + size > MOST_IN_LARGE_FILES:
            cause = f"other large files have taken the {MOST_IN_LARGE_FILES >> 20} MiB that whatloads reads of such"
            raise OSError(errno.EFBIG, cause)

    @property
    def contents(self) -> Mapping[str, Content]:
        """The files that have been read, by their real paths."""
        return self._contents

    @property
    def links(self) -> list[str]:
        """The links that have been looked at."""
        return [path for path, node in self._nodes.items() if node and node.kind is Kind.LINK]

    def folders_asked(self) -> set[str]:
        """Return the folders in which a change could alter an answer that has been given."""
        return {paths.parent(path) for path in self._nodes} | self._listings.keys()

    def forget(self, changed: Iterable[str]) -> bool:
        """Drop the answers that these changed paths affect, and return whether there were any."""
        dropped = False
        folders = []
        for path in self._with_other_spellings(changed):
            dropped |= self._listings.pop(paths.parent(path), None) is not None
            if path in self._nodes:
                dropped = True
                node = self._nodes.pop(path)
                self._contents.pop(path, None)
                if node and node.kind is Kind.FOLDER:
                    self._listings.pop(path, None)
                    folders.append(paths.child(path, ""))
        if below := tuple(folders):
            for answers in (self._nodes, self._listings, self._contents):
                for path in [path for path in answers if path.startswith(below)]:
                    del answers[path]
        return dropped

    def _with_other_spellings(self, changed: Iterable[str]) -> set[str]:
        """Where letter case does not count, a new claude.md changes the answer for CLAUDE.md too."""
        reported = set(changed)
        if not reported:
            return reported
        alike = set(map(folded, reported))
        return reported | {path for path in self._nodes if folded(path) in alike}

    def outdated(self) -> set[str]:
        """Ask every question again, and return the paths whose answers differ. It finds unreported changes."""
        changed = set()
        for path, known in self._nodes.items():
            now = self._store.node(path)
            # A folder's times change with any of its entries, and those are compared below.
            is_still_a_folder = now and known and now.kind is known.kind is Kind.FOLDER
            if now != known and not is_still_a_folder:
                changed.add(path)
        for folder, listing in self._listings.items():
            try:
                listing_now = self._store.listing(folder)
            except OSError:
                changed.add(folder)
                continue
            for before, after in zip(listing, listing_now, strict=True):
                changed.update(paths.child(folder, name) for name in set(before) ^ set(after))
        return changed
