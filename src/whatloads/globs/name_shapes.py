"""This module tells the shape of a file's name, such as `*Tests.cs`, `*.test.ts` or `test_*.py`."""

import re
from typing import NamedTuple

_LAST_WORD = re.compile(r"(?<=.)(?:[._-][A-Za-z0-9]+|[A-Z][a-z0-9]+)$")
_FIRST_WORD = re.compile(r"[A-Za-z]+[_-](?=.)|[A-Za-z][a-z]+(?=[A-Z])")


class NameShapes(NamedTuple):
    """The patterns that describe one name, the most telling first."""

    ending: str
    """It has the name's last word. A name of one word, such as `index.ts`, is its own ending."""
    beginning: str
    """It has the name's first word, or is the whole name."""
    file_type: str


def shapes_of(name: str) -> NameShapes:
    stem, dot, extension = name.rpartition(".")
    if not stem:
        return NameShapes(name, name, name)
    last, first = _LAST_WORD.search(stem), _FIRST_WORD.match(stem)
    return NameShapes(
        ending=f"*{last[0]}{dot}{extension}" if last else name,
        beginning=f"{first[0]}*{dot}{extension}" if first else name,
        file_type=f"*{dot}{extension}",
    )
