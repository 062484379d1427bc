"""Finds the front matter of a file, and reads its keys as YAML 1.2 does."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeAlias

from whatloads.formats.text import decode

if TYPE_CHECKING:
    from yaml import MappingNode, MarkedYAMLError, Node

Value: TypeAlias = "str | bool | float | list[Value] | dict[str, Value] | None"

LARGEST_HEADER = 256 * 1024
DEEPEST_NESTING = 100
MOST_ALIASED = 4 * LARGEST_HEADER
TOO_DEEP = f"it is nested deeper than the {DEEPEST_NESTING} levels that whatloads reads"
TOO_LONG = f"it is longer than the {LARGEST_HEADER:,} characters that whatloads reads"
_TOO_MANY_ALIASES = f"its aliases expand past the {MOST_ALIASED:,} characters that whatloads reads"
# Agents disagree on what may stand above the front matter and on what closes it, so this takes the widest reading.
_ANY_FENCED = re.compile(r"\s*+---[^\r\n]*+[\r\n](.*?)[\r\n]---", re.DOTALL)
_FENCED = re.compile(r"---[ \t]*+(?:\r\n?|\n)(.*?)(?<=[\r\n])---[ \t]*+(?:\r\n?|\n|\Z)", re.DOTALL)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")  # only PyYAML refuses them
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_KEYWORDS: dict[str, Value] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}


@dataclass(frozen=True, slots=True)
class ParseError:
    """A mistake in a text. It becomes a `Problem` once its file and its effect are known."""

    line: int | None
    cause: str
    """A clause that reads on from "because"."""
    key: str = ""
    """See `Problem.key`. A parser of a general format leaves it empty, and the engine fills it in."""
    fix: str = ""
    """A sentence, where the parser knows what would help."""

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}" if self.line else self.cause

    def worded(self, cause: str) -> "ParseError":
        """Return the same error with an agent's own, more exact cause."""
        return replace(self, cause=cause)


@dataclass(frozen=True, slots=True)
class OverLimit(ParseError):
    """The text may be valid, but parsing it would pass a limit of whatloads."""


class _OverLimitError(Exception):
    """Its message names the limit."""


@dataclass(frozen=True, slots=True)
class Header:
    """The front matter of a file. `lines` has the line of each key, counted from the top of the file."""

    values: Mapping[str, Value] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)
    error: ParseError | None = None
    present: bool = True
    repeated: frozenset[str] = frozenset()
    """The keys that are written twice. `values` has the last value of each."""

    def string(self, key: str) -> str | None:
        value = self.values.get(key)
        return value if isinstance(value, str) else None

    def scalar(self, key: str) -> str | None:
        return as_text(self.values.get(key))

    def strings(self, key: str) -> list[str] | None:
        """Return the plain items of a list, or a single value as a list of one."""
        value = self.values.get(key)
        if value is None or isinstance(value, dict):
            return None
        items = map(as_text, value if isinstance(value, list) else [value])
        return [item for item in items if item is not None]

    def words(self, key: str) -> tuple[str, ...] | None:
        """Return the names in a list or a string. Commas separate names, except inside parentheses."""
        items = self.strings(key)
        if items is None:
            return None
        stripped = (word.strip() for item in items for word in re.findall(r"(?:\([^()]*\)|[^,])+", item))
        return tuple(filter(None, stripped))


NO_HEADER = Header(present=False)


def as_text(value: Value) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return value if isinstance(value, str) else None


def split(text: str) -> tuple[Header, str]:
    """Return the front matter and the body. Front matter is a block between two `---` lines at the very top."""
    match = _FENCED.match(text)
    return (parse_yaml(match[1]), text[match.end() :]) if match else (NO_HEADER, text)


def read(data: bytes) -> tuple[Header, str]:
    """Like `split`, for a file in any encoding. The body is trimmed."""
    header, body = split(decode(data))
    return header, body.strip()


def over_limit(data: bytes) -> OverLimit | None:
    """Return the limit of whatloads that a file's front matter passes, if it passes one."""
    match = _ANY_FENCED.match(decode(data))
    if not match:
        return None
    block = match[1]
    if len(block) <= LARGEST_HEADER and not _may_be_too_deep(block) and "&" not in block:
        return None
    error = parse_yaml(block).error
    return error if isinstance(error, OverLimit) else None


def parse_yaml(block: str, first_line: int = 2, *, strict_indentation: bool = False) -> Header:
    """Parse a block of YAML that begins on `first_line` of its file.

    The values are built here from PyYAML's nodes, because its own follow YAML 1.1 and expand aliases without limit.
    With `strict_indentation`, a quoted or bracketed value may not continue at the margin, which PyYAML allows.
    """
    import yaml

    if len(block) > LARGEST_HEADER:
        return Header(error=OverLimit(first_line, TOO_LONG))
    block = re.sub(r"\r\n?", "\n", block)
    try:
        top = _compose(_CONTROLS.sub("\ufffd", block))
    except _OverLimitError as error:
        return Header(error=OverLimit(first_line, str(error)))
    except yaml.MarkedYAMLError as error:
        return Header(error=_syntax_error(block, first_line, error))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        return Header(error=ParseError(first_line, str(error).partition("\n")[0]))
    if top is None:
        return Header()
    if not isinstance(top, yaml.MappingNode):
        return Header(error=ParseError(first_line, "it holds no `key: value` lines"))
    if strict_indentation and (unindented := _unindented_value(top, block, first_line)):
        return Header(error=unindented)
    return _header_of(top, first_line)


