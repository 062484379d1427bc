"""Patterns that match some files, and so are not dead, but not the files that they seem to."""

import re
from collections.abc import Callable, Sequence

from whatloads.engine.problems import authors
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Code

_BY_ENDING = re.compile(r"\*(?!.*config)\.[^/*]+")


def plain_negations(
    recorder: Recorder, path: str, patterns: Sequence[str], line: int | None, *, hint: bool = False
) -> None:
    """For a dialect in which `!` is a character like any other."""
    for pattern in patterns:
        if pattern.startswith("!"):
            message = f"`{pattern}` takes no file out, so the rule is sent for the files that it was to leave out."
            fix = f"Delete `{pattern}`, and narrow the other patterns instead."
            authors.report(recorder, Code.WIDE_GLOB, path, f"pattern:{pattern}", message, fix, line, hint)


def top_only(
    recorder: Recorder,
    path: str,
    patterns: Sequence[str],
    line: int | None,
    base: str,
    matches: Callable[[str, str], bool],
) -> None:
    """For a dialect that does not fall back on the file's name. One that fits nothing in `base` is plainly dead."""
    for pattern in filter(_BY_ENDING.fullmatch, patterns):
        if {f"**/{pattern}", f"*{pattern}", "**", "**/*"} & set(patterns):
            continue
        try:
            lives = any(matches(pattern, name) for name in recorder.disk.names(base))
        except GlobError:
            continue
        if lives:
            message = f"`{pattern}` fits only files in the top folder, so those in subfolders do not bring this text."
            authors.report(
                recorder, Code.DEAD_GLOB, path, f"pattern:{pattern}", message, f"Write `**/{pattern}`.", line, True
            )


def voided(recorder: Recorder, path: str, key: str, line: int | None, *, hint: bool = False) -> None:
    message = f"This rule is sent on every turn, because `alwaysApply: true` makes its `{key}` void."
    fix = f"Set `alwaysApply` to false, or delete `{key}` if the rule is meant for every turn."
    authors.report(recorder, Code.UNSCOPED_RULE, path, "key:alwaysApply", message, fix, line, hint)
