"""These functions find out what a dialect supports by trying its matcher, so that advice cannot contradict it."""

import re

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import GlobError

_BASE = "/base"
_UNWRITABLE = re.compile(r"^[!#\s]|\s$|[,\\\x00-\x1f]")
"""Many dialects split at, trim or interpret these characters even when they are escaped, so `?` stands in for them."""
_ESCAPE_STYLES = (
    (r"[*?]", r"[\g<0>]"),
    (r"[*?\[\]{}]", r"[\g<0>]"),
    (r"[*?\[\]{}()+|]", r"[\g<0>]"),
    (r"[*?\[{}]", r"[\g<0>]"),
    (r"[*?\[\]{}\\]", r"\\\g<0>"),
)
"""Each pair holds the arguments of `re.sub` for one way of escaping. The lightest comes first."""


def matches(dialect: Dialect, patterns: Patterns, base: str, path: str) -> bool:
    """This is `Dialect.matches`, except that patterns which are too complex match nothing."""
    try:
        return dialect.matches(patterns, base, path)
    except GlobError:
        return False


def matches_relative(dialect: Dialect, pattern: str, path: str) -> bool:
    return matches(dialect, (pattern,), _BASE, paths.child(_BASE, path))


def has_braces(dialect: Dialect) -> bool:
    return matches_relative(dialect, "x.{a,b}", "x.b")


def has_classes(dialect: Dialect) -> bool:
    return matches_relative(dialect, "x.[ab]", "x.b")


def has_negation(dialect: Dialect) -> bool:
    return matches_relative(dialect, "!a", "b") or not matches_relative(dialect, "!a", "!a")


def globstar_needs_folder(dialect: Dialect) -> bool:
    return not matches_relative(dialect, "a/**/b", "a/b")


def star_crosses_folders(dialect: Dialect) -> bool:
    return matches_relative(dialect, "a/*.c", "a/b/x.c")


def ignores_base(dialect: Dialect) -> bool:
    return matches(dialect, ("a/b",), _BASE, "/elsewhere/a/b")


def escape(dialect: Dialect, path: str) -> str:
    """Return the pattern for exactly this path, as nearly as the dialect can express it."""
    return "/".join(_escape_name(dialect, name) for name in path.split("/"))


def _escape_name(dialect: Dialect, name: str) -> str:
    if re.fullmatch(r"[\w.@-]*", name):
        return name
    # NUL marks the place of a `?`, so that the `?` is not escaped in turn.
    for marked in (_UNWRITABLE.sub("\0", name), name):
        for special, replacement in _ESCAPE_STYLES:
            escaped = re.sub(special, replacement, marked).replace("\0", "?")
            if _matches_only_folder(dialect, f"{escaped}/**", name):
                return escaped
    return re.sub(r"[^\w.@-]", "?", name)


def _matches_only_folder(dialect: Dialect, pattern: str, folder: str) -> bool:
    # A second pattern shows whether an open brace or bracket would swallow the rest of a value.
    if dialect.split(pattern) != [pattern] or len(dialect.split(f"{pattern},x")) != len(dialect.split("x,x")):
        return False
    try:
        # A dialect may report an invalid pattern only for a path that misses it.
        matches_others = dialect.matches((pattern,), _BASE, f"{_BASE}/other{'_' * len(folder)}/some.file")
    except GlobError:
        return False
    return not matches_others and matches_relative(dialect, pattern, f"{folder}/some.file")
