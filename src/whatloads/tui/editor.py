"""The command that opens the user's editor at a line."""

import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from whatloads.errors import UsageError

_COLON_LINE = ("helix", "hx", "subl", "zed")
_GOTO = ("code", "code-insiders", "codium", "cursor", "windsurf")
_LINE_OPTION = ("idea", "kate", "mate", "pycharm", "rider", "webstorm")


def command(variables: Mapping[str, str], path: str, line: int) -> list[str]:
    """`path` is absolute, so no name can pass for an option."""
    written = variables.get("VISUAL") or variables.get("EDITOR") or ""
    try:
        words = [word.strip('"') for word in shlex.split(written, posix=os.name != "nt")]
    except ValueError as error:
        raise UsageError(f"The editor command {written} cannot be read: {error}.") from None
    if not words:
        raise UsageError("No editor is set. Set VISUAL or EDITOR, such as EDITOR=nano, and start again.")
    if not (program := shutil.which(words[0])):
        raise UsageError(f"The editor {words[0]} was not found.")
    names = {Path(program).stem.lower(), Path(program).resolve().name.partition(".")[0].lower()}
    if names.intersection(_GOTO):
        return [program, *words[1:], "--goto", f"{path}:{line}"]
    if names.intersection(_COLON_LINE):
        return [program, *words[1:], f"{path}:{line}"]
    if names.intersection(_LINE_OPTION):
        return [program, *words[1:], "--line", str(line), path]
    if "notepad" in names:
        return [program, *words[1:], path]
    return [program, *words[1:], f"+{line}", path]
