"""Shows a repository alone and at a fixed place, so that no answer depends on where it was cloned."""

import errno

from whatloads import paths
from whatloads.disk.store import Content, Kind, Listing, Node, Store

ROOT = "/repo"
_GIT = f"{ROOT}/.git"


class MountedStore:
    """`.git` is an empty folder: what it holds, and whether it is a file, differs between clones.

    Letter case counts on every disk, as it does in git. A file that loads only on macOS and Windows, because its name
    is in the wrong case, does not load for the rest of a team.
    """

    def __init__(self, store: Store, root: str) -> None:
        self._store = store
        self._root = root

    def mounted(self, path: str) -> str:
        """Return where a path of the real machine now lies. A path outside the repository leads nowhere."""
        if paths.is_within(path, self._root):
            return paths.join(ROOT, paths.relative(path, self._root))
        return "/" + path.lstrip("/") if paths.is_absolute(path) else path

    def node(self, path: str) -> Node | None:
        if path == "/":
            return Node(Kind.FOLDER)
        if not paths.is_within(path, ROOT) or path.startswith(f"{_GIT}/"):
            return None
        node = self._store.node(self._real(path))
        if not node or node.name:  # a node has a name only if the disk spells it in another way
            return None
        if path == _GIT:
            return Node(Kind.FOLDER)
        return node._replace(target=self._target(node.target)) if node.kind is Kind.LINK else node

    def listing(self, folder: str) -> Listing:
        if folder == "/":
            return Listing(folders=(paths.name(ROOT),))
        if folder == _GIT:
            return Listing()
        return self._store.listing(self._real(folder))

    def content(self, path: str) -> Content:
        return self._store.content(self._real(path))

    def _target(self, written: str) -> str:
        """A junction's target is always absolute, and may spell the drive in either letter case."""
        is_windows = paths.is_absolute(written) and paths.native(self._root) != self._root
        return self.mounted(paths.join(self._root, written) if is_windows else written)

    def _real(self, path: str) -> str:
        if not paths.is_within(path, ROOT) or path.startswith(f"{_GIT}/"):
            raise FileNotFoundError(errno.ENOENT, "it does not exist")
        return self._root if path == ROOT else paths.child(self._root, paths.relative(path, ROOT))
