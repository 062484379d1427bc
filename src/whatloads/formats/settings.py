"""Settings files in JSON, strict or with comments, and in TOML."""

import codecs
import json
import re
from collections.abc import Callable
from typing import Any

from whatloads.formats.front_matter import DEEPEST_NESTING, TOO_DEEP, OverLimit, ParseError
from whatloads.formats.text import as_utf8, decode, is_utf16, line_at

Settings = dict[str, Any]

LARGEST_TOML = 1024 * 1024

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_TOML_NAME = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DOTTED_KEY = re.compile(
    rf"(?:^|[{{,])[ \t]*+\[{{0,2}}(?:[ \t]*+{_TOML_NAME}[ \t]*+\.){{{DEEPEST_NESTING}}}", re.MULTILINE
)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[}}\]])")


def strict_json(data: bytes) -> Settings | ParseError:
    text = decode(data)
    found = _object(text)
    if isinstance(found, ParseError) and not isinstance(_object(_relaxed(text)), ParseError):
        return ParseError(found.line, "a comment or a trailing comma is not JSON")
    return found


def node_json(data: bytes) -> Settings | ParseError:
    """As `JSON.parse` takes a file read as UTF-8."""
    if data.startswith(codecs.BOM_UTF8) or is_utf16(data):
        return ParseError(1, "a BOM or UTF-16 is not JSON")
    return strict_json(data)


def plain_json(data: bytes) -> Settings | ParseError:
    """As `node_json`, for an agent that does not pass over an empty file."""
    return node_json(data) if data.strip() else ParseError(1, "an empty file is not JSON")


def commented_json(data: bytes) -> Settings | ParseError:
    """As `plain_json` once comments are gone: a trailing comma is still a fault."""
    if is_utf16(data):
        return plain_json(data)
    found = plain_json(_uncommented(as_utf8(data)).encode())
    if isinstance(found, ParseError) and "trailing comma" in found.cause:
        return ParseError(found.line, "a trailing comma is not allowed")
    return found


def json_with_comments(data: bytes) -> Settings | ParseError:
    return _object(_relaxed(decode(data)))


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
        return _shallow(loads(text))
    except RecursionError:
        return OverLimit(None, TOO_DEEP)
    except ValueError as error:
        # Before Python 3.14, tomllib gives the line only in its message.
        message = str(error).partition(" (at ")[0]
        match = re.search(r"\(at line (\d+)", str(error))
        line = int(match[1]) if match else None
        invisible_cause = _invisible_cause(text, line) if line else None
        return ParseError(line, f"not TOML ({invisible_cause or message.lower()})")


def _invisible_cause(text: str, number: int) -> str | None:
    """Name the character that breaks a line, if it is one that an editor does not show."""
    line = "".join(text.split("\n")[number - 1 : number])
    if "\r" in line.removesuffix("\r"):
        return "its lines end in a lone CR"
    return "this line holds a no-break space" if "\xa0" in line else None


def merged(weaker: Settings, stronger: Settings) -> Settings:
    """Tables merge key by key, and a key keeps its first place; any other value is replaced."""
    result = dict(weaker)
    for key, value in stronger.items():
        known = result.get(key)
        result[key] = merged(known, value) if isinstance(known, dict) and isinstance(value, dict) else value
    return result


def line_of_key(data: bytes, key: str) -> int | None:
    before, found, _ = decode(data).partition(json.dumps(key, ensure_ascii=False))
    return before.count("\n") + 1 if found else None


def dig(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _uncommented(text: str) -> str:
    """Comments go but their line breaks stay, so that faults keep their line."""
    return _COMMENT.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)


def _relaxed(text: str) -> str:
    return _TRAILING_COMMA.sub(lambda match: match[1] or "", _uncommented(text))


def _object(text: str) -> Settings | ParseError:
    if not text.strip():
        return {}
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        # Python points at a trailing comma from 3.13 on, and before that at the bracket after it.
        if (rest := text[error.pos :].removeprefix(",").lstrip()).startswith(("}", "]")):
            before = text[: len(text) - len(rest)]
            if before.rstrip().endswith(","):
                return ParseError(before.count("\n") + 1, f"not JSON (a comma stands before {rest[0]})")
        return ParseError(error.lineno, f"not JSON ({error.msg.lower()})")
    except RecursionError:
        return OverLimit(None, TOO_DEEP)
    except ValueError:
        return OverLimit(None, "a number in it is longer than whatloads reads")
    return _shallow(value) if isinstance(value, dict) else ParseError(1, "not a JSON object")


def _shallow(top: Settings) -> Settings | ParseError:
    """Whatever merges or prints the values may then recurse."""
    level: list[Any] = [top]
    for _ in range(DEEPEST_NESTING):
        inner = (value for outer in level for value in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [value for value in inner if isinstance(value, dict | list)]):
            return top
    return OverLimit(None, TOO_DEEP)
