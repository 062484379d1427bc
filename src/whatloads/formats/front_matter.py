"""Finds the front matter of a file, and reads its keys as YAML 1.2 does."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from whatloads.formats import yaml_dialects
from whatloads.formats.text import decode
from whatloads.formats.yaml_dialects import YAML_1_2, Dialect

if TYPE_CHECKING:
    from yaml import MappingNode, MarkedYAMLError, Node, ScalarNode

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
_MOST_REPAIRS = 100
_GLUED_COMMENT = re.compile(r"[|>][-+\d]*+#")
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


class _RefusedError(Exception):
    """libyaml has read a node that the agent's own parser refuses."""

    def __init__(self, error: ParseError) -> None:
        self.error = error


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


def split(text: str, dialect: Dialect = YAML_1_2) -> tuple[Header, str]:
    """Return the front matter and the body. Front matter is a block between two `---` lines at the very top."""
    match = _FENCED.match(text)
    return (parse_yaml(match[1], dialect=dialect), text[match.end() :]) if match else (NO_HEADER, text)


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


def parse_yaml(
    block: str, first_line: int = 2, *, dialect: Dialect = YAML_1_2, strict_indentation: bool = False
) -> Header:
    """Parse a block of YAML that begins on `first_line` of its file.

    The values are built here from PyYAML's nodes, because its own follow YAML 1.1 and expand aliases without limit.
    With `strict_indentation`, a quoted or bracketed value may not continue at the margin, which PyYAML allows.
    """
    import yaml

    if len(block) > LARGEST_HEADER:
        return Header(error=OverLimit(first_line, TOO_LONG))
    block = re.sub(r"\r\n?", "\n", block)
    if (offset := yaml_dialects.first_refused_control(block, dialect)) is not None:
        return Header(error=_control_character(first_line + block.count("\n", 0, offset)))
    masked = yaml_dialects.masked(block, dialect)
    try:
        top = _compose(masked) if dialect.is_libyaml else _compose_with_repairs(masked, dialect)
    except _OverLimitError as error:
        return Header(error=OverLimit(first_line, str(error)))
    except yaml.MarkedYAMLError as error:
        return Header(error=_syntax_error(block, first_line, error))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        return Header(error=ParseError(first_line, str(error).partition("\n")[0]))
    if top is None:
        return Header()
    if not isinstance(top, yaml.MappingNode):
        return Header(error=ParseError(first_line, "it contains no `key: value` lines"))
    if strict_indentation and (unindented := _unindented_value(top, block, first_line)):
        return Header(error=unindented)
    try:
        return _NodeReader(block, first_line, dialect).header(top)
    except _OverLimitError as error:
        return Header(error=OverLimit(first_line, str(error)))
    except _RefusedError as refusal:
        return Header(error=refusal.error)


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
        return _compose(block, allows_reused_anchors=False)
    except _OverLimitError as error:
        raise yaml.YAMLError(str(error)) from None


def _compose_with_repairs(original: str, dialect: Dialect) -> "Node | None":
    """Rewrite each line that libyaml refuses although the dialect allows it, and try again."""
    import yaml

    block = original
    for _ in range(_MOST_REPAIRS):
        try:
            return _compose(block)
        except yaml.MarkedYAMLError as error:
            lines, mark, start = block.split("\n"), error.problem_mark, error.context_mark
            if mark is None or mark.line >= len(lines):
                raise
            opening = lines[start.line][start.column : start.column + 1] if start else ""
            if opening in ("|", ">"):
                line = yaml_dialects.with_tab_as_text(lines[mark.line], mark.column)
            elif opening in ("&", "*") and start and start.line == mark.line:
                line = yaml_dialects.with_plain_anchor(lines[mark.line], start.column, original)
            else:
                line = yaml_dialects.repaired(lines[mark.line], mark.column, dialect)
            if line is None:
                raise
            lines[mark.line] = line
            block = "\n".join(lines)
    raise _OverLimitError(f"it has more than the {_MOST_REPAIRS} unusual forms that whatloads reads")


def _compose(block: str, *, allows_reused_anchors: bool = True) -> "Node | None":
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
    try:
        top: Node | None = yaml.compose(block, loader)
    except yaml.composer.ComposerError:
        if not allows_reused_anchors or block.count("&") < 2:
            raise
        top = _compose_with_reused_anchors(block, loader)
    return top


def _compose_with_reused_anchors(block: str, loader: Any) -> "Node | None":
    """YAML lets a later anchor take an earlier one's name, which only PyYAML's composers refuse."""
    import yaml

    class Composer(yaml.composer.Composer):
        def __init__(self) -> None:
            super().__init__()
            events = loader(block)
            self.check_event, self.peek_event, self.get_event = events.check_event, events.peek_event, events.get_event
            self.resolve = events.resolve
            self.descend_resolver, self.ascend_resolver = events.descend_resolver, events.ascend_resolver

        def compose_node(self, parent: "Node | None", index: Any) -> Any:
            if not self.check_event(yaml.AliasEvent):
                self.anchors.pop(self.peek_event().anchor, None)
            return super().compose_node(parent, index)

    return Composer().get_single_node()


