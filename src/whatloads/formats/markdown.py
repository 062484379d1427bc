"""What agents take from Markdown: Claude Code's comments and `@` imports, and VS Code's links."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from whatloads.formats.text import without_spans

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MOST_PARSED_LINES = 20_000
MOST_PARSED_INLINE = 50_000
"""Past these, in lines and in characters of blocks that hold an `@`, a plain scan stands in for the slow parser."""

_CODE_SPAN = re.compile(r"`[^`]*+`")
_AT_PATH = re.compile(r"(?:^|(?<=\s))@((?:[^\s\\]|\\ )+)")
_MAY_IMPORT = re.compile(r"(?<![A-Za-z0-9])@[\w./~-]")
_PATH_START = re.compile(r"[A-Za-z0-9._-]|~/|/.")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_LINK = re.compile(
    r"`[^`]+`|(?P<image>!?)\[(?>.{0,500}?\]\()(?P<link>[^)]{1,500}+)\)|(?i:#file:)(?P<file>[^\s#]+)",
)


class Reference(NamedTuple):
    path: str
    line: int


def claude_text(text: str, first_line: int) -> tuple[str, tuple[Reference, ...]]:
    """The text without its top-level comments, and its imports in order."""
    if "<!--" not in text and not ("@" in text and _MAY_IMPORT.search(text)):
        return text, ()
    unix = re.sub(r"\r\n?", "\n", text)
    rest = "".join(unix.split("\n", MOST_PARSED_LINES)[MOST_PARSED_LINES:])
    parsed = unix[: len(unix) - len(rest)]
    definitions: dict[str, Any] = {}
    tokens = _parser().parse(parsed, definitions)
    imports: dict[str, Reference] = {}
    for word, offset in chain(_parsed_words(tokens, definitions), _plain_words(rest, MOST_PARSED_LINES)):
        if path := _import_path(word):
            imports.setdefault(path, Reference(path, first_line + offset))
    return _without_comments(parsed, tokens) + rest if "<!--" in text else text, tuple(imports.values())


def vscode_links(body: str, first_line: int) -> Iterator[Reference]:
    """`[text](path)` and `#file:path`, outside images, code spans and fences."""
    for number, line in _outside_fences(body, first_line):
        if "](" in line or "#file:" in line.lower():
            for match in _LINK.finditer(line):
                if not match["image"] and (path := match["link"] or match["file"]):
                    yield Reference(path, number)


def _outside_fences(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    fence = ""
    for number, line in enumerate(text.split("\n"), first_line):
        marks = _FENCE.match(line)
        if fence:
            if marks and marks[1].startswith(fence) and not marks[2].strip():
                fence = ""
        elif marks:
            fence = marks[1]
        else:
            yield number, line


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Inline parsing is the slow half, so it runs only on blocks that hold an `@`. Entities stay as written.
    return MarkdownIt("commonmark").disable(["inline", "text_join", "entity"])


def _parsed_words(tokens: "list[Token]", definitions: dict[str, Any]) -> Iterator[tuple[str, int]]:
    """What follows each `@` in running text, and how many lines stand above it."""
    enclosing: list[str] = []
    room = MOST_PARSED_INLINE
    for token in tokens:
        if token.nesting > 0:
            enclosing.append(token.tag)
        elif token.nesting < 0:
            enclosing.pop()
        if "@" not in token.content or not (_is_comment(token) or token.type == "inline"):
            continue
        above = (token.map or [0])[0]
        if len(token.content) > room:
            yield from _plain_words(without_spans(token.content, "<!--", "-->"), above)
            continue
        room -= len(token.content)
        for run in _runs_of_text(token, definitions, is_item=enclosing[-2:] == ["li", "p"]):
            for match in _AT_PATH.finditer(run):
                yield match[1], above + token.content.partition(match[0])[0].count("\n")


def _plain_words(text: str, above: int) -> Iterator[tuple[str, int]]:
    for number, line in _outside_fences(text, above):
        for word in _AT_PATH.findall(_CODE_SPAN.sub(" ", line)) if "@" in line else ():
            yield word, number


def _runs_of_text(token: "Token", definitions: dict[str, Any], *, is_item: bool) -> Iterator[str]:
    if _is_comment(token):
        yield without_spans(token.content, "<!--", "-->")
        return
    if is_item:  # a list item's raw text is scanned too
        yield token.content
    children: list[Token] = []
    _parser().inline.parse(token.content, _parser(), definitions, children)
    for is_text, run in groupby(children, _is_plain_text):
        if is_text:
            yield "".join(child.content for child in run)


def _is_plain_text(token: "Token") -> bool:
    # A backslash that escapes nothing, as before a space, comes as a token of its own.
    return token.type == "text" or (token.type == "text_special" and token.content == token.markup)


def _import_path(word: str) -> str | None:
    path = word.partition("#")[0].replace("\\ ", " ")
    bare = path.rstrip(".,;:!?)]}")
    path = bare if bare.lower().endswith(".md") else path
    return path if _PATH_START.match(path) else None


def _is_comment(token: "Token") -> bool:
    return token.type == "html_block" and token.content.lstrip().startswith("<!--") and "-->" in token.content


def _without_comments(text: str, tokens: "list[Token]") -> str:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    for token in reversed(tokens):
        if token.level == 0 and token.map and _is_comment(token):
            first, last = token.map
            while last < len(lines) and lines[last] == "\n":
                last += 1
            rest = without_spans("".join(lines[first:last]), "<!--", "-->")
            lines[first:last] = [rest] if rest.strip() else []
    return "".join(lines)
