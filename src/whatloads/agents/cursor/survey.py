"""Verdicts for the files that no attachment has reached, and for those that Cursor does not read."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.cursor.skills import NESTED_FOLDERS
from whatloads.agents.places import who_reads
from whatloads.model import Evidence, Status

_NESTED = ("AGENTS.md", "CLAUDE.md", ".cursor/rules/", *NESTED_FOLDERS)
_UNDOCUMENTED = ("CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/")


def explain(a: Assembly) -> None:
    for path, place, base in a.unjudged():
        name = paths.relative(path, base)
        is_read = a.agent.id in place.readers
        if is_read and base != a.start and paths.is_within(base, a.start) and name.startswith(_NESTED):
            evidence = Evidence.ASSUMED if name == "CLAUDE.md" else None
            a.judge(
                path, Status.WAITING, f"it counts once a file under {a.show(base)}/ is in context.", evidence=evidence
            )
        elif (base == a.start and name.startswith(_UNDOCUMENTED)) or (
            is_read and base != a.start and paths.is_within(a.start, base)
        ):
            reason = "Cursor's documents do not name this place, so it is left out, though it may load."
            a.judge(path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
        elif name.startswith(".cursor/rules/") and not is_read:
            a.judge(path, Status.IGNORED, f"only .mdc files are rules{who_reads(a.agent.id, place.readers)}")
