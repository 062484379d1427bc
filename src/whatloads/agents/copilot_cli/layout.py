"""The folders that the agent works from, as git, the options, the environment and the settings give them."""

from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.copilot_cli import USER_SETTINGS, USER_STATE
from whatloads.agents.copilot_cli.settings import (
    ProjectSettings,
    SettingsFile,
    UserSettings,
    read_project_settings,
    read_state,
    read_user_settings,
)
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.settings import comma_list
from whatloads.engine.sources import Source
from whatloads.model import Code

EXTRA_FOLDERS_VARIABLE = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"
INSTRUCTIONS_OFF = "the option no-custom-instructions is on"
_DEFAULT_HOME = ".copilot"


@dataclass(frozen=True, slots=True)
class Layout:
    root: str
    """The git root, or the working directory outside git."""
    copilot_home: str | None
    """`~/.copilot`, or the folder that `COPILOT_HOME` names."""
    is_home_moved: bool
    project_folders: list[str]
    """The folders whose skills, commands and agent definitions count, nearest first."""
    extra_folders: list[str]
    """The folders that `EXTRA_FOLDERS_VARIABLE` names."""
    added_folders: list[str]
    """The folders that `--add-dir` names."""
    custom_skill_folders: list[str]
    user_settings: UserSettings
    state: SettingsFile | None
    """The agent's own `config.json`."""
    project_settings: ProjectSettings
    instructions_off: bool


def find_layout(builder: ContextBuilder) -> Layout:
    git_root = builder.disk.git_root(builder.working_dir)
    builder.base = git_root or builder.working_dir
    if builder.base != builder.working_dir:
        builder.scope = "the git root"

    user_home, variables = builder.machine.home, builder.machine.variables
    copilot_home = paths.child(user_home, _DEFAULT_HOME) if user_home else None
    if moved_home := variables.get("COPILOT_HOME"):
        copilot_home = paths.join(builder.working_dir, moved_home)

    added_folders = _added_folders(builder)
    user_settings, state = UserSettings(), None
    if copilot_home:
        user_settings = read_user_settings(builder, in_home(copilot_home, USER_SETTINGS))
        state = read_state(builder, in_home(copilot_home, USER_STATE))
    return Layout(
        root=builder.base,
        copilot_home=copilot_home,
        is_home_moved=bool(moved_home),
        project_folders=paths.upward(builder.working_dir, git_root or user_home),
        extra_folders=_split_folders(builder, variables.get(EXTRA_FOLDERS_VARIABLE, "")),
        added_folders=added_folders,
        custom_skill_folders=_custom_skill_folders(builder, user_settings),
        user_settings=user_settings,
        state=state,
        project_settings=read_project_settings(builder, builder.base, state),
        instructions_off=builder.options.get("no-custom-instructions") == "true",
    )


def in_home(copilot_home: str, source: Source) -> str:
    """Return the file or folder of a source under `~/.copilot`, which may have been moved."""
    return paths.child(copilot_home, paths.relative(source.folder, _DEFAULT_HOME))


def project_roots(builder: ContextBuilder, layout: Layout, source: Source) -> list[str]:
    """Return the project's folders in which a source counts. `~/.claude` is never part of the project."""
    if source.pattern.startswith(".claude/"):
        return [folder for folder in layout.project_folders if folder != builder.machine.home]
    return layout.project_folders


def _split_folders(builder: ContextBuilder, text: str) -> list[str]:
    return list(dict.fromkeys(paths.join(builder.working_dir, name) for name in comma_list(text)))


def _added_folders(builder: ContextBuilder) -> list[str]:
    folders = _split_folders(builder, builder.options.get("add-dir", ""))
    for folder in folders:
        if builder.disk.is_folder(folder) or builder.is_fenced_off(folder):
            continue
        shown = builder.show(folder)
        builder.notice(f"{builder.agent.name} would refuse to start: add-dir names {shown}, which is not a folder.")
        effect, fix = "The agent would refuse to start", "Create the folder, or leave the option out."
        cause = "`--add-dir` names this path, which is not a folder"
        builder.report(Code.AGENT_REFUSES, folder, "key:add-dir", effect, fix, cause=cause)
    return folders


def _custom_skill_folders(builder: ContextBuilder, user_settings: UserSettings) -> list[str]:
    folders = _split_folders(builder, builder.machine.variables.get("COPILOT_SKILLS_DIRS", ""))
    for written, path in user_settings.skill_folders:
        folders.append(paths.join(builder.working_dir, written))
        if builder.probe and not paths.is_absolute(written):
            builder.probe.varies_by_folder = True
        if written.startswith("~/"):
            builder.notice(f'The ~ of "{written}" in skillDirectories is not expanded; write the whole path.', path)
            effect, cause = f"No skill loads from `{written}`", "`~` is not expanded in `skillDirectories`"
            builder.report(
                Code.IGNORED_SETTING, path, f"pattern:{written}", effect, "Write the whole path.", cause=cause
            )
    return folders
