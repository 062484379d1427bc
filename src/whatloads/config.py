"""`.whatloads.toml`, the team's settings at the repository's root."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from types import MappingProxyType
from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.registry import FAMILIES, Roster, expanded, roster_in
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import line_of_toml_key, toml
from whatloads.formats.text import decode, line_at
from whatloads.formats.value_types import SWITCH, TEXT, TEXTS, ValueType, list_of, map_of, one_of
from whatloads.model import Code, Notice
from whatloads.wording import did_you_mean, series

FILE_NAME = ".whatloads.toml"

_ESCAPES = str.maketrans({"\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
_BACKSLASH_BETWEEN_FOLDERS = re.compile(r"\\(?![][{}()!?# \\])")
"""A backslash as Windows writes it in a path. One before a bracket or other glob syntax is an escape, and stays."""
_TEST_HEADER = "[[expect]]"
_TABLE_HEADER = re.compile(r"""(?m)^[ \t]*\[\[[ \t]*["']?expect["']?[ \t]*\]\]""")
_INLINE_TABLE = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?P<brace>\{)""")
"""Comments and strings match too, so that a brace in them is passed over."""
_AFTER_A_KEY = r"""["']?[ \t]*="""
_APPENDED_KEY = re.compile(r"\n[ \t\r]*+\n(?:#.*+\n)*+(agents|budget)[ \t]*+=[^=]*+\Z")
"""A blank line, any comments, and then the last key. It was most likely meant for the whole file."""
_MOVE_IT_UP = "If it is meant for the whole file, move it to the top, above the first [[expect]]."


def _is_filled_string(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


_TABLE = ValueType("a table", lambda value: isinstance(value, dict))
_TOKENS = ValueType("a whole number of tokens", lambda value: type(value) is int and value >= 0)
_LIMIT_KEYS = {"budget": _TOKENS, "start_budget": _TOKENS}
_TOP_LEVEL_KEYS = {
    "agents": TEXTS,
    **_LIMIT_KEYS,
    "fail_on": one_of("error", "warning", "hint"),
    "ignore": TEXTS,
    "agent": map_of(_TABLE, 'tables such as [agent.codex]. To choose the agents, write agents = ["codex"]'),
    "expect": list_of(_TABLE, "[[expect]] tables"),
}
_EXPECT_KEYS = {
    "agents": TEXTS,
    "attach": TEXTS,
    "each": ValueType('one pattern, such as "**/*.test.ts"', _is_filled_string),
    "loads": TEXTS,
    "skips": TEXTS,
    "budget": _TOKENS,
    "start": TEXT,
    "subagent": ValueType("the name of a subagent", _is_filled_string),
    "compacted": SWITCH,
}
_KEYS_THAT_ALLOW_A_BUDGET = ("each", "subagent", "compacted")
"""In any other test, `budget` is most likely the file's own, appended in the wrong place."""


class Expectation(NamedTuple):
    """One `[[expect]]` table. Its paths are as written, and count from the root."""

    line: int | None
    key_lines: Mapping[str, int | None]
    agents: tuple[str, ...] = ()
    start: str = "."
    attach: tuple[str, ...] = ()
    loads: tuple[str, ...] = ()
    skips: tuple[str, ...] = ()
    each: str | None = None
    """A pattern. The test must hold for every file that it matches, attached alone."""
    budget: int | None = None
    subagent: str | None = None
    compacted: bool = False

    @property
    def tests_anything(self) -> bool:
        return bool(self.loads or self.skips) or self.budget is not None


class Limit(NamedTuple):
    tokens: int
    line: int | None = None
    is_from_a_flag: bool = False


class Limits(NamedTuple):
    """The most tokens from the user's files that an agent may get."""

    budget: Limit | None = None
    """The limit with the most expensive single attachment."""
    start_budget: Limit | None = None
    """The limit with nothing attached."""

    @property
    def has_any(self) -> bool:
        return self.budget is not None or self.start_budget is not None

    def over(self, weaker: "Limits") -> "Limits":
        return Limits(self.budget or weaker.budget, self.start_budget or weaker.start_budget)

    def is_exceeded(self, *, worst: int = 0, at_start: int = 0) -> bool:
        is_over_budget = self.budget is not None and worst > self.budget.tokens
        return is_over_budget or (self.start_budget is not None and at_start > self.start_budget.tokens)


class Ignore(NamedTuple):
    code: str
    pattern: str
    """It is empty if the code is ignored in every file."""


class Config(NamedTuple):
    agents: tuple[str, ...] = ()
    limits: Limits = Limits()
    agent_limits: Mapping[str, Limits] = MappingProxyType({})
    """The `[agent.ID]` tables. A family's table stands under each of its members."""
    fail_on: str = "error"
    ignore: tuple[Ignore, ...] = ()
    expect: tuple[Expectation, ...] = ()
    notices: tuple[Notice, ...] = ()
    """What is valid in the file but has no effect."""
    first_agent: str | None = None
    """The first of `agents` as it is written, which may be a family's name."""

    @property
    def budget(self) -> int | None:
        return self.limits.budget.tokens if self.limits.budget else None

    @property
    def agents_in_tables(self) -> tuple[str, ...]:
        """The agents that a test names, and those that have limits of their own."""
        tested = (agent for test in self.expect for agent in test.agents)
        return tuple(dict.fromkeys((*tested, *self.agent_limits)))

    def with_flags(self, budget: int | None, start_budget: int | None) -> "Config":
        """Return these settings with the limits of the command line, which win for every agent."""
        flags = Limits(_from_flag(budget, self.limits.budget), _from_flag(start_budget, self.limits.start_budget))
        agent_limits = {agent: flags.over(limits) for agent, limits in self.agent_limits.items()}
        return self._replace(limits=flags.over(self.limits), agent_limits=agent_limits)

    def limits_of(self, agent: str) -> Limits:
        return self.agent_limits.get(agent, Limits()).over(self.limits)


def _from_flag(tokens: int | None, in_the_file: Limit | None) -> Limit | None:
    """A flag that repeats the file's value keeps its line."""
    if tokens is None:
        return None
    return in_the_file if in_the_file and in_the_file.tokens == tokens else Limit(tokens, is_from_a_flag=True)


def load(disk: Disk, root: str) -> Config:
    """Return the settings, or the defaults if there is no file. Raises `UsageError` for a mistake in the file."""
    path = paths.child(root, FILE_NAME)
    if disk.kind(path) is None:
        return Config()
    try:
        return _parse(disk.content(path).data, roster_in(disk, root))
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


@lru_cache(maxsize=8)
def _parse(data: bytes, roster: Roster) -> Config:
    text = decode(data)
    lines = _Lines(text)
    top_level = toml(data)
    if isinstance(top_level, ParseError):
        raise _syntax_error(top_level, lines)
    _validate(top_level, _TOP_LEVEL_KEYS, lines, first_line=1)
    _validate_agents(top_level, roster, lines, first_line=1)

    tables = top_level.get("expect", ())
    expect = []
    for table, line in zip(tables, lines.of_tables(len(tables)), strict=True):
        _validate(table, _EXPECT_KEYS, lines, first_line=line or 1)
        _validate_agents(table, roster, lines, first_line=line or 1)
        _validate_combination(table, lines, first_line=line or 1)
        expect.append(_expectation(table, line, lines))
    ignore = tuple(map(_parse_ignore, top_level.get("ignore", ())))

    notices = list(dict.fromkeys(_entries_without_effect(ignore, expect, lines)))
    appended = _APPENDED_KEY.search(text)
    if appended and expect and appended[1] in tables[-1] and appended[1] not in top_level:
        cause = f"This {appended[1]} key comes after [[expect]], so it applies only to that test."
        notices.append(Notice(f"{cause} {_MOVE_IT_UP}", FILE_NAME, line_at(text, appended.start(1))))
    return Config(
        agents=expanded(top_level.get("agents", ())),
        first_agent=next(iter(top_level.get("agents", ())), None),
        limits=_limits(top_level, lambda key: line_of_toml_key(data, key)),
        agent_limits=_agent_limits(top_level.get("agent", {}), roster, data, lines),
        fail_on=top_level.get("fail_on", "error"),
        ignore=ignore,
        expect=tuple(expect),
        notices=tuple(notices),
    )


def _limits(table: Mapping[str, Any], line_of: Callable[[str], int | None]) -> Limits:
    return Limits(**{key: Limit(table[key], line_of(key)) for key in _LIMIT_KEYS if key in table})


def _agent_limits(
    tables: Mapping[str, Mapping[str, Any]], roster: Roster, data: bytes, lines: _Lines
) -> dict[str, Limits]:
    """Read the `[agent.ID]` tables. Those of families come first, so that a member's own table wins."""
    by_agent: dict[str, Limits] = {}
    for name in sorted(tables, key=lambda name: name not in FAMILIES):
        first_line = line_of_toml_key(data, f"agent.{name}") or lines.of_word(name) or 1
        if not _is_known(name, roster):
            raise _mistake(_no_such_agent(name, roster), first_line)
        _validate(tables[name], _LIMIT_KEYS, lines, first_line, header=f"[agent.{name}]")
        limits = _limits(tables[name], partial(lines.of_key, first_line=first_line))
        for agent in expanded([name]):
            by_agent[agent] = limits.over(by_agent.get(agent, Limits()))
    return by_agent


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
        each=_as_pattern(table["each"]) if "each" in table else None,
        budget=table.get("budget"),
        subagent=table.get("subagent"),
        compacted=table.get("compacted", False),
    )


def _undo_escapes(path: str) -> str:
    r"""Undo TOML's escapes. To TOML, "src\test.ts" holds a tab, which its author did not mean."""
    return path.translate(_ESCAPES)


def _as_pattern(written: str) -> str:
    return _BACKSLASH_BETWEEN_FOLDERS.sub("/", _undo_escapes(written)).strip()


def _parse_ignore(entry: str) -> Ignore:
    code, _, pattern = _as_pattern(entry).partition(":")
    return Ignore(code.strip(), pattern.strip())


def _entries_without_effect(ignore: Sequence[Ignore], expect: Sequence[Expectation], lines: _Lines) -> Iterator[Notice]:
    codes = [code.value for code in Code]
    for entry in ignore:
        if entry.code not in codes:
            cause = f'There is no code "{entry.code}", so this entry ignores nothing.'
            yield Notice(f"{cause} {did_you_mean(entry.code, codes)}", FILE_NAME, lines.of_word(entry.code))
    for test in expect:
        if not test.tests_anything:
            yield Notice("This [[expect]] has neither loads nor skips, so it tests nothing.", FILE_NAME, test.line)


def _validate(
    table: Mapping[str, Any],
    known_keys: Mapping[str, ValueType],
    lines: _Lines,
    first_line: int,
    header: str = _TEST_HEADER,
) -> None:
    """Raise `UsageError` for the first mistake in a table that begins on `first_line`."""

    def error(word: str, cause: str) -> UsageError:
        return _mistake(cause, lines.of_key(word, first_line) or lines.of_word(word, first_line))

    for key, value in table.items():
        if key not in known_keys:
            raise error(key, _why_unknown(key, known_keys, header))
        if key == "agents" and isinstance(value, dict):
            raise error(
                key, "agents must be a list of strings. To set one agent's limits, use [agent.ID], not [agents.ID]."
            )
        if not known_keys[key].accepts(value):
            raise error(key, f"{key} must be {known_keys[key].description}.")


def _validate_agents(table: Mapping[str, Any], roster: Roster, lines: _Lines, first_line: int) -> None:
    for name in table.get("agents", ()):
        if not _is_known(name, roster):
            line = lines.of_key(name, first_line) or lines.of_word(name, first_line)
            raise _mistake(_no_such_agent(name, roster), line)


def _is_known(name: str, roster: Roster) -> bool:
    """An agent with a bad description is known, so that only the commands that need it fail."""
    return name in roster.profiles or name in roster.errors or name in FAMILIES


def _validate_combination(test: Mapping[str, Any], lines: _Lines, first_line: int) -> None:
    """Raise `UsageError` if the keys of a test do not go together."""
    if "each" in test and "attach" in test:
        cause = "a test cannot have both each and attach, because each attaches one file at a time."
        raise _mistake(cause, lines.of_key("attach", first_line))
    if "budget" in test and not any(key in test for key in _KEYS_THAT_ALLOW_A_BUDGET):
        when = f"A test can have its own budget only together with {series(_KEYS_THAT_ALLOW_A_BUDGET, 'or')}."
        raise _mistake(f"{_below_a_test('budget')} {when}", lines.of_key("budget", first_line))


def _mistake(cause: str, line: int | None) -> UsageError:
    return UsageError(Notice(cause, FILE_NAME, line).message)


def _no_such_agent(name: str, roster: Roster) -> str:
    return f'there is no agent "{name}". {did_you_mean(name, roster.profiles)}'


def _below_a_test(key: str) -> str:
    return f"{key} comes after [[expect]], so TOML makes it a key of that test. {_MOVE_IT_UP}"


def _why_unknown(key: str, known_keys: Mapping[str, ValueType], header: str) -> str:
    if key in _TOP_LEVEL_KEYS and header != _TEST_HEADER:
        cause = f"{key} comes after {header}, which takes only {series(known_keys)}."
        return f"{cause} If it is meant for the whole file, move it to the top."
    if key in _TOP_LEVEL_KEYS and key != "agent":  # In a test, `agent` is a typo for `agents`.
        return _below_a_test(key)
    if key in _EXPECT_KEYS:
        return f"{key} is a key of a test. Write [[expect]] on a line above it."
    if key in ("tool", "whatloads"):
        return "the keys belong at the top of this file, without a table header. Remove this line."
    return f'there is no key "{key}". {did_you_mean(key, known_keys)}'
