"""Says why an agent does not read a file, as far as the sources that it declares explain that."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from whatloads import paths
from whatloads.disk.store import Kind
from whatloads.engine.recorder import Recorder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind, Profile, Root, Source
from whatloads.model import Status

if TYPE_CHECKING:
    from whatloads.engine.builder import ContextBuilder

_DEEPEST_NEAR_MISS = 4
"""How many levels below an agent's folder are searched where the file list does not reach."""


class Position(NamedTuple):
    """Where the agent works."""

    working_dir: str
    base: str
    """The folder from which the agent's own paths count."""


def mark_ignored(builder: "ContextBuilder", candidate: Candidate, why: str | None = None) -> None:
    """Give an unread file its status. `why` is a clause for a reason that is particular to the agent.

    A clear mistake in the file's name or folder comes before it, since `check` reports that one. Without either, the
    file's depth or folder may explain it. Otherwise it gets the general reason in the end.
    """
    if reason := _reason(builder, Position(builder.working_dir, builder.base), candidate, why):
        builder.set_status(candidate.path, Status.IGNORED, reason)


def mark_the_rest(recorder: Recorder, position: Position, candidates: Iterable[Candidate]) -> None:
    """Give a status to the files that the agent's own code has not explained."""
    for candidate in candidates:
        reason = _reason(recorder, position, candidate, None)
        reason = reason or recorder.sources.not_read_here(recorder.agent.id, candidate.readers)
        recorder.set_status(candidate.path, Status.IGNORED, reason)


def mistakes_beyond_the_list(recorder: Recorder, top: str) -> dict[str, str]:
    """Return the misspelt files in an agent's folder that the file list lacks, each with the reason for its status.

    The list holds nothing from the home folder, and nothing that lies behind a linked folder.
    """
    disk, is_personal = recorder.disk, not recorder.is_in_repository(top)
    speller = recorder.sources.speller(recorder.agent.id, Root.HOME if is_personal else Root.PROJECT)
    root = paths.parent(top)
    reasons = {}
    pending = [(top, 0)]
    for folder, depth in pending:
        is_listed = not is_personal and disk.real(folder) == folder
        is_skill = depth > 1 and disk.is_file(paths.child(folder, "SKILL.md"))
        if is_skill:
            continue
        for path, kind in disk.children(folder):
            from_root = paths.relative(path, root)
            if kind is Kind.FOLDER:
                is_loop = paths.is_within(disk.real(folder), disk.real(path))
                if depth < _DEEPEST_NEAR_MISS and not is_loop and speller.may_hold_files(from_root):
                    pending.append((path, depth + 1))
            elif not is_listed and (mistake := speller.mistake_in(from_root)):
                reasons[path] = f"{mistake.cause}."
    return reasons


def why_outside(profile: Profile, candidate: Candidate, naming: paths.Naming) -> str | None:
    """Return a clause on a file outside the repository that lies at one of the agent's sources, and is not read."""
    if profile.id not in candidate.readers:
        return None
    for source in profile.sources_of(candidate.kind):
        place = _place_of(source, candidate.path)
        is_searched = candidate.base == naming.home and Root.HOME in source.roots
        if place and is_searched and (why := _why_too_deep(candidate, source, place)):
            return why
    from_home = paths.relative_if_within(candidate.path, naming.home) if naming.home else ""
    if from_home.startswith("."):  # This is an agent's personal folder, and no project.
        return None
    if paths.is_within(naming.root, candidate.base):
        return f"it is above the git root, where {profile.name} does not look for this {candidate.kind}"
    return "it is outside the repository, in a folder that is neither the working directory nor above it"


def _reason(recorder: Recorder, position: Position, candidate: Candidate, why: str | None) -> str | None:
    agent, sources = recorder.agent.id, recorder.sources
    path = paths.relative(candidate.path, recorder.naming.root)
    mistake = sources.mistake_in(agent, path)
    if mistake and not (why and mistake.may_be_notes):
        why = mistake.cause
    elif not why and agent in candidate.readers:
        why = _why_by_sources(recorder.agent.profile, position, candidate, f"/{path}")
    return why + sources.who_reads(agent, candidate.readers) if why else None


def _why_by_sources(profile: Profile, position: Position, candidate: Candidate, path: str) -> str | None:
    for source in profile.sources_of(candidate.kind):
        if source.roots & Root.PROJECT and (place := _place_of(source, path)):
            return _why_out_of_reach(position, candidate, source, place) or _why_too_deep(candidate, source, place)
    return None


def _place_of(source: Source, path: str) -> str | None:
    """Return the source's folder that holds a file, or its single file if the path names that in any letter case."""
    if not source.names:
        return source.pattern if path.lower().endswith(f"/{source.pattern.lower()}") else None
    return next((folder for folder in source.folders if f"/{folder}/" in path), None)


def _why_out_of_reach(position: Position, candidate: Candidate, source: Source, place: str) -> str | None:
    if Root.NESTED in source.roots or candidate.base == position.base:
        return None
    if Root.PARENTS not in source.roots:
        what = f"{source.kind}s in {place} are" if source.names else f"{place} is"
        return f"only the working directory's own {what} read, and no folder above or below it is searched"
    if not paths.is_within(position.working_dir, candidate.base):
        return f"{place} is read only in the working directory and its parents, even after the model reads a file here"
    return None


def _why_too_deep(candidate: Candidate, source: Source, place: str) -> str | None:
    depth = paths.relative(candidate.path, candidate.base).count("/")
    if "**/" in source.pattern or depth == source.pattern.count("/"):
        return None
    if source.kind is FileKind.SKILL:
        return f"a skill must be exactly one folder below {place}, not in a group of skills"
    return f"the subfolders of {place} are not searched"
