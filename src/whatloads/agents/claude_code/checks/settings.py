"""Reports settings that bear on loading and do not do what they say."""

import re

from whatloads import paths
from whatloads.agents.claude_code import CLAUDE_MD
from whatloads.agents.claude_code.agents_md import MODE_KEYS
from whatloads.agents.claude_code.checks.imports import in_a_subfolder
from whatloads.agents.claude_code.exclusions import can_match_absolute_path
from whatloads.agents.claude_code.launch import PROJECT_SETTINGS, Launch
from whatloads.agents.claude_code.reader import ReadLog
from whatloads.agents.claude_code.settings import Origin, SettingsFile, parse
from whatloads.agents.claude_code.start_files import ADDED_VARIABLE
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.text import line_with, whole_text
from whatloads.formats.globs.gitignore import IgnoreFile
from whatloads.formats.settings import dig
from whatloads.model import Code

_BEAR_ON_LOADING = ("claudeMdExcludes", "outputStyle", "agent", "skillOverrides", "skillListingBudgetFraction")


def check(builder: ContextBuilder, launch: Launch, log: ReadLog) -> None:
    for file in launch.settings.files:
        if file.path:
            for glob in filter(None, file.values.get("claudeMdExcludes") or ()):
                _check_exclude(builder, file.path, glob)
            _check_keys(builder, launch, file, file.path)
    _check_root_settings(builder, launch)
    _check_claudeignore(builder, log)


def _check_exclude(builder: ContextBuilder, path: str, glob: str) -> None:
    last_name = paths.name(glob.rstrip("/"))
    is_folder = re.fullmatch(r"\.?[\w-]+", last_name) is not None and last_name != "Makefile"
    with_files = f"{glob.rstrip('/')}/**" if is_folder else glob.rstrip("/")
    code, effect = Code.IGNORED_SETTING, f"`{glob}` excludes nothing"
    if glob.startswith("!") and not glob.startswith("!("):
        code, cause, fix = Code.WIDE_GLOB, "", "Remove it, and list only the files to exclude."
        effect = f"`{glob}` is not an exception: it excludes every instruction file that it does not match"
    elif not can_match_absolute_path(glob):
        cause = "it is matched against the whole absolute path"
        fix = f"Write `**/{re.sub(r'^(?:[.~*]+/)+', '', with_files)}`."
    elif is_folder:
        cause, fix = "it matches a folder and no file", f"Write `{with_files}`."
    else:
        return
    builder.report(code, path, f"pattern:{glob}", effect, fix, cause=cause, line=line_with(builder, path, f'"{glob}"'))


def _check_keys(builder: ContextBuilder, launch: Launch, file: SettingsFile, path: str) -> None:
    def report(
        key: str, effect: str, fix: str, *, cause: str = "", code: Code = Code.IGNORED_SETTING, hint: bool = False
    ) -> None:
        line = line_with(builder, path, f'"{key}"')
        builder.report(code, path, f"key:{key}", effect, fix, cause=cause, line=line, hint=hint)

    if file.belongs_to_project and dig(file.values, *MODE_KEYS) is not None:
        fix = "Move it to ~/.claude/settings.json, or import AGENTS.md from CLAUDE.md."
        report(MODE_KEYS[-1], "This AGENTS.md mode has no effect", fix, cause="it applies only in user settings")
    if file.origin is not Origin.MANAGED and file.values.get("claudeMd"):
        cause = "`claudeMd` applies only in managed settings"
        report("claudeMd", "This text never reaches the model", "Move the text to CLAUDE.md.", cause=cause, hint=True)
    if memory := file.values.get("autoMemoryDirectory"):
        if not (paths.is_absolute(memory) or memory.startswith("~/")):
            effect, cause = "This folder's MEMORY.md is not sent", "a relative `autoMemoryDirectory` has no effect"
            report("autoMemoryDirectory", effect, "Give an absolute path, or one that begins with `~/`.", cause=cause)
        elif file.origin is Origin.PROJECT and (memory.startswith("~/") or not builder.is_in_repository(memory)):
            effect = "This sends the model a MEMORY.md from outside the repository, which differs on each machine"
            report("autoMemoryDirectory", effect, "Move it to .claude/settings.local.json.", code=Code.OUTSIDE_IMPORT)
    for written in dig(file.values, "permissions", "additionalDirectories") or ():
        folder = builder.naming.locate(written, builder.working_dir)
        claude_md = paths.child(folder, CLAUDE_MD.pattern)
        is_on_the_way = paths.is_within(folder, builder.working_dir) or paths.is_within(builder.working_dir, folder)
        is_read_anyway = is_on_the_way or folder in launch.added_dirs or folder == launch.config_dir
        if not is_read_anyway and builder.disk.is_file(claude_md):
            effect, cause = f"{builder.show(claude_md)} does not load", "`additionalDirectories` only grants access"
            fix = f"Pass the folder with --add-dir, and set {ADDED_VARIABLE}=1."
            report("additionalDirectories", effect, fix, cause=cause, hint=True)


def _check_root_settings(builder: ContextBuilder, launch: Launch) -> None:
    """Report the settings of the repository's root that a session in a subfolder loses."""
    if not launch.git_root or launch.git_root == builder.working_dir or launch.why_left_out(Origin.PROJECT):
        return
    path = paths.child(launch.git_root, PROJECT_SETTINGS)
    if not builder.disk.is_file(path):
        return
    values = parse(whole_text(builder, path).encode("utf-8", "replace"))
    lost_keys = [key for key in _BEAR_ON_LOADING if dig(values, key) and launch.settings.strongest(key) is None]
    switches = dig(values, "enabledPlugins") or {}
    if any(
        value is True and launch.settings.strongest("enabledPlugins", name) is None for name, value in switches.items()
    ):
        lost_keys.append("enabledPlugins")
    for key in lost_keys:
        effect = f"{in_a_subfolder(builder)}, this `{key}` has no effect"
        fix = "Run the agent from the repository's root, or repeat it in the subfolder's .claude/settings.json."
        builder.report(Code.IGNORED_SETTING, path, "subfolder", effect, fix, line=line_with(builder, path, f'"{key}"'))


def _check_claudeignore(builder: ContextBuilder, log: ReadLog) -> None:
    path = paths.child(builder.working_dir, ".claudeignore")
    if not (text := whole_text(builder, path)):
        return
    ignore_file = IgnoreFile(text.encode("utf-8", "replace"))
    for file in log.read.values():
        if file.imported or not paths.is_within(file.path, builder.working_dir):
            continue
        relative_path = paths.relative(file.path, builder.working_dir)
        if _is_ignored(ignore_file, relative_path):
            effect, cause = f"{builder.show(file.path)} still loads", ".claudeignore hides no instruction file"
            fix = f'Add "**/{relative_path}" to `claudeMdExcludes` in .claude/settings.json.'
            builder.report(Code.IGNORED_SETTING, path, "name", effect, fix, cause=cause, hint=True)
            return


def _is_ignored(ignore_file: IgnoreFile, relative_path: str) -> bool:
    folder, names = "", relative_path.split("/")
    for depth, name in enumerate(names, 1):
        if ignore_file.decide(folder, [name], are_folders=depth < len(names)).get(name):
            return True
        folder += f"{name}/"
    return False
