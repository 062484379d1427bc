"""Finds what agents take from Markdown: Claude Code's comments and `@` imports, and VS Code's links."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from whatloads.formats.text import without_spans

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MOST_PARSED_LINES = 100_000
MOST_PARSED_INLINE = 500_000
"""This limit counts the characters of the blocks that may hold an import."""
DEEPEST_BLOCK = 40
"""A quote adds one level, and a list adds two."""
_TOO_LONG = f"it has more than the {MOST_PARSED_LINES:,} lines of Markdown that whatloads parses"
_TOO_MANY_MENTIONS = (
    f"its paragraphs with an @ have more than the {MOST_PARSED_INLINE:,} characters that whatloads parses"
)
_TOO_DEEP = f"its lists and quotes are nested deeper than the {DEEPEST_BLOCK} levels that whatloads parses"

_CONTAINERS = ("blockquote_open", "list_item_open")
_AT_PATH = re.compile(r"(?:^|(?<=\s))@((?:[^\s\\]|\\ )+)")
_AT_SIGN = re.compile(r"(?<![A-Za-z0-9])@[\w./~\"'\u2018\u201c-][^\s@]*")
_LONGEST_PATH = 300
_PATH_START = re.compile(r"[A-Za-z0-9._-]|~/|/.")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_LINK_START = re.compile(r"`[^`]+`|(?P<bracket>!?\[)|(?i:#file:)(?P<file>[^\s#]+)")


class Reference(NamedTuple):
    path: str
    line: int


class AtSign(NamedTuple):
    """An `@` in running text that may be meant as an import, whether or not it is one."""

    before: str
    """The character in front of it. It is empty at the start of a run of text, and for white space."""
    after: str
    """The text that follows it on its line."""
    line: int

    @property
    def imported_path(self) -> str | None:
        """The path that Claude Code takes from it."""
        match = None if self.before else _AT_PATH.match(f"@{self.after}")
        return _import_path(match[1]) if match else None


class ClaudeText(NamedTuple):
    text: str
    """The text without its top-level comments."""
    imports: tuple[Reference, ...]
    limit: str | None = None
    """The limit of whatloads that kept a part of the text from being parsed."""
    at_signs: tuple[AtSign, ...] = ()


def claude_text(text: str, first_line: int) -> ClaudeText:
    """Strip the comments that Claude Code strips, and find its imports in order."""
    if "<!--" not in text and not ("@" in text and _AT_SIGN.search(text)):
        return ClaudeText(text, ())
    with_lf = re.sub(r"\r\n?", "\n", text)
    rest = "".join(with_lf.split("\n", MOST_PARSED_LINES)[MOST_PARSED_LINES:])
    parsed = with_lf[: len(with_lf) - len(rest)]
    definitions: dict[str, Any] = {}
    tokens = block_parser().parse(parsed, definitions)
    limit = None
    if rest:
        limit = _TOO_LONG
    elif is_too_deep(tokens):
        limit = _TOO_DEEP
    imports: dict[str, Reference] = {}
    at_signs: list[AtSign] = []
    room = MOST_PARSED_INLINE
    for block, is_item in _blocks_with_mentions(tokens):
        room -= len(block.content)
        if room < 0:
            limit = limit or _TOO_MANY_MENTIONS
            break
        runs = list(_runs_of_text(block, definitions))
        # Claude Code scans the raw text of a list item too.
        scanned = [block.content, *runs] if is_item and not _is_comment(block) else runs
        for match, offset in _matches(_AT_PATH, block, scanned):
            if path := _import_path(match[1]):
                imports.setdefault(path, Reference(path, first_line + offset))
        at_signs += [_at_sign(match, first_line + offset) for match, offset in _matches(_AT_SIGN, block, runs)]
    if "<!--" in text:
        text = _without_comments(parsed, tokens) + rest
    return ClaudeText(text, tuple(imports.values()), limit, tuple(at_signs))


def vscode_links(body: str, first_line: int) -> Iterator[Reference]:
    """Yield each `[text](path)` and `#file:path` outside images, code spans and fences."""
    for number, line in _outside_fences(body, first_line):
        if "](" in line or "#file:" in line.lower():
            yield from (Reference(path, number) for path in _links_in(line))


def _links_in(line: str) -> Iterator[str]:
    """Find the links in one pass. A regular expression would search on from each `[` that opens none."""
    position = 0
    target_start = target_end = -1
    while match := _LINK_START.search(line, position):
        position = match.end()
        if match["file"]:
            yield match["file"]
        elif match["bracket"]:
            if target_start < position + len("]("):
                target_start = _index(line, "](", position) + len("](")
                target_end = _index(line, ")", target_start)
            if target_start < target_end < len(line):
                position = target_end + 1
                if match["bracket"] == "[":
                    yield line[target_start:target_end]


def _index(line: str, wanted: str, start: int) -> int:
    """Like `str.find`, but return the length of the line if it does not hold `wanted`."""
    index = line.find(wanted, start)
    return index if index >= 0 else len(line)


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
def block_parser() -> "MarkdownIt":
    """Return a parser of blocks alone. Inline parsing is the slow half, so callers run it only where they need it."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": DEEPEST_BLOCK}).disable(["inline", "text_join"])


def is_too_deep(tokens: "list[Token]") -> bool:
    """Whether the block parser has skipped text, which it does silently below its deepest level."""
    return any(token.level + 1 >= DEEPEST_BLOCK and token.type in _CONTAINERS for token in tokens)


def inline_tokens(block: "Token", definitions: dict[str, Any]) -> "list[Token]":
    """Parse the text of one block. Entities stay as they are written."""
    children: list[Token] = []
    _inline_parser().inline.parse(block.content, _inline_parser(), definitions, children)
    return children


@cache
def _inline_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable("entity")


def _blocks_with_mentions(tokens: "list[Token]") -> "Iterator[tuple[Token, bool]]":
    """Yield the blocks in which an `@` may be an import, each with whether it is the text of a list item."""
    enclosing: list[str] = []
    for token in tokens:
        if token.nesting > 0:
            enclosing.append(token.tag)
        elif token.nesting < 0:
            enclosing.pop()
        if "@" in token.content and (_is_comment(token) or token.type == "inline"):
            yield token, enclosing[-2:] == ["li", "p"]


def _matches(pattern: re.Pattern[str], block: "Token", runs: list[str]) -> Iterator[tuple[re.Match[str], int]]:
    """Yield each match in a block's runs of text, and how many lines stand above it."""
    lines_above = block.map[0] if block.map else 0
    line_ends = [match.start() for match in re.finditer("\n", block.content)]
    position = 0
    for run in runs:
        for match in pattern.finditer(run):
            position = max(block.content.find(match[0], position), position)
            yield match, lines_above + bisect_left(line_ends, position)


def _at_sign(match: re.Match[str], line: int) -> AtSign:
    run, start = match.string, match.start()
    before = run[start - 1].strip() if start else ""
    return AtSign(before, run[start + 1 : start + 1 + _LONGEST_PATH].partition("\n")[0], line)


def _runs_of_text(token: "Token", definitions: dict[str, Any]) -> Iterator[str]:
    if _is_comment(token):
        yield without_spans(token.content, "<!--", "-->")
        return
    for is_text, run in groupby(inline_tokens(token, definitions), _is_plain_text):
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
