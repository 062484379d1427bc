"""`.whatloads.toml`, the team's settings at the repository's root."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.registry import NAMES
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import toml
from whatloads.formats.text import decode, line_at
from whatloads.model import Code, Notice
from whatloads.wording import did_you_mean

FILE_NAME = ".whatloads.toml"

_Shape = tuple[str, Callable[[Any], bool]]
_STRINGS: _Shape = ("a list of strings", lambda v: isinstance(v, list) and all(isinstance(i, str) for i in v))
_TOP: Mapping[str, _Shape] = {
    "agents": _STRINGS,
    "budget": ("a whole number of tokens", lambda v: type(v) is int and v >= 0),
    "ignore": _STRINGS,
    "expect": ("[[expect]] tables", lambda v: isinstance(v, list) and all(isinstance(i, dict) for i in v)),
}
_EXPECT: Mapping[str, _Shape] = {
    **dict.fromkeys(("agents", "attach", "loads", "skips"), _STRINGS),
    "start": ("a string", lambda v: isinstance(v, str)),
}
_ESCAPES = str.maketrans({"\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_TABLE = re.compile(r"""(?m)^[ \t]*\[\[[ \t]*["']?expect["']?[ \t]*\]\]""")
_AFTER_A_KEY = r"""["']?[ \t]*="""
# After a blank line and as the file's last key, it was most likely appended for the whole file.
_AGENTS_AT_THE_END = re.compile(r"\n[ \t\r]*+\n(?:#.*+\n)*+(agents)[ \t]*+=[^=]*+\Z")
_MOVE_IT_UP = "If it is meant for the whole file, move it to the top, above the first [[expect]]."
_INLINE_TABLE = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(\{)""")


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
    """Empty for every file."""


class Config(NamedTuple):
    agents: tuple[str, ...] = ()
    budget: int | None = None
    budget_line: int | None = None
    ignore: tuple[Ignore, ...] = ()
    expect: tuple[Expectation, ...] = ()
    notices: tuple[Notice, ...] = ()
    """What is valid in the file but has no effect."""


def load(disk: Disk, root: str) -> Config:
    path = paths.child(root, FILE_NAME)
    if disk.kind(path) is None:
        return Config()
    try:
        return disk.content(path).parsed(_parse)
    except OSError as error:
        raise UsageError(f"{FILE_NAME} cannot be read: {error.strerror}.") from None


def _parse(data: bytes) -> Config:
    text, top = decode(data), toml(data)
    if isinstance(top, ParseError):
        hint = " Write paths with /, or in single quotes." * ("\\" in "".join(text.split("\n")[: top.line][-1:]))
        raise UsageError(f"{FILE_NAME}{f':{top.line}' if top.line else ''}: {top.cause}.{hint}")
    _check(top, _TOP, text, first_line=1)
    tables, ignore = top.get("expect", ()), tuple(map(_ignore, top.get("ignore", ())))
    table_lines = _table_lines(text, len(tables))
    for table, line in zip(tables, table_lines, strict=True):
        _check(table, _EXPECT, text, first_line=line or 1)
    expect = tuple(_expectation(table, line, text) for table, line in zip(tables, table_lines, strict=True))
    notices = list(dict.fromkeys(_without_effect(ignore, expect, text)))
    if "agents" not in top and expect and (appended := _AGENTS_AT_THE_END.search(text)):
        cause = "This agents key stands below [[expect]], so it holds for that test alone."
        notices.append(Notice(f"{cause} {_MOVE_IT_UP}", FILE_NAME, line_at(text, appended.start(1))))
    return Config(
        agents=tuple(top.get("agents", ())),
        budget=top.get("budget"),
        budget_line=_line(text, "budget", then=_AFTER_A_KEY),
        ignore=ignore,
        expect=expect,
        notices=tuple(notices),
    )


def _expectation(table: Mapping[str, Any], line: int | None, text: str) -> Expectation:
    attach, loads, skips = (tuple(map(_unescaped, table.get(key, ()))) for key in ("attach", "loads", "skips"))
    key_lines = {key: _line(text, key, then=_AFTER_A_KEY, first_line=line) for key in table} if line else {}
    start = _unescaped(table.get("start", "."))
    return Expectation(line, key_lines, tuple(table.get("agents", ())), start, attach, loads, skips)


def _unescaped(path: str) -> str:
    r"""To TOML, "src\test.ts" holds a tab, and no one who wrote it meant that."""
    return path.translate(_ESCAPES)


def _ignore(entry: str) -> Ignore:
    """A backslash parts folders, unless it keeps a bracket or the like from being a glob's."""
    code, _, pattern = re.sub(r"\\(?![][{}()!?# \\])", "/", _unescaped(entry)).partition(":")
    return Ignore(code.strip(), pattern.strip())


def _table_lines(text: str, count: int) -> Sequence[int | None]:
    """The parser keeps no positions, so the tables are found again in the text."""
    starts = [match.end() for match in _TABLE.finditer(text)]
    starts = starts or [match.end() for match in _INLINE_TABLE.finditer(text) if match[1]]
    return [line_at(text, at) for at in starts] if len(starts) == count else [None] * count


def _without_effect(ignore: Sequence[Ignore], expect: Sequence[Expectation], text: str) -> Iterator[Notice]:
    codes = [code.value for code in Code]
    for code, _ in ignore:
        if code not in codes:
            cause = f'There is no code "{code}", so this entry ignores nothing. {did_you_mean(code, codes)}'
            yield Notice(cause, FILE_NAME, _line(text, code))
    for test in expect:
        if not test.loads and not test.skips:
            yield Notice("This [[expect]] has neither loads nor skips, so it tests nothing.", FILE_NAME, test.line)


def _check(table: Mapping[str, Any], shapes: Mapping[str, _Shape], text: str, first_line: int) -> None:
    """Raise `UsageError` for the first mistake in a table that begins on `first_line`."""

    def error(word: str, cause: str) -> UsageError:
        line = _line(text, word, then=_AFTER_A_KEY, first_line=first_line) or _line(text, word, first_line=first_line)
        return UsageError(Notice(cause, FILE_NAME, line).message)

    for key, value in table.items():
        if key not in shapes:
            raise error(key, _why_unknown(key, shapes))
        wanted, fits = shapes[key]
        if not fits(value):
            raise error(key, f"{key} must be {wanted}.")
    for name in table.get("agents", ()):
        if name not in NAMES:
            raise error(name, f'there is no agent "{name}". {did_you_mean(name, NAMES)}')


def _why_unknown(key: str, shapes: Mapping[str, _Shape]) -> str:
    if key in _TOP:
        return f"{key} stands below [[expect]], so TOML makes it a key of that test. {_MOVE_IT_UP}"
    if key in _EXPECT:
        return f"{key} is a key of a test. Write [[expect]] on a line above it."
    if key in ("tool", "whatloads"):
        return "the keys stand at the top of this file, under no header. Remove this line."
    return f'there is no key "{key}". {did_you_mean(key, shapes)}'


def _line(text: str, word: str, then: str = "", first_line: int = 1) -> int | None:
    """Return the first line, from `first_line` on, that holds the word outside a comment."""
    pattern = re.compile(rf"[^#]*?(?<![\w-]){re.escape(word)}(?![\w-]){then}")
    lines = _lines(text)
    return next((index + 1 for index in range(first_line - 1, len(lines)) if pattern.match(lines[index])), None)


@lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    """The text is split only once, although a line is looked up for every key of every test."""
    return text.split("\n")
