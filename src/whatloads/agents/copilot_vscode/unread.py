"""Explains why the repository's other files do not reach VS Code, and reports those that were meant to."""

from whatloads import paths
from whatloads.agents.copilot_vscode import document, missed_locations, other_workspaces
from whatloads.agents.copilot_vscode.locations import Locations
from whatloads.agents.copilot_vscode.missed_locations import WHERE_FILES_MUST_LIE
from whatloads.agents.copilot_vscode.settings import LOCATION_SETTINGS, Switch
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_about_its_folder, is_document, is_inside_a_skill
from whatloads.engine.problems.imports import mentions
from whatloads.engine.problems.misplaced import report_misnamed_instructions
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.engine.unread import mark_ignored
from whatloads.formats.markdown import Reference
from whatloads.model import Code, Owner, Status

_RULE_FOLDER = ".github/instructions"
_OLD_AGENT_FOLDER = ".github/chatmodes"
_OLD_FOLDER_CAUSE = f"{_OLD_AGENT_FOLDER} is no longer searched"


def explain(builder: ContextBuilder, workspace: Workspace, locations: Locations) -> None:
    """A file keeps the first reason that it gets, so the most specific causes come first."""
    other_workspaces.explain(builder, workspace)
    if not builder.explain_unread:
        return
    unread = list(builder.unread_candidates())
    missed_locations.explain(builder, workspace, locations.added, unread)
    _explain_references(builder, workspace)
    for candidate in unread:
        if builder.audit and candidate.base in workspace.roots:
            _check_skipped_file(builder, workspace, candidate)
        if _is_in_old_agent_folder(candidate):
            _report_old_agent_folder(builder, workspace, candidate)
        mark_ignored(builder, candidate, _why_ignored(builder, workspace, candidate))


def _explain_references(builder: ContextBuilder, workspace: Workspace) -> None:
    """Explain the documents that a sent file names with `@`, or with a link that is not followed."""
    follows_links = workspace.settings.is_on(Switch.FOLLOW_LINKS)
    for part in builder.parts:
        if part.owner is not Owner.USER or part.is_entry or part.depth or not part.path or not is_document(part.path):
            continue
        source = builder.naming.locate(part.path)
        content = builder.disk.content(source)
        for mention in content.parsed(mentions):
            _mark_referenced(builder, source, mention, "names it with @", "that is plain text and never an import")
        if document.kind_of(source) not in (FileKind.RULE, FileKind.COMMAND):
            why = "links in such a file are not followed"
        elif not follows_links:
            why = f"{Switch.FOLLOW_LINKS} is off"
        else:
            continue
        if document.kind_of(source) is not FileKind.SKILL:
            for link in content.parsed(document.links):
                _mark_referenced(builder, source, link, "links to it", why)


def _mark_referenced(builder: ContextBuilder, source: str, reference: Reference, how: str, why: str) -> None:
    target = paths.join(paths.parent(source), reference.path)
    if is_document(target) and builder.is_in_repository(target) and builder.disk.is_file(target):
        reason = f"{builder.show(source)} {how} on line {reference.line}, but {why}."
        builder.set_status(target, Status.IGNORED, reason, cause=source)


def _why_ignored(builder: ContextBuilder, workspace: Workspace, candidate: Candidate) -> str | None:
    """Return None where the declared sources explain it."""
    kind = candidate.kind
    if _is_in_old_agent_folder(candidate):
        return _OLD_FOLDER_CAUSE
    if builder.agent.id not in candidate.readers:
        return None
    if candidate.base not in workspace.roots:
        return _why_no_root(builder, workspace, candidate.base)
    if paths.name(candidate.path) == "README.md":
        return "a README.md is never a rule or an agent"
    if kind is FileKind.RULE:
        return WHERE_FILES_MUST_LIE[kind]
    if kind in WHERE_FILES_MUST_LIE:
        return f"{WHERE_FILES_MUST_LIE[kind]}; {LOCATION_SETTINGS[kind]} adds more of those"
    return None


def _why_no_root(builder: ContextBuilder, workspace: Workspace, base: str) -> str:
    if workspace.folder_of(base):
        top = f"each folder of {workspace.shown_settings}" if workspace.file else "the workspace"
        return f"only the top of {top} is searched, even with a file attached here"
    if not any(paths.is_within(folder, base) for folder in workspace.folders):
        if workspace.file:
            return f"{workspace.shown_settings} does not list the folder {builder.show(base)}"
        return "it is outside the open folder, and is not read even with a file attached here"
    if workspace.settings.value(Switch.PARENT_FOLDERS) is True:
        return f"it is above the workspace, and {Switch.PARENT_FOLDERS} needs a git root below the home folder"
    return f"it is above the workspace, and {Switch.PARENT_FOLDERS} is off"


def _is_in_old_agent_folder(candidate: Candidate) -> bool:
    return candidate.path.endswith(".chatmode.md") and paths.parent(candidate.path).endswith(f"/{_OLD_AGENT_FOLDER}")


def _report_old_agent_folder(builder: ContextBuilder, workspace: Workspace, candidate: Candidate) -> None:
    if candidate.base.removesuffix(f"/{_OLD_AGENT_FOLDER}") in workspace.roots:
        effect, fix = "This file never loads", "Move it to .github/agents."
        builder.report(Code.NEVER_LOADS, candidate.path, "folder", effect, fix, cause=_OLD_FOLDER_CAUSE)


def _check_skipped_file(builder: ContextBuilder, workspace: Workspace, candidate: Candidate) -> None:
    """Report a file in one of Copilot's own folders that has the wrong name, or lies too deep."""
    path, kind = candidate.path, candidate.kind
    relative_path = paths.relative(path, candidate.base)
    if not relative_path.startswith((".github/", ".agents/skills/")):
        return
    if kind not in LOCATION_SETTINGS or is_about_its_folder(path):
        return
    if relative_path.startswith(f"{_RULE_FOLDER}/") and not path.endswith(".instructions.md"):
        report_misnamed_instructions(builder, path, paths.child(candidate.base, _RULE_FOLDER))
    elif builder.agent.id in candidate.readers and _was_meant_to_load(builder, candidate):
        searched_folder = "/".join(relative_path.split("/")[:2])
        folder = paths.parent(relative_path)
        if kind is FileKind.SKILL:
            folder = paths.parent(folder)
        builder.report(
            Code.NEVER_LOADS,
            path,
            "folder",
            "This file never loads",
            f'Move it up, or add `"{folder}": true` to `{LOCATION_SETTINGS[kind]}` in {workspace.shown_settings}.',
            cause=f"it is too deep in {searched_folder}",
            hint=not relative_path.startswith(".github/"),
        )


def _was_meant_to_load(builder: ContextBuilder, candidate: Candidate) -> bool:
    if candidate.kind is FileKind.SKILL:
        return not is_inside_a_skill(builder, candidate.path, candidate.base)
    if candidate.kind is FileKind.AGENT_DEFINITION:
        return candidate.path.endswith(".agent.md")
    return True
