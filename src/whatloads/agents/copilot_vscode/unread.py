"""Explains why the repository's other files do not reach VS Code, and reports those that were meant to."""

from whatloads import paths
from whatloads.agents.copilot_vscode import WORKSPACE_SETTINGS
from whatloads.agents.copilot_vscode.workspace import RULE_DEPTH, SEARCHES, Switch, Workspace
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_about_its_folder, is_inside_a_skill
from whatloads.engine.problems.misplaced import report_misnamed_instructions
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.engine.unread import mark_ignored
from whatloads.model import Code

_RULE_FOLDER = ".github/instructions"
_WHERE_FILES_MUST_LIE = {
    FileKind.SKILL: "a skill must lie one folder below a skills folder",
    FileKind.AGENT_DEFINITION: "an agent must lie directly in an agents folder",
    FileKind.COMMAND: "a prompt file must lie directly in a prompts folder",
}


def explain(builder: ContextBuilder, workspace: Workspace) -> None:
    for candidate in builder.unread_candidates():
        if candidate.base in workspace.roots:
            builder.check_later(_check_skipped_file, builder, candidate)
        mark_ignored(builder, candidate, _why_ignored(builder, workspace, candidate))


def _why_ignored(builder: ContextBuilder, workspace: Workspace, candidate: Candidate) -> str | None:
    """Return None where the declared sources explain it."""
    path, base, kind = candidate.path, candidate.base, candidate.kind
    if builder.agent.id not in candidate.readers:
        return None
    if base not in workspace.roots:
        if paths.is_within(builder.working_dir, base):
            return f"it lies above the workspace, and {Switch.PARENT_FOLDERS} is off"
        return "only the top of the workspace is searched, even with a file attached here"
    if paths.name(path) == "README.md":
        return "a README.md is never a rule or an agent"
    if kind is FileKind.RULE:
        return f"rule folders are searched only {RULE_DEPTH} subfolders deep"
    if kind in _WHERE_FILES_MUST_LIE:
        return f"{_WHERE_FILES_MUST_LIE[kind]}; {SEARCHES[kind].setting} adds more of those"
    return None


def _check_skipped_file(builder: ContextBuilder, candidate: Candidate) -> None:
    """Report a file in one of Copilot's own folders that has the wrong name, or lies too deep."""
    path, kind = candidate.path, candidate.kind
    relative_path = paths.relative(path, candidate.base)
    if not relative_path.startswith((".github/", ".agents/skills/")):
        return
    if kind not in SEARCHES or is_about_its_folder(path):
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
            f'Move it up, or add `"{folder}": true` to `{SEARCHES[kind].setting}` in {WORKSPACE_SETTINGS.pattern}.',
            cause=f"it lies too deep in {searched_folder}",
            hint=not relative_path.startswith(".github/"),
        )


def _was_meant_to_load(builder: ContextBuilder, candidate: Candidate) -> bool:
    if candidate.kind is FileKind.SKILL:
        return not is_inside_a_skill(builder, candidate.path, candidate.base)
    if candidate.kind is FileKind.AGENT_DEFINITION:
        return candidate.path.endswith(".agent.md")
    return True
