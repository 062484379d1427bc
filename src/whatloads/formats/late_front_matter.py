"""Finds front matter that was meant to open a file, and has something above it."""

import re
from typing import NamedTuple

from whatloads.formats.front_matter import LARGEST_HEADER

_TITLES_AND_COMMENTS = r"(?:(?:<!--(?s:.*?)-->|#{1,6} [^\n]*+)\s*+)*+"
_LINE_OF_PROSE = r"(?!---|```|~~~|[a-z][\w-]*+:)[^\n]++\s*+"
"""It does not look like a fence, or like a key that has lost the fence above it."""
_BLOCK = r"---[ \t]*+\r?\n(?=\s*+(?:#|[\w-]++:))(?s:.*?)\n---[ \t]*+(?:\r?\n|\Z)"
_LATE = (
    rf"\s*+(?P<above>{_TITLES_AND_COMMENTS}(?P<prose>{_LINE_OF_PROSE})?{_TITLES_AND_COMMENTS})"
    rf"(?<![^\s])(?P<block>{_BLOCK})"
)
_WELL_KNOWN_KEY = r"(?m)^(?:name|description|paths|globs|applyTo|alwaysApply):"
"""These are compiled on first use, because every command imports this module and only the checks need it."""


class LateFrontMatter(NamedTuple):
    """The parts of a text, without the blank space that opens it."""

    above: str
    block: str
    """The front matter with both of its fences."""
    below: str


def find(text: str) -> LateFrontMatter | None:
    """Blank space, titles, comments and one line of prose may stand above the front matter."""
    match = re.compile(_LATE).match(text, 0, LARGEST_HEADER)
    if match is None or match.start("block") == 0:
        return None
    if prose := match["prose"]:
        may_introduce_an_example = prose.rstrip().endswith(":")
        may_be_a_horizontal_rule = not re.search(_WELL_KNOWN_KEY, match["block"])
        if may_introduce_an_example or may_be_a_horizontal_rule:
            return None
    return LateFrontMatter(match["above"], match["block"], text[match.end() :])
