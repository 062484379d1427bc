"""`.whatloads.toml`, the team's settings at the repository's root."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.registry import FAMILIES, NAMES, expanded
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import toml
from whatloads.formats.text import decode, line_at
from whatloads.model import Code, Notice
from whatloads.wording import did_you_mean

FILE_NAME = ".whatloads.toml"

_ESCAPES = str.maketrans({"\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_BACKSLASH_BETWEEN_FOLDERS = re.compile(r"\\(?![][{}()!?# \\])")
"""A backslash as Windows writes it in a path. One before a bracket or other glob syntax is an escape, and stays."""
_TABLE_HEADER = re.compile(r"""(?m)^[ \t]*\[\[[ \t]*["']?expect["']?[ \t]*\]\]""")
_INLINE_TABLE = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?P<brace>\{)""")
"""Comments and strings match too, so that a brace in them is passed over."""
_AFTER_A_KEY = r"""["']?[ \t]*="""
_AGENTS_AT_THE_END = re.compile(r"\n[ \t\r]*+\n(?:#.*+\n)*+(agents)[ \t]*+=[^=]*+\Z")
"""A blank line, any comments, and then `agents` as the last key. It was most likely meant for the whole file."""
_MOVE_IT_UP = "If it is meant for the whole file, move it to the top, above the first [[expect]]."


class _ValueType(NamedTuple):
    description: str
    accepts: Callable[[object], bool]


def _is_list_of(item_type: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, item_type) for item in value)


_STRINGS = _ValueType("a list of strings", lambda value: _is_list_of(str, value))
_TOP_LEVEL_KEYS = {
    "agents": _STRINGS,
    "budget": _ValueType("a whole number of tokens", lambda value: type(value) is int and value >= 0),
    "ignore": _STRINGS,
    "expect": _ValueType("[[expect]] tables", lambda value: _is_list_of(dict, value)),
}
_EXPECT_KEYS = {
    "agents": _STRINGS,
    "attach": _STRINGS,
    "loads": _STRINGS,
    "skips": _STRINGS,
    "start": _ValueType("a string", lambda value: isinstance(value, str)),
}


class Expectation(NamedTuple):
    """One `[[expect]]` table. Its paths are as written, and count from the root."""

    line: int | None
    key_lines: Mapping[str, int | None]
    agents: tuple[str, ...] = ()
    start: str = "."
    attach: tuple[str, ...] = ()
    loads: tuple[str, ...] = ()
    skips: tuple[str, ...] = ()


class Ignore(NamedTuple):
    code: str
    pattern: str
    """It is empty if the code is ignored in every file."""


class Config(NamedTuple):
    agents: tuple[str, ...] = ()
    budget: int | None = None
    budget_line: int | None = None
    ignore: tuple[Ignore, ...] = ()
    expect: tuple[Expectation, ...] = ()
    notices: tuple[Notice, ...] = ()
    """What is valid in the file but has no effect."""
    first_agent: str | None = None
    """The first of `agents` as it is written, which may be a family's name."""


def load(disk: Disk, root: str) -> Config:
    """Return the settings, or the defaults if there is no file. Raises `UsageError` for a mistake in the file."""
    path = paths.child(root, FILE_NAME)
    if disk.kind(path) is None:
        return Config()
    try:
        return disk.content(path).parsed(_parse)
    except OSError as error:
        raise UsageError(f"{FILE_NAME} cannot be read: {error.strerror}.") from None


class _Lines:
    """Finds keys and tables again in the file's text, because the TOML parser keeps no positions."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = text.split("\n")

    def of_word(self, word: str, first_line: int = 1) -> int | None:
        """Return the first line, from `first_line` on, that holds the word outside a comment."""
        return self._first_match(word, "", first_line)

    def of_key(self, key: str, first_line: int = 1) -> int | None:
        return self._first_match(key, _AFTER_A_KEY, first_line)

    def of_tables(self, count: int) -> Sequence[int | None]:
        """Return the line of each `expect` table. If the text does not show `count` of them, no line is known."""
        offsets = [match.end() for match in _TABLE_HEADER.finditer(self._text)]
        if not offsets:
            offsets = [match.end() for match in _INLINE_TABLE.finditer(self._text) if match["brace"]]
        if len(offsets) != count:
            return [None] * count
        return [line_at(self._text, offset) for offset in offsets]

    def text_of(self, line: int | None) -> str:
        """Return a line's text, or that of the last line if the number is unknown or past the end."""
        if line is None or line > len(self._lines):
            return self._lines[-1]
        return self._lines[line - 1]

    def _first_match(self, word: str, followed_by: str, first_line: int) -> int | None:
        pattern = re.compile(rf"[^#]*?(?<![\w-]){re.escape(word)}(?![\w-]){followed_by}")
        for index in range(first_line - 1, len(self._lines)):
            if pattern.match(self._lines[index]):
                return index + 1
        return None


def _parse(data: bytes) -> Config:
    text = decode(data)
    lines = _Lines(text)
    top_level = toml(data)
    if isinstance(top_level, ParseError):
        raise _syntax_error(top_level, lines)
    _validate(top_level, _TOP_LEVEL_KEYS, lines, first_line=1)

    tables = top_level.get("expect", ())
    expect = []
    for table, line in zip(tables, lines.of_tables(len(tables)), strict=True):
        _validate(table, _EXPECT_KEYS, lines, first_line=line or 1)
        expect.append(_expectation(table, line, lines))
    ignore = tuple(map(_parse_ignore, top_level.get("ignore", ())))

    notices = list(dict.fromkeys(_entries_without_effect(ignore, expect, lines)))
    if "agents" not in top_level and expect and (appended := _AGENTS_AT_THE_END.search(text)):
        cause = "This agents key stands below [[expect]], so it holds for that test alone."
        notices.append(Notice(f"{cause} {_MOVE_IT_UP}", FILE_NAME, line_at(text, appended.start(1))))
    return Config(
        agents=expanded(top_level.get("agents", ())),
        first_agent=next(iter(top_level.get("agents", ())), None),
        budget=top_level.get("budget"),
        budget_line=lines.of_key("budget"),
        ignore=ignore,
        expect=tuple(expect),
        notices=tuple(notices),
    )


def _syntax_error(error: ParseError, lines: _Lines) -> UsageError:
    location = f"{FILE_NAME}:{error.line}" if error.line else FILE_NAME
    message = f"{location}: {error.cause}."
    if "\\" in lines.text_of(error.line):
        message += " Write paths with /, or in single quotes."
    return UsageError(message)


def _expectation(table: Mapping[str, Any], line: int | None, lines: _Lines) -> Expectation:
    def paths_at(key: str) -> tuple[str, ...]:
        return tuple(map(_undo_escapes, table.get(key, ())))

    return Expectation(
        line=line,
        key_lines={key: lines.of_key(key, line) for key in table} if line else {},
        agents=expanded(table.get("agents", ())),
        start=_undo_escapes(table.get("start", ".")),
        attach=paths_at("attach"),
        loads=paths_at("loads"),
        skips=paths_at("skips"),
    )


def _undo_escapes(path: str) -> str:
    r"""Undo TOML's escapes. To TOML, "src\test.ts" holds a tab, which its author did not mean."""
    return path.translate(_ESCAPES)


def _parse_ignore(entry: str) -> Ignore:
    code, _, pattern = _BACKSLASH_BETWEEN_FOLDERS.sub("/", _undo_escapes(entry)).partition(":")
    return Ignore(code.strip(), pattern.strip())


def _entries_without_effect(ignore: Sequence[Ignore], expect: Sequence[Expectation], lines: _Lines) -> Iterator[Notice]:
    codes = [code.value for code in Code]
    for entry in ignore:
        if entry.code not in codes:
            cause = f'There is no code "{entry.code}", so this entry ignores nothing.'
            yield Notice(f"{cause} {did_you_mean(entry.code, codes)}", FILE_NAME, lines.of_word(entry.code))
    for test in expect:
        if not test.loads and not test.skips:
            yield Notice("This [[expect]] has neither loads nor skips, so it tests nothing.", FILE_NAME, test.line)


def _validate(table: Mapping[str, Any], known_keys: Mapping[str, _ValueType], lines: _Lines, first_line: int) -> None:
    """Raise `UsageError` for the first mistake in a table that begins on `first_line`."""

    def error(word: str, cause: str) -> UsageError:
        line = lines.of_key(word, first_line) or lines.of_word(word, first_line)
        return UsageError(Notice(cause, FILE_NAME, line).message)

    for key, value in table.items():
        if key not in known_keys:
            raise error(key, _why_unknown(key, known_keys))
        if not known_keys[key].accepts(value):
            raise error(key, f"{key} must be {known_keys[key].description}.")
    for name in table.get("agents", ()):
        if name not in NAMES and name not in FAMILIES:
            raise error(name, f'there is no agent "{name}". {did_you_mean(name, NAMES)}')


def _why_unknown(key: str, known_keys: Mapping[str, _ValueType]) -> str:
    if key in _TOP_LEVEL_KEYS:
        return f"{key} stands below [[expect]], so TOML makes it a key of that test. {_MOVE_IT_UP}"
    if key in _EXPECT_KEYS:
        return f"{key} is a key of a test. Write [[expect]] on a line above it."
    if key in ("tool", "whatloads"):
        return "the keys stand at the top of this file, under no header. Remove this line."
    return f'there is no key "{key}". {did_you_mean(key, known_keys)}'
