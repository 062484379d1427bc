"""Reads Gemini CLI's env files, and the variables and lists in its settings."""

import re
from collections.abc import Mapping

from whatloads.formats.text import as_utf8

_ASSIGNMENT = re.compile(
    r"""^[ \t\ufeff]*+(?:export[ \t]++)?([\w.-]++)(?:[ \t]*+=|:[ \t])[ \t]*+(?:(["'`])(.*?)\2|([^#\r\n]*))""",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::-([^}$]*))?\})")


def env_file(data: bytes) -> dict[str, str]:
    variables = {}
    for match in _ASSIGNMENT.finditer(as_utf8(data)):
        name, quote, quoted_value, bare_value = match.groups()
        variables[name] = quoted_value if quote else bare_value.strip()
    return variables


def with_variables(text: str, variables: Mapping[str, str]) -> str:
    """Fill in a setting's `$NAME`, `${NAME}` and `${NAME:-default}`. An unknown name stays as it is."""

    def value(match: re.Match[str]) -> str:
        bare_name, braced_name, default = match.groups()
        known = variables.get(bare_name or braced_name)
        if default is not None:
            return known or default
        return match[0] if known is None else known

    return _VARIABLE.sub(value, text)


def strings(value: object) -> list[str]:
    """Return the strings in a list, or a single string as a list of one."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]
