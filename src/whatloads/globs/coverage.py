"""What a repository's rules cover: from a rule to its files, from a file to its rules, and what is left out."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

from whatloads.agents.scoping import Reach
from whatloads.disk.tree import Tree
from whatloads.formats.globs.engine import GlobError, check_count
from whatloads.globs.index import FileIndex, Interrupted
from whatloads.globs.rules import Rule
from whatloads.globs.unseen import ignored_place
from whatloads.wording import series

MOST_DEAREST = 20
MOST_TRIED_APART = 200
"""With a negation each pattern is judged by matching all the others, which is quadratic."""


class Flag(StrEnum):
    DEAD = "dead"
    EVERYTHING = "everything"
    REDUNDANT = "redundant"
    IGNORED = "git-ignored"
    GIVEN_UP = "given-up"


class Covered(NamedTuple):
    rule: Rule
    selected: int
    """The files with which it applies, as a set of the index."""
    counts: tuple[int, ...]
    """How many files each pattern matches alone."""
    flag: Flag | None
    note: str
    """A sentence, or nothing."""
    spare: tuple[int, ...] = ()
    """The places of the patterns that could all go without changing what it matches."""


class Coverage:
    """Paths count from the repository's root. A rule that loads anyway neither reaches a file nor adds to its cost."""

    def __init__(self, index: FileIndex, rules: list[Covered]) -> None:
        self.index = index
        self.rules = rules
        scoped = [covered for covered in rules if not covered.rule.loads_anyway]
        self.reached = reduce(or_, (covered.selected for covered in scoped), 0)
        self._digits = summed((covered.selected, covered.rule.tokens) for covered in scoped)
        # The tree asks for the cost of every visible file, and one bit of a long integer is slow to get at.
        self._packed = [digit.to_bytes(len(index.files) // 8 + 1, "little") for digit in self._digits]
        self.dearest = list(islice(self._by_cost(self.reached, len(self._digits), 0), MOST_DEAREST))
        """Files with their costs."""
        self.unreached_folders = _biggest_first(_unreached_folders(index, self.reached))
        """The topmost folders in which no file is reached, with their numbers of files."""
        types = index.by_extension().items()
        self.unreached_types = _biggest_first({name: of.bit_count() for name, of in types if not of & self.reached})
        """The same for extensions, less their dot; `""` stands for none."""

    def rules_for(self, path: str) -> list[Covered]:
        """All that apply with this file, those that load anyway included."""
        file = self.index.of([path])
        return [covered for covered in self.rules if covered.selected & file]

    def cost(self, path: str) -> int:
        """The tokens that touching this file pulls in."""
        number = bisect_left(self.index.files, path)
        if self.index.files[number : number + 1] != [path]:
            return 0
        return sum((digit[number >> 3] >> (number & 7) & 1) << place for place, digit in enumerate(self._packed))

    def _by_cost(self, files: int, places: int, cost: int) -> Iterator[tuple[str, int]]:
        """Dearest first, for files whose costs agree on all but the lowest `places` binary digits."""
        if files and places:
            place = places - 1
            yield from self._by_cost(files & self._digits[place], place, cost | 1 << place)
            yield from self._by_cost(files & ~self._digits[place], place, cost)
        elif files and cost:
            yield from ((path, cost) for path in self.index.paths(files, MOST_DEAREST))


def cover(
    index: FileIndex, rules: Iterable[Rule], gives_way: Callable[[], bool] = lambda: False, tree: Tree | None = None
) -> Coverage | None:
    """None once `gives_way` turns true."""
    found = []
    try:
        for rule in rules:
            if gives_way():
                return None
            found.append(minding_ignored(measure(index, rule, gives_way), tree))
    except Interrupted:
        return None
    return None if gives_way() else Coverage(index, found)


def measure(index: FileIndex, rule: Rule, gives_way: Callable[[], bool] | None = None) -> Covered:
    """Raises `Interrupted` once `gives_way` turns true."""
    patterns = rule.scope.patterns
    try:
        check_count(patterns)
    except GlobError as error:
        return Covered(rule, 0, (0,) * len(patterns), Flag.GIVEN_UP, f"whatloads gave up on its patterns, as {error}.")
    alone, failure = [], ""
    for pattern in patterns:
        try:
            alone.append(rule.matching(index, (pattern,), gives_way))
        except GlobError as error:
            alone.append(0)
            failure = failure or f"whatloads gave up on {_quoted([pattern])}, as {error}."
    counts = tuple(files.bit_count() for files in alone)
    if rule.scope.reach is not Reach.MATCHING:
        flag = Flag.EVERYTHING if rule.scope.reach is Reach.ALWAYS else Flag.DEAD
        why = rule.scope.why
        # A clause may open with a key, whose letter case matters.
        note = f"{'Always on' if flag is Flag.EVERYTHING else 'Never applied'}: {why}." if why else ""
        return Covered(rule, rule.select(index), counts, flag if rule.is_scoped else None, note)
    if failure:
        return Covered(rule, 0, counts, Flag.GIVEN_UP, failure)
    try:
        selected = alone[0] if len(alone) == 1 else rule.select(index, gives_way)
        return Covered(rule, selected, counts, *_judged(index, rule, selected, alone, gives_way))
    except GlobError as error:
        return Covered(rule, 0, counts, Flag.GIVEN_UP, f"whatloads gave up on its patterns, as {error}.")


def minding_ignored(covered: Covered, tree: Tree | None) -> Covered:
    """A pattern for files that git ignores is neither dead nor spare."""
    rule, patterns = covered.rule, covered.rule.scope.patterns
    if not tree or rule.scope.reach is not Reach.MATCHING or covered.flag not in (Flag.DEAD, Flag.REDUNDANT):
        return covered
    idle = (at for at, count in enumerate(covered.counts) if not count)
    places = {at: place for at in idle if (place := ignored_place(tree, rule.base, patterns[at]))}
    if not places:
        return covered
    spare = tuple(at for at in covered.spare if at not in places)
    note = f"git ignores {series(dict.fromkeys(places.values()))}, so files there are not counted."
    if spare:
        note = f"{_quoted([patterns[at] for at in spare])} can go without losing a file. {note}"
    flag = Flag.REDUNDANT if spare else None if covered.selected else Flag.IGNORED
    return covered._replace(flag=flag, note=note, spare=spare)


def _judged(
    index: FileIndex, rule: Rule, selected: int, alone: list[int], gives_way: Callable[[], bool] | None
) -> tuple[Flag | None, str, tuple[int, ...]]:
    if not selected:
        return Flag.DEAD, "It matches no file.", ()
    patterns = rule.scope.patterns
    is_union = selected == reduce(or_, alone) and not any(pattern.startswith("!") for pattern in patterns)
    is_too_long = not is_union and len(patterns) > MOST_TRIED_APART
    if is_union:
        spare = _spare_in_a_union(alone)
    elif is_too_long:
        spare = []
    else:
        spare = _spare_by_trial(index, rule, selected, gives_way)
    dead = [patterns[at] for at in spare if not alone[at] and not patterns[at].startswith("!")]
    idle = [patterns[at] for at in spare if patterns[at] not in dead]
    is_everything = selected == index.everything
    notes = ["It matches every file."] * is_everything
    if is_too_long:
        notes.append(f"whatloads looks for redundant patterns only in a rule that has up to {MOST_TRIED_APART}.")
    if dead:
        notes.append(f"{_quoted(dead)} {'matches' if len(set(dead)) == 1 else 'match'} no file.")
    if idle:
        notes.append(f"{_quoted(idle)} {'adds' if len(set(idle)) == 1 else 'add'} nothing to the other patterns.")
    return Flag.EVERYTHING if is_everything else Flag.REDUNDANT if spare else None, " ".join(notes), tuple(spare)


def _spare_in_a_union(alone: list[int]) -> list[int]:
    """The places of patterns that can all go together. Of two that are equal, the first stays."""
    before = [0]
    for files in alone:
        before.append(before[-1] | files)
    spare, kept = [], 0
    for at in reversed(range(len(alone))):
        if alone[at] & ~(before[at] | kept):
            kept |= alone[at]
        else:
            spare.append(at)
    return spare[::-1]


def _spare_by_trial(index: FileIndex, rule: Rule, selected: int, gives_way: Callable[[], bool] | None) -> list[int]:
    patterns = rule.scope.patterns
    spare: list[int] = []
    for at in reversed(range(len(patterns))):
        others = tuple(pattern for place, pattern in enumerate(patterns) if place != at and place not in spare)
        if others and rule.matching(index, others, gives_way) == selected:
            spare.append(at)
    return spare[::-1]


def _quoted(patterns: Sequence[str]) -> str:
    short = (pattern if len(pattern) <= 60 else f"{pattern[:59]}…" for pattern in dict.fromkeys(patterns))
    return series((f'"{pattern}"' for pattern in short), most=4)


def summed(weighted: Iterable[tuple[int, int]]) -> list[int]:
    """Adds a weight to each file of a set, for all files at once: set `n` holds those whose sum has bit `n`."""
    digits: list[int] = []
    for files, weight in weighted:
        place = carry = 0
        while files and (weight >> place or carry):
            if place == len(digits):
                digits.append(0)
            digit, added = digits[place], files if weight >> place & 1 else 0
            either = digit ^ added
            digits[place], carry = either ^ carry, digit & added | either & carry
            place += 1
    return digits


def _unreached_folders(index: FileIndex, reached: int) -> Counter[str]:
    touched = {""}
    for folder in {path.rpartition("/")[0] for path in index.paths(reached)}:
        while folder not in touched:
            touched.add(folder)
            folder = folder.rpartition("/")[0]
    topmost: Counter[str] = Counter()
    for folder, count in Counter(path.rpartition("/")[0] for path in index.paths(index.everything & ~reached)).items():
        if folder not in touched:
            while (above := folder.rpartition("/")[0]) not in touched:
                folder = above
            topmost[folder] += count
    return topmost


def _biggest_first(counts: dict[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
