"""Reports problems in the settings that say where to look."""

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.formats.settings import line_of_key
from whatloads.model import Code


def report_not_a_map(builder: ContextBuilder, settings_file: str, key: str) -> None:
    builder.report(
        Code.IGNORED_SETTING,
        settings_file,
        f"type:{key}",
        f"`{key}` adds no folder",
        'Write it as `{"folder": true}`.',
        cause="it is not a map",
        line=_line_of(builder, settings_file, key),
    )


def report_refused_location(builder: ContextBuilder, settings_file: str, key: str, written: str) -> None:
    builder.report(
        Code.IGNORED_SETTING,
        settings_file,
        f"pattern:{written}",
        f"Nothing loads from `{written}`",
        "List each folder by its path from the workspace, with `/`.",
        cause=f"`{key}` takes no absolute path, glob or backslash",
        line=_line_of(builder, settings_file, written),
    )


def check_location(builder: ContextBuilder, settings_file: str, written: str) -> None:
    if written.startswith("~/") or leads_out(builder, paths.join(builder.working_dir, written)):
        _report_outside(builder, settings_file, written)


def check_named_file(builder: ContextBuilder, settings_file: str, written: str, target: str) -> None:
    if builder.is_in_repository(settings_file) and leads_out(builder, target):
        _report_outside(builder, settings_file, written)
    elif not builder.disk.kind(target):
        builder.report(
            Code.BROKEN_IMPORT,
            settings_file,
            f"import:{written}",
            f"The instructions in `{written}` are not sent",
            "Correct the path, which counts from the workspace.",
            cause=f"there is no {builder.show(target)}",
            line=_line_of(builder, settings_file, written),
        )


def _report_outside(builder: ContextBuilder, settings_file: str, written: str) -> None:
    report_outside(builder, settings_file, written, f"`{written}`", _line_of(builder, settings_file, written))


def _line_of(builder: ContextBuilder, settings_file: str, text: str) -> int | None:
    return line_of_key(builder.peek(settings_file), text)
