"""Explains the files that no attachment has triggered, and those that Cursor does not read."""

from whatloads import paths
from whatloads.agents.cursor import CLAUDE_LOCAL_MD, CLAUDE_MD, PROFILE, cursorignore, skill_search
from whatloads.agents.cursor.locations import is_known_only_from_the_sdk
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind, Root, Source
from whatloads.engine.unread import mark_ignored
from whatloads.model import Evidence, Status

_UNDOCUMENTED = (".claude/CLAUDE.md", ".claude/rules/")
_NESTED_SOURCES = [source for source in PROFILE.sources if Root.NESTED in source.roots]


def explain(builder: ContextBuilder) -> None:
    working_dir = builder.working_dir
    for candidate in builder.unread_candidates():
        path, folder = candidate.path, candidate.base
        name = paths.relative(path, folder)
        is_source = PROFILE.id in candidate.readers
        is_nested = folder != working_dir and paths.is_within(folder, working_dir)
        is_above = folder != working_dir and paths.is_within(working_dir, folder)
        nested_source = next((source for source in _NESTED_SOURCES if paths.is_within(name, source.folder)), None)
        if is_source and is_nested and nested_source:
            _explain_nested(builder, candidate, nested_source)
        elif is_source and is_above:
            reason = "it is above the working directory, the project's root, so it is left out, though it may load."
            builder.set_status(path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
        elif folder == working_dir and name.startswith(_UNDOCUMENTED):
            reason = "Cursor's documentation does not mention this location, so it is left out, though it may load."
            builder.set_status(path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
        else:
            mark_ignored(builder, candidate)


def _explain_nested(builder: ContextBuilder, candidate: Candidate, source: Source) -> None:
    """A nested file waits for an attachment, unless it would not load even then."""
    path, folder = candidate.path, candidate.base
    if source.kind is FileKind.SKILL:
        if skill_search.mark_if_in_dot_folder(builder, path, source.folder_in(folder)):
            return
    elif cursorignore.in_force(builder, builder.working_dir, folder).exclude(builder, path):
        return
    evidence = None
    if source in (CLAUDE_MD, CLAUDE_LOCAL_MD):
        evidence = Evidence.ASSUMED
    elif is_known_only_from_the_sdk(source, Root.NESTED):
        evidence = Evidence.SOURCE
    reason = f"it applies once a file under {builder.show(folder)}/ is in context."
    builder.set_status(path, Status.WAITING, reason, evidence=evidence)
