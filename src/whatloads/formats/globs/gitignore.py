"""gitignore lines: as git reads them, and as Claude Code does, blind to case and to negated classes."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from whatloads.formats.globs.engine import GlobError, check_length, compile_globs
from whatloads.formats.text import decode

_SPECIAL = re.compile(r"[*?\[\\]")
_CLASS_OR_ESCAPE = re.compile(r"\\.|\[\]?[^\]]*\]")


class Line(NamedTuple):
    written: str
    glob: str
    negated: bool
    folders_only: bool
    anchored: bool
    """Held against the whole path; else against the last name alone."""

    def fits(self, folder: str, name: str, is_folder: bool, *, ignore_case: bool) -> bool:
        if self.folders_only and not is_folder:
            return False
        return compile_globs((self.glob,), ignore_case=ignore_case)(folder + name if self.anchored else name)


def parse_line(written: str) -> Line | None:
    """None for a comment, and for a line that can match nothing."""
    check_length(written)
    glob = written.rstrip(" \r") + " " * written.rstrip("\r").endswith("\\ ")
    negated = glob.startswith("!")
    glob = glob.removeprefix("!")
    folders_only = glob.endswith("/")
    glob = glob.removesuffix("/")
    anchored = "/" in glob
    glob = glob.removeprefix("/")
    if not glob or written.startswith("#") or re.search(r"[\[\\]|//", _CLASS_OR_ESCAPE.sub("x", glob)):
        return None
    if glob.startswith("**/") and "/" not in glob[3:]:
        glob, anchored = glob[3:], False
    return Line(written, glob + "/*" * glob.endswith("/**"), negated, folders_only, anchored)


def claude_match(patterns: tuple[str, ...], path: str) -> str | None:
    """The pattern that takes in a file. Nothing is taken back from under a folder that matched."""
    lines = _claude_lines(patterns)
    folder = ""
    names = path.split("/")
    for index, name in enumerate(names, 1):
        for line in lines:
            if line.fits(folder, name, index < len(names), ignore_case=True):
                if not line.negated:
                    return line.written
                break
        folder += name + "/"
    return None


@lru_cache(maxsize=4096)
def _claude_lines(patterns: tuple[str, ...]) -> list[Line]:
    """Last first. A `!` or `^` that opens a class is a plain member of it."""

    def plain_members(match: re.Match[str]) -> str:
        return "[\\" + match[0][1:] if match[0].startswith(("[!", "[^")) else match[0]

    lines = filter(None, map(parse_line, reversed(patterns)))
    return [line._replace(glob=_CLASS_OR_ESCAPE.sub(plain_members, line.glob)) for line in lines]


class IgnoreFile:
    """One `.gitignore`, with a sieve that lets nearly every name of a big tree skip the ordered match."""

    def __init__(self, data: bytes) -> None:
        self._lines = list(_usable(reversed(decode(data).split("\n"))))
        self._sieves = {
            is_folder: _sieve([line for line in self._lines if is_folder or not line.folders_only])
            for is_folder in (False, True)
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IgnoreFile) and self._lines == other._lines

    def decide(self, folder: str, name: str, is_folder: bool) -> bool | None:
        """True for ignored, false for taken back, None if no line fits."""
        sieve = self._sieves[is_folder]
        suspects = sieve.rest
        if name in sieve.names or name.endswith(sieve.endings) or name.startswith(sieve.beginnings):
            suspects = sieve.all
        for clue, line in suspects:
            try:
                if (clue in name or (line.anchored and clue in folder)) and line.fits(
                    folder, name, is_folder, ignore_case=False
                ):
                    return not line.negated
            except GlobError:
                continue
        return None


class _Sieve(NamedTuple):
    names: frozenset[str]
    endings: tuple[str, ...]
    beginnings: tuple[str, ...]
    rest: Sequence[tuple[str, Line]]
    """The lines that the three tests above do not cover, each with a text that any match must hold."""
    all: Sequence[tuple[str, Line]]


def _sieve(lines: list[Line]) -> _Sieve:
    names, endings, beginnings = set(), set(), set()
    rest, every = [], []
    for line in lines:
        masked = _CLASS_OR_ESCAPE.sub("?", line.glob)
        every.append((max(re.split(r"[*?/]", masked), key=len), line))
        plain = _SPECIAL.split(masked.rpartition("/")[2])
        if len(plain) == 1:
            names.add(plain[0])
        elif len(plain[-1]) > 1:
            endings.add(plain[-1])
        elif plain[0]:
            beginnings.add(plain[0])
        else:
            rest.append(every[-1])
    return _Sieve(frozenset(names), tuple(endings), tuple(beginnings), rest, every)


def _usable(texts: Iterable[str]) -> Iterable[Line]:
    for text in texts:
        try:
            if line := parse_line(text):
                yield line
        except GlobError:
            continue
