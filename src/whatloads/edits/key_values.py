"""This module finds where a key's value lies in front matter, and how it is written.

A YAML parser cannot do this, because much front matter that agents accept is not YAML. Throughout the module, `block`
is the text between the two `---` lines, and positions are offsets into it.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

QUOTED = r"""(?:"(?:[^"\\]|\\[\s\S])*+"|'(?:[^']|'')*+')"""
_LINE_END = r"(?:\r\n?+|\n)"
_BLANK_REST = rf"[ \t]*+(?:#[^\r\n]*+)?{_LINE_END}"
"""This matches the rest of a line if that holds nothing but spaces and a comment."""
_LINE = re.compile(rf"([^\r\n]*+)({_LINE_END})")
_KEY = re.compile(
    r"""(?P<indent>[ \t]*+)"""
    r"""(?:"(?P<double>[^"\r\n]*+)"|'(?P<single>[^'\r\n]*+)'|(?P<bare>[^\s#:'"\[{-][^\r\n:#]*+))[ \t]*+:"""
)
_SIMPLE_KEY = re.compile(r"[ \t]*+[\w-]++:\s")
_ANCHORS_AND_TAGS = re.compile(r"[ \t]*+(?:(?:&[\w-]++|!!\w++)(?=\s)[ \t]*+)*+")
_BLANK_LINES = re.compile(rf"(?:{_BLANK_REST})*+")
_ENDS_HERE = re.compile(_BLANK_REST)
_INDENT = re.compile(r"[ \t]*+")
_DASH = re.compile(r"[ \t]*+-(?=\s)[ \t]*+")
_QUOTED_TO_LINE_END = re.compile(rf"{QUOTED}(?={_BLANK_REST})")
_BLOCK_SCALAR_HEADER = re.compile(rf"[|>][1-9+-]{{0,2}}{_BLANK_REST}")
_FLOW_TOKEN = re.compile(
    rf"[ \t]++|{_LINE_END}|#[^\r\n]*+|{QUOTED}|[\[\]{{}},]|(?:[^\[\]{{}},\s]|[ \t]++(?=[^\s#,\]]))++"
)
_MASK = "\0"
"""This replaces quoted text while comments are looked for."""
_COMMENT = re.compile(rf"(?:^|(?<![ \t])[ \t]++|(?<={_MASK}))(?:#.*)?$")


class ValueStyle(Enum):
    EMPTY = auto()
    STRING = auto()
    """This is any value other than a list."""
    FLOW_LIST = auto()
    """The list is written as `[a, b]`."""
    BLOCK_LIST = auto()
    """Each item has a line that starts with a dash."""


class ValueLine(NamedTuple):
    """One line of a value. Joining the five parts gives the line."""

    before: str = ""
    item: str = ""
    """This is set if the line holds exactly one item of a list. Otherwise all of the text is in `before`."""
    after: str = ""
    comment: str = ""
    """This includes the spaces before the comment. If there is no comment, it holds the trailing spaces."""
    end: str = ""

    @property
    def without_comment(self) -> str:
        return self.before + self.item + self.after

    @property
    def is_blank_or_comment(self) -> bool:
        return not self.without_comment.strip()


class KeyValue(NamedTuple):
    """The value of one key, as it is written."""

    start: int
    """This lies just after the colon."""
    end: int
    """This lies after the line end of the value's last line."""
    key_indent: str
    style: ValueStyle
    text: str
    items: tuple[str, ...]
    lines: tuple[ValueLine, ...]
    """The first is the rest of the key's own line."""


class _Span(NamedTuple):
    start: int
    end: int


class _Extent(NamedTuple):
    """The positions of a value and of its parts."""

    style: ValueStyle
    start: int
    end: int
    items: tuple[_Span, ...] = ()
    quoted: tuple[_Span, ...] = ()
    """A `#` in these spans does not start a comment."""


def top_indent(block: str) -> str:
    """Return the indentation of the top-level keys."""
    keys = (_KEY.match(line[1]) for line in _LINE.finditer(block))
    return min((key["indent"] for key in keys if key), key=len, default="")


def find(block: str, key: str) -> list[KeyValue]:
    """Return the value of each occurrence of a top-level key."""
    indent = top_indent(block)
    values = []
    position = 0
    while line := _LINE.match(block, position):
        match = _KEY.match(block, position)
        position = line.end()
        if not match or match["indent"] != indent:
            continue
        # The values of other keys are skipped whole, because their lines may look like keys.
        extent = _value_extent(block, match.end(), len(indent))
        position = _line_end(block, extent.end)
        name = match["double"] or match["single"] or match["bare"] or ""
        if name.rstrip() == key:
            value = KeyValue(
                start=match.end(),
                end=position,
                key_indent=indent,
                style=extent.style,
                text=block[extent.start : extent.end],
                items=tuple(block[start:end] for start, end in extent.items),
                lines=tuple(_split_lines(block, match.end(), position, extent)),
            )
            values.append(value)
    return values


