"""Flaws in the settings that say where to look."""

from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws.imports import flag_outside, leads_out
from whatloads.formats.settings import line_of_key
from whatloads.model import Code


def not_a_map(a: Assembly, file: str, key: str) -> None:
    message = f"`{key}` adds no folder, because it is not a map."
    fix = 'Write it as `{"folder": true}`.'
    a.flag(Code.IGNORED_SETTING, file, f"type:{key}", message, fix, line=_line(a, file, key))


def refused_location(a: Assembly, file: str, key: str, written: str) -> None:
    message = f"Nothing loads from `{written}`, because `{key}` takes no absolute path, glob or backslash."
    fix = "List each folder by its path from the workspace, with `/`."
    a.flag(Code.IGNORED_SETTING, file, f"pattern:{written}", message, fix, line=_line(a, file, written))


def outside(a: Assembly, file: str, written: str, target: str | None) -> bool:
    """Flags a path that leads out of the repository. `target` is None for one in the home folder."""
    if not (a.is_ours(file) and leads_out(a, target or "~")):
        return False
    flag_outside(a, file, written, f"`{written}`", _line(a, file, written))
    return True


def named_file(a: Assembly, file: str, written: str, target: str) -> None:
    if not outside(a, file, written, target) and not a.disk.kind(target):
        message = f"The instructions in `{written}` are not sent, because there is no {a.show(target)}."
        fix = "Correct the path, which counts from the workspace."
        a.flag(Code.BROKEN_IMPORT, file, f"import:{written}", message, fix, line=_line(a, file, written))


def _line(a: Assembly, file: str, text: str) -> int | None:
    return line_of_key(a.peek(file), text)
