"""Says why an agent does not read a file, as far as the sources that it declares explain that."""

import re

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind, Root, Source, glob_as_regex
from whatloads.model import Status
from whatloads.wording import series


def mark_ignored(builder: ContextBuilder, candidate: Candidate, why: str | None = None) -> None:
    """Give an unread file its status. `why` is a clause for a reason that is particular to the agent.

    Without one, the file's name, depth or folder may explain it. Otherwise it gets the general reason in the end.
    """
    if why := why or _why_by_sources(builder, candidate):
        other_readers = builder.sources.who_reads(builder.agent.id, candidate.readers)
        builder.set_status(candidate.path, Status.IGNORED, why + other_readers)


def _why_by_sources(builder: ContextBuilder, candidate: Candidate) -> str | None:
    is_reader = builder.agent.id in candidate.readers
    path = f"/{builder.show(candidate.path)}"
    for source in builder.agent.profile.sources_of(candidate.kind):
        place = _place_of(source, path) if source.roots & Root.PROJECT else None
        if place is None:
            continue
        if not is_reader:
            return _why_misnamed(paths.name(path), source, place)
        return _why_out_of_reach(builder, candidate, source, place) or _why_too_deep(candidate, source, place)
    return None


def _place_of(source: Source, path: str) -> str | None:
    """Return the source's folder that holds a file, or its single file if the path names that in any letter case."""
    if not source.names:
        return source.pattern if path.lower().endswith(f"/{source.pattern.lower()}") else None
    return next((folder for folder in source.folders if f"/{folder}/" in path), None)


def _why_misnamed(name: str, source: Source, place: str) -> str | None:
    wanted = paths.name(source.pattern)
    if re.fullmatch(glob_as_regex(wanted), name, re.IGNORECASE if source.any_case else re.NOFLAG):
        return None
    letter_case = "" if source.any_case else ", in that letter case"
    if source.kind is FileKind.SKILL:
        return f"a skill must be a folder with a file named {wanted}{letter_case}"
    if not wanted.startswith("*"):
        return f"the name must be {wanted}{letter_case}"
    endings = series(source.endings, "or")
    return f"only {endings} files count in {place}{letter_case}"


def _why_out_of_reach(builder: ContextBuilder, candidate: Candidate, source: Source, place: str) -> str | None:
    if Root.NESTED in source.roots or candidate.base == builder.base:
        return None
    if Root.PARENTS not in source.roots:
        what = f"{source.kind}s in {place} are" if source.names else f"{place} is"
        return f"only the working directory's own {what} read, and no folder above or below it counts"
    if not paths.is_within(builder.working_dir, candidate.base):
        return f"{place} counts only in the working directory and above it, even after a read here"
    return None


def _why_too_deep(candidate: Candidate, source: Source, place: str) -> str | None:
    depth = paths.relative(candidate.path, candidate.base).count("/")
    if "**/" in source.pattern or depth == source.pattern.count("/"):
        return None
    if source.kind is FileKind.SKILL:
        return f"a skill must lie exactly one folder below {place}, not in a group of skills"
    return f"the subfolders of {place} are not searched"
