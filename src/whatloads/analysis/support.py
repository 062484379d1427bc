"""Lists and reads a skill's support files: the other files in its folder, which the model reads on demand."""

import errno
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats import kinds
from whatloads.formats.secrets import without_declarations
from whatloads.formats.text import decode, is_binary
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, LimitHit, Skill

T = TypeVar("T")

LARGEST_FILE = 1024 * 1024
_TOOL_FOLDERS = frozenset((".git", ".venv", "__pycache__", "node_modules"))


class SupportFile(NamedTuple):
    path: str
    name: str
    """Its path from the skill's folder."""
    tokens: int | None
    """This is None for a file that is binary or unreadable."""


def support_files(disk: Disk, context: Context, skill: Skill) -> tuple[SupportFile, ...]:
    folder = paths.parent(context.naming.locate(skill.path))
    return tuple(
        SupportFile(context.naming.show(path), paths.relative(path, folder), file_tokens(disk, path))
        for path in support_paths(disk, context, skill)
    )


def support_paths(disk: Disk, context: Context, skill: Skill) -> Iterator[str]:
    """Yield the absolute paths of the other files in the skill's folder, at any depth."""
    if not skill.has_folder:
        return
    skill_file = context.naming.locate(skill.path)
    for path in disk.walk(paths.parent(skill_file), skip=_TOOL_FOLDERS):
        if path != skill_file:
            yield path


def limits_hit(disk: Disk, context: Context, skill: Skill) -> list[LimitHit]:
    """Return where a limit of whatloads keeps it from listing or reading the skill's support files."""
    if not skill.has_folder:
        return []
    hits: dict[LimitHit, None] = {}

    def record(path: str, limit: str) -> None:
        hits[LimitHit(context.naming.show(path), limit)] = None

    folder = paths.parent(context.naming.locate(skill.path))
    for path in disk.walk(folder, skip=_TOOL_FOLDERS, on_limit=record):
        try:
            if not _is_large_media(disk, path):
                disk.content(path)
        except OSError as error:
            if error.errno == errno.EFBIG:
                record(path, str(error.strerror))
    return list(hits)


def total(files: tuple[SupportFile, ...]) -> int:
    return sum(file.tokens or 0 for file in files)


def file_text(disk: Disk, path: str) -> str | None:
    """Return a file's text, or None if it is binary, unreadable or over 1 MiB."""
    return parse_file(disk, path, _text) if disk.size(path) <= LARGEST_FILE else None


def preview_text(disk: Disk, path: str) -> str | None:
    """Like `file_text`, but without any declarations of MCP servers and hooks."""
    text = file_text(disk, path)
    return None if text is None else without_declarations(path, text)


def file_tokens(disk: Disk, path: str) -> int | None:
    return parse_file(disk, path, _tokens)


def parse_file(disk: Disk, path: str, parser: Callable[[bytes], T | None]) -> T | None:
    """Return what `parser` makes of a support file, or None if the file is unreadable or is large media."""
    try:
        return None if _is_large_media(disk, path) else disk.content(path).parsed(parser)
    except OSError:
        return None


def _is_large_media(disk: Disk, path: str) -> bool:
    """A video or an archive is known by its name, so that it takes none of the room for large files."""
    return disk.size(path) > LARGEST_FILE and paths.extension(path) in kinds.MEDIA


def _text(data: bytes) -> str | None:
    return None if is_binary(data) else decode(data)


def _tokens(data: bytes) -> int | None:
    text = _text(data)
    return None if text is None else count_tokens(text)
