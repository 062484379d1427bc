"""Finds text that is sent twice in one prompt: a file, a copy of it, or a passage that two files share."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis.own_text import TextLine, normalized, own_lines, own_text
from whatloads.checks.importers import importer_of
from whatloads.disk.disk import Disk
from whatloads.engine.problems.circumstances import with_circumstances
from whatloads.model import Code, Context, Owner, Part, Problem
from whatloads.wording import plural

IMPORTED_AGAIN = "again"
"""The key for a file that is sent again through an import."""
REPEATED_BY_THE_AGENT = "repeated"
"""The key for a file that is sent again without an import."""
_SHORTEST_PASSAGE = 200
"""A shared passage with fewer characters is not reported, unless it is the whole of both files."""
_LONG_PASSAGE = 1000
"""A shared passage with this many characters is a warning, however long the files are."""


@dataclass(frozen=True, slots=True)
class _SentFile:
    path: str
    trigger: str | None
    """The attachment that loads it, or None if it is sent anyway."""
    lines: list[TextLine]
    """Those of its own lines that are sent."""
    times: int


def problems(disk: Disk, context: Context) -> Iterator[Problem]:
    """Yield the duplicates in a prompt. Files that only different attachments load are not compared."""
    for problem in (*_in_texts(disk, context), *_in_indexes(disk, context)):
        yield with_circumstances(disk, context, problem)


def _in_indexes(disk: Disk, context: Context) -> Iterator[Problem]:
    """Yield a problem for each file that an index lists again, from a copy or through a link."""
    about_namesakes = (Code.DUPLICATE_TEXT, Code.SHADOWED)
    reported_by_agent = {problem.path for problem in context.problems if problem.code in about_namesakes}
    paths_by_entry: dict[tuple[str, str, str | None, bytes], set[str]] = {}
    for part in context.owned_by(Owner.USER):
        if part.is_entry and part.path:
            with suppress(OSError):
                data = disk.content(context.naming.locate(part.path)).data
                paths_by_entry.setdefault((part.layer, part.label, part.trigger, data), set()).add(part.path)
    for copies in paths_by_entry.values():
        if len(copies) < 2 or not reported_by_agent.isdisjoint(copies):
            continue
        original, *others = sorted(copies, key=lambda path: (not paths.is_outside(path), path))
        effect, cause = "This file is listed twice in one prompt", f"{original} is the same"
        fix = "Keep it in one of the two folders, unless another agent needs both."
        for path in others:
            key = f"by:{original}"
            yield Problem(Code.DUPLICATE_TEXT, path, key, effect, fix, is_hint=True, cause=cause, related=original)


def _in_texts(disk: Disk, context: Context) -> Iterator[Problem]:
    files = list(_sent_files(disk, context))
    times_sent = {file.path: file.times for file in files}
    reported_by_agent = {problem.path for problem in context.problems if problem.code is Code.DUPLICATE_TEXT}
    first_with_line: dict[tuple[str | None, str], _SentFile] = {}
    for file in sorted(files, key=lambda file: _originals_first(disk, context, file)):
        if file.times > 1 and file.path not in reported_by_agent:
            yield from _repeated_file(disk, context, file, times_sent)
        originals = [
            first_with_line.get((None, line.text)) or first_with_line.get((file.trigger, line.text))
            for line in file.lines
        ]
        if any(originals):
            yield from _shared_passages(disk, context, file, originals)
        for line in file.lines:
            first_with_line.setdefault((file.trigger, line.text), file)


def file_with_same_text(problem: Problem) -> str | None:
    """Return the other file, if the problem is that two files have the same text."""
    is_shared_text = problem.code is Code.DUPLICATE_TEXT and problem.key == f"by:{problem.related}"
    return problem.related if is_shared_text else None


def _sent_files(disk: Disk, context: Context) -> Iterator[_SentFile]:
    parts_by_path: dict[str, list[Part]] = {}
    for part in context.owned_by(Owner.USER):
        if part.path and not part.is_entry:
            parts_by_path.setdefault(part.path, []).append(part)
    for path, parts in parts_by_path.items():
        try:
            written = disk.content(context.naming.locate(path)).parsed(own_lines)
        except OSError:
            continue
        triggers = [part.trigger for part in parts]
        first_trigger = next(filter(None, triggers), None)
        sent_together = "\n".join(part.text for part in parts if part.trigger in (None, first_trigger))
        sent_counts = Counter(map(normalized, sent_together.split("\n")))
        if lines := [line for line in written if line.text in sent_counts]:
            written_counts = Counter(line.text for line in written)
            times = min(sent_counts[line.text] // written_counts[line.text] for line in lines)
            yield _SentFile(path, None if None in triggers else first_trigger, lines, times)


def _originals_first(disk: Disk, context: Context, file: _SentFile) -> tuple[bool, bool, int, bool, bool, str]:
    """Return a sort key that decides which of two files is the original, in whatever order the agent sends them."""
    path = file.path
    return (
        file.trigger is not None,
        not paths.is_outside(path),
        path.count("/"),
        paths.name(path) != "AGENTS.md",
        disk.is_link(context.naming.locate(path)),
        path,
    )


def _repeated_file(disk: Disk, context: Context, file: _SentFile, times_sent: Mapping[str, int]) -> Iterator[Problem]:
    how_often = "twice" if file.times == 2 else f"{file.times} times"
    effect = f"This file is sent {how_often} in one prompt"
    importers = (importer_of(context, part) for part in reversed(context.parts_of(file.path)))
    importer = next(filter(None, importers), None)
    if importer is None:
        fix = "Keep it short, or run `whatloads show` to see whether a setting loads the second copy."
        yield Problem(Code.DUPLICATE_TEXT, file.path, REPEATED_BY_THE_AGENT, effect, fix, is_hint=True)
    # If the importer is sent just as often, the problem is the importer's.
    elif importer == file.path or times_sent.get(importer, 1) < file.times:
        fix = _fix_for_import(disk, context, file.path, importer)
        cause = f"{importer} loads it again"
        yield Problem(Code.DUPLICATE_TEXT, file.path, IMPORTED_AGAIN, effect, fix, cause=cause, related=importer)


def _fix_for_import(disk: Disk, context: Context, path: str, importer: str) -> str:
    """Return advice that keeps the file within reach of another agent, which may get it only through this import."""
    is_inside = not (paths.is_outside(path) or paths.is_outside(importer))
    owners = SOURCES.meant_for(context.naming.root, importer) if is_inside else ()
    if path == importer or not owners or context.agent in owners:
        return "Remove that import, unless another agent needs it."
    target = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(importer)}")
    if own_text(disk, context, importer).strip() in (f"@{target}", f"@./{target}"):
        return f"Replace {importer} with a symbolic link to {target}, which loads the same text without an import."
    if paths.name(path) == "AGENTS.md":
        return f"Move the rest of {importer} into {path}, and replace {importer} with a symbolic link to {target}."
    return f"Import it from one file only, but make sure that it still reaches the agent that reads {importer}."


def _shared_passages(
    disk: Disk, context: Context, file: _SentFile, originals: Sequence[_SentFile | None]
) -> Iterator[Problem]:
    """Yield a problem for each file that this one repeats. `originals` has, for each line, the first file with it."""
    others = {original.path: original for original in originals if original}
    line_sources = [original.path if original else None for original in originals]
    long_passages: dict[str, list[TextLine]] = {}
    for other_path, run in groupby(zip(line_sources, file.lines, strict=True), key=lambda pair: pair[0]):
        if other_path is None:
            continue
        passage = [line for _, line in run]
        is_whole_file = len(passage) == len(file.lines) == len(others[other_path].lines)
        if is_whole_file or _size(passage) >= _SHORTEST_PASSAGE:
            long_passages.setdefault(other_path, []).extend(passage)
    for other_path, lines in long_passages.items():
        yield _shared_text_problem(disk, context, file, others[other_path], lines)


def _shared_text_problem(
    disk: Disk, context: Context, file: _SentFile, other: _SentFile, lines: Sequence[TextLine]
) -> Problem:
    """`lines` are those of the long passages, which decide the severity. The message counts every shared line."""
    others_texts = {line.text for line in other.lines}
    shared_count = sum(line.text in others_texts for line in file.lines)
    is_whole_file = shared_count == len(file.lines)
    if is_whole_file:
        subject = "This file's text is"
    else:
        subject = f"{plural(shared_count, 'line')} of this file {'is' if shared_count == 1 else 'are'}"
    if disk.real(context.naming.locate(other.path)) == disk.real(context.naming.locate(file.path)):
        cause = f"the agent reads it both as {other.path} and as {file.path}"
        fix = "Have the agent read only one of the two names."
    elif is_whole_file:
        cause = f"{other.path} has the same text"
        fix = "Keep the text in one of the two files."
    else:
        cause = f"{other.path} has {'that line' if shared_count == 1 else 'those lines'} too"
        fix = (
            "The two files differ elsewhere. Keep what they share in one of them, or, if they are alternatives, "
            "make sure that only one loads."
        )
    is_under_half_of_both = 2 * _size(lines) < min(_size(file.lines), _size(other.lines))
    return Problem(
        Code.DUPLICATE_TEXT,
        file.path,
        key=f"by:{other.path}",
        effect=f"{subject} sent twice in one prompt",
        cause=cause,
        fix=fix,
        line=lines[0].number,
        is_hint=is_under_half_of_both and _size(lines) < _LONG_PASSAGE,
        related=other.path,
    )


def _size(lines: Sequence[TextLine]) -> int:
    return sum(len(line.text) for line in lines)
