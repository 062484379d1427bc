"""Files that an agent passes over for their name or their folder."""

from collections.abc import Iterable, Sequence

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.authors import is_about_its_folder, is_document
from whatloads.engine.problems.defects import Defect
from whatloads.model import Code
from whatloads.wording import series

_MAIN_FILES = ("agents.md", "claude.md")


def strays(builder: ContextBuilder, skipped: Iterable[str], read: Iterable[str]) -> list[str]:
    """Of the skipped files of a rule folder, those that are not about the folder, and that no rule refers to."""
    documents = (path for path in skipped if is_document(path) and not is_about_its_folder(path))
    found = [path for path in documents if paths.name(path).lower() not in _MAIN_FILES]
    texts = b"\n".join(map(builder.peek, read)) if found else b""
    return [path for path in found if paths.name(path).encode(errors="replace") not in texts]


def strays_in(builder: ContextBuilder, folder: str, endings: tuple[str, ...]) -> list[str]:
    """For a rule folder whose subfolders are not searched."""
    found = set(builder.walk(folder))
    read = {path for path in found if paths.parent(path) == folder and path.endswith(endings)}
    return strays(builder, sorted(found - read), read)


def report_misplaced(builder: ContextBuilder, path: str, word: str, why: str, fix: str, *, hint: bool = False) -> None:
    defects.report(builder, Code.NEVER_LOADS, path, Defect(None, why, word, fix), "This file does not load", hint=hint)


def report_wrong_ending(
    builder: ContextBuilder, path: str, endings: Sequence[str], fix: str = "", *, hint: bool = False
) -> None:
    """Without a `fix`, it advises the first of the endings, in place of as many parts of the name as that has."""
    why = f"only names that end in {series((f'`{ending}`' for ending in endings), 'or')} count in this folder"
    stem = paths.name(path).rsplit(".", endings[0].count("."))[0]
    report_misplaced(builder, path, "name", why, fix or f"Rename it to {stem}{endings[0]}.", hint=hint)


def report_wrong_case(builder: ContextBuilder, path: str, right: str, *, hint: bool = False) -> None:
    message = f"This file does not load where letter case counts, because its name is not `{right}`."
    builder.report(Code.NEVER_LOADS, path, "name", message, f"Rename it to `{right}`.", hint=hint)


def report_in_subfolder(builder: ContextBuilder, path: str, folder: str, *, hint: bool = False) -> None:
    shown = builder.show(folder)
    why = f"the subfolders of {shown} are {'taken not to be' if hint else 'not'} searched"
    report_misplaced(builder, path, "folder", why, f"Move it up into {shown}.", hint=hint)


def report_in_dot_folder(builder: ContextBuilder, path: str) -> None:
    """Beside a proper file, it may be meant for work on the dot folder itself."""
    folder = paths.parent(path)
    if builder.disk.is_file(path) and not builder.status_of(path):
        proper = paths.child(paths.parent(folder), paths.name(path))
        why = f"a project's {paths.name(folder)} folder is not searched for it at the start"
        report_misplaced(
            builder, path, "folder", why, f"Move its text to {builder.show(proper)}.", hint=builder.disk.is_file(proper)
        )


def report_misnamed_instructions(builder: ContextBuilder, path: str, folder: str) -> None:
    """For a skipped file in .github/instructions."""
    ending = ".instructions.md"
    if strays(builder, [path], (other for other in builder.walk(folder) if other.endswith(ending))):
        report_wrong_ending(builder, path, [ending])
