"""Intent Architect knows only `*`, `**` and `?`. Its `**` matches any characters, wherever it stands in a pattern."""

import re
from functools import lru_cache

from whatloads import paths
from whatloads.formats.globs.engine import PathTest, Patterns, check_length, compile_regex, may_match
from whatloads.formats.globs.query import AnyOf, Globs, Query, Subject

_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}


def patterns(value: str) -> list[str]:
    """Split a value at every comma, even inside braces."""
    return [part.strip() for part in value.split(",") if part.strip()]


def matches(pattern: str, path: str, *, ignore_case: bool = True) -> bool:
    return may_match(_required_text(pattern), path) and _compile(pattern, ignore_case)(path)


def rule_matches(rule_patterns: Patterns, base: str, path: str) -> bool:
    """Return whether any pattern matches. A file outside `base` is matched by its absolute path."""
    subject = paths.relative_if_within(path, base)
    return any(matches(pattern, subject) for pattern in rule_patterns)


def query(pattern: str) -> Query:
    """Describe the files that `rule_matches` accepts for one pattern."""
    inside = query_inside_base(pattern)
    return AnyOf([inside, inside._replace(subject=Subject.ABSOLUTE_PATH_OUTSIDE_BASE)])


def query_inside_base(pattern: str) -> Globs:
    check_length(pattern)
    first, *others = (re.sub(r"([\[\]\\])", r"\\\1", text) for text in re.split(r"\*\*+", pattern))
    globs = [first]
    for text in others:
        # The characters of a `**` lie within one name, or they run from one name over any folders into another.
        globs = [glob + wildcard + text for glob in globs for wildcard in ("*", "*/**/*")]
    return Globs([glob for glob in globs if "//" not in glob], ignore_case=True)


def foreign_syntax(pattern: str) -> str | None:
    """Name the syntax in a pattern that other agents understand and Intent Architect does not."""
    for start in ("./", "/", "!"):
        if pattern.startswith(start):
            return f"a leading {start}"
    if "{" in pattern or "}" in pattern:
        return "braces"
    if "[" in pattern or "]" in pattern:
        return "brackets"
    return None


@lru_cache(maxsize=8192)
def _required_text(pattern: str) -> tuple[str, ...]:
    return tuple(text for text in re.split(r"[*?]+", pattern) if text)


@lru_cache(maxsize=8192)
def _compile(pattern: str, ignore_case: bool) -> PathTest:
    check_length(pattern)
    tokens = re.findall(r"\*+|\?|[^*?]+", pattern)
    expression = "".join(_token_expression(token) for token in tokens)
    stars = sum("*" in token for token in tokens)
    return compile_regex(expression, ignore_case=ignore_case, risky=stars > 3)


def _token_expression(token: str) -> str:
    if token.startswith("**"):
        return "(?s:.*)"
    return _WILDCARDS.get(token) or re.escape(token)
