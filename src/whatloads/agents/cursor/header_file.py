"""A skill's or subagent's file. What Cursor does with loose YAML is unknown, so one bad key costs no other."""

import re
from dataclasses import replace
from itertools import islice

from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header, Value
from whatloads.formats.text import decode, line_at

_MOST_KEYS = 200
_ENTRY = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)


def read(data: bytes) -> tuple[Header, str]:
    header, body = front_matter.read(data)
    if not header.fault:
        return header, body
    block = "\n".join(decode(data)[: front_matter.LARGEST_HEADER].splitlines()).partition("\n---")[0]
    values: dict[str, Value] = {}
    lines = {}
    for entry in islice(_ENTRY.finditer(block), _MOST_KEYS):
        values[entry[1]] = front_matter.parse_yaml(entry[0]).values.get(entry[1], entry[2].strip())
        lines[entry[1]] = line_at(block, entry.start())
    return replace(header, values=values, lines=lines), body
