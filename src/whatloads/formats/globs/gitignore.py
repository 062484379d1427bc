"""This module reads gitignore lines, both as git does and as Claude Code does for a rule's `paths`."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from whatloads.formats.globs.engine import (
    CLASS_OR_ESCAPE,
    GlobError,
    check_length,
    compile_globs,
    may_match,
    required_text,
)
from whatloads.formats.text import decode

_CLAUDE_PIECE = re.compile(r"\\.|\[(?P<members>[^\]]*)\]|[^\\\[]+|.+", re.DOTALL)
"""An escape, a class, plain text, or the rest of a malformed pattern."""


class IgnoreLine(NamedTuple):
    """One parsed line of a gitignore file."""

    written: str
    glob: str
    negated: bool
    folders_only: bool
    anchored: bool
    """An anchored line is matched against the whole path, and any other line against the last name alone."""
    required_text: tuple[str, ...]

    def matches(self, folder: str, name: str, is_folder: bool, *, ignore_case: bool) -> bool:
        """Return whether the line matches the entry `name` of `folder`, which is empty or ends in a slash."""
        if self.folders_only and not is_folder:
            return False
        subject = folder + name if self.anchored else name
        is_plain_name = self.required_text == (self.glob,)
        if is_plain_name and not ignore_case:  # Most lines are, and so need neither wcmatch nor an expression.
            return subject == self.glob
        return compile_globs((self.glob,), ignore_case=ignore_case)(subject)


def parse_line(written: str) -> IgnoreLine | None:
    """Return None for a comment and for a line that can match nothing. Raises `GlobError`."""
    check_length(written)
    glob = written.rstrip(" \r")
    if written.rstrip("\r").endswith("\\ "):
        glob += " "
    negated = glob.startswith("!")
    glob = glob.removeprefix("!")
    folders_only = glob.endswith("/")
    glob = glob.removesuffix("/")
    anchored = "/" in glob
    glob = glob.removeprefix("/")
    is_malformed = re.search(r"[\[\\]|//", CLASS_OR_ESCAPE.sub("x", glob))
    if not glob or written.startswith("#") or is_malformed:
        return None
    if glob.startswith("**/") and "/" not in glob[3:]:
        glob, anchored = glob[3:], False
    if glob.endswith("/**"):
        glob += "/*"  # The line matches what is inside the folder, and not the folder itself.
    return IgnoreLine(written, glob, negated, folders_only, anchored, required_text(glob))


def claude_match(patterns: tuple[str, ...], path: str) -> str | None:
    """Return the pattern by which Claude Code matches a file, or None.

    Letter case is ignored. As in git, a negation cannot take back a file whose folder has matched.
    """
    lines = [line for line in claude_lines(patterns) if may_match(line.required_text, path)]
    if not lines:
        return None
    folder = ""
    names = path.split("/")
    for depth, name in enumerate(names, 1):
        for line in lines:
            if line.matches(folder, name, is_folder=depth < len(names), ignore_case=True):
                if not line.negated:
                    return line.written
                break
        folder += name + "/"
    return None


@lru_cache(maxsize=4096)
def claude_lines(patterns: tuple[str, ...]) -> list[IgnoreLine]:
    """Parse patterns as Claude Code does, and return the last one first.

    Unlike in git, a closing `\\*` is a wildcard. A class ends at its first `]`, and `[`, `!` and `^` are ordinary
    members of it. A class that this leaves empty, or ending in a backslash, matches nothing.
    """
    lines = []
    for pattern in reversed(patterns):
        check_length(pattern)
        git_line = _as_git_line(re.sub(r"\\\*$", "*", pattern))
        if git_line and (line := parse_line(git_line)):
            lines.append(line._replace(written=pattern))
    return lines


def _as_git_line(pattern: str) -> str | None:
    """Rewrite the classes of a pattern of Claude Code's. Return None if one of them matches nothing."""
    pieces = []
    for piece in _CLAUDE_PIECE.finditer(pattern):
        members = piece["members"]
        if members is None:
            pieces.append(piece[0])
        elif not members or (len(members) - len(members.rstrip("\\"))) % 2:
            return None
        else:
            escaped = re.sub(r"(\\.)|(^[!^]|\[)", lambda match: match[1] or f"\\{match[2]}", members)
            pieces.append(f"[{escaped}]")
    return "".join(pieces)


