"""Explains the files that no attachment has triggered, and those that Cursor does not read."""

from whatloads import paths
from whatloads.agents.cursor import CLAUDE_MD, PROFILE
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.unread import mark_ignored
from whatloads.model import Evidence, Status

_UNDOCUMENTED = ("CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/")


def explain(builder: ContextBuilder) -> None:
    working_dir, nested_names = builder.working_dir, PROFILE.nested_names
    for candidate in builder.unread_candidates():
        path, folder = candidate.path, candidate.base
        name = paths.relative(path, folder)
        is_source = PROFILE.id in candidate.readers
        is_nested = folder != working_dir and paths.is_within(folder, working_dir)
        is_above = folder != working_dir and paths.is_within(working_dir, folder)
        if is_source and is_nested and name.startswith(nested_names):
            reason = f"it counts once a file under {builder.show(folder)}/ is in context."
            evidence = Evidence.ASSUMED if name == CLAUDE_MD.pattern else None
            builder.set_status(path, Status.WAITING, reason, evidence=evidence)
        elif (is_source and is_above) or (folder == working_dir and name.startswith(_UNDOCUMENTED)):
            reason = "Cursor's documents do not name this place, so it is left out, though it may load."
            builder.set_status(path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
        else:
            mark_ignored(builder, candidate)
