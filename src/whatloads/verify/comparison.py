"""The prediction against the captured prompt, file by file.

Nothing is marked: marks would change sizes, and make equal files differ. Each predicted part claims its stretch of the
prompt, and what is left is searched for the text of every file in the copy.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, Owner, Part
from whatloads.verify import predicted_parts, unpredicted_text
from whatloads.verify.copied_files import Files, Source
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.predicted_parts import Expected, Fit
from whatloads.verify.result import ABSENT, Row
from whatloads.verify.transcript import Transcript, normal
from whatloads.verify.unpredicted_text import Sighting
from whatloads.wording import series

_QUOTE = 60


class Comparison(NamedTuple):
    rows: tuple[Row, ...]
    vendor_tokens: int
    sent: frozenset[str]
    """The real paths of the files that were seen."""


def compare(context: Context, prompt: str, files: Files, driver: Driver, bare_prompt: Callable[[], str]) -> Comparison:
    """`bare_prompt` is what the agent sends in an empty project. It is asked for only if there is a doubt."""
    transcript = Transcript(driver.as_written(prompt))
    parts = [part for part in context.parts if part.owner is not Owner.VENDOR]
    items = predicted_parts.locate(parts, files.source_of, files.sources, transcript, driver.cut_slack)
    overruns = {item: more for item in items if (more := predicted_parts.overrun(item, transcript))}
    predicted = {item.source for item in items if item.source}
    extras = unpredicted_text.sightings(files.sources, transcript, driver.entries, predicted)
    if extras:
        extras = _without_the_vendors(extras, context, bare_prompt())
    misplaced = _misplaced(items, lambda part: driver.shuffle(context, part))

    def title(item: Expected) -> str:
        return files.title(context.naming.locate(item.part.path)) if item.part.path else item.part.label

    groups: dict[Source | str, tuple[list[Expected], list[Sighting]]] = {}
    for item in items:
        if item.source or item.part.label in context.situation.options:
            groups.setdefault(item.source or title(item), ([], []))[0].append(item)
    for sighting in extras:
        groups.setdefault(sighting.source, ([], []))[1].append(sighting)
    rows = []
    for key, (own, sightings) in groups.items():
        problems = [*_losses(own), *_additions(sightings, files, was_predicted=bool(own))]
        problems += [f"more of it was sent: {_quoted(overruns[item])}" for item in own if item in overruns]
        moves = [_move(item, items, title) for item in own if item in misplaced]
        source = key if isinstance(key, Source) else None
        before, after = _predicted(own, source), _observed(own, sightings, source, any(map(overruns.get, own)))
        if problems or moves:
            after += ", out of order" if moves else ", other text" * (after == before)
        name = title(own[0]) if own else files.title(sightings[0].source.path)
        rows.append(Row(name, before, after, not problems and not moves, "; ".join([*problems, *moves][:3])))
    absent = (source for source in files.sources if source not in groups and files.is_candidate(source))
    rows += sorted((Row(files.title(s.path), ABSENT, ABSENT, True) for s in absent), key=lambda row: row.path)

    ours = [
        item.part.tokens if item.fit in (Fit.EXACT, Fit.REFRAMED) else count_tokens("\n".join(item.found))
        for item in items
    ]
    vendor_tokens = count_tokens(prompt) - sum(ours) - sum(count_tokens(sighting.text) for sighting in extras)
    sent = {item.source.path for item in items if item.source and item.spans} | {s.source.path for s in extras}
    return Comparison(tuple(sorted(rows, key=lambda row: row.agrees)), max(vendor_tokens, 0), frozenset(sent))


def _without_the_vendors(extras: list[Sighting], context: Context, bare_prompt: str) -> list[Sighting]:
    """A repository can hold a copy of a bundled skill, or quote the vendor. Each such text is excused once."""
    vendor = Transcript("\n".join([bare_prompt, *(part.text for part in context.owned_by(Owner.VENDOR))]))
    kept = []
    for sighting in extras:
        if span := vendor.find(normal(sighting.text)):
            vendor.claim(span)
        else:
            kept.append(sighting)
    return kept


def _misplaced(items: Sequence[Expected], shuffle: Callable[[Part], str | None]) -> set[Expected]:
    """The fewest parts whose removal leaves the rest in the predicted order."""
    runs = groupby(items, lambda item: item if (name := shuffle(item.part)) is None else name)
    ranks = {item: rank for rank, (_, run) in enumerate(runs) for item in run if item.spans}
    ends: list[Expected] = []
    previous: dict[Expected, Expected | None] = {}
    for item in sorted(ranks, key=lambda item: item.spans[0]):
        length = bisect_right(ends, ranks[item], key=ranks.__getitem__)
        previous[item] = ends[length - 1] if length else None
        ends[length : length + 1] = [item]
    last = ends[-1] if ends else None
    while last:
        del ranks[last]
        last = previous[last]
    return set(ranks)


def _move(item: Expected, items: Sequence[Expected], title: Callable[[Expected], str]) -> str:
    at = items.index(item)
    passed = next((other for other in items[:at] if other.spans and other.spans[0] > item.spans[0]), None)
    if passed:
        return f"it was sent before {title(passed)}, not after"
    later = next(other for other in reversed(items[at:]) if other.spans and other.spans[0] < item.spans[0])
    return f"it was sent after {title(later)}, not before"


def _losses(items: Iterable[Expected]) -> Iterable[str]:
    for item in items:
        if item.fit is Fit.MISSING:
            yield f"{'its index entry' if item.part.is_entry else 'its text'} was not sent as predicted"
        elif item.fit is Fit.PARTLY:
            yield f"the prompt lacks {_quoted(item.first_lost)}" if item.first_lost else "other text is mixed into it"


def _additions(sightings: Iterable[Sighting], files: Files, *, was_predicted: bool) -> Iterable[str]:
    for sighting in sightings:
        what = "an index holds" if sighting.is_entry else "the prompt holds"
        twins = series(files.title(twin.path) for twin in sighting.twins)
        yield f"{what}{' also' * was_predicted} {_quoted(sighting.text)}" + f", which {twins} has too" * bool(twins)


def _predicted(items: Sequence[Expected], source: Source | None) -> str:
    bodies = [item for item in items if not item.part.is_entry]
    lines = [line for item in bodies for line in item.own_lines]
    is_cut = any(item.part.cut for item in items)
    return _state(len(items) - len(bodies), _times(lines, source) if bodies else 0, is_cut)


def _observed(items: Sequence[Expected], sightings: Sequence[Sighting], source: Source | None, runs_on: bool) -> str:
    there = [item for item in items if item.spans]
    bodies = [item.found for item in there if not item.part.is_entry]
    bodies += [sighting.text.split("\n") for sighting in sightings if not sighting.is_entry]
    lines = [line for body in bodies for line in body]
    if sightings or runs_on or any(item.fit is Fit.PARTLY for item in items):
        last = source.lines[-1] if source and source.lines else ""
        is_cut = bool(bodies) and last not in lines and not (runs_on and not sightings)
    else:
        is_cut = any(item.part.cut for item in there)
    return _state(len(there) + len(sightings) - len(bodies), _times(lines, source) if bodies else 0, is_cut)


def _times(lines: Sequence[str], source: Source | None) -> int:
    """How often a file is there. Its parts cannot be counted, since an import splits one in two."""
    longest = max(lines, key=len, default="")
    return max(lines.count(longest) // max(source.lines.count(longest), 1), 1) if source else 1


def _state(entries: int, times: int, is_cut: bool) -> str:
    words = ["listed" + f" ×{entries}" * (entries > 1)] * bool(entries)
    words += [f"repeated ×{times}"] if times > 1 else ["present"] * (times and not is_cut)
    return ", ".join(words + ["cut"] * is_cut) or ABSENT


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line[:_QUOTE]}{"…" * (len(line) > _QUOTE)}"'
