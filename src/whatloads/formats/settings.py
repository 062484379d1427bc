"""Parses settings files in JSON, with or without comments, and in TOML."""

import codecs
import json
import re
import string
from collections.abc import Callable
from typing import Any

from whatloads.formats.front_matter import DEEPEST_NESTING, TOO_DEEP, OverLimit, ParseError
from whatloads.formats.text import BOM, as_utf8, decode, is_utf16, line_at

Settings = dict[str, Any]

LARGEST_TOML = 1024 * 1024

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = rf"({_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_TOML_NAME = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DOTTED_KEY = re.compile(
    rf"(?:^|[{{,])[ \t]*+\[{{0,2}}(?:[ \t]*+{_TOML_NAME}[ \t]*+\.){{{DEEPEST_NESTING}}}", re.MULTILINE
)
_TOML_LINE = rf"[ \t]*+(\[{{0,2}})((?:[ \t]*+{_TOML_NAME}[ \t]*+\.?)++)[\]=]"
_TRAILING_COMMA = rf"({_STRING})|,(?=\s*+[}}\]])"
_BOM_IN_JSON = ParseError(1, "a BOM or UTF-16 is not JSON")
_EMPTY_JSON = ParseError(1, "an empty file is not JSON")
_HARD_TO_SEE = {
    "\r": "its lines end in a lone CR",
    "\xa0": "this line contains a no-break space",
    BOM: "this line contains a stray BOM",
    **dict.fromkeys("\u201c\u201d\u201e\u2018\u2019", "this line has curly quotes; write straight ones"),
}


def strict_json(data: bytes) -> Settings | ParseError:
    """Parse JSON in any encoding. An empty file has no settings."""
    return _parse_strictly(decode(data), cause_if_only_loose="a comment or a trailing comma is not JSON")


def node_json(data: bytes) -> Settings | ParseError:
    """Like `strict_json`, but a BOM is an error, as it is when `JSON.parse` gets a file that was read as UTF-8."""
    return _BOM_IN_JSON if _has_bom(data) else strict_json(data)


def plain_json(data: bytes) -> Settings | ParseError:
    """Like `node_json`, but an empty file is an error too."""
    return node_json(data) if data.strip() else _EMPTY_JSON


def commented_json(data: bytes) -> Settings | ParseError:
    """Like `plain_json`, but comments are allowed. A trailing comma is still an error."""
    if _has_bom(data):
        return _BOM_IN_JSON
    text = _without_comments(as_utf8(data))
    if not text.strip(string.whitespace):
        return _EMPTY_JSON
    return _parse_strictly(text, cause_if_only_loose="a trailing comma is not allowed")


def json_with_comments(data: bytes) -> Settings | ParseError:
    """Parse JSON that may have comments and trailing commas."""
    return _parse_json(_as_strict_json(decode(data)))


def toml(data: bytes) -> Settings | ParseError:
    """Parse TOML 1.0."""
    import tomllib

    return _parse_toml(data, tomllib.loads)


def toml_1_1(data: bytes) -> Settings | ParseError:
    """Parse TOML 1.1, which adds the escapes `\\e` and `\\xHH`, and inline tables that span lines."""
    import tomli

    return _parse_toml(data, tomli.loads)


def _parse_toml(data: bytes, loads: Callable[[str], Settings]) -> Settings | ParseError:
    if len(data) > LARGEST_TOML:
        return OverLimit(None, f"it is larger than the {LARGEST_TOML >> 20} MiB of TOML that whatloads reads")
    text = decode(data)
    if key := _DOTTED_KEY.search(text):  # The parsers' time and memory grow with the square of a key's length.
        return OverLimit(line_at(text, key.start()), TOO_DEEP)
    try:
        return _unless_too_deep(loads(text))
    except RecursionError:
        return OverLimit(None, TOO_DEEP)
    except ValueError as error:
        # Before Python 3.14, tomllib gives the line only in its message.
        message = str(error).partition(" (at ")[0]
        match = re.search(r"\(at line (\d+), column (\d+)", str(error))
        line, column = (int(match[1]), int(match[2])) if match else (None, 0)
        hidden_cause = _hidden_cause(text, line, column) if line else None
        return ParseError(line, f"not TOML ({hidden_cause or message.lower()})")


