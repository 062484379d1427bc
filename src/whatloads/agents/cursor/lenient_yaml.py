"""Parses the file of a skill or a subagent.

What Cursor does with invalid YAML is not known. It is assumed to keep the keys that it can read.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header, Value
from whatloads.formats.text import decode

# A key and its value, which goes on over indented lines and list items.
_ENTRY = re.compile(r"^(?P<key>[\w-]+):(?P<value>.*(?:\n[ \t-].*)*)", re.MULTILINE)


class Document(NamedTuple):
    header: Header
    body: str


def parse(data: bytes) -> Document:
    """If the front matter is not YAML, the header keeps that error and holds each key parsed by itself."""
    header, body = front_matter.read(data)
    if not header.error:
        return Document(header, body)
    block = "\n".join(decode(data)[: front_matter.LARGEST_HEADER].splitlines()).partition("\n---")[0]
    values: dict[str, Value] = {}
    lines: dict[str, int] = {}
    line, previous_start = 1, 0
    for entry in _ENTRY.finditer(block):
        key = entry["key"]
        values[key] = front_matter.parse_yaml(entry[0]).values.get(key, entry["value"].strip())
        line += block.count("\n", previous_start, entry.start())
        lines[key], previous_start = line, entry.start()
    return Document(replace(header, values=values, lines=lines), body)
