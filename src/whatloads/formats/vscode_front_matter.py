"""Reads front matter as VS Code does. It is like YAML, but every value is text and nothing is rejected."""

import re
import textwrap

from whatloads.formats.front_matter import (
    DEEPEST_NESTING,
    LARGEST_HEADER,
    NO_HEADER,
    TOO_DEEP,
    TOO_LONG,
    Header,
    OverLimit,
    ParseError,
    Value,
)

_END_OF_TEXT = -1
_FENCE = r"---[^\S\r\n]*+(?:\r\n?|\n|\Z)"
_HEADER = re.compile(rf"{_FENCE}(.*?)(?:(?<=[\r\n]){_FENCE}|\Z)", re.DOTALL)
_QUOTED = r"""\"(?:[^"\\]|\\.)*+"?|'(?:[^']|'')*+'?"""
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:#[^\n]*)?(?:\n|\Z))*+")
_BARE_KEY = r"(?:(?!:\s)[^ \t\n]|[ \t]++(?!#|:\s))++"
_KEY = re.compile(rf"([ \t]*+)((?:{_QUOTED})|(?![\[{{\"']|-\s){_BARE_KEY})[ \t]*+:(?=\s)[ \t]*", re.DOTALL)
_DASH = re.compile(r"([ \t]*+)-(?=\s)[ \t]*")
_INDENT = re.compile(r"[ \t]*")
_BLOCK_SIGN = re.compile(r"([|>])([1-9+-]*)[ \t]*(?:#[^\n]*)?\n")
_LINE_END = re.compile(r"[ \t]*(?:#[^\n]*)?\n")
_PLAIN = re.compile(r"(?:(?![ \t]#)[^\n])*")
_CONTINUATION = re.compile(r"((?:[ \t]*+\n)++)([ \t]*+)(?![#\[{]|\Z)")
_FLOW_TOKEN = re.compile(rf"\s+|#[^\n]*|{_QUOTED}|[\[\]{{}},]|(?:(?![ \t]#)[^\[\]{{}},\n])+", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|\n[ \t]*|(.))")
_ESCAPED = dict(zip('ntr0abevf_ "/\\', '\n\t\r\0\a\b\x1b\v\f\xa0 "/\\', strict=True))


def split(text: str) -> tuple[Header, str]:
    """Return the front matter and the body. Front matter that is never closed runs to the end of the file."""
    match = _HEADER.match(text)
    if not match:
        return NO_HEADER, text
    reader = _Reader(re.sub(r"\r\n?", "\n", match[1][:LARGEST_HEADER]) + "\n")
    lines: dict[str, int] = {}
    values = reader.mapping(reader.next_indent(), depth=0, lines=lines)
    error: ParseError | None = None
    if len(match[1]) > LARGEST_HEADER:
        error = OverLimit(2, TOO_LONG)
    elif reader.is_too_deep:
        error = OverLimit(2, TOO_DEEP)
    elif reader.next_indent() != _END_OF_TEXT:
        error = ParseError(reader.line, "leftover text, so every later key is lost")
    return Header(values, lines, error), text[match.end() :]


