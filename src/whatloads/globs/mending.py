"""Finds the cheapest set of repairs after which the real matcher takes a file."""

from typing import NamedTuple

from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.globs import habits, syntax
from whatloads.globs.index import FileIndex
from whatloads.globs.offer import Offer
from whatloads.globs.repairs import FILE_TYPE, STEPS, Step, Target
from whatloads.wording import capitalised

_MOST_TRIED = 96
_DEAREST = 14
_ROW = 100


class Mended(NamedTuple):
    cost: int
    causes: tuple[str, ...]
    patterns: Patterns
    kept: Patterns = ()
    """What stays beside `patterns`: the pattern as it stood before a repair that only adds."""


def mend(pattern: str, target: Target, path: str, *, other_types: bool = True) -> Mended | None:
    """As the cheapest set wins, each of its causes is needed. `path` is the target's, absolute."""
    if len(pattern) > syntax.LONGEST_REPAIRED or pattern.startswith("!"):
        return None
    tries = [Mended(0, (), (pattern,))]
    for step in STEPS:
        tries += [
            after
            for before in tries
            for after in _apply(step, before, target)
            if after.cost <= _DEAREST and (other_types or after.cost - before.cost != FILE_TYPE)
        ]
        tries = sorted(tries, key=lambda mended: mended.cost)[:_MOST_TRIED]
    return next((each for each in tries[1:] if habits.fits(target.dialect, each.patterns, target.base, path)), None)


def _apply(step: Step, before: Mended, target: Target) -> list[Mended]:
    """A mistake in one choice of expanded braces is in the others too, so a step is taken in all of them at once."""
    found = [[repair for repair in step(each, target) if repair.patterns != (each,)] for each in before.patterns]
    results = []
    for number in range(max(map(len, found))):
        chosen = [repairs[number] if number < len(repairs) else None for repairs in found]
        first = next(filter(None, chosen))
        pairs = zip(before.patterns, chosen, strict=True)
        after = tuple(dict.fromkeys(new for old, repair in pairs for new in (repair.patterns if repair else (old,))))
        if all(after) and len(after) <= syntax.MOST_CHOICES:
            kept = before.kept + before.patterns * first.adds
            results.append(Mended(before.cost + first.cost, (*before.causes, first.cause), after, kept))
    return results


def corrected(
    index: FileIndex, dialect: Dialect, base: str, patterns: Patterns, place: slice, mended: Mended
) -> Offer | None:
    """The whole list with one pattern mended. The old one stays too if files would be lost without it."""
    new = tuple(dict.fromkeys(mended.kept + mended.patterns))
    whole = syntax.replaced(patterns, place, new)
    if (selected := habits.select(index, dialect, whole, base)) is None:
        return None
    if (habits.select(index, dialect, patterns, base) or 0) & ~selected:
        whole = syntax.replaced(patterns, place, tuple(dict.fromkeys(patterns[place] + new)))
        selected = habits.select(index, dialect, whole, base)
    return None if selected is None else Offer(sentence(mended.causes), whole, selected.bit_count())


def sentence(causes: tuple[str, ...]) -> str:
    """As many of the causes as fit a row."""
    for shown in range(len(causes), 0, -1):
        text = "; ".join(causes[:shown]) + (f"; and {len(causes) - shown} more" if shown < len(causes) else "")
        if len(text) < _ROW:
            break
    return f"{capitalised(text)}."
