"""Why the other files do not reach PraisonAI on this surface."""

from whatloads import paths
from whatloads.agents.praisonai import audit, context_files
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.rules import ENDINGS, FOREIGN_FOLDERS, OWN_FOLDER, ROOT_NAMES
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Status

_LOADER = "the context loader (--set surface=session or library)"


def explain(builder: ContextBuilder, launch: Launch) -> None:
    if not launch.has_loader and (path := context_files.global_file(builder)) and builder.disk.is_file(path):
        builder.set_status(
            path, Status.IGNORED, f"no command reads it, only {_LOADER}; ~/.praisonai/rules/ reaches them all."
        )
        if (file_status := builder.status_of(path)) and file_status.status is Status.IGNORED:
            audit.global_file(builder, path)
    for candidate in builder.unread_candidates():
        path = candidate.path
        if launch.has_attacher and paths.name(path) in context_files.NAMES:
            _judge_nested(builder, launch, path)
        elif reason := _why_never(builder, launch, candidate):
            if builder.audit and not launch.has_loader and paths.is_within(builder.working_dir, candidate.base):
                audit.skipped(builder, path, candidate.base, OWN_FOLDER)
            others = (
                "."
                if builder.agent.id in candidate.readers
                else builder.sources.who_reads(builder.agent.id, candidate.readers)
            )
            builder.set_status(path, Status.IGNORED, reason + others)


def _judge_nested(builder: ContextBuilder, launch: Launch, path: str) -> None:
    if launch.opt_out:
        builder.set_status(
            path, Status.EXCLUDED, f"{launch.opt_out} turns off the attaching of context files on a read."
        )
        return
    folder = paths.parent(paths.parent(path) if path.endswith("/.agents/AGENTS.md") else path)
    where = "the repository" if folder == builder.naming.root else f"{builder.show(folder)}/"
    builder.set_status(path, Status.WAITING, f"it is attached once a file in {where} is read, written or listed.")


def _why_never(builder: ContextBuilder, launch: Launch, candidate: Candidate) -> str | None:
    path, base = candidate.path, candidate.base
    below = paths.relative(path, base)
    folder = next((name for name in (OWN_FOLDER, *FOREIGN_FOLDERS) if paths.is_within(below, name)), None)
    is_on_the_way = paths.is_within(builder.working_dir, base)
    if candidate.kind is FileKind.SKILL:
        return "PraisonAI lists a skill only for an Agent that is given skills= in Python"
    if launch.id == "library":
        is_rule = folder or below in ROOT_NAMES
        return "it is no context file, and the surface library leaves out the rules engine" if is_rule else None
    if folder:
        if paths.parent(below) != folder:
            return "PraisonAI does not search a rule folder in depth"
        if not path.endswith(ENDINGS):
            return "a rule's name must end in .md, .mdc or .txt, in that letter case"
        if is_on_the_way:
            return f"the git root's {OWN_FOLDER} is skipped when PraisonAI starts in a subfolder"
        return "a rule folder counts only in the start folder and above, even with a file read here"
    if below in context_files.NAMES and is_on_the_way:
        fault = "skips the folders between the git root and the start folder" if below in ROOT_NAMES else ""
        return f"{launch.surface.name} {fault or 'does not know this name'}; {_LOADER} reads it"
    if below in context_files.NAMES:
        return f"a read attaches nothing in {launch.surface.name}, only on the surfaces run-json, session and library"
    return "this name counts only in the start folder and the git root" if below in ROOT_NAMES else None
