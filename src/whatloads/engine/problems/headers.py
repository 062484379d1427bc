"""What the author wrote in a file's front matter, whether or not the agent can read it."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import LARGEST_HEADER, ParseError
from whatloads.formats.text import decode, line_at
from whatloads.model import Code

_PATTERN_KEY = re.compile(r"(?i)appl(?:y|ies)[-_]?to|paths?|globs?")
_ON_EVERY_TURN = "This rule is sent on every turn"
_EVERYTHING = ("**", "**/*", "*", "**/**", "**/*.*", "*.*")
# Above it may stand blank lines, a comment or a title; after any prose, `---` is a ruler.
_BLOCK = re.compile(r"(?P<above>(?:\s|<!--(?s:.*?)-->|# [^\n]*+\n)*+)---[ \t]*+\n(?=\s*+(?:#|[\w-]++:))")
_KEY = re.compile(r"^([\w-]++):(.*+(?:\n[ \t-].*+)*+)", re.MULTILINE)


class Key(NamedTuple):
    name: str
    value: str
    line: int


class Written(NamedTuple):
    keys: tuple[Key, ...] = ()
    misplaced: ParseError | None = None

    def key(self, name: str) -> Key | None:
        return next((key for key in self.keys if key.name == name), None)

    @property
    def always_applies(self) -> bool:
        return any(key.name == "alwaysApply" and key.value == "true" for key in self.keys)

    def scope(self, but: Container[str] = ()) -> Key | None:
        """A key, in any agent's spelling, with which the author narrowed the file to some paths."""
        keys = (key for key in self.keys if key.name not in but and _PATTERN_KEY.fullmatch(key.name))
        return next((key for key in keys if is_narrow(re.findall(r"[^\s,'\"\[\]]+", key.value))), None)

    def pattern_key(self, but: Container[str] = ()) -> Key | None:
        """As `scope`, but it may cover every file."""
        keys = (key for key in self.keys if key.name not in but and _PATTERN_KEY.fullmatch(key.name))
        return next((key for key in keys if key.value.strip("'\"[] ")), None)


def of(recorder: Recorder, path: str) -> Written:
    return written(recorder.peek(path))


@lru_cache(maxsize=4096)
def written(data: bytes) -> Written:
    text = re.sub(r"\r\n?", "\n", decode(data)[:LARGEST_HEADER])
    if not (opening := _BLOCK.match(text)):
        return Written()
    block, closing, _ = text[opening.end() - 1 :].partition("\n---")
    keys, line, counted = [], line_at(text, opening.end() - 1), 0
    for key in _KEY.finditer(block if closing else block.partition("\n\n")[0]):
        line, counted = line + block.count("\n", counted, key.start()), key.start()
        keys.append(Key(key[1], re.sub(r"\n[ \t]*+-\s|\s#.*|\n", " ", key[2]).strip(), line))
    if not keys:
        return Written()
    return Written(tuple(keys), parse_errors.LATE if opening["above"] else None if closing else parse_errors.UNCLOSED)


def is_narrow(patterns: Iterable[str]) -> bool:
    listed = [pattern for pattern in patterns if pattern not in ("null", "~")]
    return bool(listed) and not any(pattern in _EVERYTHING for pattern in listed)


def report_unscoped(recorder: Recorder, path: str, why: ParseError, *, hint: bool = False) -> None:
    parse_errors.report_borrowed(recorder, Code.UNSCOPED_RULE, path, why, _ON_EVERY_TURN, hint=hint)


def report_any_scope(recorder: Recorder, path: str, fix: str) -> None:
    """For an agent without scoped rules. It was told to read the file, so it matters not for whom that was written."""
    header = of(recorder, path)
    if (key := header.scope()) and not header.always_applies:
        parse_errors.report(
            recorder, Code.UNSCOPED_RULE, path, parse_errors.not_scoping(key.line, key.name, fix), _ON_EVERY_TURN
        )


def wrong_key(path: str, key: Key, right: str) -> ParseError:
    fix = f"Rename `{key.name}` to `{right}`."
    if key.name == _folders_key(path):
        fix = f"Give the same patterns under `{right}` too."
    return parse_errors.not_scoping(key.line, key.name, fix)


def _folders_key(path: str) -> str:
    return "paths" if "/.claude/rules/" in path else "globs" if "/.cursor/rules/" in path else "applyTo"
