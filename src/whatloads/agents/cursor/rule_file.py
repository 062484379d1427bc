"""Parses an `.mdc` file. Its front matter is not YAML: Cursor reads it line by line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from whatloads.formats.globs import cursor as dialect
from whatloads.formats.text import decode

_KEY_AND_VALUE = re.compile(r"([\w-]+):(.*)")
_LIST_ITEM = re.compile(r"\s*-\s+(.*)")
_QUOTED_OR_COMMENT = re.compile(r"""(?<![^\s,\[])("[^"]*+"|'[^']*+')|(?<!\S)#.*""")
_BLOCK_SCALAR = re.compile(r"[>|][\d+-]{0,2}")


class RuleType(Enum):
    """When a rule's body is sent. The first type that fits counts."""

    ALWAYS = auto()
    """It has `alwaysApply: true`."""
    ON_MATCH = auto()
    """It has `globs`."""
    ON_REQUEST = auto()
    """It has a `description`, by which the model may ask for it."""
    MANUAL = auto()
    """It is sent only if the message names it."""


class Assumption(NamedTuple):
    """How whatloads reads a line whose form Cursor's documents do not cover."""

    line: int
    text: str


@dataclass(frozen=True, slots=True)
class RuleFile:
    body: str
    type: RuleType = RuleType.MANUAL
    patterns: tuple[str, ...] = ()
    description: str = ""
    key_lines: Mapping[str, int] = field(default_factory=dict)
    """The line of each key."""
    assumptions: tuple[Assumption, ...] = ()
    has_front_matter: bool = True
    is_unclosed: bool = False
    is_loosely_written: bool = False
    """Whether its front matter has a comment, or white space above it. Only the SDK shows that Cursor skips them."""


def parse(data: bytes) -> RuleFile:
    lines = re.split(r"\r\n?|\n", decode(data))
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if lines[start].strip() != "---":
        return RuleFile("\n".join(lines).strip(), has_front_matter=False)
    end = next((index for index in range(start + 1, len(lines)) if lines[index].strip() == "---"), None)
    if end is None:
        return RuleFile("", is_unclosed=True)
    file = _with_front_matter(lines[start + 1 : end], start + 2, body="\n".join(lines[end + 1 :]).strip())
    return file if lines[0].startswith("---") else replace(file, is_loosely_written=True)


def _with_front_matter(lines: list[str], first_number: int, body: str) -> RuleFile:
    values: dict[str, str] = {}
    key_lines: dict[str, int] = {}
    glob_items: list[str] = []
    description_lines: list[str] = []
    key = ""
    for number, line in enumerate(lines, first_number):
        if pair := _KEY_AND_VALUE.match(line):
            key = pair[1]
            values[key], key_lines[key] = pair[2].strip(), number
        elif key == "globs" and (item := _LIST_ITEM.match(line)):
            glob_items.append(_without_comment(item[1]))
        elif key == "description" and line[:1].isspace() and line.strip():
            description_lines.append(line.strip())

    written_always_apply, written_globs = values.get("alwaysApply", ""), values.get("globs", "")
    always_apply, globs = _without_comment(written_always_apply), _without_comment(written_globs)
    has_comment = always_apply != written_always_apply or globs != written_globs
    description = _description(values.get("description", ""), description_lines)
    patterns, is_bare_text = _patterns(globs, glob_items)

    assumptions = []
    if patterns and not is_bare_text:
        text = "globs is documented as bare text; quotes and lists are assumed to work."
        assumptions.append(Assumption(key_lines["globs"], text))
    if any("{" in pattern for pattern in patterns):
        text = "Commas separate globs, so braces may break; they are assumed to work."
        assumptions.append(Assumption(key_lines["globs"], text))
    if always_apply != "true" and looks_true(always_apply):
        text = f"alwaysApply: {always_apply} probably does not count as true; write true."
        assumptions.append(Assumption(key_lines["alwaysApply"], text))

    if always_apply == "true":
        rule_type = RuleType.ALWAYS
    elif patterns:
        rule_type = RuleType.ON_MATCH
    elif description:
        rule_type = RuleType.ON_REQUEST
    else:
        rule_type = RuleType.MANUAL
    if rule_type is RuleType.ON_REQUEST and description_lines:
        text = "The front matter is not YAML, so a description on several lines may break; it is assumed to work."
        assumptions.append(Assumption(key_lines["description"], text))
    return RuleFile(
        body, rule_type, patterns, description, key_lines, tuple(assumptions), is_loosely_written=has_comment
    )


def _without_comment(value: str) -> str:
    return _QUOTED_OR_COMMENT.sub(lambda match: match[1] or "", value).strip()


def _description(value: str, further_lines: list[str]) -> str:
    first_line = "" if _BLOCK_SCALAR.fullmatch(value) else value
    return _unquoted(" ".join((first_line, *further_lines)).strip())


def looks_true(value: str) -> bool:
    """Whether the author meant `true`, though perhaps with quotes or capitals."""
    return value.strip("'\"").lower() == "true"


def _patterns(value: str, list_items: list[str]) -> tuple[tuple[str, ...], bool]:
    """Return the patterns of `globs`, and whether they are written as documented: without quotes or a list."""
    written = ",".join(filter(None, (value, *list_items)))
    has_brackets = written.startswith("[") and written.endswith("]")
    as_written = dialect.patterns(written[1:-1] if has_brackets else written)
    patterns = tuple(filter(None, (pattern.strip("'\" ") for pattern in as_written)))
    return patterns, not has_brackets and not list_items and list(patterns) == as_written


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if is_quoted else text
