"""Finds the imports in a context file. Gemini CLI takes nearly any `@word` outside backticks for one."""

import re
from bisect import bisect_right
from typing import NamedTuple

from whatloads.formats.text import as_utf8

URL = re.compile("(?:file|https?)://")

_IMPORT = re.compile(r"@(?<![^ \t\r\n]@)([A-Za-z./][^ \t\r\n]*)")
_NEAR_MISS = re.compile(r"@(?:(?<![^ \t\r\n]@)(?![A-Za-z./])|(?<=[^ \t\r\nA-Za-z0-9\\/]@))([^ \t\r\n]+)")


class Import(NamedTuple):
    written: str
    """What follows the `@`, up to the next white space."""
    start: int
    end: int
    line: int

    @property
    def intended_path(self) -> str:
        """The word without an anchor or closing punctuation, which Gemini CLI takes as part of the path."""
        return self.written.partition("#")[0].rstrip(".,;:!?)]\"'*")

    @property
    def punctuation(self) -> str:
        return self.written.removeprefix(self.intended_path)


class Document(NamedTuple):
    text: str
    imports: tuple[Import, ...]


def document(data: bytes) -> Document:
    text = as_utf8(data)
    return Document(text, _outside_code(text, _IMPORT))


def near_misses(text: str) -> tuple[Import, ...]:
    """Return the `@words` that stay text because of their first character, or of the one before the `@`."""
    return _outside_code(text, _NEAR_MISS)


def _outside_code(text: str, pattern: re.Pattern[str]) -> tuple[Import, ...]:
    if "@" not in text:
        return ()
    edges = _code_edges(text)
    words = []
    line, counted_up_to = 1, 0
    for match in pattern.finditer(text):
        is_in_code = bisect_right(edges, match.start()) % 2 == 1
        if not is_in_code:
            line += text.count("\n", counted_up_to, match.start())
            counted_up_to = match.start()
            words.append(Import(match[1], match.start(), match.end(), line))
    return tuple(words)


def _code_edges(text: str) -> list[int]:
    r"""Return the offsets at which code spans start and end, in order.

    They are the matches of Gemini CLI's expression (`+)([\s\S]*?)\1, which takes cubic time on a long run of
    backticks. A span opens with as many backticks as can still be closed, by a later run or within the same one.
    """
    runs = [match.span() for match in re.finditer("`+", text)]
    edges: list[int] = []
    position = 0
    for (start, end), longest_later in zip(runs, _longest_later_runs(runs), strict=True):
        position = max(position, start)
        while position < end:
            available = end - position
            width = max(min(available, longest_later), available // 2)
            if width == 0:
                break
            edges.append(position)
            position = text.index("`" * width, position + width) + width
            edges.append(position)
    return edges


def _longest_later_runs(runs: list[tuple[int, int]]) -> list[int]:
    """Return, for each run, the length of the longest run that follows it."""
    lengths = []
    longest = 0
    for start, end in reversed(runs):
        lengths.append(longest)
        longest = max(longest, end - start)
    return lengths[::-1]