def _header_of(top: "MappingNode", first_line: int) -> Header:
    reader = _NodeReader()
    values, lines, repeated = {}, {}, set()
    for key, node in top.value:
        if key.id != "scalar":
            continue
        if key.value in values:
            repeated.add(key.value)
        try:
            values[key.value] = reader.value(node, depth=1)
        except _OverLimitError as error:
            return Header(error=OverLimit(first_line, str(error)))
        lines[key.value] = first_line + key.start_mark.line
    return Header(values, lines, repeated=frozenset(repeated))


def _unindented_value(top: "MappingNode", block: str, first_line: int) -> ParseError | None:
    """Find a quoted or bracketed value that continues at the margin."""
    if top.flow_style:
        return None
    lines = block.split("\n")
    for key, node in top.value:
        is_delimited = getattr(node, "flow_style", False) or getattr(node, "style", "") in ("'", '"')
        if key.id == "scalar" and is_delimited:
            later_lines = lines[node.start_mark.line + 1 : node.end_mark.line + 1]
            if any(re.match(r"[^\s\]}#]", line) for line in later_lines):
                return ParseError(first_line + node.start_mark.line, "a value goes on without indentation")
    return None


def compose(block: str) -> "Node | None":
    """Return PyYAML's nodes for a block. Raise `yaml.YAMLError` if it is invalid or is nested too deeply."""
    import yaml

    try:
        return _compose(block)
    except _OverLimitError as error:
        raise yaml.YAMLError(str(error)) from None


def _compose(block: str) -> "Node | None":
    """The depth is measured first, because libyaml's composer would overflow the stack of the process."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    if _may_be_too_deep(block):
        depth = 0
        for event in yaml.parse(block, loader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > DEEPEST_NESTING:
                raise _OverLimitError(TOO_DEEP)
    top: Node | None = yaml.compose(block, loader)
    return top


def _may_be_too_deep(block: str) -> bool:
    """Rule out deep nesting cheaply: each level takes at least one of these characters."""
    return sum(map(block.count, "[{-?:")) > DEEPEST_NESTING


def needs_quotes(line: int | None, value: str) -> ParseError:
    """`value` describes the value, as in "a value that starts with *"."""
    return ParseError(line, f"{value} needs quotes", fix="Put the value in quotes.")


def repeated_key(line: int | None, key: str) -> ParseError:
    return ParseError(line, f"the key {key} is written twice", fix="Write the key once.")


def _syntax_error(block: str, first_line: int, error: "MarkedYAMLError") -> ParseError:
    if "nesting depth" in (error.problem or ""):  # A newer libyaml has a limit too, and names it only in its message.
        return OverLimit(first_line, TOO_DEEP)
    index = min(error.problem_mark.line if error.problem_mark else 0, block.rstrip().count("\n"))
    number, line = first_line + index, block.split("\n")[index]
    if re.match(r"\s*(?:-|[\w-]+:)\s+\[?\*", line):
        return needs_quotes(number, "a value that starts with *")
    if re.match(r"[\w-]+:\s+[^'\"\s].*: ", line):
        return needs_quotes(number, 'a value that holds ": "')
    return ParseError(number, error.problem or "not YAML")


class _NodeReader:
    """Builds values, and raises `_OverLimitError` if aliases make them too large or too deep."""

    def __init__(self) -> None:
        self._size = 0
        self._built: dict[tuple[Node, int], tuple[Value, int]] = {}

    def value(self, node: "Node", depth: int) -> Value:
        """A node is built once for each depth, and each alias of it adds its size again."""
        if (node, depth) in self._built:
            value, size = self._built[node, depth]
            self._size += size
        else:
            size_before = self._size
            value = self._build(node, depth)
            self._built[node, depth] = value, self._size - size_before
        if self._size > MOST_ALIASED:
            raise _OverLimitError(_TOO_MANY_ALIASES)
        return value

    def _build(self, node: "Node", depth: int) -> Value:
        import yaml

        if isinstance(node, yaml.ScalarNode):
            text: str = node.value
            self._size += len(text) or 1
            if node.style:  # It is quoted, or is a block of text.
                return text
            return float(text) if _NUMBER.fullmatch(text) else _KEYWORDS.get(text, text)
        if depth >= DEEPEST_NESTING:
            raise _OverLimitError(TOO_DEEP)
        self._size += 1
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        return {key.value: self.value(item, depth + 1) for key, item in node.value if key.id == "scalar"}
