"""Files that an agent passes over for their name or their folder."""

from collections.abc import Iterable, Sequence

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import defects
from whatloads.agents.flaws.authors import is_about_its_folder, is_document
from whatloads.agents.flaws.defects import Defect
from whatloads.model import Code
from whatloads.wording import series

_MAIN_FILES = ("agents.md", "claude.md")


def strays(a: Assembly, skipped: Iterable[str], read: Iterable[str]) -> list[str]:
    """Of the skipped files of a rule folder, those that are not about the folder, and that no rule refers to."""
    documents = (path for path in skipped if is_document(path) and not is_about_its_folder(path))
    found = [path for path in documents if paths.name(path).lower() not in _MAIN_FILES]
    texts = b"\n".join(map(a.peek, read)) if found else b""
    return [path for path in found if paths.name(path).encode(errors="replace") not in texts]


def strays_in(a: Assembly, folder: str, endings: tuple[str, ...]) -> list[str]:
    """For a rule folder whose subfolders are not searched."""
    found = set(a.walk(folder))
    read = {path for path in found if paths.parent(path) == folder and path.endswith(endings)}
    return strays(a, sorted(found - read), read)


def flag_misplaced(a: Assembly, path: str, word: str, why: str, fix: str, *, hint: bool = False) -> None:
    defects.flag(a, Code.NEVER_LOADS, path, Defect(None, why, word, fix), "This file does not load", hint=hint)


def flag_wrong_ending(a: Assembly, path: str, endings: Sequence[str], fix: str = "", *, hint: bool = False) -> None:
    """Without a `fix`, it advises the first of the endings, in place of as many parts of the name as that has."""
    why = f"only names that end in {series((f'`{ending}`' for ending in endings), 'or')} count in this folder"
    stem = paths.name(path).rsplit(".", endings[0].count("."))[0]
    flag_misplaced(a, path, "name", why, fix or f"Rename it to {stem}{endings[0]}.", hint=hint)


def flag_wrong_case(a: Assembly, path: str, right: str, *, hint: bool = False) -> None:
    message = f"This file does not load where letter case counts, because its name is not `{right}`."
    a.flag(Code.NEVER_LOADS, path, "name", message, f"Rename it to `{right}`.", hint=hint)


def flag_in_subfolder(a: Assembly, path: str, folder: str, *, hint: bool = False) -> None:
    shown = a.show(folder)
    why = f"the subfolders of {shown} are {'taken not to be' if hint else 'not'} searched"
    flag_misplaced(a, path, "folder", why, f"Move it up into {shown}.", hint=hint)


def flag_in_dot_folder(a: Assembly, path: str) -> None:
    """Beside a proper file, it may be meant for work on the dot folder itself."""
    folder = paths.parent(path)
    if a.disk.is_file(path) and not a.verdict(path):
        proper = paths.child(paths.parent(folder), paths.name(path))
        why = f"a project's {paths.name(folder)} folder is not searched for it at the start"
        flag_misplaced(a, path, "folder", why, f"Move its text to {a.show(proper)}.", hint=a.disk.is_file(proper))


def flag_misnamed_instructions(a: Assembly, path: str, folder: str) -> None:
    """For a skipped file in .github/instructions."""
    ending = ".instructions.md"
    if strays(a, [path], (other for other in a.walk(folder) if other.endswith(ending))):
        flag_wrong_ending(a, path, [ending])
