"""Explains the files that Automaker does not read."""

from whatloads import paths
from whatloads.agents.automaker import CONTEXT, MEMORY, memory
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.unread import mark_ignored
from whatloads.model import Evidence, Status


def explain(builder: ContextBuilder, *, sdk_reads_claude_md: bool) -> None:
    """`sdk_reads_claude_md` says whether the agent behind Automaker is told to read the project's own files."""
    if not builder.explain_unread:
        return
    _explain_memory_folder(builder, MEMORY.folder_in(builder.working_dir))
    for candidate in builder.unread_candidates():
        name = paths.relative_if_within(candidate.path, builder.working_dir)
        if name == "CLAUDE.md" and sdk_reads_claude_md:
            reason = "Automaker itself does not send it, but the agent behind it probably does."
            builder.set_status(candidate.path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
        elif name == "CLAUDE.md":
            mark_ignored(builder, candidate, "a feature run starts without it unless autoLoadClaudeMd is on")
        elif name == "AGENTS.md":
            mark_ignored(builder, candidate, f"Automaker sends it only if it is linked or copied into {CONTEXT.folder}")
        else:
            mark_ignored(builder, candidate)


def _explain_memory_folder(builder: ContextBuilder, folder: str) -> None:
    for path in builder.walk(folder):
        if paths.parent(path) != folder:
            builder.set_status(path, Status.IGNORED, f"subfolders of {MEMORY.folder} are not searched.")
        elif not path.lower().endswith(memory.ENDINGS):
            builder.set_status(path, Status.IGNORED, f"only names that end in .md are read in {MEMORY.folder}.")