class IgnoreFile:
    """One `.gitignore` file, as git reads it. Lines that are too complex to evaluate match nothing."""

    def __init__(self, data: bytes) -> None:
        self._lines = list(_parse_lines(reversed(decode(data).split("\n"))))
        self._for_folders = _Prefilter(self._lines)
        self._for_files = _Prefilter([line for line in self._lines if not line.folders_only])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IgnoreFile) and self._lines == other._lines

    def decide(self, folder: str, names: Sequence[str], *, are_folders: bool) -> dict[str, bool]:
        """Map each entry of the folder that a line matches to True if it is ignored, or False if it is taken back."""
        prefilter = self._for_folders if are_folders else self._for_files
        decisions = {}
        for name in prefilter.candidates(folder, names):
            path = folder + name
            for text, line in prefilter.lines:
                if text in (path if line.anchored else name) and _matches(line, folder, name, are_folders):
                    decisions[name] = not line.negated
                    break
        return decisions


@lru_cache(maxsize=64)
def ignore_file(data: bytes) -> IgnoreFile:
    """Parse a `.gitignore` once for each content, because a monorepo can repeat one hundreds of times."""
    return IgnoreFile(data)


class _Prefilter:
    """This rules out nearly every name of a large tree without trying the lines one after another."""

    def __init__(self, lines: list[IgnoreLine]) -> None:
        self.lines = [(max(line.required_text, key=len, default=""), line) for line in lines]
        """Each line is paired with the longest text that its matches contain."""
        self._exact_names: set[str] = set()
        prefixes: set[str] = set()
        suffixes: set[str] = set()
        in_name: set[str] = set()
        in_path: set[str] = set()
        for text, line in self.lines:
            name = CLASS_OR_ESCAPE.sub("?", line.glob).rpartition("/")[2]
            prefix, suffix = name.partition("*")[0], name.rpartition("*")[2]
            if "*" not in name and "?" not in name:
                self._exact_names.add(name)
            elif suffix.strip("?"):
                suffixes.add(suffix)
            elif prefix.strip("?"):
                prefixes.add(prefix)
            elif line.anchored:
                in_path.add(text)
            else:
                in_name.add(text)
        self._prefixes = _any_of(prefixes, after="/")
        # `re` finds text after a slash much faster than text before one, so suffixes are searched in reverse.
        self._reversed_suffixes = _any_of({suffix[::-1] for suffix in suffixes}, after="/")
        self._in_name = _any_of(in_name | in_path)
        self._in_folder = _any_of(in_path)

    def candidates(self, folder: str, names: Sequence[str]) -> Iterable[str]:
        """Return the entries of the folder that a line may match."""
        if self._in_folder and self._in_folder.search(folder):
            return names
        if self._wildcard_may_match("/".join(names)):
            return [name for name in names if name in self._exact_names or self._wildcard_may_match(name)]
        return self._exact_names.intersection(names)

    def _wildcard_may_match(self, joined_names: str) -> bool:
        """The names are joined by slashes, so that one search serves a whole folder."""
        if self._reversed_suffixes and self._reversed_suffixes.search(f"{joined_names}/"[::-1]):
            return True
        if self._prefixes and self._prefixes.search(f"/{joined_names}"):
            return True
        return bool(self._in_name and self._in_name.search(joined_names))


def _any_of(texts: set[str], after: str = "") -> re.Pattern[str] | None:
    """Return an expression that finds any of the texts, in which `?` is any character, or None if there are none."""
    if not texts:
        return None

    def expression(text: str) -> str:
        return "".join("." if char == "?" else re.escape(char) for char in text)

    # `re` tries one alternative after another, so the texts are grouped by their first character.
    alternatives = []
    for initial, group in groupby(sorted(texts), key=lambda text: text[:1]):
        endings = "|".join(expression(text[1:]) for text in group)
        alternatives.append(f"{expression(initial)}(?:{endings})")
    return re.compile(f"{after}(?:{'|'.join(alternatives)})", re.DOTALL)


def _matches(line: IgnoreLine, folder: str, name: str, is_folder: bool) -> bool:
    try:
        return line.matches(folder, name, is_folder, ignore_case=False)
    except GlobError:
        return False


def _parse_lines(texts: Iterable[str]) -> Iterable[IgnoreLine]:
    for text in texts:
        try:
            line = parse_line(text)
        except GlobError:
            continue
        if line:
            yield line
