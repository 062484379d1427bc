"""Front matter as VS Code reads it: like YAML, but every value is text and nothing is rejected."""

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
    """The header and the body. An unclosed header runs to the end of the file."""
    match = _HEADER.match(text)
    if not match:
        return NO_HEADER, text
    reader = _Reader(re.sub(r"\r\n?", "\n", match[1][:LARGEST_HEADER]) + "\n")
    lines: dict[str, int] = {}
    values = reader.mapping(reader.next_indent(), 0, lines)
    lost = None if reader.next_indent() < 0 else ParseError(reader.line, "leftover text, so every later key is lost")
    if len(match[1]) > LARGEST_HEADER:
        lost = OverLimit(2, TOO_LONG)
    elif reader.is_too_deep:
        lost = OverLimit(2, TOO_DEEP)
    return Header(values, lines, lost), text[match.end() :]


class _Reader:
    """Stops for good at the first text that is neither a key nor an item."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self.is_too_deep = False
        self._counted, self._line = 0, 2

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def next_indent(self) -> int:
        """Skips blank lines and comments. -1 at the end; 0 in the middle of a line."""
        self._take(_BLANK_LINES)
        if self._at >= len(self._text):
            return -1
        return len(self._peek(_INDENT)) if self._text[self._at - 1] == "\n" else 0

    def mapping(self, indent: int, depth: int, lines: dict[str, int] | None = None) -> dict[str, Value]:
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
        if self._text.startswith(("[", "{"), self._at):
            return self._flow()
        if self._text.startswith(("'", '"'), self._at):
            return _unquote(self._token())
        if sign := self._take(_BLOCK_SIGN):
            return self._block(indent, folded=sign[1] == ">", stripped="-" in sign[2])
        return self._plain(indent)

    def _plain(self, indent: int) -> str:
        """A plain value goes on in lines that are indented further and are no key."""
        value = self._rest_of_line()
        while gap := _CONTINUATION.match(self._text, self._at):
            if len(gap[2]) <= indent or _KEY.match(self._text, gap.end()):
                break
            self._at = gap.end()
            line = _unquote(self._token()) if self._text[self._at] in "'\"" else self._rest_of_line()
            value += ("\n" * (gap[1].count("\n") - 1) or " ") + line
        return value

    def _block(self, indent: int, *, folded: bool, stripped: bool) -> str:
        lines = self._take(re.compile(rf"(?: *\n| {{{indent + 1},}}[^\n]*\n)*+"))
        text = textwrap.dedent(lines[0] if lines else "").rstrip("\n")
        if folded:
            text = re.sub(r"(?m)^(\S.*)\n(\n*)(?=\S)", lambda match: match[1] + (match[2] or " "), text)
        return text if stripped or not text else text + "\n"

    def _flow(self) -> Value:
        """A list's own plain items. Of a map, and of what is nested, only the extent matters."""
        is_list = self._token() == "["
        items: list[Value] = []
        depth = 1
        while depth and self._at < len(self._text):
            token = self._token().strip()
            depth += (token in ("[", "{")) - (token in ("]", "}"))
            if depth == 1 and token and token[0] not in "]},#":
                items.append(_unquote(token))
        return items if is_list else {}

    def _rest_of_line(self) -> str:
        match = self._peek(_PLAIN)
        self._at += len(match)
        return match.strip(" \t")

    def _token(self) -> str:
        match = self._peek(_FLOW_TOKEN)
        self._at += len(match)
        return match

    def _peek(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        return match[0] if match else ""

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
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
