"""A skill, agent or command file: its front matter as gray-matter finds it, with OpenCode's second try."""

import re
from dataclasses import replace
from typing import NamedTuple

from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.front_matter import NO_HEADER, Header, ParseError, compose, parse_yaml
from whatloads.formats.text import BOM, as_utf8

_ENTRY = re.compile(r"^([A-Za-z_]\w*+)[ \t]*+:(.*)", re.MULTILINE | re.ASCII)
_INDENTED_KEY = re.compile(r"^( ++[^:\n]++):", re.MULTILINE)
_UNKNOWN_TAG = re.compile(r"^[\w-]++:[ \t]++![^!\s]", re.MULTILINE)
_DATE = re.compile(r"^(name|description):[ \t]+\d{4}-\d\d-\d\d[ \t\r]*$", re.MULTILINE)


class Document(NamedTuple):
    header: Header
    body: str
    whole: str
    retried: bool = False
    """Whether the second try read another text than the first."""


def read(builder: ContextBuilder, path: str) -> Document | None:
    if not (content := builder.read(path)):
        return None
    steps.mark_if_garbled(builder, path, content.data)
    document = content.parsed(_parse)
    builder.give_up_if_over_limit(path, document.header.fault)
    return document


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
    mended, origins = _mended(block)
    header = _header(mended)
    fault = header.fault and replace(header.fault, line=origins.get(header.fault.line or 0))
    lines = {key: origins.get(line, line) for key, line in header.lines.items()}
    return Document(replace(header, lines=lines, fault=fault), body, whole, retried=mended != block)


def _mended(block: str) -> tuple[str, dict[int, int]]:
    """Each bare value that holds a colon as a literal block, and for each new line the file's line."""
    lines: list[tuple[str, int]] = []
    for number, line in enumerate(block.replace("\r\n", "\n").split("\n"), 2):
        entry = _ENTRY.match(line)
        if entry and ":" in (value := entry[2].strip()) and not value.startswith(("'", '"')):
            lines += [(f"{entry[1]}: |-", number), (f"  {value}", number)]
        else:
            lines.append((line, number))
    return "\n".join(line for line, _ in lines), dict(enumerate((number for _, number in lines), 2))


def _header(block: str) -> Header:
    header = parse_yaml(block := f"{block}\n")  # js-yaml adds it, so a block scalar at the end keeps its line break
    if header.fault and "\n\t" in block:  # js-yaml skips tabs at the margin, so such a key is a top-level one
        header = parse_yaml(block := re.sub(r"\n\t+", "\n", block))
    if tagged := _UNKNOWN_TAG.search(block):
        return Header(
            fault=ParseError(block.count("\n", 0, tagged.start()) + 2, "a value that starts with ! needs quotes")
        )
    if header.repeated:
        key = min(header.repeated)
        return Header(fault=ParseError(header.lines[key], f"the key {key} is written twice"))
    if not header.fault and (fault := _repeat_within(block)):
        return Header(fault=fault)
    # To js-yaml a bare date is no string.
    return replace(header, values={**header.values, **dict.fromkeys(_DATE.findall(block))})


def _repeat_within(block: str) -> ParseError | None:
    """A key that is written twice in an indented map."""
    keys = _INDENTED_KEY.findall(block)
    if len(keys) == len(set(keys)):
        return None
    import yaml

    try:
        pending = [compose(block)]
    except yaml.YAMLError:
        return None
    visited: set[int] = set()
    while pending:
        node = pending.pop()
        if isinstance(node, yaml.MappingNode) and id(node) not in visited:
            visited.add(id(node))
            seen: set[str] = set()
            for key, value in (pair for pair in node.value if pair[0].id == "scalar"):
                if key.value in seen:
                    return ParseError(key.start_mark.line + 2, f"the key {key.value} is written twice")
                seen.add(key.value)
                pending.append(value)
    return None
