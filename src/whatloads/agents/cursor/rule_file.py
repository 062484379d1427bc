"""An `.mdc` file. Its front matter is not YAML: it is read line by line."""

import re
from typing import NamedTuple

from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs import cursor as dialect
from whatloads.formats.text import decode

_PAIR = re.compile(r"([\w-]+):(.*)")
_ITEM = re.compile(r"\s*-\s+(.*)")


class RuleFile(NamedTuple):
    body: str
    always: bool = False
    patterns: tuple[str, ...] = ()
    description: str = ""
    lines: dict[str, int] = {}  # noqa: RUF012
    doubts: tuple[ParseError, ...] = ()
    """Forms that the documents do not cover, each with the reading taken."""
    is_unclosed: bool = False


def parse(data: bytes) -> RuleFile:
    lines = re.split(r"\r\n?|\n", decode(data))
    if lines[0].strip() != "---":
        return RuleFile("\n".join(lines).strip())
    end = next((index for index, line in enumerate(lines) if index and line.strip() == "---"), None)
    if end is None:
        return RuleFile("", is_unclosed=True)

    values: dict[str, str] = {}
    numbers: dict[str, int] = {}
    items: list[str] = []
    key = ""
    for number, line in enumerate(lines[1:end], 2):
        if pair := _PAIR.match(line):
            key = pair[1]
            values[key], numbers[key] = pair[2].strip(), number
        elif key == "globs" and (item := _ITEM.match(line)):
            items.append(item[1])

    written = ",".join(filter(None, (values.get("globs", ""), *items)))
    is_list = written.startswith("[") and written.endswith("]")
    parts = dialect.patterns(written[1:-1] if is_list else written)
    patterns = tuple(filter(None, (part.strip("'\" ") for part in parts)))
    always = values.get("alwaysApply", "")
    doubts = []
    if patterns and (is_list or items or list(patterns) != parts):
        doubts.append(
            ParseError(numbers["globs"], "globs is documented as bare text; quotes and lists are taken to work")
        )
    if any("{" in pattern for pattern in patterns):
        doubts.append(
            ParseError(numbers["globs"], "Commas separate globs, so braces may break; they are taken to work")
        )
    if always != "true" and always.strip("'\"").lower() == "true":
        doubts.append(ParseError(numbers["alwaysApply"], f"alwaysApply: {always} is taken not to be true; write true"))
    body = "\n".join(lines[end + 1 :]).strip()
    return RuleFile(body, always == "true", patterns, _unquoted(values.get("description", "")), numbers, tuple(doubts))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
