"""When a file was last changed."""

from whatloads.disk.store import Store


def modified_at(store: Store, real_path: str) -> int | None:
    """Return the time in nanoseconds. Only the file system keeps one, so a revision's or a lesson's file has none."""
    node = store.node(real_path)
    match node.stamp if node else None:
        case (int(), int(modified), int()):  # `RealStore` stamps a file with its inode, its mtime and its ctime.
            return modified
    return None
