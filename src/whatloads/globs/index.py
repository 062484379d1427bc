"""Which of a repository's files fit some patterns."""

from collections.abc import Callable, Iterable, Sequence

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns


class Interrupted(Exception):
    """The caller no longer wants the answer."""


class FileIndex:
    """A set of files is an integer: bit `n` stands for `files[n]`."""

    def __init__(self, root: str, files: Sequence[str]) -> None:
        """`files` count from `root`."""
        self.root = root
        self.files = sorted(files)
        self.everything = (1 << len(self.files)) - 1
        self._numbers = {path: number for number, path in enumerate(self.files)}

    def select(
        self, dialect: Dialect, patterns: Patterns, base: str, *, gives_way: Callable[[], bool] | None = None
    ) -> int:
        """The files that `dialect.fits`. Raises `GlobError`, and `Interrupted` once `gives_way` turns true."""
        found = []
        for path in self.files:
            if gives_way and gives_way():
                raise Interrupted
            if dialect.fits(patterns, base, paths.child(self.root, path)):
                found.append(path)
        return self.of(found)

    def first(self, dialect: Dialect, patterns: Patterns, base: str, limit: int) -> list[str]:
        """The first matches, or as many as are found at once. Raises `GlobError`."""
        return [path for path in self.files[:1000] if dialect.fits(patterns, base, paths.child(self.root, path))][
            :limit
        ]

    def of(self, files: Iterable[str]) -> int:
        return sum(1 << self._numbers[path] for path in set(files) if path in self._numbers)

    def holds(self, selected: int, path: str) -> bool:
        return path in self._numbers and bool(selected >> self._numbers[path] & 1)

    def under(self, folder: str) -> int:
        """The files below a folder, which counts from the root; `""` is the root."""
        return self.of(path for path in self.files if not folder or path.startswith(f"{folder}/"))

    def by_extension(self) -> dict[str, int]:
        """By the extension less its dot; `""` for none."""
        groups: dict[str, list[str]] = {}
        for path in self.files:
            groups.setdefault(paths.extension(path), []).append(path)
        return {extension: self.of(group) for extension, group in groups.items()}

    def paths(self, selected: int, limit: int | None = None) -> list[str]:
        return [path for number, path in enumerate(self.files) if selected >> number & 1][:limit]
