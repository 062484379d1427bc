"""Settings that bear on loading and do not do what they say."""

import re
from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.claude_code.agents_md import MODE_KEYS
from whatloads.agents.claude_code.exclusions import can_fit_absolute_path
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.settings import SettingsFile, parse
from whatloads.agents.claude_code.trail import Trail
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.text import line_with, whole_text
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs.gitignore import IgnoreFile
from whatloads.formats.settings import dig
from whatloads.model import Code

_BEAR_ON_LOADING = ("claudeMdExcludes", "outputStyle", "agent", "skillOverrides", "skillListingBudgetFraction")


def report_all(builder: ContextBuilder, launch: Launch, trail: Trail) -> None:
    for path in launch.settings.void:
        _report_void(builder, path)
    for file in launch.settings.files:
        if file.path:
            _report_excludes(builder, file.path, file.values.get("claudeMdExcludes") or ())
            _report_keys(builder, launch, file, file.path)
    _report_root_settings(builder, launch)
    _report_claudeignore(builder, trail)


def _report_void(builder: ContextBuilder, path: str) -> None:
    fault = content.parsed(parse) if builder.disk.is_file(path) and (content := builder.read(path)) else None
    if isinstance(fault, ParseError):
        key, must, shape = fault.cause.partition(" must be ")
        cause = f"type:{key}" if must else "syntax"
        fix = f"Make `{key}` {shape}." if must else "Make it plain JSON, without comments or trailing commas."
        defects.report_void_settings(
            builder, path, Defect(fault.line, f"the whole file is ignored: {fault.cause}", cause, fix)
        )


def _report_excludes(builder: ContextBuilder, path: str, globs: Iterable[str]) -> None:
    for glob in filter(None, globs):
        code, last = Code.IGNORED_SETTING, paths.name(glob.rstrip("/"))
        is_folder = re.fullmatch(r"\.?[\w-]+", last) is not None and last != "Makefile"
        whole = glob.rstrip("/") + "/**" * is_folder
        if glob.startswith("!") and not glob.startswith("!("):
            code, fix = Code.WIDE_GLOB, "Remove it, and list only the files to exclude."
            message = f"`{glob}` takes nothing back: it excludes every instruction file that it does not match."
        elif not can_fit_absolute_path(glob):
            message = f"`{glob}` excludes nothing, because it is held against the whole absolute path."
            fix = f"Write `**/{re.sub(r'^(?:[.~*]+/)+', '', whole)}`."
        elif is_folder:
            message, fix = f"`{glob}` excludes nothing, because it matches a folder and no file.", f"Write `{whole}`."
        else:
            continue
        builder.report(code, path, f"pattern:{glob}", message, fix, line=line_with(builder, path, f'"{glob}"'))


def _report_keys(builder: ContextBuilder, launch: Launch, file: SettingsFile, path: str) -> None:
    def flag(key: str, message: str, fix: str, code: Code = Code.IGNORED_SETTING, *, hint: bool = False) -> None:
        builder.report(code, path, f"key:{key}", message, fix, line=line_with(builder, path, f'"{key}"'), hint=hint)

    if file.source in ("project", "local") and dig(file.values, *MODE_KEYS) is not None:
        message = "This AGENTS.md mode has no effect, because it counts only in a user's own settings."
        flag(MODE_KEYS[-1], message, "Move it to ~/.claude/settings.json, or import AGENTS.md from CLAUDE.md.")
    if file.source != "managed" and file.values.get("claudeMd"):
        message = "This text never reaches the model, because `claudeMd` counts only in managed settings."
        flag("claudeMd", message, "Move the text to CLAUDE.md.", hint=True)
    if memory := file.values.get("autoMemoryDirectory"):
        if not (paths.is_absolute(memory) or memory.startswith("~/")):
            message = "This folder's MEMORY.md is not sent, because a relative `autoMemoryDirectory` has no effect."
            flag("autoMemoryDirectory", message, "Give an absolute path, or one that begins with `~/`.")
        elif file.source == "project" and (memory.startswith("~/") or not builder.is_in_repository(memory)):
            message = "This sends the model a MEMORY.md from beyond the repository, which differs on each machine."
            flag("autoMemoryDirectory", message, "Move it to .claude/settings.local.json.", Code.OUTSIDE_IMPORT)
    for written_folder in dig(file.values, "permissions", "additionalDirectories") or ():
        folder = builder.naming.locate(written_folder, builder.working_dir)
        is_apart = not (
            paths.is_within(folder, builder.working_dir)
            or paths.is_within(builder.working_dir, folder)
            or folder in launch.added
        )
        if is_apart and folder != launch.config and builder.disk.is_file(main := paths.child(folder, "CLAUDE.md")):
            message = f"{builder.show(main)} does not load, because `additionalDirectories` only grants access."
            fix = "Pass the folder with --add-dir, and set CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1."
            flag("additionalDirectories", message, fix, hint=True)


def _report_root_settings(builder: ContextBuilder, launch: Launch) -> None:
    path = paths.child(launch.git_root or builder.working_dir, ".claude/settings.json")
    if (
        launch.git_root in (None, builder.working_dir)
        or launch.why_dropped("project")
        or not builder.disk.is_file(path)
    ):
        return
    values = parse(whole_text(builder, path).encode("utf-8", "replace"))
    for key in _BEAR_ON_LOADING:
        if dig(values, key) and launch.settings.strongest(key) is None:
            message = (
                f"In a session started in a subfolder such as {builder.show(builder.working_dir)}/, "
                f"this `{key}` has no effect."
            )
            fix = "Start sessions at the repository's root, or repeat it in the subfolder's .claude/settings.json."
            line = line_with(builder, path, f'"{key}"')
            builder.report(Code.IGNORED_SETTING, path, "subfolder", message, fix, line=line)


def _report_claudeignore(builder: ContextBuilder, trail: Trail) -> None:
    path = paths.child(builder.working_dir, ".claudeignore")
    if not (text := whole_text(builder, path)):
        return
    ignores = IgnoreFile(text.encode("utf-8", "replace"))
    for entry in trail.read.values():
        if entry.depth or not paths.is_within(entry.path, builder.working_dir):
            continue
        folder, names = "", paths.relative(entry.path, builder.working_dir).split("/")
        for index, name in enumerate(names, 1):
            if ignores.decide(folder, [name], are_folders=index < len(names)).get(name):
                message = f"{builder.show(entry.path)} still loads, because .claudeignore hides no instruction file."
                fix = f'Add "**/{"/".join(names)}" to `claudeMdExcludes` in .claude/settings.json.'
                builder.report(Code.IGNORED_SETTING, path, "name", message, fix, hint=True)
                return
            folder += f"{name}/"
