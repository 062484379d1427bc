"""Parses a SKILL.md, and the `agents/openai.yaml` beside it, as Codex does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import Header, ParseError, parse_yaml, repeated_key
from whatloads.formats.settings import dig
from whatloads.formats.text import BOM, decode, is_utf16
from whatloads.formats.yaml_dialects import LIBYAML

LONGEST_NAME = 64
_YAML = LIBYAML._replace(checks_number_tags=False)  # Codex skips the values of keys that it does not know.
_COMMENT = re.compile(r"(?<!\S)#")


class SkillFile(NamedTuple):
    name: str
    """It is empty if the skill takes its folder's name."""
    description: str
    description_line: int
    text: str
    """The whole file, front matter included."""


class Policy(NamedTuple):
    allows_implicit_use: bool = True
    """Whether the model may pick the skill from the index."""
    is_for_codex: bool = True


def parse(data: bytes) -> SkillFile | ParseError:
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if is_utf16(data):
            return parse_errors.bad_encoding(line, "it is saved as UTF-16, not UTF-8", "utf-16")
        return parse_errors.bad_encoding(line, "it is not valid UTF-8", "encoding")
    lines = _front_matter(text)
    if isinstance(lines, ParseError):
        return lines
    header = _header(lines)
    if header.error:
        second_try = _header(list(_with_quotes(lines)))
        if second_try.error:
            return header.error
        header = second_try
    name, description = (_one_line(header, key, lines) for key in ("name", "description"))
    if len(name) > LONGEST_NAME:
        cause = f"its name is over {LONGEST_NAME} characters long"
        return parse_errors.wrong_type(header.lines["name"], "name", "shorter", cause)
    if not description:
        return parse_errors.missing(header.lines.get("description", 1), "it has no description", "description")
    return SkillFile(name, description, header.lines["description"], text)


def parse_policy(data: bytes) -> Policy | ParseError:
    header = parse_yaml(decode(data), 1, dialect=_YAML)
    if header.error:
        return header.error
    for key in ("interface", "dependencies", "policy"):
        if not isinstance(header.values.get(key), dict | None):
            return parse_errors.wrong_type(header.lines[key], key, "a map")
    products = dig(header.values, "policy", "products")
    names_products = isinstance(products, list) and bool(products)
    return Policy(
        allows_implicit_use=dig(header.values, "policy", "allow_implicit_invocation") is not False,
        is_for_codex=not names_products or "codex" in products or "CODEX" in products,
    )


def _front_matter(text: str) -> list[str] | ParseError:
    """Return the lines between the two `---`."""
    lines = text.split("\n")
    if lines[0].strip() != "---":
        if text.removeprefix(BOM).lstrip().partition("\n")[0].strip() != "---":
            return parse_errors.no_front_matter("it has no front matter", text)
        if text.startswith(BOM):
            return parse_errors.bad_encoding(1, "a BOM comes before the first ---", "bom")
        return parse_errors.no_front_matter("a blank line comes before the first ---", text)
    for number, line in enumerate(lines[1:], 1):
        if line.strip() == "---":
            return [line.removesuffix("\r") for line in lines[1:number]]
    return parse_errors.UNCLOSED.worded("no --- closes its front matter")


def _header(lines: list[str]) -> Header:
    header = parse_yaml("\n".join(lines), dialect=_YAML)
    error = header.error or _schema_error(header, lines)
    return Header(error=error) if error else header


def _schema_error(header: Header, lines: list[str]) -> ParseError | None:
    """Return what Codex rejects in front matter that is valid YAML."""
    for number, line in enumerate(lines, 2):
        if line.startswith(("? [", "? {")):
            return ParseError(number, "a key must be text")
    for key in ("name", "description", "metadata"):
        if key in header.repeated:
            return repeated_key(header.lines[key], key)
        value = header.values.get(key)
        if key != "metadata" and isinstance(value, list | dict):
            return parse_errors.wrong_type(header.lines[key], key, "text, not a list or a map")
    metadata = header.values.get("metadata")
    if not isinstance(metadata, dict) and (metadata is not None or _as_written(header, "metadata", lines)):
        return parse_errors.wrong_type(header.lines["metadata"], "metadata", "a map")
    if isinstance(metadata, dict) and isinstance(metadata.get("short-description"), list | dict):
        return parse_errors.wrong_type(header.lines["metadata"], "metadata.short-description", "text")
    return None


def _with_quotes(lines: list[str]) -> Iterator[str]:
    """Put quotes around each one-line value that YAML would trip over, as Codex does for its second try."""
    block_indent = None
    for line in lines:
        indent = len(line) - len(line.lstrip(" "))
        if block_indent is not None and (indent > block_indent or not line.strip()):
            yield line
            continue
        key, value = _key_and_value(line)
        block_indent = indent if value.startswith(("|", ">")) else None
        if _needs_quotes(value):
            escaped = value.replace("'", "''")
            yield f"{key}: '{escaped}'"
        else:
            yield line


def _key_and_value(line: str) -> tuple[str, str]:
    """The value has no comment, and is empty unless the line has the form `key: value`."""
    key, _, rest = line.partition(":")
    if not key.strip() or not rest[:1].isspace():
        return key, ""
    return key, _COMMENT.split(rest, maxsplit=1)[0].strip()


def _needs_quotes(value: str) -> bool:
    if not value or value[0] in "|>'\"":
        return False
    if re.search(r":\s", value):
        return True
    return value[0] in "[{@`" and parse_yaml(f"key: {value}", dialect=_YAML).error is not None


def _as_written(header: Header, key: str, lines: list[str]) -> str:
    """Return the text that stands after a key on its own line."""
    if key not in header.lines:
        return ""
    position = min(header.lines[key] - 2, len(lines) - 1)  # `lines` begins at the file's second line.
    _, value = _key_and_value(lines[position])
    return value


def _one_line(header: Header, key: str, lines: list[str]) -> str:
    text = header.scalar(key) or ""
    if isinstance(header.values.get(key), float | bool):  # Codex keeps `007` and `1.10` as they are written.
        written = _as_written(header, key, lines)
        text = written if re.fullmatch(r"[\w.+-]+", written) else text
    return " ".join(text.split())
