"""Explains why the repository's other files do not reach a context."""

from whatloads import paths
from whatloads.agents.intent import AGENT_DEFINITIONS, agent_definitions
from whatloads.agents.intent.contexts import CODING, MODELING, IntentContext
from whatloads.agents.intent.roots import Roots
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.engine.unread import mark_ignored
from whatloads.model import Evidence, Status
from whatloads.wording import series


def explain(builder: ContextBuilder, context: IntentContext, roots: Roots) -> None:
    for candidate in builder.unread_candidates():
        if _is_too_deep_skill(candidate.path, context, roots.root):
            reason = "skills are probably found only one folder below skills/."
            builder.set_status(candidate.path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
        else:
            mark_ignored(builder, candidate, _why_unread(builder, context, roots, candidate))


def _is_too_deep_skill(path: str, context: IntentContext, root: str) -> bool:
    if paths.name(path) != "SKILL.md":
        return False
    folders = (source.folder_in(root) for source in context.profile.sources_of(FileKind.SKILL))
    return any(paths.is_within(path, folder) and paths.relative(path, folder).count("/") > 1 for folder in folders)


def _why_unread(builder: ContextBuilder, context: IntentContext, roots: Roots, candidate: Candidate) -> str | None:
    path, base, readers = candidate.path, candidate.base, candidate.readers
    if candidate.kind is FileKind.AGENT_DEFINITION and path.endswith(agent_definitions.SUFFIX):
        folder = builder.show(AGENT_DEFINITIONS.folder_in(roots.solution_folder))
        return f"agent definitions are read only from {folder}"
    if base == roots.root:
        if paths.name(path) not in ("AGENTS.md", "INTENT.md"):
            return None
        root = _describe_root(builder, context, roots)
        return f"{context.name} reads only {series(context.main_files)} at the top of {root}"
    if base == roots.solution_folder and MODELING.profile.id in readers:
        return "it belongs to the modeling context, which coding never sees"
    if base in roots.pool.solution_folders and MODELING.profile.id in readers:
        return f"it belongs to the modeling context of another solution, in {builder.show(base)}"
    application = roots.pool.by_output_folder.get(base)
    if application is not None and CODING.profile.id in readers:
        if context is CODING:
            advice = "an attachment or the option application picks that one"
            return f"it belongs to another application, {application.name}; {advice}"
        return f"it belongs to the coding context of {application.name}, which modeling never sees"
    if builder.agent.id in readers:
        return f"such files are read only at the top of {_describe_root(builder, context, roots)}"
    return None


def _describe_root(builder: ContextBuilder, context: IntentContext, roots: Roots) -> str:
    shown = builder.show(roots.root)
    return f"the {context.root_name}" if shown == "." else f"the {context.root_name}, {shown}"
