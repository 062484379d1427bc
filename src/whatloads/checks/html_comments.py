"""Finds the HTML comments that rendered Markdown leaves out. One in a code span or a fence is shown, so is skipped."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads.formats import markdown

_FRONT_MATTER = re.compile(r"---[ \t]*\n.*?\n---[ \t]*(?=\n|\Z)", re.DOTALL)
_OPENING, _CLOSING = "<!--", "-->"


class Comment(NamedTuple):
    line: int
    text: str
    """What stands between the opening and closing marks."""


def hidden_comments(text: str) -> Iterator[Comment]:
    if _OPENING not in text:
        return
    text = re.sub(r"\r\n?", "\n", text)
    if header := _FRONT_MATTER.match(text):
        text = "\n" * header[0].count("\n") + text[header.end() :]
    is_too_long = text.count("\n") > markdown.MOST_PARSED_LINES
    tokens = [] if is_too_long else markdown.block_parser().parse(text)
    if is_too_long or markdown.is_too_deep(tokens):
        yield from _comments_in(text, 1)  # Even a comment in code counts here, so that none is missed.
        return
    for token in tokens:
        if not token.map or _OPENING not in token.content:
            continue
        first_line = token.map[0] + 1
        if token.type == "html_block":
            yield from _comments_in(token.content, first_line)
        elif token.type == "inline":
            offset = 0
            for child in markdown.inline_tokens(token, {}):
                if child.type == "html_inline" and child.content.startswith(_OPENING):
                    offset = max(token.content.find(child.content, offset), offset)
                    yield from _comments_in(child.content, first_line + token.content.count("\n", 0, offset))


def _comments_in(markup: str, first_line: int) -> Iterator[Comment]:
    """A comment that is never closed hides all that follows it."""
    line = first_line
    previous_start = end = 0
    while (start := markup.find(_OPENING, end)) >= 0:
        line += markup.count("\n", previous_start, start)
        previous_start = start
        end = markup.find(_CLOSING, start + len(_OPENING))
        if end < 0:
            end = len(markup)
        yield Comment(line, markup[start + len(_OPENING) : end])
