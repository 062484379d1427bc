"""Works out what the author meant by an `@word` that imports nothing, and reports it."""

import re

from whatloads import paths
from whatloads.agents.gemini_cli.import_syntax import URL, Import, near_misses
from whatloads.engine import missed_imports
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.missed_imports import MissedImport
from whatloads.engine.problems.authors import is_document
from whatloads.engine.problems.imports import leads_out, path_from
from whatloads.engine.recorder import Recorder
from whatloads.model import Code
from whatloads.wording import series

_SYSTEM_PATH = re.compile("/(?:etc|home|Users|root|opt|usr|var|tmp)/")


def explain_near_misses(builder: ContextBuilder, path: str, text: str) -> None:
    """Point out the paths that Gemini CLI does not take for imports, and give the files that stay out a status."""
    for word in near_misses(text):
        if word.intended_path.startswith("~/") and is_document(word.intended_path):
            fix = "Copy the file beside this one, and import the copy."
            _report(builder, path, word, "a path cannot begin with ~", fix)
        elif missed := _near_miss(builder, paths.parent(path), text, word):
            missed_imports.explain(builder, path, word.line, missed)


def _near_miss(recorder: Recorder, folder: str, text: str, word: Import) -> MissedImport | None:
    preceding = text[word.start - 1] if word.start else " "
    missed = missed_imports.find(recorder, folder, text, word.start + 1)
    written = missed.written if missed else word.intended_path
    target = missed.target if missed else paths.join(folder, written)
    if not recorder.disk.is_file(target):
        return None
    if missed and (" " in path_from(folder, target) or written.startswith(("'", '"'))):
        return missed
    if preceding not in " \t\r\n":
        cause = f'the @ follows "{preceding}" rather than white space'
        return MissedImport(written, target, cause, "Put white space before the @ and after the path.")
    cause = "a path must begin with an ASCII letter, a dot or a slash"
    return MissedImport(written, target, cause, f"Write `@./{written}`.")


def check_failures(builder: ContextBuilder, path: str, failed: list[Import], boundary: str, is_flat: bool) -> None:
    """Report one file's failed imports. A word that is no path is harmless in the flat format, which keeps it."""
    prose = []
    for word in failed:
        if URL.match(word.intended_path):
            _report(builder, path, word, "a URL is not fetched", "Import a copy of the text, or remove the @.")
        elif _is_meant_as_path(builder, word.intended_path, paths.parent(path)):
            _report_bad_path(builder, path, word, boundary)
        else:
            prose.append(word)
    if prose and not is_flat:
        shown = series(dict.fromkeys(f"`@{word.intended_path}`" for word in prose), most=3)
        effect, cause = f"The model gets an error comment in place of {shown}", "any such word is treated as an import"
        fix = "Put the word in backticks."
        builder.report(Code.GARBLED_TEXT, path, "at-word", effect, fix, cause=cause, line=prose[0].line, hint=True)


def _is_meant_as_path(recorder: Recorder, written: str, folder: str) -> bool:
    disk = recorder.disk
    if written.startswith(("./", "../")) or _SYSTEM_PATH.match(written) or is_document(written):
        return True
    if disk.is_file(paths.join(folder, written)) or disk.is_file(_from_root(recorder, written)):
        return True
    first_name, slash, _ = written.partition("/")
    looks_like_a_file_in_a_folder = bool(first_name and slash and paths.extension(written))
    return looks_like_a_file_in_a_folder and disk.is_folder(paths.join(folder, first_name))


def _report_bad_path(builder: ContextBuilder, path: str, word: Import, boundary: str) -> None:
    disk, folder, intended = builder.disk, paths.parent(path), word.intended_path
    target, from_root = paths.join(folder, intended), _from_root(builder, intended)
    shown = builder.show(target)
    if intended.startswith("/") and disk.is_file(from_root):
        cause = "a leading / means the root of the file system"
        _report(builder, path, word, cause, _relative_path_fix(folder, from_root), related=from_root)
    elif builder.is_in_repository(path) and leads_out(builder, intended, folder):
        effect = f"`@{word.written}` points outside the repository, so the import is refused and the model gets nothing"
        fix = "Copy the text into the repository, and import the copy."
        builder.report(Code.OUTSIDE_IMPORT, path, f"import:{word.written}", effect, fix, line=word.line)
    elif not paths.is_within(disk.real(target), boundary):
        cause = f"imports may not leave {builder.show(boundary)}, even through a link"
        _report(builder, path, word, cause, f"Copy the file into {builder.show(boundary)}, and import the copy.")
    elif disk.is_folder(target):
        _report(builder, path, word, f"{shown} is a folder", "Import each file by its name, or use backticks.")
    elif disk.is_file(target) and word.punctuation:
        cause = f'"{word.punctuation}" is treated as part of the path'
        fix = f"End the path with a space or the line's end: `@{intended}`."
        _report(builder, path, word, cause, fix, related=target)
    elif disk.is_file(target):
        _report(builder, path, word, f"{shown} cannot be read", "Make the file readable.", related=target)
    elif disk.is_file(from_root):
        _report(builder, path, word, f"there is no {shown}", _relative_path_fix(folder, from_root), related=from_root)
    else:
        fix = "Correct the path, or put it in backticks."
        _report(builder, path, word, f"there is no {shown}", fix, related=target if disk.kind(target) else None)


def _from_root(recorder: Recorder, written: str) -> str:
    """Return the file that was meant if the author counted from the repository's root."""
    return paths.join(recorder.naming.root, written.lstrip("/"))


def _relative_path_fix(folder: str, target: str) -> str:
    written = path_from(folder, target)
    if not written.startswith("../"):
        written = f"./{written}"
    return f"Write `@{written}`, because a path is relative to this file's folder."


def _report(recorder: Recorder, path: str, word: Import, cause: str, fix: str, *, related: str | None = None) -> None:
    key, effect = f"import:{word.written}", f"`@{word.written}` imports nothing"
    recorder.report(Code.BROKEN_IMPORT, path, key, effect, fix, cause=cause, line=word.line, related=related)
