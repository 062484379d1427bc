"""The dialects share this code, which compiles globs through wcmatch and limits the work that a pattern can cause."""

import math
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

MOST_EXPANSIONS = 1000
MOST_IN_A_RULE = 2000
LONGEST_PATTERN = 4096
MOST_BRACKETS = 200
SECONDS = 0.1
"""A risky expression gets this long to match one path, and it gets `TRIES` attempts."""
TRIES = 3

Patterns = tuple[str, ...]
PathTest = Callable[[str], bool]
CLASS_OR_ESCAPE = re.compile(r"\\.|\[[!^]?\]?(?:\\.|[^\]\\])*+\]")
SIMPLE_CLASS = r"\[!?(?:[a-zA-Z0-9]-[a-zA-Z0-9]|[a-zA-Z0-9_.])+\]"
"""This matches the character classes that wcmatch, `fnmatch` and `re` all end at the same bracket."""
INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")


class RewrittenPattern(NamedTuple):
    """A dialect's pattern as plain wcmatch globs. A path matches the pattern if it matches any of them."""

    globs: tuple[str, ...]
    required_text: tuple[tuple[str, ...], ...]
    """This holds the result of `required_text` for each glob."""

    @classmethod
    def of(cls, globs: tuple[str, ...]) -> "RewrittenPattern":
        return cls(globs, tuple(required_text(glob) for glob in globs))

    def may_match(self, path: str) -> bool:
        return any(may_match(pieces, path) for pieces in self.required_text)


class GlobError(ValueError):
    """The pattern cannot be evaluated in reasonable time; the message reads as a cause."""

    @property
    def limit(self) -> str:
        """The clause for a `LimitHit`."""
        return f"a pattern is too complex ({self})"

    @property
    def short_cause(self) -> str:
        """The cause, worded for a sentence that has already named the pattern."""
        return str(self)


def too_many_expansions() -> GlobError:
    return GlobError(f"its braces expand to more than {MOST_EXPANSIONS:,} patterns")


def expand_braces(glob: str) -> tuple[str, ...]:
    """Expand braces as a shell and wcmatch do. Raises `GlobError`."""
    import bracex

    try:
        return tuple(bracex.iexpand(glob, keep_escapes=True, limit=MOST_EXPANSIONS))
    except (bracex.ExpansionLimitException, ValueError):  # A range with a huge number raises ValueError.
        raise too_many_expansions() from None
    except RecursionError:
        raise GlobError("it is nested too deeply") from None


def check_length(pattern: str) -> None:
    """Raise `GlobError` if the pattern is too long to be parsed quickly."""
    if len(pattern) > LONGEST_PATTERN:
        raise GlobError(f"it is over {LONGEST_PATTERN:,} characters long")
    if pattern.count("[") > MOST_BRACKETS:  # The parser reads to the end for each bracket that is left open.
        raise GlobError(f"it opens over {MOST_BRACKETS} brackets")


def check_count(patterns: Iterable[str]) -> None:
    """Raise `GlobError` if one rule's patterns would expand to too many. Nothing is expanded to find out."""
    _check_count(tuple(patterns))


@lru_cache(maxsize=4096)  # A rule is checked again for each of its patterns and for each attachment.
def _check_count(patterns: Patterns) -> None:
    total = 0
    for pattern in patterns:
        choices = (braces.count(",") + 1 for braces in pattern[:LONGEST_PATTERN].split("}")[:-1])
        total += min(math.prod(choices), MOST_EXPANSIONS)
        if total > MOST_IN_A_RULE:
            raise GlobError(f"the rule comes to more than {MOST_IN_A_RULE:,} patterns")


def escape(text: str) -> str:
    """Return the wcmatch glob that matches exactly this text."""
    return re.sub(r"([*?\[\]\\])", r"\\\1", text)


def required_text(glob: str) -> tuple[str, ...]:
    """Return pieces of literal text that every match of a wcmatch glob contains."""
    return tuple(piece for piece in re.split(r"[*?/]+", CLASS_OR_ESCAPE.sub("?", glob)) if piece)


def may_match(required: Iterable[str], path: str) -> bool:
    """Return False if the path lacks one of the required pieces in any letter case, so that it cannot match.

    Callers ask this first, because compiling a glob costs more than a thousand matches. Text outside ASCII never rules
    a path out, because `str.lower` and `re` disagree about its letter case.
    """
    lower = path.lower()
    for piece in required:
        if piece.lower() not in lower and piece.isascii():
            return not path.isascii()
    return True


def translate(globs: tuple[str, ...], *, extended: bool = False) -> str:
    """Return one regular expression for these wcmatch globs. `extended` turns on braces and extglobs."""
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX
    if extended:
        flags |= glob.BRACE | glob.EXTGLOB
    try:
        expressions, _ = glob.translate(globs, flags=flags, limit=MOST_EXPANSIONS if extended else 0)
    except RecursionError:
        raise GlobError("it is nested too deeply") from None
    except Exception as error:  # The class of wcmatch's limit error is private.
        raise too_many_expansions() from error
    return "|".join(expressions) or "(?!)"


@lru_cache(maxsize=8192)
def compile_globs(globs: tuple[str, ...], *, ignore_case: bool, extended: bool = False) -> PathTest:
    """Return a test of whether a whole path matches any of these wcmatch globs. Both can raise `GlobError`."""
    # Only extglobs and globs with many stars can backtrack for long.
    risky = any(_has_many_stars(glob) or (extended and "(" in glob) for glob in globs)
    return compile_regex(translate(globs, extended=extended), ignore_case=ignore_case, risky=risky)


def _has_many_stars(glob: str) -> bool:
    return glob.count("**") > 3 or glob.replace("**", "").count("*") > 4


def compile_regex(expression: str, *, ignore_case: bool, risky: bool) -> PathTest:
    """Return a test of whether a whole path matches. An invalid expression matches nothing.

    A `risky` expression runs under a time limit, and its test raises `GlobError` from the first overrun onwards.
    """
    if ignore_case:
        expression = f"(?i:{expression})"
    if risky:
        return _compile_with_time_limit(expression)
    try:
        with warnings.catch_warnings(action="ignore"):  # `re` warns about `[` or `--` inside a class.
            fullmatch = re.compile(expression).fullmatch
    except re.error:
        return lambda path: False
    return lambda path: fullmatch(path) is not None


def _compile_with_time_limit(expression: str) -> PathTest:
    import regex

    try:
        compiled = regex.compile(expression)
    except regex.error:
        return lambda path: False
    has_timed_out = False

    def test(path: str) -> bool:
        nonlocal has_timed_out
        if not has_timed_out:
            # The limit counts the whole process's time, so another thread's work can trip it once by chance.
            for _ in range(TRIES):
                with suppress(TimeoutError):
                    return compiled.fullmatch(path, timeout=SECONDS, concurrent=False) is not None
            has_timed_out = True
        raise GlobError("matching it takes too long")

    return test
