"""A skill, agent or command file: its front matter as gray-matter finds it, with OpenCode's second try."""

import re
from dataclasses import replace
from typing import NamedTuple

from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.formats.front_matter import NO_HEADER, Fault, Header, parse_yaml
from whatloads.formats.text import BOM, as_utf8

_ENTRY = re.compile(r"^([A-Za-z_]\w*+)[ \t]*+:(.*)", re.MULTILINE | re.ASCII)
_DATE = re.compile(r"^(name|description):[ \t]+\d{4}-\d\d-\d\d[ \t\r]*$", re.MULTILINE)


class Document(NamedTuple):
    header: Header
    body: str
    whole: str
    retried: bool = False
    """Whether the second try read another text than the first."""


def read(a: Assembly, path: str) -> Document | None:
    if not (content := a.read(path)):
        return None
    steps.judge_if_garbled(a, path, content.data)
    return content.parsed(_parse)


def _parse(data: bytes) -> Document:
    whole = as_utf8(data)
    text = whole.removeprefix(BOM)
    if not text.startswith("---") or text.startswith("----"):
        return Document(NO_HEADER, text, whole)
    block, closed, body = text[3:].partition("\n---")
    block = block.partition("\n")[2].removesuffix("\r")
    body = body.removeprefix("\r").removeprefix("\n")
    header = _header(block)
    if not header.fault or not closed or not whole.startswith(("---\n", "---\r\n")):
        return Document(header, body, whole)
    mended = _ENTRY.sub(_quoted, block.replace("\r\n", "\n"))
    return Document(_header(mended), body, whole, retried=mended != block)


def _quoted(match: re.Match[str]) -> str:
    value = match[2].strip()
    if ":" not in value or value.startswith(("'", '"')):
        return match[0]
    return "{}: '{}'".format(match[1], value.replace("'", "''"))


def _header(block: str) -> Header:
    header = parse_yaml(block)
    if header.repeated:
        key = min(header.repeated)
        return Header(fault=Fault(header.lines[key], f"the key {key} is written twice"))
    # To js-yaml a bare date is no string.
    return replace(header, values={**header.values, **dict.fromkeys(_DATE.findall(block))})
