"""Why the repository's other files do not reach this context."""

from whatloads import paths
from whatloads.agents.intent import layout, personas
from whatloads.agents.intent.layout import Layout
from whatloads.agents.intent.roots import Roots
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Evidence, Status
from whatloads.wording import series


def explain(builder: ContextBuilder, context: Layout, roots: Roots) -> None:
    owners = {application.output: application.name for application in reversed(roots.applications)}
    home = f"the {context.root_name}, {builder.show(roots.root)}".removesuffix(", .")
    for candidate in builder.unread_candidates():
        path, base = candidate.path, candidate.base
        end = builder.sources.who_reads(builder.agent.id, candidate.readers)
        evidence = None
        if candidate.kind is FileKind.AGENT_DEFINITION and path.endswith(personas.SUFFIX):
            folder = builder.show(paths.child(roots.solution_folder, ".agents/agents"))
            reason = f"agent definitions are read only from {folder}{end}"
        elif _is_too_deep(candidate, context, roots.root):
            reason, evidence = "skills are taken to count only one folder below skills/.", Evidence.ASSUMED
        elif base == roots.root and paths.name(path) in ("AGENTS.md", "INTENT.md"):
            reason = f"{context.name} reads only {series(context.single_files)} at the top of {home}{end}"
        elif base == roots.root:
            continue
        elif base == roots.solution_folder and "intent-modeling" in candidate.readers:
            reason = f"it belongs to the modeling context, which coding never sees{end}"
        elif base in owners and "intent-coding" in candidate.readers and context is layout.CODING:
            reason = f"it belongs to another application, {owners[base]}; the option application picks that one."
        elif base in owners and "intent-coding" in candidate.readers:
            reason = f"it belongs to the coding context of {owners[base]}, which modeling never sees{end}"
        elif builder.agent.id in candidate.readers:
            reason = f"such files are read only at the top of {home}{end}"
        else:
            continue
        builder.set_status(path, Status.IGNORED, reason, evidence=evidence)


def _is_too_deep(candidate: Candidate, context: Layout, root: str) -> bool:
    within = any(paths.is_within(candidate.path, paths.child(root, name)) for name in context.skill_folders)
    return within and paths.name(candidate.path) == "SKILL.md" and paths.relative(candidate.path, root).count("/") > 3
