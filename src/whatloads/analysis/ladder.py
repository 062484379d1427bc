"""Every place where an agent looks, in its order, with what is there and what it adds to the prompt."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import groupby

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.engine.agent import LookupGroup
from whatloads.formats.globs.engine import translate
from whatloads.model import Context, FileStatus, Lookup, Owner, Part, Status


class State(StrEnum):
    FOUND = "found"
    BEATEN = "beaten"
    ABSENT = "absent"


@dataclass(frozen=True, slots=True)
class Stop:
    """A rung, with what the agent made of it."""

    lookup: Lookup
    step: LookupGroup
    files: tuple[FileStatus, ...]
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
            return State.FOUND if self.lookup.present and not self.lookup.names else State.ABSENT
        return State.BEATEN if len(self.beaten) == len(self.files) else State.FOUND

    @property
    def is_empty(self) -> bool:
        return self.state is State.ABSENT and not self.hidden

    @property
    def beaten(self) -> list[FileStatus]:
        return [file_status for file_status in self.files if file_status.status is Status.SHADOWED]

    @property
    def winners(self) -> list[str]:
        return list(dict.fromkeys(file_status.cause for file_status in self.beaten if file_status.cause))

    @property
    def status(self) -> Status | None:
        """The one that stands for its files."""
        order = (Status.LOADED, Status.TRUNCATED, Status.LISTED, Status.WAITING, *Status)
        return min((file_status.status for file_status in self.files), key=order.index, default=None)


@dataclass(frozen=True, slots=True)
class Ladder:
    steps: Mapping[LookupGroup, tuple[Stop, ...]]
    given: tuple[int, ...]
    """The user's parts that no rung brings, such as an option's text or a file that the message names."""

    @property
    def stops(self) -> list[Stop]:
        return [stop for stops in self.steps.values() for stop in stops]

    def stop_at(self, step: str | None, place: str) -> Stop | None:
        return next((stop for stop in self.stops if (stop.lookup.step, stop.lookup.place) == (step, place)), None)


def ladder_of(context: Context) -> Ladder:
    steps = {step.title: step for step in AGENTS[context.agent].steps}
    lookups = [lookup for title in steps for lookup in context.lookups if lookup.step == title]
    files = {lookup: [context.file_statuses[path] for path in _on(lookup, context.file_statuses)] for lookup in lookups}
    hidden = [context.naming.show(path) for path in context.scenario.without]
    # A file on two rungs counts on the first.
    homes = {file_status.path: lookup for lookup in reversed(lookups) for file_status in files[lookup]}
    parts: dict[Lookup | None, list[int]] = {}
    for index, lookup in _lookup_of_each_part(context, homes):
        parts.setdefault(lookup, []).append(index)
    given = tuple(parts.get(None, ()))
    total = sum(context.parts[index].tokens for index in given)
    stops: dict[LookupGroup, list[Stop]] = {step: [] for step in steps.values()}
    for lookup in lookups:
        own, step = tuple(parts.get(lookup, ())), steps[lookup.step]
        tokens = sum(context.parts[index].tokens for index in own)
        total += tokens
        stops[step].append(Stop(lookup, step, tuple(files[lookup]), tuple(_on(lookup, hidden)), own, tokens, total))
    return Ladder({step: tuple(found) for step, found in stops.items()}, given)


def runs(stops: Sequence[Stop]) -> Iterator[Sequence[Stop]]:
    """Each stop alone, but a run of empty ones together, so that a ladder fits on a page."""
    for is_empty, group in groupby(stops, lambda stop: stop.is_empty):
        run = list(group)
        yield from [run] if is_empty else ([stop] for stop in run)


def above(context: Context, stops: Sequence[Stop]) -> set[Lookup]:
    """A step's rungs that only repeat the repository's own in the folders above it."""
    naming, own = context.naming, {(stop.lookup.path, stop.lookup.names) for stop in stops}
    found = {}
    for lookup in (stop.lookup for stop in stops if paths.is_outside(stop.lookup.path)):
        path = naming.locate(lookup.path)
        folder = next((up for up in paths.upward(path) if paths.is_within(naming.root, up)), None)
        if folder and (paths.relative(path, folder), lookup.names) in own:
            found[lookup] = folder
    # Home may happen to lie above the repository, and yet not be reached by a walk.
    return set(found) if set(found.values()) - {naming.home} else set()


def _on(lookup: Lookup, files: Collection[str]) -> list[str]:
    """A folder that cannot be read has a verdict of its own."""
    found = [lookup.path] if lookup.path in files else []
    if lookup.names and lookup.present:
        prefix, names = paths.child(lookup.path, "").removeprefix("./"), _pattern(lookup.names)
        found += [path for path in files if path.startswith(prefix) and names.fullmatch(path[len(prefix) :])]
    return found


@lru_cache
def _pattern(names: str) -> re.Pattern[str]:
    return re.compile(translate((names,), extended=True), re.IGNORECASE)


def _lookup_of_each_part(context: Context, homes: Mapping[str, Lookup]) -> Iterator[tuple[int, Lookup | None]]:
    """An import goes with its importer, and a heading with the files under it."""
    yours = [(index, part) for index, part in enumerate(context.parts) if part.owner is Owner.USER]
    for _, group in groupby(yours, lambda item: item[1].layer):
        layer = list(group)
        lookup = next(filter(None, (_home(context, part, homes) for _, part in layer)), None)
        for index, part in layer:
            if part.path and not part.depth:
                lookup = _home(context, part, homes)
            yield index, lookup


def _home(context: Context, part: Part, homes: Mapping[str, Lookup]) -> Lookup | None:
    file_status = context.file_statuses.get(part.path or "")
    return homes.get(part.path or "") or homes.get((file_status and file_status.cause) or "")