def _value_extent(block: str, after_colon: int, key_indent: int) -> _Extent:
    start = _skip(_ANCHORS_AND_TAGS, block, after_colon)
    starts_below_key = _ENDS_HERE.match(block, start) is not None
    if starts_below_key:
        first_line = _skip(_BLANK_LINES, block, start)
        if _DASH.match(block, first_line):
            return _block_list(block, first_line, key_indent)
        if _indent_at(block, first_line) <= key_indent:
            return _Extent(ValueStyle.EMPTY, start, start)
        start = _skip(_INDENT, block, first_line)
    if quoted := _QUOTED_TO_LINE_END.match(block, start):
        return _Extent(ValueStyle.STRING, start, quoted.end(), quoted=(_Span(*quoted.span()),))
    if block[start] in "[{" and (flow := _flow_collection(block, start, key_indent)):
        return flow
    if header := _BLOCK_SCALAR_HEADER.match(block, start):
        return _block_scalar(block, start, header.end(), key_indent)
    end = _line_end(block, start)
    is_mapping = starts_below_key and _SIMPLE_KEY.match(block, start) is not None
    for line in _continuation_lines(block, end, key_indent):
        if not is_mapping and _SIMPLE_KEY.match(block, line):
            break  # This is another key, which was indented by mistake.
        end = _line_end(block, line)
    return _Extent(ValueStyle.STRING, start, start + len(block[start:end].rstrip("\r\n")))


def _continuation_lines(block: str, start: int, key_indent: int) -> Iterator[int]:
    """Yield the start of each line that still belongs to the value, skipping blank lines and comments."""
    line = _skip(_BLANK_LINES, block, start)
    while line < len(block) and (_indent_at(block, line) > key_indent or _DASH.match(block, line)):
        yield line
        line = _skip(_BLANK_LINES, block, _line_end(block, line))


def _block_list(block: str, start: int, key_indent: int) -> _Extent:
    items: list[_Span] = []
    quoted_spans: list[_Span] = []
    end = start
    list_indent = _indent_at(block, start)
    for line in _continuation_lines(block, start, key_indent):
        if line < end:
            continue  # The line lies inside a quoted item.
        dash = _DASH.match(block, line)
        if not dash and _indent_at(block, line) <= list_indent and _SIMPLE_KEY.match(block, line):
            break
        text_start = dash.end() if dash else _skip(_INDENT, block, line)
        if quoted := _QUOTED_TO_LINE_END.match(block, text_start):
            end = quoted.end()
            quoted_spans.append(_Span(text_start, end))
        else:
            end = text_start + _comment_start(block[text_start : _line_end(block, text_start)].rstrip("\r\n"))
        if dash:
            items.append(_Span(text_start, end))
        else:
            items[-1] = items[-1]._replace(end=end)
    return _Extent(ValueStyle.BLOCK_LIST, start, end, tuple(items), tuple(quoted_spans))


def _block_scalar(block: str, start: int, first_line: int, key_indent: int) -> _Extent:
    """Find the end of a string that starts with `|` or `>`."""
    end = start + 1
    text_indent = 0
    for line in _LINE.finditer(block, first_line):
        if text := line[1].lstrip(" \t"):
            indent = len(line[1]) - len(text)
            text_indent = text_indent or indent
            if indent <= key_indent or (indent < text_indent and text.startswith("#")):
                break
            end = line.end(1)
    return _Extent(ValueStyle.STRING, start, end, quoted=(_Span(first_line, end),))


def _flow_collection(block: str, start: int, key_indent: int) -> _Extent | None:
    """Find the end of `[...]` or `{...}`. Return None for text that only starts like one, such as `[ab]*.c`."""
    items: list[_Span] = []
    quoted_spans: list[_Span] = []
    position = start
    depth = 0
    is_inside_item = False
    while token := _FLOW_TOKEN.match(block, position):
        position, first_char = token.end(), token[0][0]
        if first_char in "\r\n" and _SIMPLE_KEY.match(block, position) and _indent_at(block, position) <= key_indent:
            return None
        if first_char in " \t\r\n#":
            continue
        if first_char in "[{":
            depth += 1
        elif first_char in "]}":
            depth -= 1
        if depth == 0:
            if not _ENDS_HERE.match(block, position):
                return None
            style = ValueStyle.FLOW_LIST if block[start] == "[" else ValueStyle.STRING
            return _Extent(style, start, position, tuple(items), tuple(quoted_spans))
        if first_char in "'\"":
            quoted_spans.append(_Span(*token.span()))
        if token.start() == start or (first_char == "," and depth == 1):
            is_inside_item = False
        elif is_inside_item:
            items[-1] = items[-1]._replace(end=position)
        else:
            items.append(_Span(*token.span()))
            is_inside_item = True
    return None


def _split_lines(block: str, start: int, end: int, extent: _Extent) -> Iterator[ValueLine]:
    masked = list(block)
    for span in extent.quoted:
        masked[span.start : span.end] = _MASK * (span.end - span.start)
    remaining_items = list(reversed(extent.items))
    for line in _LINE.finditer(block, start, end):
        line_start, line_end = line.span(1)
        comment_start = line_start + _comment_start("".join(masked[line_start:line_end]))
        items = []
        while remaining_items and remaining_items[-1].start <= line_end:
            items.append(remaining_items.pop())
        has_one_whole_item = len(items) == 1 and items[0].end <= comment_start
        item = items[0] if has_one_whole_item else _Span(comment_start, comment_start)
        yield ValueLine(
            before=block[line_start : item.start],
            item=block[item.start : item.end],
            after=block[item.end : comment_start],
            comment=block[comment_start:line_end],
            end=line[2],
        )


def _comment_start(line: str) -> int:
    comment = _COMMENT.search(line)
    return comment.start() if comment else len(line)


def _skip(pattern: re.Pattern[str], block: str, position: int) -> int:
    match = pattern.match(block, position)
    return match.end() if match else position


def _indent_at(block: str, line_start: int) -> int:
    return _skip(_INDENT, block, line_start) - line_start


def _line_end(block: str, position: int) -> int:
    return _skip(_LINE, block, position)
