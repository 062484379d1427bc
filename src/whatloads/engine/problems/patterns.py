"""Reports patterns that match some files, but not the files that they seem to match."""

import re
from collections.abc import Callable, Sequence

from whatloads.engine.problems import authors
from whatloads.engine.problems.headers import SENT_ON_EVERY_TURN
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Code

_BY_ENDING = re.compile(r"\*(?!.*config)\.[^/*]+")
"""A pattern such as `*.ts`. One such as `*.config.js` is left out, because those files do lie at the top."""


def plain_negations(
    recorder: Recorder, path: str, patterns: Sequence[str], line: int | None, *, hint: bool = False
) -> None:
    """Report each pattern that begins with `!`, for a dialect in which that is a character like any other."""
    for pattern in patterns:
        if pattern.startswith("!"):
            effect = (
                f"`{pattern}` excludes nothing, so the rule is also sent for the files that it was meant to exclude"
            )
            fix = f"Delete `{pattern}`, and narrow the other patterns instead."
            authors.report(recorder, Code.WIDE_GLOB, path, f"pattern:{pattern}", effect, fix, line, hint=hint)


def top_only(
    recorder: Recorder,
    path: str,
    patterns: Sequence[str],
    line: int | None,
    base: str,
    matches: Callable[[str, str], bool],
) -> None:
    """Report a pattern such as `*.ts`, for a dialect in which it matches only in the top folder.

    A pattern that matches nothing there either is left to the check for dead patterns.
    """
    for pattern in filter(_BY_ENDING.fullmatch, patterns):
        wider_patterns = {f"**/{pattern}", f"*{pattern}", "**", "**/*"}
        if not wider_patterns.isdisjoint(patterns):
            continue
        try:
            matches_at_the_top = any(matches(pattern, name) for name in recorder.disk.names(base))
        except GlobError:
            continue
        if matches_at_the_top:
            effect = f"`{pattern}` matches only files in the top folder, so those in subfolders do not load this text"
            fix = f"Write `**/{pattern}`."
            authors.report(recorder, Code.DEAD_GLOB, path, f"pattern:{pattern}", effect, fix, line, hint=True)


def voided(recorder: Recorder, path: str, key: str, line: int | None, *, hint: bool = False) -> None:
    """Report patterns that `alwaysApply` overrides."""
    effect, cause = SENT_ON_EVERY_TURN, f"`alwaysApply: true` overrides its `{key}`"
    fix = f"Set `alwaysApply` to false, or delete `{key}` if the rule is meant for every turn."
    authors.report(recorder, Code.UNSCOPED_RULE, path, "key:alwaysApply", effect, fix, line, hint=hint, cause=cause)
