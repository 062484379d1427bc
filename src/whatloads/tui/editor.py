"""Opens the user's editor at a line."""

import os
import re
import shlex
import shutil
import threading
from collections.abc import Mapping
from pathlib import Path

from textual.app import App, SuspendNotSupported

from whatloads import paths
from whatloads.errors import UsageError
from whatloads.tui import foreground

_COLON_LINE = ("helix", "hx", "subl", "zed")
_GOTO = ("code", "code-insiders", "codium", "cursor", "windsurf")
_LINE_OPTION = ("idea", "kate", "mate", "pycharm", "rider", "webstorm", "idea64", "pycharm64", "rider64", "webstorm64")
_WINDOWS = os.name == "nt"
_PROGRAMS = (".com", ".exe", ".bat", ".cmd")
_OBEYED_BY_CMD = re.compile(r"[&^%!]")
_BEFORE_THE_PROGRAM = re.compile(r"\w+=.*|(.*/)?env|exec|command", re.DOTALL)
_NUMBERED_ARGUMENT = re.compile(r"\$\{?[01]")
_COMMAND_NOT_FOUND = 127


def open_file(app: App[None], path: str, line: int, stop: threading.Event) -> None:
    """Hand the terminal to the editor until it ends, or until `stop` is set."""
    variables = {**os.environ, "PATH": os.pathsep.join(_search_path(os.environ))}
    try:
        words = command(variables, path, line)
        with app.suspend():
            try:  # an exception that left this block would leave the terminal suspended
                failure = _describe_exit(foreground.run(words, variables, stop))
            except OSError as error:
                failure = f"could not be started: {error.strerror}"
        if failure:
            app.notify(f"The editor {_setting(variables)} {failure}.", severity="error")
    except (UsageError, SuspendNotSupported) as error:
        app.notify(str(error), severity="error")


def command(variables: Mapping[str, str], path: str, line: int) -> list[str]:
    """Build the command line. `path` is absolute, so no name can pass for an option."""
    setting = _setting(variables)
    if not setting:
        raise UsageError("No editor is set. Set VISUAL or EDITOR, such as EDITOR=nano, and start again.")
    if os.path.isabs(setting) and os.path.isfile(setting):  # a path with spaces, and no quotes
        setting = f'"{setting}"' if _WINDOWS else shlex.quote(setting)
    if _WINDOWS:
        return _windows_command(setting, variables, paths.native(path), line)
    return _shell_command(setting, variables, path, line)


def _setting(variables: Mapping[str, str]) -> str:
    default = "notepad" if _WINDOWS else ""
    return variables.get("VISUAL", "").strip() or variables.get("EDITOR", "").strip() or default


def _describe_exit(code: int) -> str:
    if code == _COMMAND_NOT_FOUND:
        return "was not found"
    return f"ended with code {code}" if code else ""


def _search_path(variables: Mapping[str, str]) -> list[str]:
    """Leave out empty and relative entries of PATH, which would find a program that the repository supplies."""
    folders = [folder for folder in variables.get("PATH", "").split(os.pathsep) if os.path.isabs(folder)]
    return folders or [folder for folder in os.defpath.split(os.pathsep) if os.path.isabs(folder)]


def _shell_command(setting: str, variables: Mapping[str, str], path: str, line: int) -> list[str]:
    """As in git, the shell reads the setting and gets the file in "$@", so the file's name is never read as code."""
    program = _guess_program(setting)
    if not re.search(r"[$`]", program):
        _refuse_relative(program)
    if _NUMBERED_ARGUMENT.search(setting):  # the setting expects the file as its first argument
        arguments = [path]
    else:
        installed = shutil.which(program, path=os.pathsep.join(_search_path(variables)))
        arguments = _position_arguments(installed or program, path, line)
    return ["/bin/sh", "-c", f'{setting} "$@"', setting, *arguments]


def _guess_program(setting: str) -> str:
    try:
        words = shlex.split(setting)
    except ValueError:  # the shell knows more syntax, and has the last word
        words = setting.split()
    program = next((word for word in words if not _BEFORE_THE_PROGRAM.fullmatch(word)), "")
    return os.path.expanduser(os.path.expandvars(program))


def _refuse_relative(program: str) -> None:
    if os.path.dirname(program) and not os.path.isabs(program):
        raise UsageError(f"The editor {program} could be a file of the repository. Give its absolute path.")


def _windows_command(setting: str, variables: Mapping[str, str], path: str, line: int) -> list[str]:
    """Windows has no shell that can be given a file's name safely, so the setting is split here."""
    try:
        name, *options = (word.strip("\"'") for word in shlex.split(setting, posix=False))
    except ValueError as error:
        raise UsageError(f"The editor command {setting} cannot be read: {error}.") from None
    name = os.path.expanduser(os.path.expandvars(name))
    _refuse_relative(name)
    # Windows itself would look in the current folder first.
    places = [os.path.join(folder, name) for folder in _search_path(variables)]
    endings = ("",) if name.lower().endswith(_PROGRAMS) else _PROGRAMS
    program = next(filter(os.path.isfile, (place + ending for place in places for ending in endings)), None)
    if not program:
        raise UsageError(f"The editor {name} was not found.")
    if program.lower().endswith((".cmd", ".bat")) and (sign := _OBEYED_BY_CMD.search(path)):
        raise UsageError(f"{name} is a batch file, which would take the {sign[0]} in this path for a command.")
    return [program, *options, *_position_arguments(program, path, line)]


def _position_arguments(program: str, path: str, line: int) -> list[str]:
    names = {Path(program).stem.lower(), Path(os.path.realpath(program)).name.partition(".")[0].lower()}
    if names.intersection(_GOTO):
        return ["--goto", f"{path}:{line}"]
    if names.intersection(_COLON_LINE):
        return [f"{path}:{line}"]
    if names.intersection(_LINE_OPTION):
        return ["--line", str(line), path]
    if "notepad++" in names:
        return [f"-n{line}", path]
    if "notepad" in names:
        return [path]
    return [f"+{line}", path]
