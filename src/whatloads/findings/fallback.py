"""A file that an agent cannot read, or cuts short, is a finding even where the agent's own code names no flaw."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.engine.sources import FileKind
from whatloads.formats import kinds
from whatloads.formats.credentials import looks_secret
from whatloads.model import Code, Context, Evidence, FileStatus, Problem, Status


class UnexplainedLosses:
    """Remembers the lost files of each scenario, because a later scenario may still explain them."""

    def __init__(self) -> None:
        self._explained: set[str] = set()
        self._losses: list[tuple[Context, str | None]] = []

    def record(self, context: Context, other_dir: str | None) -> None:
        self._explained |= _explained_by(context.problems)
        if lost := tuple(file for file in context.files if file.status in (Status.BROKEN, Status.TRUNCATED)):
            slim = replace(
                context, files=lost, parts=(), lookups=(), skills=(), agent_definitions=(), notices=(), problems=()
            )
            self._losses.append((slim, other_dir))

    def problems(self) -> Iterator[tuple[Problem, str | None]]:
        for context, other_dir in self._losses:
            for problem in _problems(context, self._explained):
                yield replace(problem, is_vague=True), other_dir


def _explained_by(flagged: Iterable[Problem]) -> set[str]:
    """The files with a flaw, and the names of those whose import has one."""
    found = set()
    for problem in flagged:
        found.add(problem.path)
        if problem.code is Code.BROKEN_IMPORT:
            found.add(_imported(problem.key.removeprefix("import:")))
    return found


def _imported(path: str) -> str:
    return f"@{paths.name(path)}"


def _problems(context: Context, explained: Container[str]) -> Iterator[Problem]:
    attached = {attachment.path for attachment in context.attachments}
    for file_status in context.files:
        if (
            file_status.status not in (Status.BROKEN, Status.TRUNCATED)
            or file_status.link
            or file_status.path in explained
        ):
            continue
        candidate = SOURCES.classify(context.naming.root, file_status.path)
        if _imported(file_status.path) in explained or (file_status.path in attached and not candidate):
            continue
        code, cause, effect, fix = _outcome(file_status, candidate.kind if candidate else None)
        reason = "its contents cannot be used" if looks_secret(file_status.path) else file_status.reason.rstrip(".")
        message = f"{effect}, because {reason.removeprefix(f'line {file_status.line}: ')}."
        yield Problem(
            code, file_status.path, cause, message, fix, file_status.line, file_status.evidence is Evidence.ASSUMED
        )


def _outcome(file_status: FileStatus, kind: str | None) -> tuple[Code, str, str, str]:
    if file_status.status is Status.TRUNCATED:
        return Code.TRUNCATED, "size", "Part of this file is lost", "Shorten it, or split it."
    if kind is None and not file_status.cause and paths.extension(file_status.path) in kinds.SETTINGS:
        return Code.IGNORED_SETTING, "syntax", "These settings have no effect", "Mend the file."
    code = Code.SKILL_DROPPED if kind is FileKind.SKILL else Code.NEVER_LOADS
    return code, "unreadable", "This file does not reach the model as written", "Mend the file, or delete it."
