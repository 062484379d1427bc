"""Settings that bear on loading and do not do what they say."""

import re
from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.claude_code.agents_md import MODE_KEYS
from whatloads.agents.claude_code.exclusions import can_fit_absolute_path
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.settings import SettingsFile, parse
from whatloads.agents.claude_code.trail import Trail
from whatloads.agents.flaws import defects
from whatloads.agents.flaws.defects import Defect
from whatloads.agents.flaws.text import line_with, whole_text
from whatloads.formats.front_matter import Fault
from whatloads.formats.globs.gitignore import IgnoreFile
from whatloads.formats.settings import dig
from whatloads.model import Code

_BEAR_ON_LOADING = ("claudeMdExcludes", "outputStyle", "agent", "skillOverrides", "skillListingBudgetFraction")


def flag_all(a: Assembly, launch: Launch, trail: Trail) -> None:
    for path in launch.settings.void:
        _flag_void(a, path)
    for file in launch.settings.files:
        if file.path:
            _flag_excludes(a, file.path, file.values.get("claudeMdExcludes") or ())
            _flag_keys(a, launch, file, file.path)
    _flag_root_settings(a, launch)
    _flag_claudeignore(a, trail)


def _flag_void(a: Assembly, path: str) -> None:
    fault = content.parsed(parse) if a.disk.is_file(path) and (content := a.read(path)) else None
    if isinstance(fault, Fault):
        key, must, shape = fault.cause.partition(" must be ")
        cause = f"type:{key}" if must else "syntax"
        fix = f"Make `{key}` {shape}." if must else "Make it plain JSON, without comments or trailing commas."
        defects.flag_void_settings(a, path, Defect(fault.line, f"the whole file is ignored: {fault.cause}", cause, fix))


def _flag_excludes(a: Assembly, path: str, globs: Iterable[str]) -> None:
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
        a.flag(code, path, f"pattern:{glob}", message, fix, line=line_with(a, path, f'"{glob}"'))


def _flag_keys(a: Assembly, launch: Launch, file: SettingsFile, path: str) -> None:
    def flag(key: str, message: str, fix: str, code: Code = Code.IGNORED_SETTING, *, hint: bool = False) -> None:
        a.flag(code, path, f"key:{key}", message, fix, line=line_with(a, path, f'"{key}"'), hint=hint)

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
        elif file.source == "project" and (memory.startswith("~/") or not a.is_ours(memory)):
            message = "This sends the model a MEMORY.md from beyond the repository, which differs on each machine."
            flag("autoMemoryDirectory", message, "Move it to .claude/settings.local.json.", Code.OUTSIDE_IMPORT)
    for written_folder in dig(file.values, "permissions", "additionalDirectories") or ():
        folder = a.naming.locate(written_folder, a.start)
        is_apart = not (paths.is_within(folder, a.start) or paths.is_within(a.start, folder) or folder in launch.added)
        if is_apart and folder != launch.config and a.disk.is_file(main := paths.child(folder, "CLAUDE.md")):
            message = f"{a.show(main)} does not load, because `additionalDirectories` only grants access."
            fix = "Pass the folder with --add-dir, and set CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1."
            flag("additionalDirectories", message, fix, hint=True)


def _flag_root_settings(a: Assembly, launch: Launch) -> None:
    path = paths.child(launch.git_root or a.start, ".claude/settings.json")
    if launch.git_root in (None, a.start) or launch.why_dropped("project") or not a.disk.is_file(path):
        return
    values = parse(whole_text(a, path).encode("utf-8", "replace"))
    for key in _BEAR_ON_LOADING:
        if dig(values, key) and launch.settings.strongest(key) is None:
            message = f"In a session started in a subfolder such as {a.show(a.start)}/, this `{key}` has no effect."
            fix = "Start sessions at the repository's root, or repeat it in the subfolder's .claude/settings.json."
            line = line_with(a, path, f'"{key}"')
            a.flag(Code.IGNORED_SETTING, path, "subfolder", message, fix, line=line)


def _flag_claudeignore(a: Assembly, trail: Trail) -> None:
    path = paths.child(a.start, ".claudeignore")
    if not (text := whole_text(a, path)):
        return
    ignores = IgnoreFile(text.encode("utf-8", "replace"))
    for entry in trail.read.values():
        if entry.depth or not paths.is_within(entry.path, a.start):
            continue
        folder, names = "", paths.relative(entry.path, a.start).split("/")
        for index, name in enumerate(names, 1):
            if ignores.decide(folder, [name], are_folders=index < len(names)).get(name):
                message = f"{a.show(entry.path)} still loads, because .claudeignore hides no instruction file."
                fix = f'Add "**/{"/".join(names)}" to `claudeMdExcludes` in .claude/settings.json.'
                a.flag(Code.IGNORED_SETTING, path, "name", message, fix, hint=True)
                return
            folder += f"{name}/"
