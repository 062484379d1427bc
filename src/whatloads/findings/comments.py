"""The HTML comments that rendered Markdown leaves out. One in a code span or a fence is shown, so it is none."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"---[ \t]*\n.*?\n---[ \t]*(?=\n|\Z)", re.DOTALL)


def hidden_comments(text: str) -> Iterator[tuple[int, str]]:
    """Each comment's line, and what stands between its marks."""
    if "<!--" not in text:
        return
    text = re.sub(r"\r\n?", "\n", text)
    if header := _FRONT_MATTER.match(text):
        text = "\n" * header[0].count("\n") + text[header.end() :]
    for token in _parser().parse(text):
        if not token.map or "<!--" not in token.content:
            continue
        first = token.map[0] + 1
        if token.type == "html_block":
            yield from _comments_in(token.content, first)
        elif token.type == "inline":
            at = 0
            for child in _parser().inline.parse(token.content, _parser(), {}, []):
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


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Inline parsing is the slow half, so it runs only on blocks that hold a comment.
    return MarkdownIt("commonmark").disable(["inline", "text_join"])
