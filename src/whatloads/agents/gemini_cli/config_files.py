"""Env files, and the variables and lists in settings."""

import re
from collections.abc import Mapping

from whatloads.formats.text import as_utf8

_ASSIGNMENT = re.compile(
    r"""^[ \t\ufeff]*+(?:export[ \t]++)?([\w.-]++)(?:[ \t]*+=|:[ \t])[ \t]*+(?:(["'`])(.*?)\2|([^#\r\n]*))""",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::-([^}$]*))?\})")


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
