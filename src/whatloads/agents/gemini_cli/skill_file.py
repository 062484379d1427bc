"""A SKILL.md as Gemini CLI reads it: as YAML if that gives two texts, else line by line."""

import re
from itertools import takewhile
from typing import NamedTuple

from whatloads.engine.problems import defects
from whatloads.formats.front_matter import Header, ParseError, parse_yaml
from whatloads.formats.text import decode, trim

_FENCED = re.compile(r"\ufeff?---[ \t]*+\r?\n(.*?)\r?\n---[ \t]*+(?:\r?\n|\Z)", re.DOTALL)
_OWN_KEY = re.compile(r"([ \t]*+)(name|description)[ \t]*+:(.*)", re.IGNORECASE)
_ANY_KEY = re.compile(r"([ \t]*+)[A-Za-z0-9_-]++[ \t]*+:")


class Fenced(NamedTuple):
    block: str
    header: Header
    body: str
    body_line: int


class SkillFile(NamedTuple):
    name: str
    description: str
    body: str
    body_line: int
    source: str
    comment_line: int | None
    """Where an unquoted ` #` cuts the description."""


def fenced(text: str) -> Fenced | ParseError:
    """The front matter of skills and agents alike."""
    if not (match := _FENCED.match(text)):
        if not trim(text).startswith("---"):
            return defects.no_front_matter("it has no front matter", text)
        if text.lstrip("\ufeff").startswith("---"):
            return defects.UNCLOSED.worded("no --- line closes its front matter")
        return defects.no_front_matter("white space stands before the first ---", text)
    body = trim(text[match.end() :])
    return Fenced(match[1], parse_yaml(f"{match[1]}\n"), body, text.count("\n", 0, text.find(body, match.end())) + 1)


def lacking(keys: list[str]) -> ParseError:
    return defects.missing(1, f"its front matter has no {' and no '.join(keys)}", keys[0])


def skill_file(data: bytes) -> SkillFile | ParseError:
    text = decode(data)
    if isinstance(found := fenced(text), ParseError):
        return found
    header, lines, comment_line = found.header, re.split(r"\r?\n", found.block), None
    name, description = header.string("name"), header.string("description")
    if name is None or description is None or header.repeated:
        values = _by_lines(lines)
        if missing := [key for key in ("name", "description") if key not in values]:
            return lacking(missing)
        name, description = values["name"], values["description"]
    elif (line := header.lines["description"]) - 2 < len(lines):
        comment_line = line if re.match(r"description:\s++[^\"'|>#].*?\s#", lines[line - 2]) else None
    return SkillFile(re.sub(r'[:\\/<>*?"|]', "-", name), description, found.body, found.body_line, text, comment_line)


def _by_lines(lines: list[str]) -> dict[str, str]:
    values = {}
    for index, line in enumerate(lines, 1):
        if match := _OWN_KEY.match(line):
            key, value = match[2].lower(), trim(match[3])
            if key == "description":
                first = "" if re.fullmatch("[>|][-+]?", value) else value
                value = " ".join(filter(None, [first, *_continuation(lines, index, len(match[1]))]))
            is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
            values[key] = value[1:-1] if is_quoted else value
    return values


def _continuation(lines: list[str], start: int, indent: int) -> list[str]:
    def goes_on(line: str) -> bool:
        key = _ANY_KEY.match(line)
        is_key = _OWN_KEY.match(line) or (key and len(key[1]) <= indent)
        return not is_key and line.lstrip(" \t")[:1] not in ("", "#")

    return [trim(line) for line in takewhile(goes_on, (lines[index] for index in range(start, len(lines))))]
