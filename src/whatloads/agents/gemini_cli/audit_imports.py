"""What the author meant by an `@word` that imports nothing."""

import re

from whatloads import paths
from whatloads.agents.gemini_cli.import_syntax import Import, near_misses
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_document
from whatloads.engine.problems.imports import leads_out, path_from
from whatloads.model import Code
from whatloads.wording import series

_URL = re.compile("(?:file|https?)://")
_SYSTEM_PATH = re.compile("/(?:etc|home|Users|root|opt|usr|var|tmp)/")


def without_punctuation(written: str) -> str:
    return written.partition("#")[0].rstrip(".,;:!?)]\"'*")


def failed(builder: ContextBuilder, path: str, words: list[Import], bound: str, *, flat: bool) -> None:
    """One file's imports that fail. Those that are no paths are only rewritten."""
    prose = [word for word in words if not _report_path(builder, path, word, bound)]
    if prose and not flat:
        shown = series(dict.fromkeys(f"`@{without_punctuation(word.written)}`" for word in prose), most=3)
        message = f"The model gets an error comment in place of {shown}, because any such word is taken for an import."
        builder.report(
            Code.GARBLED_TEXT, path, "at-word", message, "Put the word in backticks.", line=prose[0].line, hint=True
        )


def not_taken(builder: ContextBuilder, path: str, text: str) -> None:
    for word in near_misses(text):
        bare = without_punctuation(word.written)
        if bare.startswith("~/") and is_document(bare):
            _flag(
                builder, path, word, "a path cannot begin with ~", "Copy the file beside this one, and import the copy."
            )
        elif builder.disk.is_file(paths.join(paths.parent(path), bare)):
            _flag(builder, path, word, "a path must begin with a letter, a dot or a slash", f"Write `@./{bare}`.")


def _report_path(builder: ContextBuilder, path: str, word: Import, bound: str) -> bool:
    """False for a word that is hardly meant as a path."""
    bare = without_punctuation(word.written)
    if _URL.match(bare):
        _flag(builder, path, word, "a URL is not fetched", "Import a copy of the text, or remove the @.")
        return True
    folder = paths.parent(path)
    target, from_root = paths.join(folder, bare), paths.join(builder.naming.root, bare.lstrip("/"))
    if not _is_path(builder, bare, folder) and not builder.disk.is_file(from_root):
        return False
    if bare.startswith("/") and builder.disk.is_file(from_root):
        _flag(builder, path, word, "a leading / is the top of the file system", _write(from_root, folder))
    elif builder.is_in_repository(path) and leads_out(builder, bare, folder):
        message = f"`@{word.written}` leads out of the repository, so the import is refused and the model gets nothing."
        fix = "Copy the text into the repository, and import the copy."
        builder.report(Code.OUTSIDE_IMPORT, path, f"import:{word.written}", message, fix, line=word.line)
    elif not paths.is_within(builder.disk.real(target), bound):
        why = f"imports may not leave {builder.show(bound)}, even through a link"
        _flag(builder, path, word, why, f"Copy the file into {builder.show(bound)}, and import the copy.")
    elif builder.disk.is_folder(target):
        _flag(
            builder,
            path,
            word,
            f"{builder.show(target)} is a folder",
            "Import each file by its name, or use backticks.",
        )
    elif builder.disk.is_file(target) and bare != word.written:
        why = f'"{word.written[len(bare) :]}" counts as part of the path'
        _flag(builder, path, word, why, f"End the path with a space or the line's end: `@{bare}`.")
    elif builder.disk.is_file(target):
        _flag(builder, path, word, f"{builder.show(target)} cannot be read", "Make the file readable.")
    else:
        fix = (
            _write(from_root, folder)
            if builder.disk.is_file(from_root)
            else "Correct the path, or put it in backticks."
        )
        _flag(builder, path, word, f"there is no {builder.show(target)}", fix)
    return True


def _is_path(builder: ContextBuilder, bare: str, folder: str) -> bool:
    if bare.startswith(("./", "../")) or _SYSTEM_PATH.match(bare) or builder.disk.is_file(paths.join(folder, bare)):
        return True
    first, slash, _ = bare.partition("/")
    in_a_folder = bool(first and slash and paths.extension(bare)) and builder.disk.is_folder(paths.join(folder, first))
    return in_a_folder or is_document(bare)


def _write(target: str, folder: str) -> str:
    written = path_from(folder, target)
    written = written if written.startswith("../") else f"./{written}"
    return f"Write `@{written}`, as a path counts from this file's folder."


def _flag(builder: ContextBuilder, path: str, word: Import, why: str, fix: str) -> None:
    message = f"`@{word.written}` imports nothing, because {why}."
    builder.report(Code.BROKEN_IMPORT, path, f"import:{word.written}", message, fix, line=word.line)
