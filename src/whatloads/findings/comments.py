"""The HTML comments that rendered Markdown leaves out. One in a code span or a fence is shown, so it is none."""

import re
from collections.abc import Iterator

from whatloads.formats import markdown

_FRONT_MATTER = re.compile(r"---[ \t]*\n.*?\n---[ \t]*(?=\n|\Z)", re.DOTALL)


def hidden_comments(text: str) -> Iterator[tuple[int, str]]:
    """Each comment's line, and what stands between its marks."""
    if "<!--" not in text:
        return
    text = re.sub(r"\r\n?", "\n", text)
    if header := _FRONT_MATTER.match(text):
        text = "\n" * header[0].count("\n") + text[header.end() :]
    is_too_long = text.count("\n") > markdown.MOST_PARSED_LINES
    tokens = [] if is_too_long else markdown.block_parser().parse(text)
    if is_too_long or markdown.is_too_deep(tokens):  # so that none is missed, even a comment in code counts
        yield from _comments_in(text, 1)
        return
    for token in tokens:
        if not token.map or "<!--" not in token.content:
            continue
        first = token.map[0] + 1
        if token.type == "html_block":
            yield from _comments_in(token.content, first)
        elif token.type == "inline":
            at = 0
            for child in markdown.inline_tokens(token, {}):
                if child.type == "html_inline" and child.content.startswith("<!--"):
                    at = max(token.content.find(child.content, at), at)
                    yield from _comments_in(child.content, first + token.content.count("\n", 0, at))


def _comments_in(markup: str, line: int) -> Iterator[tuple[int, str]]:
    """One that is never closed hides all that follows."""
    at = counted = 0
    while (start := markup.find("<!--", at)) >= 0:
        line, counted = line + markup.count("\n", counted, start), start
        at = end if (end := markup.find("-->", start + 4)) >= 0 else len(markup)
        yield line, markup[start + 4 : at]
