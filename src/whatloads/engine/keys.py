"""The keys that an agent reads in front matter and in settings files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Keys:
    """The keys that change what an agent sends. whatloads looks for typos in these."""

    patterns: tuple[str, ...] = ()
    """The keys of front matter that scope a file by patterns."""
    front_matter: tuple[str, ...] = ()
    """The other keys of front matter."""
    settings: tuple[str, ...] = ()
    """The keys of settings files, as they are written. A nested key is listed apart from its parent."""

    @classmethod
    def union(cls, several: Sequence["Keys"]) -> "Keys":
        return cls(
            patterns=_unique(key for keys in several for key in keys.patterns),
            front_matter=_unique(key for keys in several for key in keys.front_matter),
            settings=_unique(key for keys in several for key in keys.settings),
        )

    def is_like_a_pattern_key(self, name: str) -> bool:
        """Whether a name is one of `patterns`, apart from its letter case, separators and plural."""
        return _bare(name) in self._bare_pattern_keys

    @cached_property
    def _bare_pattern_keys(self) -> frozenset[str]:
        return frozenset(map(_bare, self.patterns))


NO_KEYS = Keys()


def _unique(keys: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(keys))


def _bare(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").removesuffix("s")