def _may_be_too_deep(block: str) -> bool:
    """Rule out deep nesting cheaply: each level takes at least one of these characters."""
    return sum(map(block.count, "[{-?:")) > DEEPEST_NESTING


def needs_quotes(line: int | None, value: str) -> ParseError:
    """`value` describes the value, as in "a value that starts with *"."""
    return ParseError(line, f"{value} needs quotes", fix="Put the value in quotes.")


def repeated_key(line: int | None, key: str) -> ParseError:
    return ParseError(line, f"the key {key} is written twice", fix="Write the key once.")


def _control_character(line: int) -> ParseError:
    return ParseError(line, "YAML allows no control character", "yaml", "Remove the control character.")


def _syntax_error(block: str, first_line: int, error: "MarkedYAMLError") -> ParseError:
    if "nesting depth" in (error.problem or ""):  # A newer libyaml has a limit too, and names it only in its message.
        return OverLimit(first_line, TOO_DEEP)
    index = min(error.problem_mark.line if error.problem_mark else 0, block.rstrip().count("\n"))
    number, line = first_line + index, block.split("\n")[index]
    if re.match(r"\s*(?:-|[\w-]+:)\s+\[?\*", line):
        return needs_quotes(number, "a value that starts with *")
    if re.match(r"[\w-]+:\s+[^'\"\s].*: ", line):
        return needs_quotes(number, 'a value that contains ": "')
    return ParseError(number, error.problem or "not YAML")


def _has_wrong_number_tag(node: "ScalarNode") -> bool:
    """Every form of a number holds a digit, or is `.inf` or `.nan`. PyYAML also takes a plain `._` for one."""
    return node.tag.endswith((":int", ":float")) and not re.search(r"(?i)\d|\.(?:inf|nan|_)", node.value)


class _NodeReader:
    """Builds values. It raises `_OverLimitError` if aliases make them too large or too deep, or `_RefusedError`."""

    def __init__(self, block: str, first_line: int, dialect: Dialect) -> None:
        self._lines = block.split("\n")
        self._first_line = first_line
        self._dialect = dialect
        self._size = 0
        self._built: dict[tuple[Node, int], tuple[Value, int]] = {}

    def header(self, top: "MappingNode") -> Header:
        values, lines, repeated = {}, {}, set()
        for name, line, node in self._entries(top):
            if name in values:
                repeated.add(name)
            values[name], lines[name] = self.value(node, depth=1), line
        merged = values.get("<<")
        if isinstance(merged, dict) and not self._dialect.is_libyaml:
            values, lines = merged | values, dict.fromkeys(merged, lines["<<"]) | lines
        return Header(values, lines, repeated=frozenset(repeated))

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
            text = self._text(node)
            self._size += len(text) or 1
            if node.style:  # It is quoted, or is a block of text.
                return text
            return float(text) if _NUMBER.fullmatch(text) else _KEYWORDS.get(text, text)
        if depth >= DEEPEST_NESTING:
            raise _OverLimitError(TOO_DEEP)
        self._size += 1
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        return {name: self.value(item, depth + 1) for name, _, item in self._entries(node)}

    def _entries(self, mapping: "Node") -> Iterator[tuple[str, int, "Node"]]:
        """Yield the name, the line and the value of each key that is text."""
        seen = set()
        for key, node in mapping.value:
            if key.id != "scalar":
                continue
            name, line = self._text(key), self._first_line + key.start_mark.line
            if name in seen and self._dialect.refuses_repeated_keys:
                raise _RefusedError(repeated_key(line, name))
            seen.add(name)
            yield name, line, node

    def _text(self, node: "ScalarNode") -> str:
        dialect, mark = self._dialect, node.start_mark
        line = self._first_line + mark.line
        if dialect.refuses_controls and node.style not in ("'", '"') and yaml_dialects.holds_control(node.value):
            raise _RefusedError(_control_character(line))
        if dialect.checks_number_tags and _has_wrong_number_tag(node):
            raise _RefusedError(ParseError(line, "a value with a number's tag is no number", fix="Remove the tag."))
        is_strict_block = node.style in ("|", ">") and not dialect.is_libyaml
        if is_strict_block and _GLUED_COMMENT.match(self._lines[mark.line], mark.column):
            raise _RefusedError(ParseError(line, "a comment needs a space before its #", fix="Add the space."))
        try:
            return yaml_dialects.unmasked(node.value, node.style, dialect)
        except UnicodeDecodeError:
            error = ParseError(line, "a \\u escape is half of a character", fix="Write the character itself.")
            raise _RefusedError(error) from None
