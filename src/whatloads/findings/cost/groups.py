"""A repository's files in groups that an agent cannot tell apart. A set of files is an integer, as in the index."""

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from operator import methodcaller
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import places
from whatloads.disk.disk import Disk
from whatloads.disk.tree import Tree
from whatloads.formats.text import is_binary
from whatloads.globs.coverage import summed
from whatloads.globs.index import FileIndex
from whatloads.globs.search.view import union
from whatloads.model import Context

_SAMPLED = 24
_TRIED = 3
_SMALL_BYTES = 8 * 1024
_PLAIN_BYTES = 64 * 1024
_TAKEN_FOR_BINARY = ("bin", "dat", "gif", "jpg", "obj", "pdf", "png")


class Weight(NamedTuple):
    files: int
    tokens: int
    """The most that it adds for any one of them."""


def steering_folders(tree: Tree, disk: Disk, context: Context) -> set[str]:
    """The folders that hold a file of the agent's, counted from the root, which is `""` and always among them."""
    found = {""}
    for path in tree.notable:
        candidate = places.classify(tree.root, path)
        if candidate and context.agent in candidate.place.readers:
            found.add(paths.relative(candidate.base, tree.root))
    # Settings files, and names that the settings choose, are known only by the agent's looking for them.
    sought: dict[str, set[str]] = {}
    for rung in context.rungs:
        if not paths.is_outside(rung.path) and rung.path != "." and (rung.path[0] == "." or "/" not in rung.path):
            sought.setdefault(rung.path.partition("/")[0], set()).add(rung.path)
    names = frozenset(sought)
    dotted = frozenset(name for name in names if name[0] == ".")
    for path, folder in tree.folders.items():
        if names.isdisjoint(folder.files) and dotted.isdisjoint(folder.folders):
            continue
        hits = names.intersection(folder.files) | dotted.intersection(folder.folders)
        if any(disk.kind(paths.join(tree.root, paths.child(path, place))) for name in hits for place in sought[name]):
            found.add(path)
    solutions = [path for path in tree.notable if path.endswith(places.SOLUTION_SUFFIX)]
    if context.agent in places.agents_with_files(tree.root, solutions):
        found.update(path.rpartition("/")[0] for path in solutions)
    return {path for path in found if path in tree.folders and not tree.folders[path].ignored}


def layout(context: Context) -> Hashable:
    """The same for start folders with like instruction files and nothing else, as a monorepo's packages often are."""
    start = f"{context.naming.show(context.situation.start)}/"
    there = [rung.path for rung in context.rungs if rung.present]
    own = (places.classify(context.naming.root, path) for path in there if path.startswith(start))
    if not all(each and each.place.kind == "instructions" for each in own):
        return start
    sent = [(part.path or "", bool(part.cut)) for part in context.parts]
    marked = (*sent, *((path, None) for path in there))
    return tuple((path.startswith(start), path.removeprefix(start), is_cut) for path, is_cut in marked)


def by_nearest(index: FileIndex, folders: Iterable[str], among: int) -> dict[str, int]:
    """Each folder with the files for which it is the nearest of these, outer folders first."""
    regions = {}
    for folder in sorted(folders, reverse=True):
        regions[folder] = files = index.under(folder) & among
        among ^= files
    return {folder: files for folder, files in reversed(regions.items()) if files}


class Sums:
    """Adds up weights for each file. From most start folders the rules weigh the same, so their last sum is kept."""

    def __init__(self) -> None:
        self._last: tuple[Sequence[Weight], list[int]] = (), []

    def of(self, rules: Sequence[Weight], others: Sequence[Weight]) -> list[int]:
        """As `summed` gives them."""
        if rules != self._last[0]:
            # A set's integer is as long as its last file is far down the list, however few it holds.
            reached = union(weight.files for weight in rules)
            first = max((reached & -reached).bit_length() - 1, 0)
            self._last = rules, [digit << first for digit in summed((files >> first, n) for files, n in rules)]
        return summed((*((digit, 1 << place) for place, digit in enumerate(self._last[1])), *others))


def dearest_first(weights: Sequence[Weight], among: int, sums: Sequence[int]) -> Iterator[Weight]:
    """The groups of files that are in just the same sets, each with the sum of those sets' tokens."""
    for files, tokens in _by_sum(sums, among):
        while files:
            first, group = files & -files, files
            for weight in weights:
                if shared := group & weight.files:
                    group = shared if shared & first else group ^ shared
            yield Weight(group, tokens)
            files ^= group


def _by_sum(digits: Sequence[int], files: int, tokens: int = 0) -> Iterator[Weight]:
    if files and digits:
        *lower, top = digits
        yield from _by_sum(lower, files & top, tokens | 1 << len(lower))
        yield from _by_sum(lower, files & ~top, tokens)
    elif files:
        yield Weight(files, tokens)


def stand_ins(index: FileIndex, disk: Disk, group: int, judged: Container[str]) -> list[str]:
    """A few absolute paths that can stand for a group, the likeliest first.

    An agent brings less for a file that it cannot or may not read, that is large, or that is itself an instruction
    file. So the first is a small, plain text file, the next differ from it in folder or type where they can, and
    the last is the smallest.
    """
    members = index.paths(group)
    if len(members) > _SAMPLED:
        shallow = min(members, key=methodcaller("count", "/"))
        members = [shallow, *members[:: len(members) // _SAMPLED], members[-1]]
    oddness = {path: _oddness(disk, index.root, path, judged) for path in members}
    ranked = sorted(oddness, key=oddness.__getitem__)
    chosen = [next((path for path in ranked if not _is_binary(disk, paths.child(index.root, path))), ranked[0])]
    while len(chosen) < min(_TRIED, len(ranked)):
        folders, types = set(map(paths.parent, chosen)), set(map(paths.extension, chosen))
        others = (path for path in ranked if path not in chosen)
        chosen.append(min(others, key=lambda path: (paths.parent(path) in folders) + (paths.extension(path) in types)))
    smallest = min(ranked, key=lambda path: (oddness[path][:3], disk.size(paths.child(index.root, path))))
    return [paths.child(index.root, path) for path in dict.fromkeys((*chosen, smallest))]


def _oddness(disk: Disk, root: str, path: str, judged: Container[str]) -> tuple[int, ...]:
    absolute = paths.child(root, path)
    is_plain = disk.is_file(absolute) and (disk.real(absolute) == absolute or not disk.is_link(absolute))
    size = disk.size(absolute) if is_plain else 0
    is_odd = not is_plain or size > _PLAIN_BYTES or paths.extension(path) in _TAKEN_FOR_BINARY
    return is_odd, path in judged, "/." in f"/{path}", size // _SMALL_BYTES, len(path)


def _is_binary(disk: Disk, path: str) -> bool:
    """Or too large to be worth a look."""
    with suppress(OSError):
        return disk.size(path) > _PLAIN_BYTES or is_binary(disk.content(path).data)
    return True
