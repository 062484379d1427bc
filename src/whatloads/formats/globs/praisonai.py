"""PraisonAI's globs: Python's own `fnmatch`, then two fallbacks, against words of the conversation."""

import math
import re
import warnings
from fnmatch import fnmatchcase
from functools import lru_cache

from whatloads.formats.globs.engine import MOST_EXPANSIONS, GlobError, Test, check_length, compile_regex

_RUN = re.compile(r"[\w./\\-]+")
_FILE_NAME = re.compile(r".+\.[A-Za-z0-9]{1,8}")


class InvalidExpressionError(GlobError):
    """The agent does not catch this, so its request fails."""


def file_words(text: str) -> list[str]:
    """All that looks like a file's name. Two steps, as one expression is quadratic on a long word."""
    found = (_FILE_NAME.match(run) for run in _RUN.findall(text) if "." in run)
    return list(dict.fromkeys(match[0].replace("\\", "/") for match in found if match))


def matches(pattern: str, word: str) -> bool:
    """Raises `GlobError`."""
    check_length(pattern)
    if fnmatchcase(word, pattern):
        return True
    if "**/" in pattern and fnmatchcase(word.rpartition("/")[2], pattern.partition("**/")[2]):
        return True
    return "**" in pattern and as_expression(pattern)(word)


def expression_of(pattern: str) -> str:
    return pattern.replace("**", ".*").replace("*", "[^/]*")


@lru_cache(maxsize=8192)
def as_expression(pattern: str) -> Test:
    """Nothing is escaped, and only the word's start has to fit."""
    if math.prod(int(count[:9]) or 1 for count in re.findall(r"\{(\d+)", pattern)) > MOST_EXPANSIONS:
        raise GlobError("it repeats too often")
    expression = expression_of(pattern)
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(expression)
        return compile_regex(f"(?:{expression}).*", ignore_case=False, risky=True)
    except (re.error, OverflowError):
        raise InvalidExpressionError(
            f'"{pattern}" is also tried as a regular expression, and is not a valid one'
        ) from None
    except RecursionError:
        raise GlobError("it is nested too deeply") from None
