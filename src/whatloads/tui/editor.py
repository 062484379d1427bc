"""The command that opens the user's editor at a line."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from whatloads import paths
from whatloads.errors import UsageError

_COLON_LINE = ("helix", "hx", "subl", "zed")
_GOTO = ("code", "code-insiders", "codium", "cursor", "windsurf")
_LINE_OPTION = ("idea", "kate", "mate", "pycharm", "rider", "webstorm", "idea64", "pycharm64", "rider64", "webstorm64")
_WINDOWS = os.name == "nt"
_PROGRAMS = (".com", ".exe", ".bat", ".cmd")
_OBEYED_BY_CMD = re.compile(r"[&^%!]")


def command(variables: Mapping[str, str], path: str, line: int) -> list[str]:
    """`path` is absolute, so no name can pass for an option."""
    written = variables.get("VISUAL") or variables.get("EDITOR") or ("notepad" if _WINDOWS else "")
    try:
        words = [word.strip('"') for word in shlex.split(written, posix=not _WINDOWS)]
    except ValueError as error:
        raise UsageError(f"The editor command {written} cannot be read: {error}.") from None
    if not words:
        raise UsageError("No editor is set. Set VISUAL or EDITOR, such as EDITOR=nano, and start again.")
    if os.path.isabs(written) and os.path.isfile(written):  # a path with spaces, and no quotes
        words = [written]
    if not (program := _program(words[0], variables)):
        raise UsageError(f"The editor {words[0]} was not found.")
    path = paths.native(path)
    if program.lower().endswith((".cmd", ".bat")) and (sign := _OBEYED_BY_CMD.search(path)):
        raise UsageError(f"{words[0]} is a batch file, which would take the {sign[0]} in this path for a command.")
    names = {Path(program).stem.lower(), Path(program).resolve().name.partition(".")[0].lower()}
    if names.intersection(_GOTO):
        return [program, *words[1:], "--goto", f"{path}:{line}"]
    if names.intersection(_COLON_LINE):
        return [program, *words[1:], f"{path}:{line}"]
    if names.intersection(_LINE_OPTION):
        return [program, *words[1:], "--line", str(line), path]
    if "notepad++" in names:
        return [program, *words[1:], f"-n{line}", path]
    if "notepad" in names:
        return [program, *words[1:], path]
    return [program, *words[1:], f"+{line}", path]


def _program(name: str, variables: Mapping[str, str]) -> str | None:
    if not _WINDOWS:
        return shutil.which(name)
    # Windows looks in the current folder first, where the repository could have put a program.
    folders = filter(os.path.isabs, variables.get("PATH", "").split(os.pathsep))
    places = [name] if os.path.dirname(name) else [os.path.join(folder, name) for folder in folders]
    endings = ("",) if name.lower().endswith(_PROGRAMS) else _PROGRAMS
    return next(filter(os.path.isfile, (place + ending for place in places for ending in endings)), None)
