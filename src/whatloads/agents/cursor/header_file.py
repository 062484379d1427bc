"""A skill's or subagent's file. What Cursor does with loose YAML is unknown, so one bad key costs no other."""

import re
from dataclasses import replace

from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header, Value
from whatloads.formats.text import decode

_ENTRY = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)


def read(data: bytes) -> tuple[Header, str]:
    header, body = front_matter.read(data)
    if not header.fault:
        return header, body
    block = "\n".join(decode(data)[: front_matter.LARGEST_HEADER].splitlines()).partition("\n---")[0]
    values: dict[str, Value] = {}
    lines = {}
    line, counted = 1, 0
    for entry in _ENTRY.finditer(block):
        line, counted = line + block.count("\n", counted, entry.start()), entry.start()
        values[entry[1]] = front_matter.parse_yaml(entry[0]).values.get(entry[1], entry[2].strip())
        lines[entry[1]] = line
    return replace(header, values=values, lines=lines), body
