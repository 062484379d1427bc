"""What the author wrote in a file's front matter, whether or not the agent can read it."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from whatloads.agents.assembly import Assembly
from whatloads.agents.traps import files
from whatloads.formats.front_matter import LARGEST_HEADER, Fault
from whatloads.formats.text import decode
from whatloads.model import Code

_PATTERN_KEY = re.compile(r"(?i)appl(?:y|ies)[-_]?to|paths?|globs?")
_EVERYTHING = ("**", "**/*", "*", "**/**", "**/*.*", "*.*")
# Above it may stand blank lines, a comment or a title; after any prose, `---` is a ruler.
_BLOCK = re.compile(r"(?P<above>(?:\s|<!--(?s:.*?)-->|# [^\n]*+\n){0,200}+)---[ \t]*+\n(?=\s*+(?:#|[\w-]++:))")
_KEY = re.compile(r"^([\w-]++):(.*+(?:\n[ \t-].*+)*+)", re.MULTILINE)


class Key(NamedTuple):
    name: str
    value: str
    line: int


class Hidden(NamedTuple):
    """Why an agent does not see front matter."""

    cause: str
    clause: str
    fix: str


class Written(NamedTuple):
    keys: tuple[Key, ...] = ()
    misplaced: Hidden | None = None

    def key(self, name: str) -> Key | None:
        return next((key for key in self.keys if key.name == name), None)

    def scope(self, but: Container[str] = ()) -> Key | None:
        """A key, in any agent's spelling, with which the author narrowed the file to some paths."""
        found = (key for key in self.keys if key.name not in but and _PATTERN_KEY.fullmatch(key.name))
        return next((key for key in found if is_narrow(re.findall(r"[^\s,'\"\[\]]+", key.value))), None)

    def pattern_key(self, but: Container[str] = ()) -> Key | None:
        """As `scope`, but it may cover every file."""
        found = (key for key in self.keys if key.name not in but and _PATTERN_KEY.fullmatch(key.name))
        return next((key for key in found if key.value.strip("'\"[] ")), None)


BOM = Hidden("bom", "a byte order mark hides its front matter", "Save the file as UTF-8 without a BOM.")
_LATE = Hidden("front-matter-position", "its front matter does not open on line 1", "Delete all above the first `---`.")
_OPEN = Hidden("yaml", "its front matter is never closed", "Close the front matter with a line of `---`.")


def of(a: Assembly, path: str) -> Written:
    return written(files.data_of(a, path))


@lru_cache(maxsize=4096)
def written(data: bytes) -> Written:
    text = re.sub(r"\r\n?", "\n", decode(data)[:LARGEST_HEADER])
    if not (opening := _BLOCK.match(text)):
        return Written()
    block, closing, _ = text[opening.end() - 1 :].partition("\n---")
    keys, line, counted = [], text.count("\n", 0, opening.end()), 0
    for key in _KEY.finditer(block if closing else block.partition("\n\n")[0]):
        line, counted = line + block.count("\n", counted, key.start()), key.start()
        keys.append(Key(key[1], re.sub(r"\n[ \t]*+-\s|\s#.*|\n", " ", key[2]).strip(), line))
    if not keys:
        return Written()
    return Written(tuple(keys), _LATE if opening["above"] else None if closing else _OPEN)


def is_narrow(patterns: Iterable[str]) -> bool:
    listed = [pattern for pattern in patterns if pattern not in ("null", "~")]
    return bool(listed) and not any(pattern in _EVERYTHING for pattern in listed)


def invalid(fault: Fault) -> Hidden:
    needs_quotes = fault.cause.endswith("needs quotes")
    fix = "Put the value in quotes." if needs_quotes else "Make the front matter valid YAML."
    return Hidden("yaml", f"its front matter is not valid YAML ({fault.cause})", fix)


def unscoped(a: Assembly, path: str, why: Hidden, line: int | None, *, hint: bool = False) -> None:
    message = f"This rule is sent on every turn, because {why.clause}."
    files.flag(a, Code.UNSCOPED_RULE, path, why.cause, message, why.fix, line, hint)


def wrong_key(path: str, key: Key, right: str) -> Hidden:
    fix = f"Rename `{key.name}` to `{right}`."
    if key.name == _folders_key(path):
        fix = f"Give the same patterns under `{right}` too."
    return Hidden(f"key:{key.name}", f"`{key.name}` is not a key that scopes it", fix)


def _folders_key(path: str) -> str:
    return "paths" if "/.claude/rules/" in path else "globs" if "/.cursor/rules/" in path else "applyTo"
