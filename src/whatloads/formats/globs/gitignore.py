"""gitignore lines: as git reads them, and as Claude Code does, blind to case and to negated classes."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from whatloads.formats.globs.engine import CLASS_OR_ESCAPE, GlobError, check_length, clues, compile_globs, may_match
from whatloads.formats.text import decode


class Line(NamedTuple):
    written: str
    glob: str
    negated: bool
    folders_only: bool
    anchored: bool
    """Held against the whole path; else against the last name alone."""
    clues: tuple[str, ...]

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
    if not glob or written.startswith("#") or re.search(r"[\[\\]|//", CLASS_OR_ESCAPE.sub("x", glob)):
        return None
    if glob.startswith("**/") and "/" not in glob[3:]:
        glob, anchored = glob[3:], False
    return Line(written, glob + "/*" * glob.endswith("/**"), negated, folders_only, anchored, clues(glob))


def claude_match(patterns: tuple[str, ...], path: str) -> str | None:
    """The pattern that takes in a file. Nothing is taken back from under a folder that matched."""
    if not (lines := [line for line in claude_lines(patterns) if may_match(line.clues, path)]):
        return None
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
def claude_lines(patterns: tuple[str, ...]) -> list[Line]:
    """Last first. A `!` or `^` that opens a class is a plain member of it, and a closing `\\*` is a wildcard."""

    def plain_members(match: re.Match[str]) -> str:
        return "[\\" + match[0][1:] if match[0].startswith(("[!", "[^")) else match[0]

    lines = filter(None, (parse_line(re.sub(r"\\\*$", "*", pattern)) for pattern in reversed(patterns)))
    return [line._replace(glob=CLASS_OR_ESCAPE.sub(plain_members, line.glob)) for line in lines]


class IgnoreFile:
    """One `.gitignore`, with a sieve that lets nearly every name of a big tree skip the ordered match."""

    def __init__(self, data: bytes) -> None:
        self._lines = list(_usable(reversed(decode(data).split("\n"))))
        self._for_folders = _Sieve(self._lines)
        self._for_files = _Sieve([line for line in self._lines if not line.folders_only])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IgnoreFile) and self._lines == other._lines

    def decide(self, folder: str, names: Sequence[str], *, are_folders: bool) -> dict[str, bool]:
        """For those of a folder's entries that a line fits: true for ignored, false for taken back."""
        sieve = self._for_folders if are_folders else self._for_files
        decisions = {}
        for name in sieve.suspects(folder, names):
            path = folder + name
            for clue, line in sieve.lines:
                if clue in (path if line.anchored else name) and _fits(line, folder, name, are_folders):
                    decisions[name] = not line.negated
                    break
        return decisions


@lru_cache(maxsize=64)
def ignore_file(data: bytes) -> IgnoreFile:
    """A monorepo repeats one generated `.gitignore` hundreds of times."""
    return IgnoreFile(data)


class _Sieve:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = [(max(line.clues, key=len, default=""), line) for line in lines]
        self._names: set[str] = set()
        endings, beginnings, in_name, in_path = (set[str]() for _ in range(4))
        for clue, line in self.lines:
            name = CLASS_OR_ESCAPE.sub("?", line.glob).rpartition("/")[2]
            beginning, ending = name.partition("*")[0], name.rpartition("*")[2]
            if "*" not in name and "?" not in name:
                self._names.add(name)
            elif ending.strip("?"):
                endings.add(ending)
            elif beginning.strip("?"):
                beginnings.add(beginning)
            else:
                (in_path if line.anchored else in_name).add(clue)
        self._begins = _search_for(beginnings, after="/")
        self._ends = _search_for({ending[::-1] for ending in endings}, after="/")
        self._in_name = _search_for(in_name | in_path)
        self._in_folder = _search_for(in_path)

    def suspects(self, folder: str, names: Sequence[str]) -> Iterable[str]:
        if self._in_folder and self._in_folder(folder):
            return names
        if self._may_fit("/".join(names)):
            return [name for name in names if name in self._names or self._may_fit(name)]
        return self._names.intersection(names)

    def _may_fit(self, names: str) -> object:
        """Whether a wildcard line may fit any of these, which slashes part: one search serves a whole folder."""
        return (
            (self._ends and self._ends(f"{names}/"[::-1]))
            or (self._begins and self._begins(f"/{names}"))
            or (self._in_name and self._in_name(names))
        )


def _search_for(texts: set[str], after: str = "") -> Callable[[str], object] | None:
    """`?` is any character. The texts are grouped by their first, as `re` tries one choice after another."""

    def expression(text: str) -> str:
        return "".join("." if char == "?" else re.escape(char) for char in text)

    choices = (
        f"{expression(first)}(?:{'|'.join(expression(text[1:]) for text in alike)})"
        for first, alike in groupby(sorted(texts), key=lambda text: text[:1])
    )
    return re.compile(f"{after}(?:{'|'.join(choices)})", re.DOTALL).search if texts else None


def _fits(line: Line, folder: str, name: str, is_folder: bool) -> bool:
    try:
        return line.fits(folder, name, is_folder, ignore_case=False)
    except GlobError:
        return False


def _usable(texts: Iterable[str]) -> Iterable[Line]:
    for text in texts:
        try:
            if line := parse_line(text):
                yield line
        except GlobError:
            continue
