"""Where a key's value lies in front matter, and how it is written. No YAML parser can say: much of it is not YAML."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

QUOTED = r"""(?:"(?:[^"\\]|\\[\s\S])*+"|'(?:[^']|'')*+')"""
_EOL = r"(?:\r\n?+|\n)"
_REST = rf"[ \t]*+(?:#[^\r\n]*+)?{_EOL}"
_LINE = re.compile(rf"([^\r\n]*+)({_EOL})")
_KEY = re.compile(r"""([ \t]*+)(?:"([^"\r\n]*+)"|'([^'\r\n]*+)'|([^\s#:'"\[{-][^\r\n:#]*+))[ \t]*+:""")
_INNER_KEY = re.compile(r"[ \t]*+[\w-]++:\s")
_PROPERTIES = re.compile(r"[ \t]*+(?:(?:&[\w-]++|!!\w++)(?=\s)[ \t]*+)*+")
_BLANK_LINES = re.compile(rf"(?:{_REST})*+")
_REST_OF_LINE = re.compile(_REST)
_INDENT = re.compile(r"[ \t]*+")
_DASH = re.compile(r"[ \t]*+-(?=\s)[ \t]*+")
_WHOLE_QUOTED = re.compile(rf"{QUOTED}(?={_REST})")
_BLOCK_SIGN = re.compile(rf"[|>][1-9+-]{{0,2}}{_REST}")
_FLOW_TOKEN = re.compile(rf"[ \t]++|{_EOL}|#[^\r\n]*+|{QUOTED}|[\[\]{{}},]|(?:[^\[\]{{}},\s]|[ \t]++(?=[^\s#,\]]))++")
_COMMENT = re.compile(r"(?:^|(?<![ \t])[ \t]++|(?<=\0))(?:#.*)?$")

Span = tuple[int, int]


class Shape(Enum):
    EMPTY = auto()
    STRING = auto()
    FLOW = auto()
    BLOCK = auto()


class Row(NamedTuple):
    """One line of a value. Its five parts, joined, are the line."""

    lead: str
    item: str
    """A list's item, if this line holds exactly one."""
    rest: str
    comment: str
    """With the blanks before it, or only those."""
    end: str

    @property
    def is_remark(self) -> bool:
        return not (self.lead + self.item + self.rest).strip()


class Entry(NamedTuple):
    start: int
    """Just after the colon."""
    end: int
    """After the end of the value's last line."""
    indent: str
    shape: Shape
    value: str
    """As written, from its first character."""
    items: tuple[str, ...]
    rows: tuple[Row, ...]
    """The first is the rest of the key's own line."""


class _Extent(NamedTuple):
    shape: Shape
    start: int
    end: int
    items: tuple[Span, ...] = ()
    literal: tuple[Span, ...] = ()
    """Where a `#` starts no comment."""


def margin(block: str) -> str:
    """The indentation of the top keys."""
    keys = (_KEY.match(line[1]) for line in _LINE.finditer(block))
    return min((key[1] for key in keys if key), key=len, default="")


def find(block: str, key: str) -> list[Entry]:
    """Each place where `key` is a top key of `block`, which is whole lines."""
    indent, found, at = margin(block), [], 0
    while line := _LINE.match(block, at):
        name = _KEY.match(block, at)
        at = line.end()
        if name and name[1] == indent:
            extent = _extent(block, name.end(), len(indent))
            at = _line_end(block, extent.end)
            if (name[2] or name[3] or name[4] or "").rstrip() == key:
                items = tuple(block[start:end] for start, end in extent.items)
                rows = tuple(_rows(block, name.end(), at, extent))
                found.append(Entry(name.end(), at, indent, extent.shape, block[extent.start : extent.end], items, rows))
    return found


