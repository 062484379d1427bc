"""Printing a repository's text where a reviewer, or the log of a workflow, will read it."""

import re

from whatloads.cli.output import Span, line
from whatloads.formats.reveal import revealed
from whatloads.formats.text import visible_line
from whatloads.wording import plural

_LONGEST_LINE = 2000
# GitHub obeys `::` at the start of a line and `##[` anywhere in it; Azure Pipelines obeys `##vso[`.
_OPENS_A_COMMAND = re.compile(r"^\s*(?=::)|##(?:vso)?(?=\[)", re.IGNORECASE)


def inert(text: str) -> str:
    """One line that neither a terminal nor a workflow takes for a command, with nothing hidden."""
    text = text.removesuffix("\r").replace("\t", "    ")
    if len(text) > _LONGEST_LINE:
        text = f"{text[:_LONGEST_LINE]}… ({plural(len(text) - _LONGEST_LINE, 'more character')})"
    return _OPENS_A_COMMAND.sub(r"\g<0>\\", visible_line(revealed(text)))


def say(*spans: Span) -> None:
    line(*(inert(span) if isinstance(span, str) else (inert(span[0]), span[1]) for span in spans))
