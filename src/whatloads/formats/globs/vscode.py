"""VS Code matches `applyTo` against absolute paths, in any letter case. This module rewrites it for wcmatch."""

import itertools
import math
import re
from functools import lru_cache

from whatloads.formats.globs.engine import (
    MOST_EXPANSIONS,
    Patterns,
    RewrittenPattern,
    check_count,
    check_length,
    compile_globs,
    escape,
    too_many_expansions,
)
from whatloads.formats.globs.query import Globs, Query, Subject

EVERYTHING = ("**", "**/*", "*")

_STAR = "\0"
"""This stands for `*` until the braces are expanded, so that two stars which then meet do not become `**`."""
_TOKEN = re.compile(r"\{(?P<choices>[^}]*)\}|\[(?P<members>\]?[^\]]*)\]|(?P<unclosed>[{\[].*)|.", re.DOTALL)


def patterns(value: str) -> list[str]:
    """Return the patterns in one `applyTo` value."""
    return [part.strip() for part in _split(value, ",") if part.strip()]


def first_match(value: str, path: str) -> str | None:
    """Return the first pattern of an `applyTo` value that matches the path. Raises `GlobError`."""
    rule_patterns = patterns(value)
    check_count(rule_patterns)
    return next((pattern for pattern in rule_patterns if matches(pattern, path)), None)


def matches(pattern: str, path: str) -> bool:
    """Return whether an `applyTo` pattern matches. Unless it starts with a slash, it can match at any depth."""
    return pattern in EVERYTHING or matches_from_top(_at_any_depth(pattern), path)


def rule_matches(rule_patterns: Patterns, _base: str, path: str) -> bool:
    """Return whether any pattern matches. The folder that holds the rule makes no difference."""
    return any(matches(pattern, path) for pattern in rule_patterns)


def matches_from_top(pattern: str, path: str) -> bool:
    """Return whether the pattern matches the whole path."""
    rewritten = _rewrite(pattern)
    return rewritten.may_match(path) and compile_globs(rewritten.globs, ignore_case=True)(path.lstrip("/"))


def query(pattern: str) -> Query:
    """Describe the files for which `matches` is true."""
    globs, required_text = _rewrite("**" if pattern in EVERYTHING else _at_any_depth(pattern))
    return Globs(globs, ignore_case=True, subject=Subject.PATH_FROM_DISK_ROOT, required_text=required_text)


def _at_any_depth(pattern: str) -> str:
    return pattern if pattern.startswith(("/", "**/")) else f"**/{pattern}"


@lru_cache(maxsize=8192)
def _rewrite(pattern: str) -> RewrittenPattern:
    check_length(pattern)
    globs = set()
    for glob in _expand(pattern.replace(_STAR, "")):
        glob = re.sub(rf"{_STAR}*\*\*[{_STAR}*]*", "**", glob)
        glob = re.sub(rf"{_STAR}+", "*", glob)
        if glob == "**//**":  # The braces between the two had an empty choice.
            glob = "**"
        if "//" in glob or glob.endswith("/"):  # wcmatch would accept the empty segment, but VS Code does not.
            continue
        glob = glob.lstrip("/")
        globs.add(glob)
        while glob.endswith("/**"):  # `x/**` also matches `x` itself.
            glob = glob.removesuffix("/**")
            globs.add(glob)
    return RewrittenPattern.of(tuple(sorted(globs)))


def _expand(pattern: str) -> list[str]:
    """Return a glob for every choice of the braces and classes."""
    segments = _split(pattern, "/")
    if segments[-2:] == ["**", "**"] and set(segments) != {"**"}:
        return []  # VS Code then wants the path to end in a slash.
    choices: list[list[str]] = []
    for position, segment in enumerate(segments):
        if position > 0:
            choices.append(["/"])
        if segment == "**":
            choices.append(["**"])
        else:
            choices.extend(_token_choices(token) for token in _TOKEN.finditer(segment))
    if math.prod(map(len, choices)) > MOST_EXPANSIONS:
        raise too_many_expansions()
    return ["".join(pieces) for pieces in itertools.product(*choices)]


def _token_choices(token: re.Match[str]) -> list[str]:
    """Return the wcmatch text for each thing that a token can match. A stray `]` has none, so it never matches."""
    if token["choices"] is not None:
        return [glob for choice in _split(token["choices"], ",") or [""] for glob in _expand(choice)]
    if token["members"]:
        return _class_choices(token["members"])
    if token["unclosed"] or token[0] in ("[]", "}"):
        return [""]
    if token[0] == "]":
        return []
    if token[0] == "*":
        return [_STAR]
    return ["?" if token[0] == "?" else escape(token[0])]


def _class_choices(members: str) -> list[str]:
    is_negated = members[0] in "!^"
    if is_negated:
        members = members[1:]
    escaped = re.sub(r"([\[\]\\!^])", r"\\\1", members.replace("/", ""))
    if is_negated:
        return [f"[!{escaped}]" if escaped else "?", "/"]  # A negated class matches a slash too.
    return [f"[{escaped}]"] if escaped else []


def _split(text: str, separator: str) -> list[str]:
    """Split outside braces and brackets, neither of which nests. An empty last part is dropped."""
    if "{" not in text and "[" not in text:
        return text.removesuffix(separator).split(separator) if text else []
    parts = [""]
    opened: set[str] = set()
    for char in text:
        if char == separator and not opened:
            parts.append("")
            continue
        if char in "{[":
            opened.add(char)
        elif char in "}]":
            opened.discard("{" if char == "}" else "[")
        parts[-1] += char
    return parts if parts[-1] else parts[:-1]
