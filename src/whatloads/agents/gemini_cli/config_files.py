"""The dialects of the settings and env files."""

import re
from collections.abc import Mapping

from whatloads.formats.front_matter import Fault
from whatloads.formats.settings import Settings, strict_json
from whatloads.formats.text import BOM, as_utf8, is_utf16

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)')
_ASSIGNMENT = re.compile(
    r"""^[ \t\ufeff]*+(?:export[ \t]++)?([\w.-]++)(?:[ \t]*+=|:[ \t])[ \t]*+(?:(["'`])(.*?)\2|([^#\r\n]*))""",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::-([^}$]*))?\})")


def plain_json(data: bytes) -> Settings | Fault:
    """As `JSON.parse` reads it."""
    if is_utf16(data) or data.startswith(BOM.encode()):
        return Fault(1, "a BOM is not JSON")
    return strict_json(data) if data.strip() else Fault(1, "an empty file is not JSON")


def commented_json(data: bytes) -> Settings | Fault:
    """Comments are allowed, but no trailing comma."""
    if is_utf16(data):
        return plain_json(data)
    text = _STRING_OR_COMMENT.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), as_utf8(data))
    found = plain_json(text.encode())
    if isinstance(found, Fault) and "trailing comma" in found.cause:
        return Fault(found.line, "a trailing comma is not allowed")
    return found


def env_file(data: bytes) -> dict[str, str]:
    found = _ASSIGNMENT.finditer(as_utf8(data))
    return {match[1]: match[3] if match[2] else match[4].strip() for match in found}


def with_variables(text: str, variables: Mapping[str, str]) -> str:
    """A setting's `$NAME`, `${NAME}` and `${NAME:-default}`. An unknown name stays."""

    def value(match: re.Match[str]) -> str:
        known = variables.get(match[1] or match[2])
        if match[3] is not None:
            return known or match[3]
        return match[0] if known is None else known

    return _VARIABLE.sub(value, text)


def strings(value: object) -> list[str]:
    """A list's texts, or a lone text as a list of one."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
