"""Why patterns miss a file, and the corrected list."""

from collections.abc import Iterator
from itertools import islice

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import GlobError
from whatloads.globs import habits, syntax
from whatloads.globs.diagnosis import diagnose
from whatloads.globs.index import FileIndex
from whatloads.globs.mending import corrected, mend, sentence
from whatloads.globs.offer import Offer, quote
from whatloads.globs.repairs import Target
from whatloads.globs.segments import nearest_miss
from whatloads.globs.vocabulary import vocabulary_of

__all__ = ["diagnose", "explain"]

_MOST_OFFERS = 3
_MOST_PATTERNS = 64
_NEARLY_AS_CHEAP = 2


def explain(index: FileIndex, dialect: Dialect, patterns: Patterns, base: str, path: str) -> list[Offer]:
    """Best first; empty if the patterns fit. `path` counts from the index's root or is absolute, and need not exist."""
    path = paths.join(index.root, path)
    if habits.fits(dialect, patterns, base, path):
        return []
    if paths.is_within(base, path) or (
        paths.is_within(path, index.root) and index.under(paths.relative(path, index.root))
    ):
        return [Offer("This is a folder, and patterns are held against files.", None, 0)]
    target = Target(dialect, index.root, base, habits.subject(dialect, index.root, base, path), vocabulary_of(index))
    question = _Question(index, target, patterns, path)
    if not paths.is_within(path, base) and not habits.ignores_base(dialect):
        folder = quote(paths.Naming(index.root, None).show(base), 40) if base != index.root else "the repository"
        return question.additions(f"the path lies outside {folder}, from which the patterns count")
    offers = question.best(question.negations()) or question.best(question.repairs())
    return offers or question.additions(question.failure())


class _Question:
    def __init__(self, index: FileIndex, target: Target, patterns: Patterns, path: str) -> None:
        self._index, self._target, self._patterns, self._path = index, target, patterns, path
        self._written = syntax.as_written(patterns)[:_MOST_PATTERNS]

    def best(self, offers: Iterator[Offer | None]) -> list[Offer]:
        """The first few that differ, and that the matcher confirms."""
        found: dict[frozenset[str], Offer] = {}
        for offer in offers:
            if offer and offer.patterns and self._fits(offer.patterns):
                found.setdefault(frozenset(offer.patterns), offer)
            if len(found) == _MOST_OFFERS:
                break
        return list(found.values())

    def negations(self) -> Iterator[Offer | None]:
        negated = [pattern for pattern in dict.fromkeys(self._patterns) if pattern.startswith("!")]
        rest = tuple(pattern for pattern in self._patterns if pattern not in negated)
        if not negated or not self._fits(rest):
            return
        guilty = [pattern for pattern in negated if not self._fits((*rest, pattern))] or negated
        without = tuple(pattern for pattern in self._patterns if pattern not in guilty)
        yield self._offer(f"{quote(guilty[0], 44)} takes the file out", without)
        yield self._offer("or keep that, and take this file back in", (*self._patterns, self._literal))

    def repairs(self) -> Iterator[Offer | None]:
        target = self._target
        mends = [(place, found) for place, each in self._written if (found := mend(each, target, self._path))]
        mends.sort(key=lambda pair: pair[1].cost)
        for place, mended in islice(mends, 2 * _MOST_OFFERS):
            if mended.cost <= mends[0][1].cost + _NEARLY_AS_CHEAP:
                yield corrected(self._index, target.dialect, target.base, self._patterns, place, mended)

    def failure(self) -> str:
        """The cause where no repair helps."""
        for _, pattern in self._written:
            try:
                self._target.dialect.fits((pattern,), self._target.base, self._path)
            except GlobError as error:
                return f"{quote(pattern, 16)} is given up: " + str(error).replace(f'"{pattern}"', "it")
        if not self._patterns:
            return "there is no pattern yet"
        if all(pattern.startswith("!") for pattern in self._patterns):
            return 'every pattern starts with "!", and none takes this file in'
        missed = nearest_miss([pattern for _, pattern in self._written], self._target.path)
        return missed or f"no pattern fits {quote(self._target.path, 60)}"

    def additions(self, cause: str) -> list[Offer]:
        """The list with a narrow pattern added: for the file's kind in its folder, and for the file alone."""
        folder, _, name = self._literal.rpartition("/")
        stem, _, extension = name.rpartition(".")
        narrow = [f"{folder}/*.{extension}"] * bool(folder and stem and extension.isalnum()) + [self._literal]
        offers = self.best(self._offer(cause, (*self._patterns, pattern)) for pattern in narrow)
        offers[1:] = [offer._replace(why="Or add only this file's path.") for offer in offers[1:]]
        return offers or [Offer(sentence((cause,)), None, 0)]

    @property
    def _literal(self) -> str:
        return habits.literal(self._target.dialect, self._target.path)

    def _fits(self, patterns: Patterns) -> bool:
        return habits.fits(self._target.dialect, patterns, self._target.base, self._path)

    def _offer(self, cause: str, patterns: Patterns) -> Offer | None:
        if not self._fits(patterns):
            return None
        selected = habits.select(self._index, self._target.dialect, patterns, self._target.base)
        return None if selected is None else Offer(sentence((cause,)), patterns, selected.bit_count())
