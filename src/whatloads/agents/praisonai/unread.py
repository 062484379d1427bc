"""Explains the files that PraisonAI has not read on this surface."""

from whatloads import paths
from whatloads.agents.praisonai import BORROWED_RULES, CONTEXT_FILES, OWN_RULES, ROOT_FILES, context_files
from whatloads.agents.praisonai.launch import Launch
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.engine.unread import mark_ignored
from whatloads.model import Code, Status

_LOADER = "the context loader (--set surface=session or library)"
_RULE_FOLDERS = tuple(f"{source.folder}/" for source in (OWN_RULES, *BORROWED_RULES))


def explain(builder: ContextBuilder, launch: Launch) -> None:
    if not launch.has_loader:
        _explain_global_file(builder)
    for candidate in builder.unread_candidates():
        if launch.has_attacher and paths.name(candidate.path) in CONTEXT_FILES:
            _explain_nested(builder, launch, candidate.path)
            continue
        mark_ignored(builder, candidate, _why_skipped(builder, launch, candidate))
        is_above = candidate.base != builder.working_dir and paths.is_within(builder.working_dir, candidate.base)
        if is_above and not launch.has_loader:
            _report_skipped_above(builder, candidate)


def _explain_global_file(builder: ContextBuilder) -> None:
    path = context_files.global_file(builder)
    if not path or not builder.disk.is_file(path) or builder.status_of(path):
        return
    reason = f"no command reads it, only {_LOADER}; ~/.praisonai/rules/ reaches them all."
    builder.set_status(path, Status.IGNORED, reason)
    cause = "no command reads it; only the Python session and library do"
    fix = "Move it into the folder rules/ beside it."
    builder.report(Code.NEVER_LOADS, path, "folder", "This file never loads", fix, cause=cause)


def _explain_nested(recorder: Recorder, launch: Launch, path: str) -> None:
    if launch.opt_out:
        recorder.set_status(
            path, Status.EXCLUDED, f"{launch.opt_out} turns off the attaching of context files on a read."
        )
        return
    folder = paths.parent(path)
    if path.endswith("/.agents/AGENTS.md"):
        folder = paths.parent(folder)
    place = "the repository" if folder == recorder.naming.root else f"{recorder.show(folder)}/"
    recorder.set_status(path, Status.WAITING, f"it is attached once a file in {place} is read, written or listed.")


def _why_skipped(builder: ContextBuilder, launch: Launch, candidate: Candidate) -> str | None:
    if candidate.kind is FileKind.SKILL:
        return "PraisonAI lists a skill only for an Agent that is given skills= in Python"
    relative_path = paths.relative(candidate.path, candidate.base)
    is_root_file = relative_path in ROOT_FILES
    is_on_the_way = paths.is_within(builder.working_dir, candidate.base)
    if launch.surface == "library":
        is_rule = is_root_file or relative_path.startswith(_RULE_FOLDERS)
        return "it is not a context file, and the surface library leaves out the rules engine" if is_rule else None
    if is_on_the_way and paths.parent(relative_path) == OWN_RULES.folder:
        return f"the git root's {OWN_RULES.folder} is skipped when the working directory is a subfolder"
    if relative_path in CONTEXT_FILES:
        command = launch.entry_point.name
        if not is_on_the_way:
            return f"a read attaches nothing in {command}, only on the surfaces run-json, session and library"
        if is_root_file:
            return f"{command} skips the folders between the git root and the working directory; {_LOADER} reads it"
        return f"{command} does not know this name; {_LOADER} reads it"
    return "this name is read only in the working directory and the git root" if is_root_file else None


def _report_skipped_above(recorder: Recorder, candidate: Candidate) -> None:
    """Report a file above the working directory that would load if the run started in its own folder."""
    relative_path = paths.relative(candidate.path, candidate.base)
    if paths.parent(relative_path) == OWN_RULES.folder:
        effect = "This rule is skipped when the working directory is a subfolder of the repository"
        fix = (
            f"Write `@./{recorder.show(candidate.path)}` in the git root's PRAISON.md, which is read from every folder."
        )
    elif relative_path == "AGENTS.md":
        effect = (
            "This file is skipped when the working directory is below its folder, because the folders in between "
            "are not read"
        )
        fix = f"Link to it from {recorder.show(OWN_RULES.folder_in(candidate.base))}, which is read on the way."
    else:
        return
    recorder.report(Code.NEVER_LOADS, candidate.path, "folder", effect, fix, hint=True)
