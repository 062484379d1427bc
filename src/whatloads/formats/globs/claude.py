"""Claude Code's `paths` values and its `claudeMdExcludes` globs."""

import re

from whatloads.formats.front_matter import Value
from whatloads.formats.globs.engine import MOST_EXPANSIONS, check_count, check_length, compile_globs, too_many

_INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")


def scope(value: Value) -> dict[str, str]:
    """The gitignore lines that a `paths` value comes to, each with the pattern as written. Empty: no scope."""
    lines: dict[str, str] = {}
    check_count(found := patterns(value))
    for written in found:
        for pattern in _expand(written):
            if line := pattern.removesuffix("/**"):
                lines.pop(line, None)  # the last place decides between a pattern and its negation
                lines[line] = written
    return {} if lines.keys() == {"**"} else lines


def excludes(pattern: str, path: str) -> bool:
    """A `claudeMdExcludes` glob against an absolute path."""
    check_length(pattern)
    if pattern.startswith("!") and not pattern.startswith("!("):
        return not excludes(pattern.lstrip("!"), path) if re.match(r"!(?:!!)*(?!!)", pattern) else False
    return bool(pattern) and compile_globs((pattern,), ignore_case=False, extended=True)(path)


def patterns(value: Value) -> list[str]:
    if isinstance(value, list):
        return [part for item in value for part in patterns(item)]
    if not isinstance(value, str):
        return []
    parts, depth, start = [], 0, 0
    for sign in re.finditer("[{},]", value):
        depth += (sign[0] == "{") - (sign[0] == "}")
        if sign[0] == "," and depth == 0:
            parts.append(value[start : sign.start()])
            start = sign.end()
    return [pattern for part in (*parts, value[start:]) if (pattern := part.strip())]


def _expand(pattern: str) -> list[str]:
    check_length(pattern)
    done: dict[str, None] = {}
    pending = [pattern]
    for _ in range(8 * MOST_EXPANSIONS):
        current = pending.pop()
        if braces := _INNERMOST_BRACES.search(current):
            before, after = current[: braces.start()], current[braces.end() :]
            pending += [before + choice.strip() + after for choice in reversed(braces[1].split(","))]
        else:
            done[current] = None
        if len(done) > MOST_EXPANSIONS:
            break
        if not pending:
            return list(done)
    raise too_many()
