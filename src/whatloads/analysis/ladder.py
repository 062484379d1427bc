"""Every place where an agent looks, in its order, with what is there and what it adds to the prompt."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import groupby

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.agents.spec import Step
from whatloads.formats.globs.engine import translate
from whatloads.model import Context, Owner, Part, Rung, Status, Verdict


class State(StrEnum):
    FOUND = "found"
    BEATEN = "beaten"
    ABSENT = "absent"


@dataclass(frozen=True, slots=True)
class Stop:
    """A rung, with what the agent made of it."""

    rung: Rung
    step: Step
    files: tuple[Verdict, ...]
    hidden: tuple[str, ...]
    """The files that would be here but for a what-if."""
    parts: tuple[int, ...]
    """What it adds, imports included, as places in `Context.parts`."""
    tokens: int
    total: int
    """With all the rungs before it."""

    @property
    def state(self) -> State:
        if not self.files:
            return State.FOUND if self.rung.present and not self.rung.names else State.ABSENT
        return State.BEATEN if len(self.beaten) == len(self.files) else State.FOUND

    @property
    def is_empty(self) -> bool:
        return self.state is State.ABSENT and not self.hidden

    @property
    def beaten(self) -> list[Verdict]:
        return [verdict for verdict in self.files if verdict.status is Status.SHADOWED]

    @property
    def winners(self) -> list[str]:
        return list(dict.fromkeys(verdict.cause for verdict in self.beaten if verdict.cause))

    @property
    def status(self) -> Status | None:
        """The one that stands for its files."""
        order = (Status.LOADED, Status.TRUNCATED, Status.LISTED, Status.WAITING, *Status)
        return min((verdict.status for verdict in self.files), key=order.index, default=None)


@dataclass(frozen=True, slots=True)
class Ladder:
    steps: Mapping[Step, tuple[Stop, ...]]
    given: tuple[int, ...]
    """The user's parts that no rung brings, such as an option's text or a file that the message names."""

    @property
    def stops(self) -> list[Stop]:
        return [stop for stops in self.steps.values() for stop in stops]

    def stop_at(self, step: str | None, place: str) -> Stop | None:
        return next((stop for stop in self.stops if (stop.rung.step, stop.rung.place) == (step, place)), None)


def ladder_of(context: Context) -> Ladder:
    steps = {step.title: step for step in AGENTS[context.agent].steps}
    rungs = [rung for title in steps for rung in context.rungs if rung.step == title]
    files = {rung: [context.verdicts[path] for path in _on(rung, context.verdicts)] for rung in rungs}
    hidden = [context.naming.show(path) for path in context.situation.without]
    # A file on two rungs counts on the first.
    homes = {verdict.path: rung for rung in reversed(rungs) for verdict in files[rung]}
    parts: dict[Rung | None, list[int]] = {}
    for index, rung in _rung_of_each_part(context, homes):
        parts.setdefault(rung, []).append(index)
    given = tuple(parts.get(None, ()))
    total = sum(context.parts[index].tokens for index in given)
    stops: dict[Step, list[Stop]] = {step: [] for step in steps.values()}
    for rung in rungs:
        own, step = tuple(parts.get(rung, ())), steps[rung.step]
        tokens = sum(context.parts[index].tokens for index in own)
        total += tokens
        stops[step].append(Stop(rung, step, tuple(files[rung]), tuple(_on(rung, hidden)), own, tokens, total))
    return Ladder({step: tuple(found) for step, found in stops.items()}, given)


def runs(stops: Sequence[Stop]) -> Iterator[Sequence[Stop]]:
    """Each stop alone, but a run of empty ones together, so that a ladder fits on a page."""
    for is_empty, group in groupby(stops, lambda stop: stop.is_empty):
        run = list(group)
        yield from [run] if is_empty else ([stop] for stop in run)


def above(context: Context, stops: Sequence[Stop]) -> set[Rung]:
    """A step's rungs that only repeat the repository's own in the folders above it."""
    naming, own = context.naming, {(stop.rung.path, stop.rung.names) for stop in stops}
    found = {}
    for rung in (stop.rung for stop in stops if paths.is_outside(stop.rung.path)):
        path = naming.locate(rung.path)
        folder = next((up for up in paths.upward(path) if paths.is_within(naming.root, up)), None)
        if folder and (paths.relative(path, folder), rung.names) in own:
            found[rung] = folder
    # Home may happen to lie above the repository, and yet not be reached by a walk.
    return set(found) if set(found.values()) - {naming.home} else set()


def _on(rung: Rung, files: Collection[str]) -> list[str]:
    """A folder that cannot be read has a verdict of its own."""
    found = [rung.path] if rung.path in files else []
    if rung.names and rung.present:
        prefix, names = paths.child(rung.path, "").removeprefix("./"), _pattern(rung.names)
        found += [path for path in files if path.startswith(prefix) and names.fullmatch(path[len(prefix) :])]
    return found


@lru_cache
def _pattern(names: str) -> re.Pattern[str]:
    return re.compile(translate((names,), extended=True), re.IGNORECASE)


def _rung_of_each_part(context: Context, homes: Mapping[str, Rung]) -> Iterator[tuple[int, Rung | None]]:
    """An import goes with its importer, and a heading with the files under it."""
    yours = [(index, part) for index, part in enumerate(context.parts) if part.owner is Owner.YOURS]
    for _, group in groupby(yours, lambda item: item[1].layer):
        layer = list(group)
        rung = next(filter(None, (_home(context, part, homes) for _, part in layer)), None)
        for index, part in layer:
            if part.path and not part.depth:
                rung = _home(context, part, homes)
            yield index, rung


def _home(context: Context, part: Part, homes: Mapping[str, Rung]) -> Rung | None:
    verdict = context.verdicts.get(part.path or "")
    return homes.get(part.path or "") or homes.get((verdict and verdict.cause) or "")
