"""Finds and reads `.code-workspace` files, which list a workspace's folders and hold its settings."""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from whatloads import paths
from whatloads.agents.copilot_vscode import WORKSPACE_FILE
from whatloads.engine.agent import Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.imports import OUTSIDE_FOLDER_KEY, path_from
from whatloads.engine.recorder import Recorder
from whatloads.engine.settings import read_settings
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, json_with_comments, line_of_key
from whatloads.model import Code
from whatloads.wording import did_you_mean

OPTION = Option("workspace", "the open .code-workspace file; by default the working directory is the open folder")

_FILE_SCHEME = "file://"
_NOT_SEARCHED = (".git", "node_modules")
_FOLDER_EXAMPLE = '{"path": "api"}'


class Folder(NamedTuple):
    path: str
    name: str
    """The name under which the editor shows it. Patterns and settings cannot use it."""


class WorkspaceFile(NamedTuple):
    path: str
    folders: tuple[Folder, ...]
    """The folders that exist, in the file's order."""
    settings: Settings


def folder_of(path: str, folders: Iterable[str]) -> str | None:
    """Return the innermost of a workspace's folders that holds a path."""
    return max((folder for folder in folders if paths.is_within(path, folder)), key=len, default=None)


def open_chosen(builder: ContextBuilder) -> WorkspaceFile | None:
    """Return None if no file is chosen, or if it is broken. Raises `UsageError` if it does not exist."""
    written = builder.options.get(OPTION.key)
    if not written:
        return None
    path = _locate(builder, written)
    if path is None:
        raise _no_such_file(builder, written)
    values = read_settings(builder, path, _parse, "the workspace cannot be opened")
    if isinstance(values, ParseError):
        text = f"This workspace cannot be opened, because {values.cause}. The working directory is shown in its place."
        builder.notice(text, path, values.line)
        parse_errors.report(builder, Code.IGNORED_SETTING, path, values, "This workspace cannot be opened")
    if not isinstance(values, dict):
        return None
    return WorkspaceFile(path, _folders(builder, path, values["folders"]), _settings(builder, path, values))


def find_all(builder: ContextBuilder) -> list[str]:
    """Return the repository's workspace files.

    Without the file list, only those in or just below the working directory and its parents are found.
    """
    files: set[str] = set()
    if builder.explain_unread:
        files.update(filter(builder.disk.is_file, builder.find(lambda name: name.endswith(WORKSPACE_FILE.endings))))
    for folder in paths.upward(builder.working_dir, builder.naming.root):
        files.update(builder.shared(_files_in_or_just_below, folder))
    return sorted(files)


def as_option_value(builder: ContextBuilder, path: str) -> str:
    """Name a file from the repository's root, unless that would name another file in the working directory."""
    shown = builder.show(path)
    return shown if _locate(builder, shown) == path else path_from(builder.working_dir, path)


def _files_in_or_just_below(recorder: Recorder, top: str) -> list[str]:
    subfolders = (path for path in recorder.disk.subfolders(top) if paths.name(path) not in _NOT_SEARCHED)
    disk, endings, folders = recorder.disk, WORKSPACE_FILE.endings, (top, *subfolders)
    named = (paths.child(folder, name) for folder in folders for name in disk.names(folder) if name.endswith(endings))
    return [path for path in named if disk.is_file(path)]


def _locate(builder: ContextBuilder, written: str) -> str | None:
    """A relative path counts from the working directory, or else from the repository's root."""
    for spelling in (written, written.replace("\\", "/")):
        for base in (builder.working_dir, builder.naming.root):
            path = builder.naming.locate(spelling, base)
            if builder.disk.is_file(path):
                return path
    return None


def _no_such_file(builder: ContextBuilder, written: str) -> UsageError:
    problem = f'There is no workspace file "{written}".'
    if builder.is_fenced_off(builder.naming.locate(written, builder.working_dir)):
        problem = f'Only the repository is read, so give the workspace file "{written}" by its path from the root.'
    known = [as_option_value(builder, path) for path in find_all(builder)]
    return UsageError(f"{problem} {did_you_mean(written, known)}")


