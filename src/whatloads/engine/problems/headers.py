"""Reads front matter as its author meant it, whether or not the agent can, and reports rules that lose their scope."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from whatloads.engine.keys import NO_KEYS, Keys
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats import late_front_matter
from whatloads.formats.front_matter import LARGEST_HEADER, ParseError
from whatloads.formats.text import decode, line_at
from whatloads.model import Code

SENT_ON_EVERY_TURN = "This rule is sent on every turn"

_PATTERN = re.compile(r"[^\s,'\"\[\]]+")
_MATCH_EVERYTHING = ("**", "**/*", "*", "**/**", "**/*.*", "*.*")
_OPENING = re.compile(r"(?P<above>(?:\s|<!--(?s:.*?)-->|#{1,6} [^\n]*+\n)*+)---[ \t]*+\n(?=\s*+(?:#|[\w-]++:))")
"""Blank lines, a comment or a title may stand above front matter, even if that is never closed."""
_KEY = re.compile(r"^(?P<name>[\w-]++):(?P<value>.*+(?:\n[ \t-].*+)*+)", re.MULTILINE)
_DASH_COMMENT_OR_LINE_BREAK = re.compile(r"\n[ \t]*+-\s|\s#.*|\n")


class Key(NamedTuple):
    name: str
    value: str
    """The value as it is written, on one line and without comments."""
    line: int


class Written(NamedTuple):
    """Front matter as a person would read it."""

    keys: tuple[Key, ...] = ()
    misplaced: ParseError | None = None
    """The mistake, if the front matter does not open the file or is never closed."""
    familiar: Keys = NO_KEYS
    """These say which of its keys hold patterns. `of` fills them in; `written` alone knows none."""

    def key(self, name: str) -> Key | None:
        return next((key for key in self.keys if key.name == name), None)

    @property
    def always_applies(self) -> bool:
        return any(key.name == "alwaysApply" and key.value == "true" for key in self.keys)

    @property
    def has_one_scope(self) -> bool:
        """Whether all the keys that give patterns, in any agent's spelling, give the same ones."""
        scopes = {frozenset(_PATTERN.findall(key.value)) for key in self._pattern_keys(left_out=())}
        return len(scopes - {frozenset()}) <= 1

    def scope(self, but: Container[str] = ()) -> Key | None:
        """Return a key, in any agent's spelling, that narrows the file to some paths. Names in `but` do not count."""
        return next((key for key in self._pattern_keys(but) if is_narrow(_PATTERN.findall(key.value))), None)

    def pattern_key(self, but: Container[str] = ()) -> Key | None:
        """Like `scope`, but the key's patterns may match every file."""
        return next((key for key in self._pattern_keys(but) if key.value.strip("'\"[] ")), None)

    def _pattern_keys(self, left_out: Container[str]) -> list[Key]:
        return [key for key in self.keys if key.name not in left_out and self.familiar.is_like_a_pattern_key(key.name)]


def of(recorder: Recorder, path: str) -> Written:
    """Return the front matter of a file. A file that cannot be read has none."""
    try:
        header = recorder.disk.content(path).parsed(_written_even_below_prose)
    except OSError:
        return Written()
    return header._replace(familiar=recorder.sources.familiar_keys(recorder.agent.id))


def written(data: bytes) -> Written:
    text = _beginning(data)
    opening = _OPENING.match(text)
    if opening is None:
        return Written()
    start = opening.end() - 1
    block, closing, _ = text[start:].partition("\n---")
    if not closing:
        block = block.partition("\n\n")[0]
    keys = _keys_in(block, line_at(text, start))
    if not keys:
        return Written()
    if opening["above"]:
        return Written(keys, misplaced=parse_errors.LATE)
    return Written(keys, misplaced=None if closing else parse_errors.UNCLOSED)


def _written_even_below_prose(data: bytes) -> Written:
    header = written(data)
    if header.keys:
        return header
    text = _beginning(data)
    late = late_front_matter.find(text)
    if late is None or not late.above:
        return header
    first_line = line_at(text, len(text) - len(late.below) - len(late.block))
    keys = _keys_in(late.block.rpartition("\n---")[0], first_line)
    return Written(keys, misplaced=parse_errors.LATE) if keys else header


def _beginning(data: bytes) -> str:
    return re.sub(r"\r\n?", "\n", decode(data)[:LARGEST_HEADER])


def _keys_in(block: str, first_line: int) -> tuple[Key, ...]:
    keys = []
    line, previous_start = first_line, 0
    for match in _KEY.finditer(block):
        line += block.count("\n", previous_start, match.start())
        previous_start = match.start()
        keys.append(Key(match["name"], _DASH_COMMENT_OR_LINE_BREAK.sub(" ", match["value"]).strip(), line))
    return tuple(keys)


def is_narrow(patterns: Iterable[str]) -> bool:
    """Whether there are patterns, and none of them matches every file."""
    listed = [pattern for pattern in patterns if pattern not in ("null", "~")]
    return bool(listed) and not any(pattern in _MATCH_EVERYTHING for pattern in listed)


def report_unscoped(recorder: Recorder, path: str, why: ParseError, *, hint: bool = False) -> None:
    parse_errors.report_borrowed(recorder, Code.UNSCOPED_RULE, path, why, SENT_ON_EVERY_TURN, hint=hint)


def report_any_scope(recorder: Recorder, path: str, fix: str) -> None:
    """Report a file with patterns, for an agent that has no scoped rules.

    Someone pointed this agent at the file, so it is a warning even if the file was written for another agent.
    """
    header = of(recorder, path)
    if (key := header.scope()) and not header.always_applies:
        error = parse_errors.not_scoping(key.line, key.name, fix)
        parse_errors.report(recorder, Code.UNSCOPED_RULE, path, error, SENT_ON_EVERY_TURN)


def wrong_key(path: str, key: Key, right: str, *, may_be_shared: bool = True) -> ParseError:
    """Describe patterns that stand under `key`, for an agent that reads them only under `right`."""
    if may_be_shared and key.name == _native_pattern_key(path):  # Another agent needs this key, so it has to stay.
        fix = f"List the same patterns under `{right}` too."
    else:
        fix = f"Rename `{key.name}` to `{right}`."
    return parse_errors.not_scoping(key.line, key.name, fix)


def _native_pattern_key(path: str) -> str:
    """Return the key that scopes a rule for the agent in whose folder it lies."""
    if "/.claude/rules/" in path:
        return "paths"
    return "globs" if "/.cursor/rules/" in path else "applyTo"
