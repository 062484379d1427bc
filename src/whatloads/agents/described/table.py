"""Reads typed values from a description's TOML, and says where a bad one stands."""

import re
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import Any, NoReturn, TypeVar

from whatloads.errors import UsageError
from whatloads.formats.text import visible_line
from whatloads.wording import did_you_mean, series

E = TypeVar("E", bound=StrEnum)

LONGEST_TEXT = 500
MOST_ITEMS = 40
_UNDECODABLE = "\ufffd"


class DescriptionError(UsageError):
    """A description cannot be used."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(visible_line(f"{file}:{line}: {cause}"))
        self.file = file
        self.line = line
        self.cause = cause


class Table:
    """One table of a description. Every method raises `DescriptionError` for a value of the wrong form."""

    def __init__(self, values: Mapping[str, Any], file: str, lines: Sequence[str], first_line: int = 1) -> None:
        self.values = values
        self._file = file
        self._lines = lines
        self._first_line = first_line

    def allow(self, keys: Collection[str]) -> "Table":
        for key in self.values:
            if key not in keys:
                self.fail(key, f'there is no key "{key}" here. {did_you_mean(key, keys)}')
        return self

    def fail(self, key: str, cause: str) -> NoReturn:
        raise DescriptionError(self._file, self._line_of(key), cause.strip())

    def require(self, *keys: str) -> "Table":
        for key in keys:
            if self.values.get(key) in (None, "", []):
                line = self._line_of(key) if key in self.values else self._first_line
                raise DescriptionError(self._file, line, f'the key "{key}" needs a value.')
        return self

    def text(self, key: str, default: str = "") -> str:
        return self._checked_text(key, self.values.get(key, default), "a string")

    def texts(self, key: str) -> tuple[str, ...]:
        """A single string counts as a list of one."""
        return tuple(self._checked_text(key, item, "a list of strings") for item in self._items(key))

    def switch(self, key: str) -> bool:
        value = self.values.get(key, False)
        if not isinstance(value, bool):
            self.fail(key, f"{key} must be true or false.")
        return value

    def number(self, key: str, default: int, *, most: int) -> int:
        value = self.values.get(key, default)
        if key in self.values and (type(value) is not int or not 1 <= value <= most):
            self.fail(key, f"{key} must be a whole number from 1 to {most:,}.")
        return int(value)

    def choice(self, key: str, default: E) -> E:
        return self.member(key, type(default), self.text(key, default))

    def member(self, key: str, choices: type[E], word: str) -> E:
        if word not in list(choices):
            allowed = series((f'"{choice}"' for choice in choices), "or", most=MOST_ITEMS)
            self.fail(key, f'{key} must be {allowed}, not "{word}".')
        return choices(word)

    def table(self, key: str, example: str) -> "Table":
        """`example` is what stands between the braces of a valid value."""
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            self.fail(key, f"{key} must be a table, such as {key} = {{ {example} }}.")
        if len(value) > MOST_ITEMS:
            self.fail(key, f"{key} may have at most {MOST_ITEMS} keys.")
        return Table(value, self._file, self._lines, self._line_of(key) if value else self._first_line)

    def text_table(self, key: str, example: str, allowed: Collection[str] | None = None) -> dict[str, str]:
        table = self.table(key, example)
        if allowed is not None:
            table.allow(allowed)
        return {name: table.text(name) for name in table.values}

    def tables(self, key: str, example: str) -> list["Table"]:
        items = self._items(key)
        if not all(isinstance(item, dict) for item in items):
            self.fail(key, f"{key} must be a list of tables, such as {key} = [{{ {example} }}].")
        if not items:
            return []
        first = self._line_of(key)
        starts = self._lines_matching(rf"^\s*\[\[(?:\w+\.)?{key}\]\]", first)
        if first not in starts:  # These are inline tables, which usually have a line each.
            starts = [] if "{" in self._lines[first - 1] else self._lines_matching(r"^\s*\{", first)
        starts += [first] * len(items)
        return [Table(item, self._file, self._lines, start) for item, start in zip(items, starts, strict=False)]

    def _items(self, key: str) -> list[Any]:
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if len(items) > MOST_ITEMS:
            self.fail(key, f"{key} may have at most {MOST_ITEMS} items.")
        return items

    def _checked_text(self, key: str, value: object, wanted: str) -> str:
        if not isinstance(value, str):
            self.fail(key, f"{key} must be {wanted}.")
        if len(value) > LONGEST_TEXT:
            self.fail(key, f"a string in {key} is longer than {LONGEST_TEXT} characters.")
        if _UNDECODABLE in value:
            self.fail(key, f"a string in {key} is not valid UTF-8; save the file as UTF-8.")
        return value

    def _line_of(self, key: str) -> int:
        """TOML parsers keep no positions, so this takes the key's first mention from the table's own line on."""
        pattern = rf"""(?:^|[{{,.\[])\s?\s?\s?\s?["']?{re.escape(key[:LONGEST_TEXT])}["']?\s*[=.\]]"""
        return next(iter(self._lines_matching(pattern, self._first_line)), self._first_line)

    def _lines_matching(self, pattern: str, first: int) -> list[int]:
        search = re.compile(pattern).search
        lines = (line.strip() for line in self._lines[first - 1 :])
        return [number for number, line in enumerate(lines, first) if not line.startswith("#") and search(line)]
