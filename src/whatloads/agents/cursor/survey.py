"""Verdicts for the files that no attachment has reached, and for those that Cursor does not read."""

from whatloads import paths
from whatloads.agents.cursor.skills import NESTED_FOLDERS
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Evidence, Status

_NESTED = ("AGENTS.md", "CLAUDE.md", ".cursor/rules/", *NESTED_FOLDERS)
_UNDOCUMENTED = ("CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/")


def explain(builder: ContextBuilder) -> None:
    for candidate in builder.unread_candidates():
        path, base = candidate.path, candidate.base
        name = paths.relative(path, base)
        is_read = builder.agent.id in candidate.readers
        if (
            is_read
            and base != builder.working_dir
            and paths.is_within(base, builder.working_dir)
            and name.startswith(_NESTED)
        ):
            evidence = Evidence.ASSUMED if name == "CLAUDE.md" else None
            builder.set_status(
                path,
                Status.WAITING,
                f"it counts once a file under {builder.show(base)}/ is in context.",
                evidence=evidence,
            )
        elif (base == builder.working_dir and name.startswith(_UNDOCUMENTED)) or (
            is_read and base != builder.working_dir and paths.is_within(builder.working_dir, base)
        ):
            reason = "Cursor's documents do not name this place, so it is left out, though it may load."
            builder.set_status(path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
        elif name.startswith(".cursor/rules/") and not is_read:
            builder.set_status(
                path,
                Status.IGNORED,
                f"only .mdc files are rules{builder.sources.who_reads(builder.agent.id, candidate.readers)}",
            )
