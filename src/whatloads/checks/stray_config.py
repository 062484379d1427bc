"""Finds settings that were meant for whatloads, but have a name or a place where it does not read them."""

import difflib
import re
from collections.abc import Iterator

from whatloads import config, paths
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats.text import decode, line_at
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.skipped_folders import is_in_skipped_folder

_NAME = r"what[-_ ]?loads?"
_TOML_FILE_NAME = re.compile(rf"[._ ]*{_NAME}[^/]*\.to?ml\b[^/]*|\.{_NAME}/[^/]*\.toml", re.IGNORECASE)
_OTHER_FORMAT_FILE_NAME = re.compile(
    rf"\.{_NAME}(?:rc)?|\.?{_NAME}(?:rc|[-_./](?:config|settings))?\.(?:ya?ml|json[c5]?|ini|cfg|conf|config|txt)",
    re.IGNORECASE,
)
_CONFIG_KEY = re.compile(
    r"""^[ \t{"'\[]*(?:agents|budget|start_budget|fail_on|ignore|expect)["']?[ \t]*[:=\]]""", re.MULTILINE
)
_SECTION = re.compile(r"""^[ \t]*\[+[ \t]*(?:tool[.:])?["']?whatloads["']?[ \t]*[.\]]""", re.MULTILINE)
_SECTIONS_BY_FILE = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "tox.ini"), _SECTION),
    "package.json": re.compile(r'"whatloads"\s*:\s*\{\s*"(?:agents|budget|ignore|expect)"'),
}
_SPARE_COPY = re.compile(r"[-_.](?:bak|orig|old|swp|example|sample|template|dist|disabled)\b|~$", re.IGNORECASE)
_FOLDER_OF_SAMPLES = re.compile(r"docs?|demos?|tests?|(?:.*[-_])?(?:examples?|samples?|templates?|fixtures?)")


def check(project: Project) -> list[Notice]:
    """Raise `UsageError` for unread settings, as a check would pass without them. Spare copies get a notice."""
    notices = []
    for notice in _stray_settings(project):
        if not _may_be_unused_on_purpose(project, notice.path or ""):
            raise UsageError(notice.message)
        notices.append(notice)
    return notices


def check_parent_folders(project: Project) -> None:
    """Raise `UsageError` for settings above a folder outside git, which counts as the root itself."""
    disk = project.disk()
    if disk.git_root(project.root) or disk.kind(paths.child(project.root, config.FILE_NAME)):
        return
    if disk.nearest_with(project.root, [config.FILE_NAME]) is None:
        return
    cause = "This is not a git repository, so its root is the folder that you named"
    raise UsageError(f"{cause}, and the {config.FILE_NAME} above it would not be read. Run the check on that folder.")


def _stray_settings(project: Project) -> Iterator[Notice]:
    disk = project.disk()
    in_use = disk.real(paths.child(project.root, config.FILE_NAME))
    working_dir = project.naming.show(project.working_dir)
    for path in dict.fromkeys((*disk.names(project.root), *project.tree().files)):
        section = _SECTIONS_BY_FILE.get(paths.name(path))
        if not section and not _is_named_after_whatloads(path):
            continue
        absolute = paths.child(project.root, path)
        is_in_another_repository = disk.git_root(paths.parent(absolute)) not in (None, project.root)
        if is_in_another_repository or is_in_skipped_folder(path, working_dir):
            continue
        if disk.real(absolute) == in_use or not disk.is_file(absolute):
            continue
        text = _text(disk, absolute)
        if section:
            if match := section.search(text):
                yield _notice(path, "in this file", "Move them there.", line_at(text, match.start()))
        elif paths.name(path) == config.FILE_NAME:
            yield _notice(path, "in a subfolder", "Move them there.")
        elif not _has_name(path, _OTHER_FORMAT_FILE_NAME) or _holds_settings(path, text):
            yield _notice(path, "under this name", "Rename the file, and write it in TOML if it is not.")


def _notice(path: str, where: str, fix: str, line: int | None = None) -> Notice:
    cause = f"Settings {where} are not read, because whatloads reads only {config.FILE_NAME} at the repository's root."
    return Notice(f"{cause} {fix}", path, line)


def _is_named_after_whatloads(path: str) -> bool:
    name = paths.name(path).lower()
    if name.endswith(".toml") and difflib.get_close_matches(f".{name.lstrip('.')}", [config.FILE_NAME], cutoff=0.9):
        return True
    return "what" in path.lower() and (_has_name(path, _TOML_FILE_NAME) or _has_name(path, _OTHER_FORMAT_FILE_NAME))


def _has_name(path: str, pattern: re.Pattern[str]) -> bool:
    """Whether the pattern matches the file's name, alone or with its folder as in `.whatloads/config.toml`."""
    return bool(pattern.fullmatch(paths.name(path)) or pattern.fullmatch("/".join(path.split("/")[-2:])))


def _holds_settings(path: str, text: str) -> bool:
    """Whether the file has our keys, and is neither a workflow that runs whatloads nor its saved JSON output."""
    is_output = text.lstrip("{ \r\n").startswith('"schema"')
    return not is_output and "/workflows/" not in path and _CONFIG_KEY.search(text) is not None


def _may_be_unused_on_purpose(project: Project, path: str) -> bool:
    """Whether the file is a spare copy, or lies among samples in which `check` was not started."""
    if _SPARE_COPY.search(paths.name(path)):
        return True
    folders = paths.between(project.root, paths.child(project.root, path))
    return any(
        _FOLDER_OF_SAMPLES.fullmatch(paths.name(folder).lower()) and not paths.is_within(project.working_dir, folder)
        for folder in folders
    )


def _text(disk: Disk, path: str) -> str:
    try:
        return decode(disk.content(path).data)
    except OSError:
        return ""
