"""Escapes a repository's text for a reviewer or for a workflow's log, so that nothing in it takes effect."""

import re

from whatloads.formats.reveal import revealed
from whatloads.formats.text import visible_line
from whatloads.wording import plural

_LONGEST_LINE = 2000
# GitHub obeys `::` at the start of a line and `##[` anywhere in it; Azure Pipelines obeys `##vso[`.
_OPENS_A_COMMAND = re.compile(r"^\s*(?=::)|##(?:vso)?(?=\[)", re.IGNORECASE)


def inert(text: str) -> str:
    """Return one line that neither a terminal nor a workflow takes for a command, with nothing hidden."""
    text = text.removesuffix("\r").replace("\t", "    ")
    if len(text) > _LONGEST_LINE:
        text = f"{text[:_LONGEST_LINE]}… ({plural(len(text) - _LONGEST_LINE, 'more character')})"
    return _OPENS_A_COMMAND.sub(r"\g<0>\\", visible_line(revealed(text)))


def code_span(text: str) -> str:
    """Return the text as a Markdown code span that nothing in it can close."""
    text = for_markdown_code(text)
    ticks = "`" * (longest_ticks(text) + 1)
    pad = "" if text == text.strip("` ") else " "
    return f"{ticks}{pad}{text}{pad}{ticks}"


def for_markdown_code(text: str) -> str:
    """Like `inert`, and replace long runs of backticks, because GitHub knows no delimiter of more than 80."""
    return re.sub("`{20,}", lambda run: f"<{len(run[0]):,} backticks>", inert(text))


def longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