def _extent(block: str, colon: int, indent: int) -> _Extent:
    start = _skip(_PROPERTIES, block, colon)
    is_below = _REST_OF_LINE.match(block, start) is not None
    if is_below:
        line = _skip(_BLANK_LINES, block, start)
        if _DASH.match(block, line):
            return _block_list(block, line, indent)
        if _skip(_INDENT, block, line) - line <= indent:
            return _Extent(Shape.EMPTY, start, start)
        start = _skip(_INDENT, block, line)
    if quoted := _WHOLE_QUOTED.match(block, start):
        return _Extent(Shape.STRING, start, quoted.end(), literal=(quoted.span(),))
    if block[start] in "[{" and (flow := _flow(block, start, indent)):
        return flow
    if sign := _BLOCK_SIGN.match(block, start):
        return _block_scalar(block, start, sign.end(), indent)
    end = _line_end(block, start)
    is_map = is_below and _INNER_KEY.match(block, start)
    for line, _ in _lines_below(block, end, indent):
        if not is_map and _INNER_KEY.match(block, line):
            break  # another key, indented by mistake
        end = _line_end(block, line)
    return _Extent(Shape.STRING, start, start + len(block[start:end].rstrip("\r\n")))


def _lines_below(block: str, at: int, indent: int) -> Iterator[tuple[int, int]]:
    """The start and depth of each further line of a value, less blank lines and comments."""
    while (at := _skip(_BLANK_LINES, block, at)) < len(block):
        depth = _skip(_INDENT, block, at) - at
        if depth <= indent and not _DASH.match(block, at):
            return
        yield at, depth
        at = _line_end(block, at)


def _block_list(block: str, start: int, indent: int) -> _Extent:
    items: list[Span] = []
    literal: list[Span] = []
    end, first_depth = start, _skip(_INDENT, block, start) - start
    for line, depth in _lines_below(block, start, indent):
        if line < end:
            continue
        if not (dash := _DASH.match(block, line)) and depth <= first_depth and _INNER_KEY.match(block, line):
            break
        at = dash.end() if dash else line + depth
        if quoted := _WHOLE_QUOTED.match(block, at):
            end = quoted.end()
            literal.append(quoted.span())
        else:
            end = at + _comment_start(block[at : _line_end(block, at)].rstrip("\r\n"))
        items.append((at if dash else items.pop()[0], end))
    return _Extent(Shape.BLOCK, start, end, tuple(items), tuple(literal))


def _block_scalar(block: str, start: int, first_line: int, indent: int) -> _Extent:
    end, least = start + 1, 0
    for line in _LINE.finditer(block, first_line):
        if text := line[1].lstrip(" \t"):
            depth = len(line[1]) - len(text)
            least = least or depth
            if depth <= indent or (depth < least and text.startswith("#")):
                break
            end = line.end(1)
    return _Extent(Shape.STRING, start, end, literal=((first_line, end),))


def _flow(block: str, start: int, indent: int) -> _Extent | None:
    """None for what only starts like a list or a map, such as `[ab]*.c`."""
    items: list[Span] = []
    literal: list[Span] = []
    at, depth, in_item = start, 0, False
    while token := _FLOW_TOKEN.match(block, at):
        at, sign = token.end(), token[0][0]
        if sign in "\r\n" and _INNER_KEY.match(block, at) and _skip(_INDENT, block, at) - at <= indent:
            return None
        if sign in " \t\r\n#":
            continue
        depth += (sign in "[{") - (sign in "]}")
        if depth == 0:
            shape = Shape.FLOW if block[start] == "[" else Shape.STRING
            return _Extent(shape, start, at, tuple(items), tuple(literal)) if _REST_OF_LINE.match(block, at) else None
        if sign in "'\"":
            literal.append(token.span())
        if token.start() == start or (sign == "," and depth == 1):
            in_item = False
        else:
            items.append((items.pop()[0] if in_item else token.start(), at))
            in_item = True
    return None


def _rows(block: str, start: int, end: int, extent: _Extent) -> Iterator[Row]:
    masked = list(block)
    for first, last in extent.literal:
        masked[first:last] = "\0" * (last - first)
    items = list(reversed(extent.items))
    for line in _LINE.finditer(block, start, end):
        first, last = line.span(1)
        cut = first + _comment_start("".join(masked[first:last]))
        here = []
        while items and items[-1][0] <= last:
            here.append(items.pop())
        left, right = here[0] if len(here) == 1 and here[0][1] <= cut else (cut, cut)
        yield Row(block[first:left], block[left:right], block[right:cut], block[cut:last], line[2])


def _comment_start(line: str) -> int:
    found = _COMMENT.search(line)
    return found.start() if found else len(line)


def _skip(pattern: re.Pattern[str], block: str, at: int) -> int:
    found = pattern.match(block, at)
    return found.end() if found else at


def _line_end(block: str, at: int) -> int:
    return _skip(_LINE, block, at)
