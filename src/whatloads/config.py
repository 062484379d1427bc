"""`.whatloads.toml`, the team's settings at the repository's root."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from whatloads import paths
from whatloads.agents.places import NAMES
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats.front_matter import Fault
from whatloads.formats.settings import toml
from whatloads.formats.text import decode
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


@dataclass(frozen=True, slots=True)
class Config:
    agents: tuple[str, ...] = ()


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
        raise UsageError(f"{FILE_NAME}{f':{top.line}' if top.line else ''}: {top.cause}.")
    _check(top, _TOP, text)
    for table in top.get("expect", ()):
        _check(table, _EXPECT, text)
    return Config(tuple(top.get("agents", ())))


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
    found = re.search(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(word)}(?![\w-])", text)
    line = f":{text.count(chr(10), 0, found.end()) + 1}" if found else ""
    return UsageError(f"{FILE_NAME}{line}: {cause}")
