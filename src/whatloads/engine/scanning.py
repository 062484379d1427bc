"""Finding and reading an agent's files. Problems with a link, an encoding or the syntax are reported here, once."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from whatloads import paths
from whatloads.disk.disk import DEEPEST_SEARCH
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import FileKind, Source, glob_as_regex
from whatloads.formats.front_matter import ParseError
from whatloads.model import Code, Status

T = TypeVar("T")


class Decoding(Enum):
    """How an agent turns a file's bytes into text."""

    UTF8 = auto()
    """It reads every file as UTF-8, so the model gets noise from a UTF-16 file."""
    ASSUMED = auto()
    """This is not known. The agent is assumed to understand UTF-16, and other encodings get a hint."""
    BY_PARSER = auto()
    """The agent's parser models it, and returns a `ParseError` where the agent would fail."""


@dataclass(frozen=True, slots=True)
class FileFormat(Generic[T]):
    """How one agent reads one kind of file. Declare it once, at the top of a module."""

    kind: FileKind
    parse: Callable[[bytes], T | ParseError]
    """A pure function, whose result is kept for as long as the file's bytes are."""
    decoding: Decoding = Decoding.BY_PARSER


@dataclass(frozen=True, slots=True, eq=False)
class ScannedFile(Generic[T]):
    path: str
    folder: str
    """The folder that was searched."""
    value: T


def scan(
    builder: ContextBuilder, group: str, source: Source, root: str, file_format: FileFormat[T]
) -> tuple[ScannedFile[T], ...]:
    """Look for a source's files under one root, and return those that the agent can read, sorted by path."""
    folder = source.folder_in(root)
    if not builder.record_lookup(group, folder, source.names):
        return ()
    return builder.shared(_scan_folder, folder, source.names, file_format)


def scan_sources(
    builder: ContextBuilder, group: str, sources: Iterable[Source], root: str, file_format: FileFormat[T]
) -> tuple[ScannedFile[T], ...]:
    """Scan several sources under one root, in their order."""
    return tuple(file for source in sources for file in scan(builder, group, source, root, file_format))


def matching_files(recorder: Recorder, folder: str, names: str) -> list[str]:
    """Return the files in a folder that match a pattern such as `*.md`, `*/SKILL.md` or `**/*.md`."""
    if names.startswith("*/"):
        # Unlike a walk, this enters every link to a folder, even if two of them lead to the same one.
        subfolders = [path for path, kind in recorder.disk.children(folder) if kind is Kind.FOLDER]
        files = [paths.child(subfolder, names.removeprefix("*/")) for subfolder in subfolders]
        return [path for path in files if recorder.disk.kind(path)]
    pattern = re.compile(glob_as_regex(paths.name(names)), re.DOTALL)
    depth = DEEPEST_SEARCH if names.startswith("**/") else 0
    return [path for path in recorder.walk(folder, depth) if pattern.fullmatch(paths.name(path))]


def read_all(
    recorder: Recorder,
    files: Iterable[str],
    folder: str,
    file_format: FileFormat[T],
    *,
    why_excluded: str | None = None,
) -> tuple[ScannedFile[T], ...]:
    """Read the files that an agent with its own way of searching has found in a folder, unless they are excluded."""
    if why_excluded:
        exclude_all(recorder, files, why_excluded)
        return ()
    scanned = []
    for path in files:
        value = read_file(recorder, path, file_format)
        if value is not None:
            scanned.append(ScannedFile(path, folder, value))
    return tuple(scanned)


def read_file(recorder: Recorder, path: str, file_format: FileFormat[T]) -> T | None:
    """Return None if the file is absent, or if the agent cannot use it. Then it has a status and a problem."""
    report_link(recorder, path, _code_if_lost(file_format.kind))
    content = recorder.read(path)
    if content is None:
        return None
    value = recorder.parse(path, content, file_format.parse)
    if isinstance(value, ParseError):
        mark_dropped(recorder, path, file_format.kind, value)
        return None
    if file_format.decoding is Decoding.UTF8:
        steps.mark_if_garbled(recorder, path, content.data)
    if file_format.decoding is not Decoding.BY_PARSER:
        report_encoding(recorder, path, is_assumed=file_format.decoding is Decoding.ASSUMED)
    return value


def exclude_all(recorder: Recorder, files: Iterable[str], why: str) -> None:
    """Mark files that the agent finds but does not read. `why` is a clause."""
    for path in files:
        recorder.set_status(path, Status.EXCLUDED, f"{why}.")


def mark_dropped(recorder: Recorder, path: str, kind: FileKind, error: ParseError) -> None:
    """Give a file that the agent refuses its status and its problem."""
    recorder.set_status(path, Status.BROKEN, f"{error}, so the {kind} is dropped.", line=error.line)
    parse_errors.report(recorder, _code_if_lost(kind), path, parse_errors.bad_yaml(error), f"This {kind} is dropped")


def _scan_folder(recorder: Recorder, folder: str, names: str, file_format: FileFormat[T]) -> tuple[ScannedFile[T], ...]:
    return read_all(recorder, matching_files(recorder, folder, names), folder, file_format)


def _code_if_lost(kind: FileKind) -> Code:
    return Code.SKILL_DROPPED if kind is FileKind.SKILL else Code.NEVER_LOADS
