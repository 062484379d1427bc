"""What the dialects share: compiling through wcmatch, and giving up on a pattern that would explode."""

import math
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache

MOST_EXPANSIONS = 1000
MOST_IN_A_RULE = 2000
LONGEST_PATTERN = 4096
MOST_BRACKETS = 200
SECONDS = 0.1
TRIES = 3

Test = Callable[[str], bool]
CLASS_OR_ESCAPE = re.compile(r"\\.|\[[!^]?\]?(?:\\.|[^\]\\])*+\]")


class GlobError(ValueError):
    """The pattern cannot be evaluated in reasonable time; the message reads as a cause."""

    @property
    def limit(self) -> str:
        """The clause for a `LimitHit`."""
        return f"a pattern is too complex ({self})"


def too_many() -> GlobError:
    return GlobError(f"its braces expand to more than {MOST_EXPANSIONS:,} patterns")


def expand_braces(glob: str) -> tuple[str, ...]:
    """As a shell does, and as wcmatch does. Raises `GlobError`."""
    import bracex

    try:
        return tuple(bracex.iexpand(glob, keep_escapes=True, limit=MOST_EXPANSIONS))
    except (bracex.ExpansionLimitException, ValueError):  # the second, for a range of endless numbers
        raise too_many() from None
    except RecursionError:
        raise GlobError("it is nested too deeply") from None


def check_length(pattern: str) -> None:
    if len(pattern) > LONGEST_PATTERN:
        raise GlobError(f"it is over {LONGEST_PATTERN:,} characters long")
    if pattern.count("[") > MOST_BRACKETS:  # each that is left open is searched to the end
        raise GlobError(f"it opens over {MOST_BRACKETS} brackets")


def check_count(patterns: Iterable[str]) -> None:
    """For all of one rule's patterns, before any is expanded."""
    _check_count(tuple(patterns))


@lru_cache(maxsize=4096)
def _check_count(patterns: tuple[str, ...]) -> None:
    total = 0
    for pattern in patterns:
        choices = (braces.count(",") + 1 for braces in pattern[:LONGEST_PATTERN].split("}")[:-1])
        if (total := total + min(math.prod(choices), MOST_EXPANSIONS)) > MOST_IN_A_RULE:
            raise GlobError(f"the rule comes to more than {MOST_IN_A_RULE:,} patterns")


def escape(text: str) -> str:
    return re.sub(r"([*?\[\]\\])", r"\\\1", text)


@lru_cache(maxsize=8192)
def clues(glob: str) -> tuple[str, ...]:
    """Pieces of plain text that every match of a wcmatch glob holds."""
    return tuple(filter(None, re.split(r"[*?/]+", CLASS_OR_ESCAPE.sub("?", glob))))


def may_match(pieces: Iterable[str], path: str) -> bool:
    """A quick, case-blind no. It spares compiling, which costs more than a thousand matches."""
    lower = path.lower()
    for piece in pieces:
        if piece.lower() not in lower and piece.isascii():
            return not path.isascii()
    return True


def translate(globs: tuple[str, ...], *, extended: bool = False) -> str:
    """One regular expression for wcmatch globs. `extended` adds braces and extglobs."""
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX | (glob.BRACE | glob.EXTGLOB if extended else 0)
    try:
        return "|".join(glob.translate(globs, flags=flags, limit=MOST_EXPANSIONS if extended else 0)[0]) or "(?!)"
    except RecursionError:
        raise GlobError("it is nested too deeply") from None
    except Exception as error:  # wcmatch keeps the class of its limit private
        raise too_many() from error


@lru_cache(maxsize=8192)
def compile_globs(globs: tuple[str, ...], *, ignore_case: bool, extended: bool = False) -> Test:
    # Only many stars and extglobs can explode; the rest takes the cheaper `re`.
    risky = any(_has_many_stars(glob) or (extended and "(" in glob) for glob in globs)
    return compile_regex(translate(globs, extended=extended), ignore_case=ignore_case, risky=risky)


def _has_many_stars(glob: str) -> bool:
    return glob.count("**") > 3 or glob.replace("**", "").count("*") > 4


def compile_regex(expression: str, *, ignore_case: bool, risky: bool) -> Test:
    expression = f"(?i:{expression})" if ignore_case else expression
    if not risky:
        try:
            with warnings.catch_warnings(action="ignore"):  # of a `[` or `--` within a class
                fullmatch = re.compile(expression).fullmatch
        except re.error:
            return lambda path: False
        return lambda path: fullmatch(path) is not None

    import regex

    try:
        guarded = regex.compile(expression)
    except regex.error:
        return lambda path: False
    exploded = False

    def test(path: str) -> bool:
        nonlocal exploded
        # The limit counts the whole process's time, so another thread's work can trip it once by chance.
        for _ in range(0 if exploded else TRIES):
            with suppress(TimeoutError):
                return guarded.fullmatch(path, timeout=SECONDS, concurrent=False) is not None
        exploded = True
        raise GlobError("matching it takes too long")

    return test
