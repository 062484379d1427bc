"""The few obvious patterns that cover some files."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.globs import habits
from whatloads.globs.index import FileIndex
from whatloads.globs.offer import Offer

_MOST_OFFERS = 6
_MOST_FOLDERS = 4
# Where a word starts within a name: `.test.ts`, `_test.go`, `Controller.cs`.
_WORD_START = re.compile(r"[._-]|(?<=[a-z0-9])[A-Z]")


def suggest(index: FileIndex, dialect: Dialect, base: str, attached: Iterable[str]) -> list[Offer]:
    """Narrowest first; each fits every attached file. These count from the index's root, and need not exist."""
    whole = sorted({paths.join(index.root, path) for path in attached})
    files = [habits.subject(dialect, index.root, base, path) for path in whole]
    if not files or not all(map(paths.name, files)):
        return []
    by_matches: dict[int, Offer] = {}
    for why, written in _candidates(dialect, files):
        patterns = tuple(dict.fromkeys(written))
        if all(habits.fits(dialect, patterns, base, path) for path in whole):
            selected = habits.select(index, dialect, patterns, base)
            if selected is not None:
                by_matches.setdefault(selected, Offer(why, patterns, selected.bit_count()))
    return sorted(by_matches.values(), key=lambda offer: offer.count)[:_MOST_OFFERS]


def _candidates(dialect: Dialect, files: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Of those that match the same files, the first is offered."""
    kinds = {file: _kind(dialect, paths.name(file)) for file in files}
    ending = _shared_ending(dialect, [paths.name(file) for file in files])

    def anywhere(names: Iterable[str]) -> list[str]:
        return [pattern for name in names for pattern in _below(dialect, "", name)]

    def within(folders: dict[str, str], names: dict[str, str]) -> list[str]:
        # A file at the top has no folder but the whole repository, so it stands for itself.
        return [
            pattern
            for file, folder in folders.items()
            for pattern in (_below(dialect, folder, names[file]) if folder else (habits.literal(dialect, file),))
        ]

    groupings = [folders for folders in _groupings(files) if any(folders.values())]
    for folders in groupings:
        yield "by folder", within(folders, dict.fromkeys(files, "**"))
    by_extension = any(kind.startswith("*.") for kind in kinds.values())
    yield "by extension" if by_extension else "by name", anywhere(kinds.values())
    for folders in groupings:
        yield "by folder and extension" if by_extension else "by folder and name", within(folders, kinds)
    if ending:
        what = "name ending" if ending.startswith("*") else "name"
        yield f"by {what}", anywhere([ending])
        for folders in groupings[:1]:
            yield f"by folder and {what}", within(folders, dict.fromkeys(files, ending))


def _below(dialect: Dialect, folder: str, name: str) -> Patterns:
    start = paths.child(habits.literal(dialect, folder), "")
    if name == "**":
        return (start + name,)
    deep = f"{start}**/{name}"
    return (start + name, deep) if habits.globstar_needs_folder(dialect) else (deep,)


def _groupings(files: list[str]) -> Iterator[dict[str, str]]:
    """Each file's folder: the one shared within each top folder, then, if they are few, the files' own."""
    own = {file: file.rpartition("/")[0] for file in files}
    by_top: dict[str, list[str]] = {}
    for folder in own.values():
        by_top.setdefault(_top(folder), []).append(folder)
    shared = {top: posixpath.commonpath(folders) for top, folders in by_top.items()}
    widest = {file: shared[_top(folder)] for file, folder in own.items()}
    yield widest
    folders = set(own.values())
    outermost = {
        file: min((other for other in folders if other and paths.is_within(folder, other)), key=len, default="")
        for file, folder in own.items()
    }
    if outermost != widest and len(set(outermost.values())) <= _MOST_FOLDERS:
        yield outermost


def _top(folder: str) -> str:
    """An absolute folder keeps its `/`, which sets it apart from a relative one."""
    return folder[:1] + folder[1:].partition("/")[0]


def _kind(dialect: Dialect, name: str) -> str:
    """The pattern for a name's extension, in its own letter case; for the name itself if it has none."""
    extension = posixpath.splitext(name)[1]
    return "*" + habits.literal(dialect, extension) if extension[1:] else habits.literal(dialect, name)


def _shared_ending(dialect: Dialect, names: Sequence[str]) -> str | None:
    """The pattern for whole words that end every name, if they are more than the extension."""
    if len(names) > 1 and len(set(names)) == 1:
        return habits.literal(dialect, names[0])
    name = names[0]
    stem = posixpath.splitext(name)[0]
    starts = [word.start() for word in _WORD_START.finditer(stem, 1)]
    starts = [at for at in starts if all(each.endswith(name[at:]) for each in names)]
    if len(names) == 1:
        # With nothing to compare, only a second extension or a test's mark is sure to be a convention.
        starts = [at for at in starts[-1:] if re.fullmatch(r"\.[A-Za-z]+|[_-]?(?i:tests?|spec)", stem[at:])]
    return "*" + habits.literal(dialect, name[starts[0] :]) if starts else None
