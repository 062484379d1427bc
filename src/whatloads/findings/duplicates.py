"""Text that is sent twice in one prompt: a file, a copy of it, or a passage that two files share."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis.reach import own_lines, own_text, plain
from whatloads.disk.disk import Disk
from whatloads.findings.sent import importer_of
from whatloads.model import Code, Context, Owner, Part, Problem
from whatloads.wording import plural

AGAIN = "again"
BY_THE_AGENT = "repeated"
"""The causes where one path is sent more than once: through an import, or without one."""
_SHORTEST_PASSAGE = 200
"""In characters. A whole file counts whatever its size."""
_LONG_PASSAGE = 1000


@dataclass(frozen=True, slots=True)
class _File:
    path: str
    trigger: str | None
    lines: list[tuple[int, str]]
    """Those of its own lines that are sent, with their numbers."""
    times: int

    @property
    def size(self) -> int:
        return sum(len(text) for _, text in self.lines)


def problems(disk: Disk, context: Context) -> Iterator[tuple[Problem, str]]:
    """Each with the other file in it. Files that only different attachments bring are not held against each other."""
    files = list(_files(disk, context))
    times = {file.path: file.times for file in files}
    explained = {problem.path for problem in context.problems if problem.code is Code.DUPLICATE_TEXT}
    first_with: dict[tuple[str | None, str], _File] = {}
    for file in sorted(files, key=lambda file: (file.trigger is not None, _seniority(disk, context, file.path))):
        if file.times > 1 and file.path not in explained:
            yield from _again(disk, context, file, times)
        earlier = [first_with.get((None, text)) or first_with.get((file.trigger, text)) for _, text in file.lines]
        if any(earlier):
            yield from _shared(disk, context, file, earlier)
        for _, text in file.lines:
            first_with.setdefault((file.trigger, text), file)


def _again(disk: Disk, context: Context, file: _File, times: Mapping[str, int]) -> Iterator[tuple[Problem, str]]:
    message = f"This file is sent {'twice' if file.times == 2 else f'{file.times} times'} in one prompt"
    importers = (importer_of(context, part) for part in reversed(context.parts_of(file.path)))
    importer = next(filter(None, importers), "")
    if not importer:
        fix = "Keep it short, or see in `whatloads show` whether a setting brings the second copy."
        yield Problem(Code.DUPLICATE_TEXT, file.path, BY_THE_AGENT, f"{message}.", fix, is_hint=True), ""
    elif importer == file.path or times.get(importer, 1) < file.times:  # else it only shares its importer's fate
        message = f"{message}, since {importer} brings it again."
        yield (
            Problem(Code.DUPLICATE_TEXT, file.path, AGAIN, message, _once(disk, context, file.path, importer)),
            importer,
        )


def _once(disk: Disk, context: Context, path: str, importer: str) -> str:
    """The import may be the only way by which another agent gets the file."""
    is_inside = not (paths.is_outside(path) or paths.is_outside(importer))
    owners = SOURCES.meant_for(context.naming.root, importer) if is_inside else ()
    if path == importer or not owners or context.agent in owners:
        return "Remove that import, unless another agent needs it."
    target = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(importer)}")
    if own_text(disk, context, importer).strip() in (f"@{target}", f"@./{target}"):
        return f"Replace {importer} with a symbolic link to {target}, which brings the same text without an import."
    if paths.name(path) == "AGENTS.md":
        return f"Move the rest of {importer} into {path}, and replace {importer} with a symbolic link to {target}."
    return f"Import it from one file only, but keep a way to it for the agent that reads {importer}."


def _shared(disk: Disk, context: Context, file: _File, earlier: list[_File | None]) -> Iterator[tuple[Problem, str]]:
    passages: dict[str, list[tuple[int, str]]] = {}
    others = {other.path: other for other in earlier if other}
    for path, run in groupby(zip(earlier, file.lines, strict=True), lambda pair: pair[0] and pair[0].path):
        lines = [line for _, line in run]
        is_whole = path and len(lines) == len(file.lines) == len(others[path].lines)
        if path and (is_whole or sum(len(text) for _, text in lines) >= _SHORTEST_PASSAGE):
            passages.setdefault(path, []).extend(lines)
    for path, lines in passages.items():
        size = sum(len(text) for _, text in lines)
        is_small = size < _LONG_PASSAGE and 2 * size < min(file.size, others[path].size)
        what = "This file's text" if len(lines) == len(file.lines) else f"A passage of {plural(len(lines), 'line')}"
        because, fix = f"{path} has the same text", "Keep the text in one of the two files."
        if disk.real(context.naming.locate(path)) == disk.real(context.naming.locate(file.path)):
            because = f"the agent reads it both as {path} and as {file.path}"
            fix = "Have the agent read only one of the two names."
        message = f"{what} is sent twice in one prompt, because {because}."
        yield Problem(Code.DUPLICATE_TEXT, file.path, f"by:{path}", message, fix, lines[0][0], is_small), path


def _seniority(disk: Disk, context: Context, path: str) -> tuple[bool, int, bool, bool, str]:
    """Which of two files is taken for the original, whatever the order in which an agent sends them."""
    is_link = disk.is_link(context.naming.locate(path))
    return not paths.is_outside(path), path.count("/"), paths.name(path) != "AGENTS.md", is_link, path


def _files(disk: Disk, context: Context) -> Iterator[_File]:
    by_path: dict[str, list[Part]] = {}
    for part in context.owned_by(Owner.USER):
        if part.path and not part.is_entry:
            by_path.setdefault(part.path, []).append(part)
    for path, parts in by_path.items():
        try:
            own = disk.content(context.naming.locate(path)).parsed(own_lines)
        except OSError:
            continue
        triggers = [part.trigger for part in parts]
        together = (part.text for part in parts if part.trigger in (None, next(filter(None, triggers), None)))
        sent = Counter(map(plain, "\n".join(together).split("\n")))
        if lines := [line for line in own if line[1] in sent]:
            written = Counter(text for _, text in own)
            times = min(sent[text] // written[text] for _, text in lines)
            yield _File(path, None if None in triggers else triggers[0], lines, times)
