"""What a dialect does, found by asking its matcher, so that advice cannot drift from it."""

import re
from functools import lru_cache
from itertools import product

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.index import FileIndex

_BASE = "/base"
# These split a value, negate it, start a comment, escape or are trimmed; only `?` stands for them widely.
_UNWRITABLE = re.compile(r"^[!#\s]|\s$|[,\\\x00-\x1f]")
_ESCAPES = (
    (r"[*?]", r"[\g<0>]"),
    (r"[*?\[\]{}]", r"[\g<0>]"),
    (r"[*?\[\]{}()+|]", r"[\g<0>]"),
    (r"[*?\[\]{}\\]", r"\\\g<0>"),
)


def fits(dialect: Dialect, patterns: Patterns, base: str, path: str) -> bool:
    """False for patterns that are given up."""
    try:
        return dialect.fits(patterns, base, path)
    except GlobError:
        return False


def select(index: FileIndex, dialect: Dialect, patterns: Patterns, base: str) -> int | None:
    """None for patterns that are given up."""
    try:
        return index.select(dialect, patterns, base)
    except GlobError:
        return None


@lru_cache(maxsize=1024)
def takes(dialect: Dialect, pattern: str, path: str) -> bool:
    return fits(dialect, (pattern,), _BASE, paths.child(_BASE, path))


def has_braces(dialect: Dialect) -> bool:
    return takes(dialect, "x.{a,b}", "x.b")


def has_classes(dialect: Dialect) -> bool:
    return takes(dialect, "x.[ab]", "x.b")


def has_negation(dialect: Dialect) -> bool:
    return takes(dialect, "!a", "b") or not takes(dialect, "!a", "!a")


def globstar_needs_folder(dialect: Dialect) -> bool:
    return not takes(dialect, "a/**/b", "a/b")


def star_crosses_folders(dialect: Dialect) -> bool:
    return takes(dialect, "a/*.c", "a/b/x.c")


def ignores_base(dialect: Dialect) -> bool:
    return fits(dialect, ("a/b",), _BASE, "/elsewhere/a/b")


def subject(dialect: Dialect, root: str, base: str, path: str) -> str:
    """An absolute path as one would write it in a pattern."""
    if paths.is_within(path, base):
        return paths.relative(path, base)
    return paths.relative(path, root) if ignores_base(dialect) and paths.is_within(path, root) else path


def literal(dialect: Dialect, path: str) -> str:
    """The pattern for these very names, as nearly as the dialect can say it."""
    return "/".join(_literal_name(dialect, name) for name in path.split("/"))


@lru_cache(maxsize=1024)
def _literal_name(dialect: Dialect, name: str) -> str:
    if re.fullmatch(r"[\w.@-]*", name):
        return name
    for plain, (special, escape) in product((_UNWRITABLE.sub("\0", name), name), _ESCAPES):
        written = re.sub(special, escape, plain).replace("\0", "?")
        if _means(dialect, f"{written}/**", name):
            return written
    return re.sub(r"[^\w.@-]", "?", name)


def _means(dialect: Dialect, pattern: str, folder: str) -> bool:
    # The pattern after it shows whether an open brace or bracket would swallow the rest of a value.
    if dialect.split(pattern) != [pattern] or len(dialect.split(f"{pattern},x")) != len(dialect.split("x,x")):
        return False
    try:
        # One dialect fails on a bad pattern only once a path misses it.
        takes_others = dialect.fits((pattern,), _BASE, f"{_BASE}/other{'_' * len(folder)}/some.file")
    except GlobError:
        return False
    return not takes_others and takes(dialect, pattern, f"{folder}/some.file")
