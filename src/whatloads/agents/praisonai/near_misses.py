"""Gives its cause to a file that an import or a rule folder just misses."""

import re

from whatloads import paths
from whatloads.agents.praisonai import RULE_SUFFIXES
from whatloads.agents.praisonai.files import resolve, resolve_from_working_dir
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors
from whatloads.engine.problems.misplaced import strays_in
from whatloads.engine.recorder import Recorder
from whatloads.model import Code, Status
from whatloads.wording import series

_MEANT_PATH = re.compile(r"[^\n@`]{1,200}?\.(?:mdc|md|txt)\b")


def explain_strays(recorder: Recorder, folder: str) -> None:
    """Explain the files in one of the agent's own rule folders that have the wrong suffix or lie too deep."""
    for path in strays_in(recorder, folder, RULE_SUFFIXES):
        if paths.parent(path) == folder:
            reason = (
                f"only {series(RULE_SUFFIXES, 'or')} files are read in {recorder.show(folder)}, in that letter case."
            )
        else:
            reason = f"the subfolders of {recorder.show(folder)} are not searched."
        recorder.set_status(path, Status.IGNORED, reason)


def explain_mention(builder: ContextBuilder, importer: str, taken: str, following: str, line: int) -> None:
    """Explain the file that an `@` was meant to import, if the agent takes another path and finds nothing there.

    `taken` is the agent's path, and `following` is the text from the start of that path on.
    """
    meant = match[0] if (match := _MEANT_PATH.match(following)) else taken
    beside_importer = resolve(builder, paths.parent(importer), meant)
    as_meant = beside_importer if meant.startswith("./") else resolve_from_working_dir(builder, meant)
    if as_meant and builder.disk.is_file(as_meant):
        target = as_meant
    elif builder.disk.is_file(beside_importer):
        target = beside_importer
    else:
        return

    if len(taken) < len(meant):
        stop = meant[len(taken)]
        cause = f"the path ends at {_name_of(stop)}"
        builder.check_later(_report_cut_path, builder, importer, target, taken, cause, line)
    elif taken != meant:
        cause = f'"{taken[len(meant) :]}" is treated as part of the path'
    else:
        cause = "a path is relative to the working directory unless it begins with ./"
    reason = f"the import on line {line} of {builder.show(importer)} misses it, because {cause}."
    builder.set_status(target, Status.IGNORED, reason, cause=importer)


def _name_of(character: str) -> str:
    if character == " ":
        return "the space"
    return f'the "{character}"' if character.isascii() else f"the character U+{ord(character):04X}"


def _report_cut_path(builder: ContextBuilder, importer: str, target: str, taken: str, cause: str, line: int) -> None:
    file_status = builder.status_of(target)
    if file_status is None or not file_status.status.reaches_the_model:
        effect = f"The import of {builder.show(target)} loads nothing"
        fix = "Rename the file, so that its path has only letters, digits and `_ . / -`."
        authors.report(builder, Code.BROKEN_IMPORT, importer, f"import:{taken}", effect, fix, line, cause=cause)
