"""A skill's third level: the other files in its folder, which cost tokens only if the model reads them."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.text import decode, is_binary
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, Skill

T = TypeVar("T")

MOST_FILES = 500
LARGEST_FILE = 1024 * 1024
_TOOL_FOLDERS = frozenset((".git", ".venv", "__pycache__", "node_modules"))


class SupportFile(NamedTuple):
    path: str
    name: str
    """From the skill's folder."""
    tokens: int | None
    """None for a file that is binary, unreadable or over 1 MiB."""


def support_files(disk: Disk, context: Context, skill: Skill) -> tuple[SupportFile, ...]:
    folder = paths.parent(context.naming.locate(skill.path))
    return tuple(
        SupportFile(context.naming.show(path), paths.relative(path, folder), file_tokens(disk, path))
        for path in beside(disk, context, skill)
    )


def beside(disk: Disk, context: Context, skill: Skill) -> Iterator[str]:
    """The absolute paths of the first other files in the skill's folder."""
    own = context.naming.locate(skill.path)
    found = disk.walk(paths.parent(own), skip=_TOOL_FOLDERS) if skill.has_folder else ()
    return islice((path for path in found if path != own), MOST_FILES)


def total(files: tuple[SupportFile, ...]) -> int:
    return sum(file.tokens or 0 for file in files)


def file_text(disk: Disk, path: str) -> str | None:
    return _parsed(disk, path, _text)


def file_tokens(disk: Disk, path: str) -> int | None:
    return _parsed(disk, path, _tokens)


def _parsed(disk: Disk, path: str, parser: Callable[[bytes], T | None]) -> T | None:
    try:
        return disk.content(path).parsed(parser) if disk.size(path) <= LARGEST_FILE else None
    except OSError:
        return None


def _text(data: bytes) -> str | None:
    return None if is_binary(data) else decode(data)


def _tokens(data: bytes) -> int | None:
    text = _text(data)
    return None if text is None else count_tokens(text)