def _hidden_cause(text: str, line: int, column: int) -> str | None:
    """Name the character at which a parser stopped, if an editor hides it or makes it look like another."""
    written = "".join(text.split("\n")[line - 1 : line])
    if "\0" in written:
        return "this line contains NUL bytes, as UTF-16 does; save the whole file as UTF-8"
    return _HARD_TO_SEE.get(written.removesuffix("\r")[column - 1 : column])


def merged(weaker: Settings, stronger: Settings) -> Settings:
    """Merge tables key by key. A key keeps its first position, and any value but a table is replaced."""
    result = dict(weaker)
    for key, value in stronger.items():
        known = result.get(key)
        result[key] = merged(known, value) if isinstance(known, dict) and isinstance(value, dict) else value
    return result


def line_of_key(data: bytes, key: str) -> int | None:
    """Return the first line of a JSON file that holds the key in quotes, or the line that sets it in a TOML file."""
    text = decode(data)
    if not text.lstrip().startswith(("{", "/")) and (line := line_of_toml_key(data, key)):
        return line
    offset = text.find(json.dumps(key, ensure_ascii=False))
    return line_at(text, offset) if offset >= 0 else None


def line_of_toml_key(data: bytes, key: str) -> int | None:
    """Return the first line that sets a dotted key, or opens it as a table.

    If there is none, as when the key stands in the wrong table, return the first line that sets its last name.
    """
    wanted = key.split(".")
    table: list[str] = []
    line_of_namesake = None
    for number, line in enumerate(decode(data).split("\n"), 1):
        match = re.match(_TOML_LINE, line)
        if not match:
            continue
        names = [name.strip("\"'") for name in re.findall(_TOML_NAME, match[2])]
        is_header = bool(match[1])
        full_key = names if is_header else table + names
        if is_header:
            table = names
        if full_key[: len(wanted)] == wanted:
            return number
        if line_of_namesake is None and wanted[-1] in names:
            line_of_namesake = number
    return line_of_namesake


def dig(value: object, *keys: str) -> Any:
    """Follow keys through nested tables. Return None if one is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _has_bom(data: bytes) -> bool:
    return data.startswith(codecs.BOM_UTF8) or is_utf16(data)


def _without_comments(text: str) -> str:
    """Remove the comments but keep their line breaks, so that an error keeps its line."""
    return re.sub(_COMMENT, lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)


def _as_strict_json(text: str) -> str:
    return re.sub(_TRAILING_COMMA, lambda match: match[1] or "", _without_comments(text))


def _parse_strictly(text: str, cause_if_only_loose: str) -> Settings | ParseError:
    """Parse JSON, and give a cause of our own if nothing but comments or trailing commas is wrong."""
    result = _parse_json(text)
    if isinstance(result, ParseError) and not isinstance(_parse_json(_as_strict_json(text)), ParseError):
        return ParseError(result.line, cause_if_only_loose)
    return result


def _parse_json(text: str) -> Settings | ParseError:
    if not text.strip():
        return {}
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        return _json_error(text, error)
    except RecursionError:
        return OverLimit(None, TOO_DEEP)
    except ValueError:
        return OverLimit(None, "a number in it is longer than whatloads reads")
    return _unless_too_deep(value) if isinstance(value, dict) else ParseError(1, "not a JSON object")


def _json_error(text: str, error: json.JSONDecodeError) -> ParseError:
    # Python points at a trailing comma from 3.13 on, and before that at the bracket after it.
    rest = text[error.pos :].removeprefix(",").lstrip()
    offset = len(text) - len(rest)
    if rest.startswith(("}", "]")) and text[:offset].rstrip().endswith(","):
        return ParseError(line_at(text, offset), f"not JSON (a comma comes before {rest[0]})")
    cause = _hidden_cause(text, error.lineno, error.colno) or error.msg.lower()
    return ParseError(error.lineno, f"not JSON ({cause})")


def _unless_too_deep(top: Settings) -> Settings | ParseError:
    """Refuse settings that are nested too deeply, so that code which merges or prints them may recurse."""
    level: list[Any] = [top]
    for _ in range(DEEPEST_NESTING):
        children: list[Any] = []
        for container in level:
            children += container.values() if isinstance(container, dict) else container
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return top
    return OverLimit(None, TOO_DEEP)
