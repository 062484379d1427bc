"""Explains the files that VS Code would find if something else were open, such as a `.code-workspace` file."""

from collections.abc import Iterable
from dataclasses import replace

from whatloads import paths
from whatloads.agents.copilot_vscode import main_files, rules, workspace_file
from whatloads.agents.copilot_vscode.locations import SEARCHES, Locations
from whatloads.agents.copilot_vscode.settings import Switch
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Code, Evidence, Status
from whatloads.scenario import Setting
from whatloads.wording import series

_OPTION = workspace_file.OPTION.key


def explain(builder: ContextBuilder, workspace: Workspace) -> None:
    if workspace.file:
        for folder in workspace.settings.mark_folder_settings(workspace.file):
            reason = (
                f"only the settings of the folder {builder.show(folder)} would load it, "
                f"and the chat takes its settings from {workspace.shown_settings}."
            )
            _mark(builder, _files_found(builder, folder), reason, workspace.file.path)
    _explain_closed_files(builder, workspace, workspace_file.find_all(builder))
    if workspace.settings.is_on(Switch.PARENT_FOLDERS):
        _explain_above_git_root(builder, workspace)


def _explain_closed_files(builder: ContextBuilder, workspace: Workspace, files: list[str]) -> None:
    values = {path: workspace_file.as_option_value(builder, path) for path in files}
    if values:
        builder.choices[_OPTION] = tuple(values.values())
    if values and not builder.options.get(_OPTION):
        example = next(iter(values.values())) if len(values) == 1 else "FILE"
        builder.notice(
            f"This answer is for the working directory alone, and not for {series(values.values(), 'or', most=3)}. "
            f"If you open that workspace, add --set {_OPTION}={example}."
        )
    if not builder.explain_unread:
        return
    for path, value in values.items():
        if workspace.file and path == workspace.file.path:
            continue
        flag = f"--set {_OPTION}={value}"
        _mark(builder, [path], f"this workspace is not open; {flag} opens it.", None)
        reason = f"it is read in the workspace {builder.show(path)}, which is not open; {flag} opens it."
        workspace_files = _files_found(builder, builder.working_dir, opened=path)
        makes_a_difference = b'"chat.' in builder.peek(path) or not all(map(builder.status_of, workspace_files))
        _mark(builder, workspace_files, reason, path)
        if makes_a_difference and not builder.options.get(_OPTION):
            effect, cause = "This workspace was not checked", "only the working directory is assumed to be open"
            fix = f"If you open it, check it with `--set {builder.agent.id}:{_OPTION}={value}`."
            builder.report(Code.IGNORED_SETTING, path, "not-open", effect, fix, cause=cause, hint=True)


def _explain_above_git_root(builder: ContextBuilder, workspace: Workspace) -> None:
    above = paths.parent(builder.naming.root)
    if builder.naming.root in workspace.roots and builder.disk.git_root(builder.naming.root):
        reason = f"it is above the git root, where {Switch.PARENT_FOLDERS} ends the search."
        _mark(builder, _files_found(builder, above), reason, None)


def _files_found(builder: ContextBuilder, working_dir: str, *, opened: str = "") -> list[str]:
    """Return the files that VS Code finds with a folder open, or with the workspace file `opened`."""
    if not builder.explain_unread:
        return []

    def candidate_files() -> list[str]:
        return [paths.relative(path, builder.naming.root) for path in builder.find(lambda name: True)]

    scenario = replace(builder.scenario, working_dir=working_dir, settings=(Setting(None, _OPTION, opened),))
    trial = ContextBuilder(builder.surroundings, scenario, candidate_files, explain_unread=False, audit=False)
    workspace = Workspace(trial)
    locations = Locations(trial, workspace)
    files = [path for kind in SEARCHES for path in locations.files(kind)]
    copilot_files, other_main_files = main_files.discover(trial, workspace)
    files += [file.path for file in copilot_files + other_main_files]
    return files + main_files.named_files(trial, workspace) + list(rules.nested_agents_md(trial, workspace))


def _mark(builder: ContextBuilder, files: Iterable[str], reason: str, cause: str | None) -> None:
    """A file that already has a status keeps it."""
    for path in files:
        builder.set_status(path, Status.IGNORED, reason, evidence=Evidence.SOURCE, cause=cause)
