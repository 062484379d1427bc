"""Parses a SKILL.md as Gemini CLI does: as YAML if that gives a name and a description, and else line by line."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import Header, ParseError, parse_yaml
from whatloads.formats.text import decode, line_at, trim
from whatloads.formats.yaml_dialects import JS_YAML

_FRONT_MATTER = re.compile(r"\ufeff?---[ \t]*+\r?\n(.*?)\r?\n---[ \t]*+(?:\r?\n|\Z)", re.DOTALL)
_REQUIRED_KEY = re.compile(r"(?P<indent>[ \t]*+)(?P<key>name|description)[ \t]*+:(?P<value>.*)", re.IGNORECASE)
_ANY_KEY = re.compile(r"(?P<indent>[ \t]*+)[A-Za-z0-9_-]++[ \t]*+:")
_DESCRIPTION_WITH_COMMENT = re.compile(r"description:\s++[^\"'|>#].*?\s#")
_BLOCK_SCALAR = re.compile("[>|][-+]?")
_UNSAFE_IN_NAME = re.compile(r'[:\\/<>*?"|]')


class SplitFile(NamedTuple):
    front_matter: str
    header: Header
    body: str
    body_line: int


class SkillFile(NamedTuple):
    name: str
    description: str
    body: str
    body_line: int
    whole_text: str
    comment_line: int | None
    """The line on which an unquoted ` #` cuts the description short."""


def split_front_matter(text: str) -> SplitFile | ParseError:
    """Split a skill or an agent definition, which follow the same rules here."""
    match = _FRONT_MATTER.match(text)
    if match is None:
        if not trim(text).startswith("---"):
            return parse_errors.no_front_matter("it has no front matter", text)
        if text.lstrip("\ufeff").startswith("---"):
            return parse_errors.UNCLOSED.worded("no --- line closes its front matter")
        return parse_errors.no_front_matter("white space comes before the first ---", text)
    body = trim(text[match.end() :])
    header = parse_yaml(f"{match[1]}\n", dialect=JS_YAML)
    return SplitFile(match[1], header, body, line_at(text, text.find(body, match.end())))


def missing_keys_error(present: Container[str]) -> ParseError | None:
    """Return the error for front matter that lacks a name or a description."""
    missing = [key for key in ("name", "description") if key not in present]
    if not missing:
        return None
    return parse_errors.missing(1, f"its front matter has no {' and no '.join(missing)}", missing[0])


def parse_skill(data: bytes) -> SkillFile | ParseError:
    text = decode(data)
    file = split_front_matter(text)
    if isinstance(file, ParseError):
        return file
    lines = re.split(r"\r?\n", file.front_matter)
    name, description = file.header.string("name"), file.header.string("description")
    if name is None or description is None:
        values = _parse_by_line(lines)
        if error := missing_keys_error(values):
            return error
        name, description, comment_line = values["name"], values["description"], None
    else:
        comment_line = _comment_line(file.header, lines)
    return SkillFile(_UNSAFE_IN_NAME.sub("-", name), description, file.body, file.body_line, text, comment_line)


def _comment_line(header: Header, lines: list[str]) -> int | None:
    line = header.lines["description"]
    index = line - 2  # The front matter starts on the file's second line.
    if index < len(lines) and _DESCRIPTION_WITH_COMMENT.match(lines[index]):
        return line
    return None


def _parse_by_line(lines: list[str]) -> dict[str, str]:
    values = {}
    for index, line in enumerate(lines):
        match = _REQUIRED_KEY.match(line)
        if match is None:
            continue
        key, value = match["key"].lower(), trim(match["value"])
        if key == "description":
            first_line = "" if _BLOCK_SCALAR.fullmatch(value) else value
            later_lines = _continuation_lines(lines, index + 1, len(match["indent"]))
            value = " ".join(filter(None, [first_line, *later_lines]))
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        values[key] = value[1:-1] if is_quoted else value
    return values


def _continuation_lines(lines: list[str], start: int, indent: int) -> Iterator[str]:
    """Yield the lines that continue a description, up to a blank line, a comment or the next key."""
    for index in range(start, len(lines)):
        line = lines[index]
        key = _ANY_KEY.match(line)
        is_next_key = _REQUIRED_KEY.match(line) or (key and len(key["indent"]) <= indent)
        is_blank_or_comment = line.lstrip(" \t")[:1] in ("", "#")
        if is_next_key or is_blank_or_comment:
            return
        yield trim(line)
