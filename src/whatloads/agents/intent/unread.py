"""Explains why the repository's other files do not reach a context."""

from dataclasses import replace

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
            why = _why_unread(builder, context, roots, candidate)
            mark_ignored(builder, _with_true_readers(context, roots, candidate), why)


def _with_true_readers(context: IntentContext, roots: Roots, candidate: Candidate) -> Candidate:
    """A reason ends with the other agents that read such files. It names the other context only in a shared root."""
    other = _other(context)
    if other.profile.id not in candidate.readers or _is_shared_root(context, roots, candidate):
        return candidate
    # This context takes the other's place, since an empty list would mean that no agent reads such a file.
    readers = (context.profile.id if reader == other.profile.id else reader for reader in candidate.readers)
    return replace(candidate, readers=tuple(readers))


def _other(context: IntentContext) -> IntentContext:
    return MODELING if context is CODING else CODING


def _is_shared_root(context: IntentContext, roots: Roots, candidate: Candidate) -> bool:
    """Whether the file is only for the other context, which reads from the same folder as this one."""
    pool, base = roots.pool, candidate.base
    if base != roots.root or context.profile.id in candidate.readers:
        return False
    return not pool.solution_folders or (base in pool.solution_folders and base in pool.by_output_folder)


def _is_too_deep_skill(path: str, context: IntentContext, root: str) -> bool:
    if paths.name(path) != "SKILL.md":
        return False
    folders = (source.folder_in(root) for source in context.profile.sources_of(FileKind.SKILL))
    return any(paths.is_within(path, folder) and paths.relative(path, folder).count("/") > 1 for folder in folders)


def _why_unread(builder: ContextBuilder, context: IntentContext, roots: Roots, candidate: Candidate) -> str | None:
    path, base, readers = candidate.path, candidate.base, candidate.readers
    if candidate.kind is FileKind.AGENT_DEFINITION and path.endswith(agent_definitions.SUFFIX):
        return _why_unread_definition(builder, roots, candidate)
    other = _other(context)
    is_only_for_the_other = other.profile.id in readers and context.profile.id not in readers
    if base == roots.root and paths.name(path) in ("AGENTS.md", "INTENT.md"):
        root = _describe_root(builder, context, roots)
        return f"{context.name} reads only {series(context.main_files)} at the top of {root}"
    if base == roots.root and (not is_only_for_the_other or _is_shared_root(context, roots, candidate)):
        return None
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
    if is_only_for_the_other:
        return f"{context.name} never reads such files, and {other.name} only at the top of its {other.root_name}"
    if context.profile.id not in readers:
        return None
    if roots.pool.applications and roots.pool.solution_for(base) is None:
        return _why_outside(builder, roots)
    root = f"the {context.root_name}" if _is_arbitrary(builder) else _describe_root(builder, context, roots)
    return f"such files are read only at the top of {root}"


def _why_unread_definition(builder: ContextBuilder, roots: Roots, candidate: Candidate) -> str:
    base = candidate.base
    is_in_place = paths.parent(candidate.path) == AGENT_DEFINITIONS.folder_in(base)
    if is_in_place and base != roots.solution_folder and base in roots.pool.solution_folders:
        return f"it belongs to another solution, in {builder.show(base)}"
    if _is_arbitrary(builder) and len(roots.pool.solution_folders) > 1:
        return f"agent definitions are read only from {AGENT_DEFINITIONS.folder} in a folder that holds an .isln"
    return f"agent definitions are read only from {builder.show(AGENT_DEFINITIONS.folder_in(roots.solution_folder))}"


def _why_outside(builder: ContextBuilder, roots: Roots) -> str:
    """With one solution folder in the pool, the repository may still have others, of which nothing is claimed."""
    if len(roots.pool.solution_folders) > 1:
        return "it is in neither a solution folder nor an application's output folder"
    folder = builder.show(roots.solution_folder)
    return f"it is in neither the solution folder, {folder}, nor the output folder of one of its applications"


def _is_arbitrary(builder: ContextBuilder) -> bool:
    return builder.target is not None and builder.target.is_arbitrary


def _describe_root(builder: ContextBuilder, context: IntentContext, roots: Roots) -> str:
    shown = builder.show(roots.root)
    return f"the {context.root_name}" if shown == "." else f"the {context.root_name}, {shown}"
