"""Why the other files do not reach PraisonAI on this surface."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.places import Candidate, who_reads
from whatloads.agents.praisonai import audit, context_files
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.rules import ENDINGS, FOREIGN_FOLDERS, OWN_FOLDER, ROOT_NAMES
from whatloads.model import Status

_LOADER = "the context loader (--set surface=session or library)"


def explain(a: Assembly, launch: Launch) -> None:
    if not launch.has_loader and (path := context_files.global_file(a)) and a.disk.is_file(path):
        a.judge(path, Status.IGNORED, f"no command reads it, only {_LOADER}; ~/.praisonai/rules/ reaches them all.")
        if (verdict := a.verdict(path)) and verdict.status is Status.IGNORED:
            audit.global_file(a, path)
    for candidate in a.unjudged():
        path = candidate.path
        if launch.has_attacher and paths.name(path) in context_files.NAMES:
            _judge_nested(a, launch, path)
        elif reason := _why_never(a, launch, candidate):
            if a.audit and not launch.has_loader and paths.is_within(a.start, candidate.base):
                audit.skipped(a, path, candidate.base, OWN_FOLDER)
            others = "." if a.agent.id in candidate.place.readers else who_reads(a.agent.id, candidate.place.readers)
            a.judge(path, Status.IGNORED, reason + others)


def _judge_nested(a: Assembly, launch: Launch, path: str) -> None:
    if launch.opt_out:
        a.judge(path, Status.EXCLUDED, f"{launch.opt_out} turns off the attaching of context files on a read.")
        return
    folder = paths.parent(paths.parent(path) if path.endswith("/.agents/AGENTS.md") else path)
    where = "the repository" if folder == a.naming.root else f"{a.show(folder)}/"
    a.judge(path, Status.WAITING, f"it is attached once a file in {where} is read, written or listed.")


def _why_never(a: Assembly, launch: Launch, candidate: Candidate) -> str | None:
    path, place, base = candidate
    below = paths.relative(path, base)
    folder = next((name for name in (OWN_FOLDER, *FOREIGN_FOLDERS) if paths.is_within(below, name)), None)
    is_on_the_way = paths.is_within(a.start, base)
    if place.kind == "skill":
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
