"""Copilot CLI matches a pattern against the path from the git root, and also against the bare file name."""

import re
from functools import lru_cache

from whatloads.formats.globs.engine import (
    CLASS_OR_ESCAPE,
    MOST_EXPANSIONS,
    GlobError,
    Patterns,
    RewrittenPattern,
    check_count,
    check_length,
    compile_globs,
    too_many_expansions,
)
from whatloads.formats.globs.query import NO_FILES, AnyOf, Globs, Not, Query, Subject

EVERYTHING = ("**", "**/*", "*")

_TOKEN = re.compile(rf"{CLASS_OR_ESCAPE.pattern}|.", re.DOTALL)
_DEEPEST_BRACES = 100


def patterns(value: str) -> list[str]:
    """Split a value at the commas outside braces and character classes."""
    parts = [""]
    depth = 0
    for token in re.findall(r"\[[^\[\]]*+\]|[^{},\[]+|.", value, re.DOTALL):
        if token == "," and depth == 0:
            parts.append("")
            continue
        if token == "{":
            depth += 1
        elif token == "}" and depth > 0:
            depth -= 1
        parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def first_match(rule_patterns: Patterns, path: str) -> str | None:
    """Return the first of a rule's patterns that matches the path. Raises `GlobError`."""
    check_count(rule_patterns)
    return next((pattern for pattern in rule_patterns if matches(pattern, path)), None)


def matches(pattern: str, path: str) -> bool:
    """Return whether the path or its last name matches. A negated pattern matches if either of them fails."""
    positive, is_negated = _strip_negation(pattern)
    rewritten = _rewrite(positive)
    if rewritten is None:
        return False
    if not rewritten.may_match(path):
        return is_negated
    test = compile_globs(rewritten.globs, ignore_case=False)
    results = (rewritten.may_match(subject) and test(subject) for subject in (path, path.rpartition("/")[2]))
    return not all(results) if is_negated else any(results)


def query(pattern: str) -> Query:
    """Describe the files for which `matches` is true."""
    positive, is_negated = _strip_negation(pattern)
    rewritten = _rewrite(positive)
    if rewritten is None:
        return NO_FILES
    by_path = Globs(rewritten.globs, ignore_case=False, required_text=rewritten.required_text)
    by_name = by_path._replace(subject=Subject.FILE_NAME)
    return AnyOf([Not(by_path), Not(by_name)] if is_negated else [by_path, by_name])


def _strip_negation(pattern: str) -> tuple[str, bool]:
    """Return the pattern without its leading `!` marks, and whether their number is odd."""
    positive = pattern.lstrip("!")
    return positive, (len(pattern) - len(positive)) % 2 == 1


@lru_cache(maxsize=8192)
def _rewrite(pattern: str) -> RewrittenPattern | None:
    """Return None if a brace is left open, in which case not even the negated pattern matches."""
    check_length(pattern)
    choices = _expand("**" if pattern == "**/" else pattern.removeprefix("./"))
    if not choices:
        return None
    # wcmatch would accept a glob with an empty segment, although no path has one.
    return RewrittenPattern.of(tuple(glob for glob in dict.fromkeys(choices) if all(glob.split("/"))))


def _expand(pattern: str) -> list[str]:
    """Return a glob for every choice of the braces, or no globs if a brace is left open."""
    if "{" not in pattern and "[" not in pattern:
        return [pattern]
    current = [""]
    # Each open brace has the globs that lead up to it, and its finished choices.
    open_braces: list[tuple[list[str], list[str]]] = []
    for token in _TOKEN.findall(pattern):
        if token == "{":
            open_braces.append((current, []))
            current = [""]
            if len(open_braces) > _DEEPEST_BRACES:
                raise GlobError("it is nested too deeply")
        elif open_braces and token in (",", "}"):
            prefixes, choices = open_braces[-1]
            choices += current
            if len(prefixes) * len(choices) > MOST_EXPANSIONS:
                raise too_many_expansions()
            current = [""]
            if token == "}":
                open_braces.pop()
                current = [prefix + choice for prefix in prefixes for choice in choices]
        else:
            current = [glob + choice for glob in current for choice in _token_choices(token)]
            if len(current) > MOST_EXPANSIONS:
                raise too_many_expansions()
    return [] if open_braces else current


def _token_choices(token: str) -> list[str]:
    """Copilot CLI lets a character class match a slash and wcmatch does not, so the slash becomes its own choice."""
    if not token.startswith("[") or token == "[":
        return [token]
    is_negated = token[1] in "!^"
    members = token[2:-1] if is_negated else token[1:-1]
    others = members.replace("/", "")
    choices = []
    if others:
        choices.append(f"[!{others}]" if is_negated else f"[{others}]")
    elif is_negated:
        choices.append("?")
    if ("/" in members) != is_negated:
        choices.append("/")
    return choices