class _Reader:
    """Reads keys and values from the top, and stops at the first text that is neither a key nor an item."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self.is_too_deep = False
        self._line = 2
        self._line_counted_to = 0

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._line_counted_to, self._position)
        self._line_counted_to = self._position
        return self._line

    def next_indent(self) -> int:
        """Skip blank lines and comments, and return the indentation that follows. It is 0 in the middle of a line."""
        self._take(_BLANK_LINES)
        if self._position >= len(self._text):
            return _END_OF_TEXT
        return len(self._peek(_INDENT)) if self._text[self._position - 1] == "\n" else 0

    def mapping(self, indent: int, depth: int, lines: dict[str, int] | None = None) -> dict[str, Value]:
        """Read keys and their values, and record the line of each key in `lines`. The first of two keys wins."""
        values: dict[str, Value] = {}
        while self.next_indent() >= max(indent, 0) and (match := self._take(_KEY)):
            key = _unquote(match[2])
            if lines is not None and key not in lines:
                lines[key] = self.line
            values.setdefault(key, self._value(indent, depth, may_list=True))
        return values

    def _items(self, indent: int, depth: int) -> list[Value]:
        items: list[Value] = []
        while self.next_indent() >= indent and (dash := self._take(_DASH)):
            if first := self._take(_KEY):
                inner = len(dash[0])
                items.append({_unquote(first[2]): self._value(inner, depth)} | self.mapping(inner, depth))
            else:
                items.append(self._value(indent, depth))
        return items

    def _value(self, indent: int, depth: int, *, may_list: bool = False) -> Value:
        if depth >= DEEPEST_NESTING:
            self.is_too_deep = True
            return ""
        if self._take(_LINE_END):
            inner = self.next_indent()
            if self._peek(_DASH) and (inner > indent or (may_list and inner == indent)):
                return self._items(inner, depth + 1)
            if inner <= indent:
                return ""
            if self._peek(_KEY):
                return self.mapping(inner, depth + 1)
            self._take(_INDENT)
        if may_list and self._peek(_DASH):
            return self._items(0, depth + 1)
        if self._text.startswith(("[", "{"), self._position):
            return self._flow()
        if self._text.startswith(("'", '"'), self._position):
            return _unquote(self._token())
        if sign := self._take(_BLOCK_SIGN):
            return self._block(indent, folded=sign[1] == ">", stripped="-" in sign[2])
        return self._plain(indent)

    def _plain(self, indent: int) -> str:
        """Read an unquoted value, which continues on lines that are indented further and hold no key."""
        value = self._rest_of_line()
        while gap := _CONTINUATION.match(self._text, self._position):
            if len(gap[2]) <= indent or _KEY.match(self._text, gap.end()):
                break
            self._position = gap.end()
            line = _unquote(self._token()) if self._text[self._position] in "'\"" else self._rest_of_line()
            value += ("\n" * (gap[1].count("\n") - 1) or " ") + line
        return value

    def _block(self, indent: int, *, folded: bool, stripped: bool) -> str:
        lines = self._take(re.compile(rf"(?: *\n| {{{indent + 1},}}[^\n]*\n)*+"))
        text = textwrap.dedent(lines[0] if lines else "").rstrip("\n")
        if folded:
            text = re.sub(r"(?m)^(\S.*)\n(\n*)(?=\S)", lambda match: match[1] + (match[2] or " "), text)
        return text if stripped or not text else text + "\n"

    def _flow(self) -> Value:
        """Read a value in brackets or braces. A list keeps its own plain items, and everything else is skipped."""
        is_list = self._token() == "["
        items: list[Value] = []
        depth = 1
        while depth and self._position < len(self._text):
            token = self._token().strip()
            if token in ("[", "{"):
                depth += 1
            elif token in ("]", "}"):
                depth -= 1
            if depth == 1 and token and token[0] not in "]},#":
                items.append(_unquote(token))
        return items if is_list else {}

    def _rest_of_line(self) -> str:
        text = self._peek(_PLAIN)
        self._position += len(text)
        return text.strip(" \t")

    def _token(self) -> str:
        token = self._peek(_FLOW_TOKEN)
        self._position += len(token)
        return token

    def _peek(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._position)
        return match[0] if match else ""

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._position):
            self._position = match.end()
        return match


def _unquote(text: str) -> str:
    quote = text[0]
    if quote not in "'\"":
        return text
    inner = re.sub(r"(?<![\\ \t])[ \t]*+\n(\s*)", _folded, text[1:].removesuffix(quote))
    return inner.replace("''", "'") if quote == "'" else _ESCAPE.sub(_unescaped, inner)


def _folded(match: re.Match[str]) -> str:
    return "\n" * match[1].count("\n") or " "


def _unescaped(match: re.Match[str]) -> str:
    if code := match[1] or match[2]:
        return chr(int(code, 16))
    return _ESCAPED.get(match[3], match[0]) if match[3] else ""
