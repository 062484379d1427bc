"""Matches the patterns of a rule or a skill against the attachments."""

from whatloads import paths
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.formats.globs import dialects
from whatloads.formats.globs.engine import check_count


def first_match(
    builder: ContextBuilder,
    path: str,
    patterns: tuple[str, ...],
    base: str,
    *,
    line: int | None,
    text: str | None = None,
) -> steps.Match | None:
    """Return the first attachment that matches, and the pattern that it matches.

    `text` is what a match adds to the prompt, if that is known. It saves the budget's search from building the prompt.
    """
    scoped = ScopedFile(path, dialects.CURSOR, patterns, base, text)

    def matching_pattern(attachment: str) -> str | None:
        if not paths.is_within(attachment, base):
            return None
        check_count(patterns)
        if pattern := scoped.matching_pattern(attachment):
            return pattern
        if pattern := scoped.matching_pattern(paths.child(base, paths.name(attachment))):
            why = (
                f'"{pattern}" in {builder.show(path)} matches only top-level files; "**/{pattern}" would match this one'
            )
            builder.explain_no_effect(attachment, why)
        return None

    return steps.match_scoped_file(builder, scoped, line, matching_pattern)
