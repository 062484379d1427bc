"""Where a context file holds imports."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from whatloads.formats.text import as_utf8

_IMPORT = re.compile(r"@(?<![^ \t\r\n]@)([A-Za-z./][^ \t\r\n]*)")
_NEAR_MISS = re.compile(r"@(?<![^ \t\r\n]@)([^A-Za-z./ \t\r\n][^ \t\r\n]*)")


class Import(NamedTuple):
    written: str
    start: int
    end: int
    line: int


class Document(NamedTuple):
    text: str
    imports: tuple[Import, ...]


def document(data: bytes) -> Document:
    text = as_utf8(data)
    return Document(text, _words(text, _IMPORT))


def near_misses(text: str) -> tuple[Import, ...]:
    """The `@words` that stay text because of their first character."""
    return _words(text, _NEAR_MISS)


def _words(text: str, pattern: re.Pattern[str]) -> tuple[Import, ...]:
    edges = _code_edges(text) if "@" in text else []
    imports, line, counted = [], 1, 0
    for match in pattern.finditer(text):
        if bisect_right(edges, match.start()) % 2 == 0:
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            imports.append(Import(match[1], match.start(), match.end(), line))
    return tuple(imports)


def _code_edges(text: str) -> list[int]:
    """Each start and end of a run of backticks up to the next such run. A run without a twin tries fewer backticks.

    The regular expression that says the same takes cubic time on a long run.
    """
    runs = [match.span() for match in re.finditer("`+", text)]
    longest_later = list(accumulate((end - start for start, end in reversed(runs)), max, initial=0))[-2::-1]
    edges: list[int] = []
    at = 0
    for (start, end), longest in zip(runs, longest_later, strict=True):
        while (at := max(at, start)) < end and (width := max(min(end - at, longest), (end - at) // 2)):
            edges.append(at)
            at = text.index("`" * width, at + width) + width
            edges.append(at)
    return edges
