"""Flaws in the settings that say where to look."""

from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.formats.settings import line_of_key
from whatloads.model import Code


def not_a_map(builder: ContextBuilder, file: str, key: str) -> None:
    message = f"`{key}` adds no folder, because it is not a map."
    fix = 'Write it as `{"folder": true}`.'
    builder.report(Code.IGNORED_SETTING, file, f"type:{key}", message, fix, line=_line(builder, file, key))


def refused_location(builder: ContextBuilder, file: str, key: str, written: str) -> None:
    message = f"Nothing loads from `{written}`, because `{key}` takes no absolute path, glob or backslash."
    fix = "List each folder by its path from the workspace, with `/`."
    builder.report(Code.IGNORED_SETTING, file, f"pattern:{written}", message, fix, line=_line(builder, file, written))


def outside(builder: ContextBuilder, file: str, written: str, target: str | None) -> bool:
    """Flags a path that leads out of the repository. `target` is None for one in the home folder."""
    if not (builder.is_in_repository(file) and leads_out(builder, target or "~")):
        return False
    report_outside(builder, file, written, f"`{written}`", _line(builder, file, written))
    return True


def named_file(builder: ContextBuilder, file: str, written: str, target: str) -> None:
    if not outside(builder, file, written, target) and not builder.disk.kind(target):
        message = f"The instructions in `{written}` are not sent, because there is no {builder.show(target)}."
        fix = "Correct the path, which counts from the workspace."
        builder.report(Code.BROKEN_IMPORT, file, f"import:{written}", message, fix, line=_line(builder, file, written))


def _line(builder: ContextBuilder, file: str, text: str) -> int | None:
    return line_of_key(builder.peek(file), text)
