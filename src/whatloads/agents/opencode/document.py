"""Parses a skill, agent or command file as gray-matter does. OpenCode rewrites invalid YAML and tries once more."""

import re
from dataclasses import replace
from typing import NamedTuple

from whatloads.formats.front_matter import NO_HEADER, Header, needs_quotes, parse_yaml
from whatloads.formats.text import BOM, as_utf8
from whatloads.formats.yaml_dialects import JS_YAML_3

_ENTRY = re.compile(r"^([A-Za-z_]\w*+)[ \t]*+:(.*)", re.MULTILINE | re.ASCII)
_UNKNOWN_TAG = re.compile(r"^[\w-]++:[ \t]++![^!\s]", re.MULTILINE)
_DATE = re.compile(r"^(name|description):[ \t]+\d{4}-\d\d-\d\d[ \t\r]*$", re.MULTILINE)


class Document(NamedTuple):
    header: Header
    body: str
    whole: str
    was_rewritten: bool = False
    """Whether the second try parsed a different text than the first."""


def parse(data: bytes) -> Document:
    whole = as_utf8(data)
    text = whole.removeprefix(BOM)
    if not text.startswith("---") or text.startswith("----"):
        return Document(NO_HEADER, text, whole)
    block, closed, body = text[3:].partition("\n---")
    block = block.partition("\n")[2].removesuffix("\r")
    body = body.removeprefix("\r").removeprefix("\n")
    header = _header(block)
    if not header.error or not closed or not whole.startswith(("---\n", "---\r\n")):
        return Document(header, body, whole)
    rewritten, original_lines = _rewrite_values_with_colons(block)
    header = _header(rewritten)
    if header.error:
        header = replace(header, error=replace(header.error, line=original_lines.get(header.error.line or 0)))
    lines = {key: original_lines.get(line, line) for key, line in header.lines.items()}
    return Document(replace(header, lines=lines), body, whole, was_rewritten=rewritten != block)


def _rewrite_values_with_colons(block: str) -> tuple[str, dict[int, int]]:
    """Turn each unquoted value that holds a colon into a literal block. Also map the new line numbers to the old."""
    lines: list[str] = []
    numbers: list[int] = []
    for number, line in enumerate(block.replace("\r\n", "\n").split("\n"), 2):
        entry = _ENTRY.match(line)
        value = entry[2].strip() if entry else ""
        if entry and ":" in value and not value.startswith(("'", '"')):
            lines += [f"{entry[1]}: |-", f"  {value}"]
            numbers += [number, number]
        else:
            lines.append(line)
            numbers.append(number)
    return "\n".join(lines), dict(enumerate(numbers, 2))


def _header(block: str) -> Header:
    """Parse YAML as js-yaml does."""
    block += "\n"  # js-yaml adds it, so a block scalar at the end keeps its line break.
    header = parse_yaml(block, dialect=JS_YAML_3)
    if header.error and "\n\t" in block:
        block = re.sub(r"\n\t+", "\n", block)  # js-yaml skips tabs at the margin, so such a key is a top-level one.
        header = parse_yaml(block, dialect=JS_YAML_3)
    if tagged := _UNKNOWN_TAG.search(block):
        line = block.count("\n", 0, tagged.start()) + 2
        return Header(error=needs_quotes(line, "a value that starts with !"))
    # js-yaml reads an unquoted date as a date rather than as text.
    return replace(header, values={**header.values, **dict.fromkeys(_DATE.findall(block))})
