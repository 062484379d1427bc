"""Holding patterns against the files in context, for rules and skills alike."""

from collections.abc import Sequence

from whatloads import paths
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.formats.globs import cursor as dialect
from whatloads.formats.globs import dialects
from whatloads.formats.globs.engine import check_count


def first_match(
    builder: ContextBuilder, path: str, line: int | None, patterns: Sequence[str], base: str, text: str | None = None
) -> tuple[str, str] | None:
    """The first attachment that fits, and its pattern. `text` is what a match adds to the prompt, if that is known."""
    if builder.probe:
        builder.probe.scoped_files.append(ScopedFile(path, dialects.CURSOR, tuple(patterns), base, text))
        if builder.probe.skips_scoped_files:
            return None

    def fitting(attachment: str) -> str | None:
        if not paths.is_within(attachment, base):
            return None
        check_count(patterns)
        name = paths.relative(attachment, base)
        found = next((pattern for pattern in patterns if dialect.matches(pattern, name)), None)
        if not found and (bare := next((p for p in patterns if dialect.matches(p, paths.name(name))), None)):
            builder.explain_no_effect(
                attachment,
                f'"{bare}" in {builder.show(path)} fits only files at the top; "**/{bare}" would fit this one',
            )
        return found

    return steps.first_match(builder, path, line, fitting)
