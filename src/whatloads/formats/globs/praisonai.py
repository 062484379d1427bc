"""PraisonAI matches its globs against the words of the conversation that look like file names.

It tries three tests in turn:

1. It matches the whole word with Python's `fnmatch`.
2. If the pattern contains `**/`, it matches the word's last name against what follows that, again with `fnmatch`.
3. If the pattern contains `**`, it turns the pattern into a regular expression without escaping anything.
"""

import fnmatch
import math
import re
import warnings
from collections.abc import Callable
from functools import lru_cache

from whatloads.formats.globs.engine import (
    MOST_EXPANSIONS,
    SIMPLE_CLASS,
    GlobError,
    PathTest,
    check_length,
    compile_regex,
    escape,
)
from whatloads.formats.globs.query import ALL_FILES_IN_BASE, NO_FILES, AnyOf, Globs, Query, Scan, Subject

_WORD = re.compile(r"[\w./\\-]+")
_FILE_NAME = re.compile(r".+\.[A-Za-z0-9]{1,8}")
_LITERAL_BRACE = r"\{(?=[^{}:]*\Z|[\w,. ]*[a-cf-hj-rt-zA-Z][\w,. ]*\})"
"""This finds a `{` that starts neither a repeat count nor, in the `regex` package, a count of fuzzy errors."""
_BRACE_PLACEHOLDER = "\1"
_INVALID_EXPRESSION = "is also tried as a regular expression, and is not a valid one"


class InvalidExpressionError(GlobError):
    """The third test made an invalid expression. PraisonAI does not catch this error, so its request fails."""

    @property
    def short_cause(self) -> str:
        return f"it {_INVALID_EXPRESSION}"


def patterns(value: str) -> list[str]:
    """PraisonAI never splits a value."""
    return [value] if value else []


def file_words(text: str) -> list[str]:
    """Return the distinct words of a text that look like file names."""
    # A single expression would take quadratic time on a long word.
    file_names = (_FILE_NAME.match(word) for word in _WORD.findall(text) if "." in word)
    return list(dict.fromkeys(match[0].replace("\\", "/") for match in file_names if match))


def matches(pattern: str, word: str) -> bool:
    """Return whether any of the three tests passes. Raises `GlobError`."""
    check_length(pattern)
    if fnmatch.fnmatchcase(word, pattern):
        return True
    if "**/" in pattern and fnmatch.fnmatchcase(word.rpartition("/")[2], pattern.partition("**/")[2]):
        return True
    return "**" in pattern and _compile_expression(pattern)(word)


def _expression(pattern: str) -> str:
    return pattern.replace("**", ".*").replace("*", "[^/]*")


@lru_cache(maxsize=8192)
def _compile_expression(pattern: str) -> PathTest:
    """Compile the third test, for which only the start of the word has to match."""
    repeat_counts = (int(count[:9]) or 1 for count in re.findall(r"\{(\d+)", pattern))
    if math.prod(repeat_counts) > MOST_EXPANSIONS:
        raise GlobError("it repeats too often")
    expression = _expression(pattern)
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(expression)
        return compile_regex(f"(?:{expression}).*", ignore_case=False, risky=True)
    except (re.error, OverflowError):
        raise InvalidExpressionError(f'"{pattern}" {_INVALID_EXPRESSION}') from None
    except RecursionError:
        raise GlobError("it is nested too deeply") from None


def query(pattern: str) -> Query:
    """Describe the files for whose paths `matches` is true.

    These wildcards match slashes too, so most tests become a scan of the paths that contain the pattern's text.
    """
    check_length(pattern)
    tests = []
    if "**/" in pattern:
        # This test comes first, because it is the cheapest and leaves fewer paths to scan.
        tests.append(_name_query(pattern.partition("**/")[2]))
    tests.append(_path_query(pattern))
    if "**" in pattern:
        tests.append(_expression_query(pattern))
    return AnyOf(tests)


def _path_query(pattern: str) -> Query:
    if pattern and not pattern.strip("*"):
        return ALL_FILES_IN_BASE
    if pattern.endswith("/"):
        return NO_FILES
    texts = re.split(r"[*?]|\[.*\]", pattern, flags=re.DOTALL)
    _, slash, name_ending = texts[-1].rpartition("/")
    return Scan(
        lambda: re.compile(fnmatch.translate(pattern)).match,
        prefix=texts[0],
        name_glob=escape(name_ending) if slash else f"*{escape(name_ending)}",
        contains=texts[1:-1],
    )


def _name_query(pattern: str) -> Query:
    if re.fullmatch(rf"(?:{SIMPLE_CLASS}|[^\[\\/])++", pattern):  # wcmatch reads this pattern as `fnmatch` does.
        return Globs([pattern], ignore_case=False, subject=Subject.FILE_NAME)
    without_classes = re.sub(r"\[.*\]", "*", pattern, flags=re.DOTALL)
    if not pattern or "/" in without_classes:
        return NO_FILES

    def make_test() -> Callable[[str], object]:
        match = re.compile(fnmatch.translate(pattern)).match
        return lambda path: match(path, path.rfind("/") + 1)

    return Scan(make_test, name_glob=re.sub(r"([\[\\])", r"\\\1", without_classes))


def _expression_query(pattern: str) -> Query:
    timed_scan = Scan(lambda: _compile_expression(pattern), is_slow=True)
    try:
        _compile_expression(pattern)
    except GlobError:
        return timed_scan  # As in `matches`, the error is raised only for a path that the other tests miss.

    simplified = re.sub(SIMPLE_CLASS, ".", re.sub(_LITERAL_BRACE, _BRACE_PLACEHOLDER, pattern))
    # A class, group, count or escape could mean anything, so only the text before the first of them is relied on.
    understood = re.split(r".?\?*[\[({\\]", simplified, maxsplit=1, flags=re.DOTALL)[0]
    if "|" not in pattern and "(?" not in pattern:
        prefix, *others = re.split(r"[^*]?[?]|[.*+^$]", understood.replace(_BRACE_PLACEHOLDER, "{"))
        timed_scan = timed_scan._replace(prefix=prefix, contains=others)
    repeats = [len(re.findall(r"\*\*?|[?]", segment)) for segment in simplified.split("/")]
    if understood != simplified or re.search("[|+]", simplified) or max(repeats) > 2 or sum(repeats) > 5:
        return timed_scan

    # This expression cannot backtrack for long, and a time limit on each path would cost more than the match.
    def make_untimed_test() -> Callable[[str], object]:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(f"(?:{_expression(pattern)})(?=.*+\\Z)").match

    return timed_scan._replace(make_test=make_untimed_test, is_slow=False)
