"""Claude Code reads a rule's `paths` as gitignore lines, and `claudeMdExcludes` as globs over absolute paths."""

import re

from whatloads import paths
from whatloads.formats.front_matter import Value
from whatloads.formats.globs import gitignore
from whatloads.formats.globs.engine import (
    INNERMOST_BRACES,
    MOST_EXPANSIONS,
    Patterns,
    check_count,
    check_length,
    compile_globs,
    too_many_expansions,
)
from whatloads.formats.globs.query import ALL_FILES_IN_BASE, NO_FILES, IgnoreLines, Query

_MOST_EXPANSION_STEPS = 8 * MOST_EXPANSIONS
"""Braces with equal choices take many steps and yield few patterns, so the steps have a limit of their own."""


def patterns(value: Value) -> list[str]:
    """Return the patterns of a `paths` value. Each string in it is split at the commas outside braces."""
    if isinstance(value, list):
        return [pattern for item in value for pattern in patterns(item)]
    if not isinstance(value, str):
        return []
    parts = []
    depth = start = 0
    for mark in re.finditer("[{},]", value):
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}":
            depth -= 1
        elif depth == 0:
            parts.append(value[start : mark.start()])
            start = mark.end()
    parts.append(value[start:])
    return [part.strip() for part in parts if part.strip()]


def scope(value: Value) -> dict[str, str]:
    """Map each gitignore line that a `paths` value expands to, to the pattern as it was written.

    An empty result means that the rule is not scoped. Raises `GlobError`.
    """
    written_patterns = patterns(value)
    check_count(written_patterns)
    lines: dict[str, str] = {}
    for written in written_patterns:
        for pattern in _expand(written):
            if line := pattern.removesuffix("/**"):
                lines.pop(line, None)  # A repeated line moves to the end, where it overrides a negation.
                lines[line] = written
    return {} if lines.keys() == {"**"} else lines


def rule_matches(rule_patterns: Patterns, base: str, path: str) -> bool:
    """Return whether a rule's patterns, which are relative to `base`, match an absolute path."""
    if not paths.is_within(path, base):
        return False
    lines = tuple(scope(list(rule_patterns)))
    if not lines:
        return bool(rule_patterns)
    return bool(gitignore.claude_match(lines, paths.relative(path, base)))


def query(rule_patterns: Patterns) -> Query:
    """Describe the files for which `rule_matches` is true."""
    lines = tuple(scope(list(rule_patterns)))
    if not lines:
        return ALL_FILES_IN_BASE if rule_patterns else NO_FILES
    return IgnoreLines(gitignore.claude_lines(lines))


def excludes(pattern: str, path: str) -> bool:
    """Return whether a `claudeMdExcludes` glob matches an absolute path."""
    check_length(pattern)
    if pattern.startswith("!") and not pattern.startswith("!("):
        rest = pattern.lstrip("!")
        is_negated = (len(pattern) - len(rest)) % 2 == 1
        return is_negated and not excludes(rest, path)
    return bool(pattern) and compile_globs((pattern,), ignore_case=False, extended=True)(path)


def _expand(pattern: str) -> list[str]:
    """Expand the braces, trimming each choice."""
    check_length(pattern)
    expanded: dict[str, None] = {}
    pending = [pattern]
    for _ in range(_MOST_EXPANSION_STEPS):
        current = pending.pop()
        if braces := INNERMOST_BRACES.search(current):
            before, after = current[: braces.start()], current[braces.end() :]
            pending += [before + choice.strip() + after for choice in reversed(braces[1].split(","))]
        else:
            expanded[current] = None
        if len(expanded) > MOST_EXPANSIONS:
            break
        if not pending:
            return list(expanded)
    raise too_many_expansions()
