"""`.whatloads.toml`, the team's settings at the repository's root."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.places import NAMES
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats.front_matter import Fault
from whatloads.formats.settings import toml
from whatloads.formats.text import decode, line_at
from whatloads.model import Code, Notice
from whatloads.wording import offer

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
_INLINE_TABLE = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(\{)""")


class Expectation(NamedTuple):
    """One `[[expect]]` table. Its paths are as written, and count from the root."""

    line: int | None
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
    if isinstance(top, Fault):
        hint = " Write paths with /, or in single quotes." * ("\\" in "".join(text.split("\n")[: top.line][-1:]))
        raise UsageError(f"{FILE_NAME}{f':{top.line}' if top.line else ''}: {top.cause}.{hint}")
    _check(top, _TOP, text)
    for table in top.get("expect", ()):
        _check(table, _EXPECT, text)
    tables, ignore = top.get("expect", ()), tuple(map(_ignore, top.get("ignore", ())))
    expect = tuple(map(_expectation, tables, _table_lines(text, len(tables))))
    return Config(
        agents=tuple(top.get("agents", ())),
        budget=top.get("budget"),
        budget_line=_line(text, "budget", then=r"""["']?[ \t]*="""),
        ignore=ignore,
        expect=expect,
        notices=tuple(dict.fromkeys(_without_effect(ignore, expect, text))),
    )


def _expectation(table: Mapping[str, Any], line: int | None) -> Expectation:
    attach, loads, skips = (tuple(map(_unescaped, table.get(key, ()))) for key in ("attach", "loads", "skips"))
    return Expectation(line, tuple(table.get("agents", ())), _unescaped(table.get("start", ".")), attach, loads, skips)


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
            cause = f'There is no code "{code}", so this entry ignores nothing. {offer(code, codes)}'
            yield Notice(cause, FILE_NAME, _line(text, code))
    for test in expect:
        if not test.loads and not test.skips:
            yield Notice("This [[expect]] has neither loads nor skips, so it tests nothing.", FILE_NAME, test.line)


def _check(table: Mapping[str, Any], shapes: Mapping[str, _Shape], text: str) -> None:
    for key, value in table.items():
        if key not in shapes:
            raise _fault(text, key, f'there is no key "{key}". {offer(key, shapes)}')
        wanted, fits = shapes[key]
        if not fits(value):
            raise _fault(text, key, f"{key} must be {wanted}.")
    for name in table.get("agents", ()):
        if name not in NAMES:
            raise _fault(text, name, f'there is no agent "{name}". {offer(name, NAMES)}')


def _fault(text: str, word: str, cause: str) -> UsageError:
    line = _line(text, word)
    return UsageError(f"{FILE_NAME}{f':{line}' if line else ''}: {cause}")


def _line(text: str, word: str, then: str = "") -> int | None:
    found = re.search(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(word)}(?![\w-]){then}", text)
    return line_at(text, found.end()) if found else None