def _parse(data: bytes) -> Settings | ParseError:
    values = json_with_comments(data)
    if isinstance(values, ParseError) or isinstance(values.get("folders"), list):
        return values
    fix = f'List the folders, as in `"folders": [{_FOLDER_EXAMPLE}]`.'
    if "folders" in values:
        return ParseError(line_of_key(data, "folders"), "`folders` is not a list", "type:folders", fix)
    return ParseError(1, "it has no `folders`", "missing:folders", fix)


def _settings(recorder: Recorder, path: str, values: Settings) -> Settings:
    for key in values:
        if key.startswith(("chat.", "github.copilot.")):
            error = ParseError(
                _line(recorder, path, key), "it is outside `settings`", f"key:{key}", "Move it into `settings`."
            )
            _report(recorder, path, error, f"`{key}` has no effect")
    settings = values.get("settings", {})
    if isinstance(settings, dict):
        return settings
    error = parse_errors.wrong_type(_line(recorder, path, "settings"), "settings", "a map")
    _report(recorder, path, error, "The workspace has no settings")
    return {}


def _folders(recorder: Recorder, path: str, entries: list[object]) -> tuple[Folder, ...]:
    folders: dict[str, Folder] = {}
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {}
        key = next((key for key in ("path", "uri") if isinstance(fields.get(key), str)), None)
        if key is None:
            line = _line(recorder, path, entry if isinstance(entry, str) else "folders")
            error = ParseError(line, "it has no `path`", f"missing:path:{number}", f"Write it as `{_FOLDER_EXAMPLE}`.")
            _report(recorder, path, error, f"Entry {number} of `folders` opens nothing")
        elif folder := _existing_folder(recorder, path, fields[key], is_uri=key == "uri"):
            name = fields.get("name")
            folders.setdefault(folder, Folder(folder, name if name and isinstance(name, str) else paths.name(folder)))
    return tuple(folders.values())


def _existing_folder(recorder: Recorder, path: str, written: str, *, is_uri: bool) -> str | None:
    line, key = _line(recorder, path, written), f"{OUTSIDE_FOLDER_KEY}{written}"
    if is_uri and not written.startswith(f"{_FILE_SCHEME}/"):
        recorder.notice(f"The folder `{written}` is not on this machine, so its files are not counted.", path, line)
        return None
    folder = paths.join(paths.parent(path), _path_of_uri(recorder, written) if is_uri else written)
    if recorder.is_in_repository(path) and not recorder.is_in_repository(recorder.disk.real(folder)):
        effect = f"`{written}` is not a path within the repository, so what loads differs from machine to machine"
        fix = "Give a folder of this repository by its path from this file. For another repository, ignore this hint."
        recorder.report(Code.OUTSIDE_IMPORT, path, key, effect, fix, line=line, hint=True)
    if recorder.is_fenced_off(recorder.disk.real(folder)):
        recorder.notice(f"Only the repository is read, so the files of `{written}` are not counted.", path, line)
        return None
    if not recorder.disk.is_folder(folder):
        fix = "Correct the path, which is relative to this file and cannot use `~` or variables."
        error = ParseError(line, f"there is no folder {recorder.show(folder)}", f"folder:{written}", fix)
        _report(recorder, path, error, f"Nothing loads from `{written}`")
        return None
    return folder


def _path_of_uri(recorder: Recorder, uri: str) -> str:
    path = unquote(uri.removeprefix(_FILE_SCHEME))
    return path.removeprefix("/") if recorder.machine.platform == "win32" else path  # `/C:/code` is `C:/code`.


def _report(recorder: Recorder, path: str, error: ParseError, effect: str) -> None:
    recorder.notice(f"{effect}, because {error.cause}.", path, error.line)
    parse_errors.report(recorder, Code.IGNORED_SETTING, path, error, " ".join(effect.split()))


def _line(recorder: Recorder, path: str, text: str) -> int | None:
    return line_of_key(recorder.peek(path), text)
