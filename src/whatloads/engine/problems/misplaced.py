"""Reports files that an agent skips because of their name or their folder."""

from collections.abc import Iterable, Sequence

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.near_misses import Mistake
from whatloads.engine.problems import correctable, parse_errors
from whatloads.engine.problems.authors import is_about_its_folder, is_document
from whatloads.engine.recorder import Recorder
from whatloads.formats.corrections import RenameFile
from whatloads.formats.front_matter import ParseError
from whatloads.model import Code
from whatloads.wording import series

_MAIN_FILES = ("agents.md", "claude.md")
_NAMED_BY_ITS_FOLDER = "RULE.md"
"""Such a rule must move out of its folder, so a new ending is not enough."""
_DOES_NOT_LOAD = "This file does not load"


def strays(recorder: Recorder, skipped: Iterable[str], read: Iterable[str]) -> list[str]:
    """Return the skipped files of a rule folder that were probably meant as rules.

    A README was not, and neither was a file that one of the `read` rules refers to.
    """
    documents = [
        path
        for path in skipped
        if is_document(path) and not is_about_its_folder(path) and paths.name(path).lower() not in _MAIN_FILES
    ]
    if not documents:
        return []
    rules_text = b"\n".join(map(recorder.peek, read))
    return [path for path in documents if paths.name(path).encode(errors="replace") not in rules_text]


def strays_in(recorder: Recorder, folder: str, endings: tuple[str, ...]) -> list[str]:
    """Like `strays`, for a rule folder whose subfolders the agent does not search."""
    files = set(recorder.walk(folder))
    read = {path for path in files if paths.parent(path) == folder and path.endswith(endings)}
    return strays(recorder, sorted(files - read), read)


def report_misplaced(recorder: Recorder, path: str, key: str, cause: str, fix: str, *, hint: bool = False) -> None:
    error = ParseError(None, cause, key, fix)
    parse_errors.report(recorder, Code.NEVER_LOADS, path, error, _DOES_NOT_LOAD, hint=hint)


def report_wrong_ending(
    recorder: Recorder, path: str, endings: Sequence[str], fix: str = "", *, hint: bool = False
) -> None:
    """Report a file whose name has none of the endings. The default fix renames it to the first of them."""
    cause = f"only names that end in {series((f'`{ending}`' for ending in endings), 'or')} are read in this folder"
    name = paths.name(path)
    right_name = _with_ending(name, endings[0])
    if mistake := _misspelling(recorder, path):
        if paths.name(mistake.meant) != right_name:
            fix = ""  # It only replaces the last ending, which would make `a.md.md` of `a.md.txt`.
        cause, right_name = mistake.cause, paths.name(mistake.meant)
    fix = fix or _fix_if_taken(recorder, path, right_name) or f"Rename it to {right_name}."
    correction = None
    if name != _NAMED_BY_ITS_FOLDER:
        correction = correctable.rename(recorder.peek(path), name, right_name, may_be_notes=hint)
    recorder.report(Code.NEVER_LOADS, path, "name", _DOES_NOT_LOAD, fix, cause=cause, hint=hint, correction=correction)


def _misspelling(recorder: Recorder, path: str) -> Mistake | None:
    """Return the mistake in a file's own name that its status gives, so that a finding gives the same."""
    if not recorder.is_in_repository(path):
        return None
    shown = recorder.show(path)
    mistake = recorder.sources.mistake_in(recorder.agent.id, shown)
    return mistake if mistake and paths.parent(f"/{mistake.meant}") == paths.parent(f"/{shown}") else None


def _fix_if_taken(recorder: Recorder, path: str, right_name: str) -> str | None:
    """Return the fix for a file that cannot be renamed, because another file has the right name."""
    if right_name in recorder.disk.names(paths.parent(path)):
        return f"Move its text into {right_name}, and delete it."
    return None


def _with_ending(name: str, ending: str) -> str:
    """Replace a name's extension. An attempt at the first half of an ending such as `.agent.md` is replaced too."""
    import difflib

    stem = name.rsplit(".", 1)[0]
    before, _, last_word = stem.rpartition(".")
    if before and difflib.get_close_matches(last_word.lower(), ending.split(".")[1:]):
        stem = before
    return stem + ending


def report_wrong_case(recorder: Recorder, path: str, right: str, *, hint: bool = False) -> None:
    effect, cause = "This file does not load on a case-sensitive file system", f"its name is not `{right}`"
    if mistake := _misspelling(recorder, path):
        cause = mistake.cause
    fix = _fix_if_taken(recorder, path, right) or f"Rename it to `{right}`."
    correction = None if hint else RenameFile(right)
    recorder.report(Code.NEVER_LOADS, path, "name", effect, fix, cause=cause, hint=hint, correction=correction)


def report_in_subfolder(recorder: Recorder, path: str, folder: str, *, hint: bool = False) -> None:
    shown = recorder.show(folder)
    cause = f"the subfolders of {shown} are {'probably not' if hint else 'not'} searched"
    report_misplaced(recorder, path, "folder", cause, f"Move it up into {shown}.", hint=hint)


def report_in_dot_folder(builder: ContextBuilder, path: str) -> None:
    """Report an instruction file that lies in a dot folder rather than beside it."""
    if not builder.disk.is_file(path) or builder.status_of(path):
        return
    folder = paths.parent(path)
    right_path = paths.child(paths.parent(folder), paths.name(path))
    cause = f"a project's {paths.name(folder)} folder is not searched for it at startup"
    # If the right file exists too, this one may be meant for work on the dot folder itself.
    may_be_intended = builder.disk.is_file(right_path)
    fix = f"Move its text to {builder.show(right_path)}."
    report_misplaced(builder, path, "folder", cause, fix, hint=may_be_intended)


def report_misnamed_instructions(recorder: Recorder, path: str, folder: str) -> None:
    """Report a skipped file in .github/instructions."""
    ending = ".instructions.md"
    if strays(recorder, [path], (other for other in recorder.walk(folder) if other.endswith(ending))):
        report_wrong_ending(recorder, path, [ending])
