"""Lists every location where an agent looks, in its order, with what is there and what that adds to the prompt.

The Precedence tab and `whatloads ladder` show this list.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.engine.agent import Holds, LookupGroup
from whatloads.formats.globs.engine import translate
from whatloads.model import Context, FileStatus, Lookup, Owner, Part, Status

_STATUS_PREFERENCE = (Status.LOADED, Status.TRUNCATED, Status.LISTED, Status.WAITING, *Status)


class State(StrEnum):
    FOUND = "found"
    BEATEN = "beaten"
    """Every file there is shadowed by another."""
    ABSENT = "absent"


@dataclass(frozen=True, slots=True)
class Location:
    """One location, with what the agent made of it."""

    lookup: Lookup
    group: LookupGroup
    files: tuple[FileStatus, ...]
    hidden: tuple[str, ...]
    """The files that would be here if a what-if did not hide them."""
    parts: tuple[int, ...]
    """The indexes in `Context.parts` of the parts that it adds, including imports."""
    tokens: int
    total: int
    """Its tokens together with those of all locations before it."""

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
        """The files that shadow the ones here."""
        return list(dict.fromkeys(file_status.cause for file_status in self.beaten if file_status.cause))

    @property
    def status(self) -> Status | None:
        """The status that is shown for all its files. One that reaches the model is preferred."""
        return min((file_status.status for file_status in self.files), key=_STATUS_PREFERENCE.index, default=None)


@dataclass(frozen=True, slots=True)
class Ladder:
    groups: Mapping[LookupGroup, tuple[Location, ...]]
    given: tuple[int, ...]
    """The indexes of the user's parts that come from no location, such as an option's text or a mentioned file."""

    @property
    def locations(self) -> list[Location]:
        return [location for locations in self.groups.values() for location in locations]

    def location_at(self, group: str | None, place: str) -> Location | None:
        for location in self.locations:
            if location.lookup.group == group and location.lookup.place == place:
                return location
        return None


def ladder_of(context: Context) -> Ladder:
    groups = {group.title: group for group in AGENTS[context.agent].lookup_groups}
    lookups = [lookup for title in groups for lookup in context.lookups if lookup.group == title]
    files_at = {lookup: _files_at(lookup, context.file_statuses) for lookup in lookups}
    # A file that lies at two locations counts for the first.
    lookup_of_file = {path: lookup for lookup in reversed(lookups) for path in files_at[lookup]}
    part_indexes = _part_indexes_by_lookup(context, lookup_of_file)
    hidden = [context.naming.show(path) for path in context.scenario.without]

    without_location = tuple(part_indexes.get(None, ()))
    total = sum(context.parts[index].tokens for index in without_location)
    locations: dict[LookupGroup, list[Location]] = {group: [] for group in groups.values()}
    for lookup in lookups:
        indexes = tuple(part_indexes.get(lookup, ()))
        tokens = sum(context.parts[index].tokens for index in indexes)
        total += tokens
        location = Location(
            lookup=lookup,
            group=groups[lookup.group],
            files=tuple(context.file_statuses[path] for path in files_at[lookup]),
            hidden=tuple(_files_at(lookup, hidden)),
            parts=indexes,
            tokens=tokens,
            total=total,
        )
        locations[location.group].append(location)
    return Ladder({group: tuple(in_group) for group, in_group in locations.items()}, without_location)


def runs(locations: Sequence[Location]) -> Iterator[Sequence[Location]]:
    """Yield the locations for each row. A run of empty locations shares a row, so that the list fits a page."""

    def kind_of(location: Location) -> tuple[bool, bool]:
        # The repository's own instruction files are what people look for, so they do not hide among those above it.
        return location.is_empty, location.group.holds is Holds.INSTRUCTIONS and paths.is_outside(location.lookup.path)

    for (is_empty, _), run in groupby(locations, kind_of):
        if is_empty:
            yield list(run)
        else:
            yield from ([location] for location in run)


def above(context: Context, locations: Sequence[Location]) -> set[Lookup]:
    """Return those of a group's lookups that only repeat the repository's own in the folders above it."""
    naming = context.naming
    places = {(location.lookup.path, location.lookup.names) for location in locations}
    ancestors: dict[Lookup, str] = {}
    for lookup in (location.lookup for location in locations if paths.is_outside(location.lookup.path)):
        path = naming.locate(lookup.path)
        ancestor = next((folder for folder in paths.upward(path) if paths.is_within(naming.root, folder)), None)
        if ancestor and (paths.relative(path, ancestor), lookup.names) in places:
            ancestors[lookup] = ancestor
    # The home folder may happen to lie above the repository, although the agent does not walk up to it.
    walks_upward = any(ancestor != naming.home for ancestor in ancestors.values())
    return set(ancestors) if walks_upward else set()


def _files_at(lookup: Lookup, files: Collection[str]) -> list[str]:
    """Return those of the files that a lookup finds. That includes a folder itself, if it has a status."""
    at_location = [lookup.path] if lookup.path in files else []
    if lookup.names and lookup.present:
        prefix = paths.child(lookup.path, "").removeprefix("./")
        names = re.compile(translate((lookup.names,), extended=True), re.IGNORECASE)
        at_location += [path for path in files if path.startswith(prefix) and names.fullmatch(path[len(prefix) :])]
    return at_location


def _part_indexes_by_lookup(context: Context, lookup_of_file: Mapping[str, Lookup]) -> dict[Lookup | None, list[int]]:
    """Assign the user's parts to lookups. An import goes with its importer, and a heading with the files under it."""

    def lookup_of(part: Part) -> Lookup | None:
        if part.path is None:
            return None
        if part.path in lookup_of_file:
            return lookup_of_file[part.path]
        file_status = context.file_statuses.get(part.path)
        return lookup_of_file.get(file_status.cause) if file_status and file_status.cause else None

    indexes: dict[Lookup | None, list[int]] = {}
    user_indexes = [index for index, part in enumerate(context.parts) if part.owner is Owner.USER]
    for _, run in groupby(user_indexes, lambda index: context.parts[index].layer):
        layer = {index: context.parts[index] for index in run}
        lookup = next(filter(None, map(lookup_of, layer.values())), None)
        for index, part in layer.items():
            if part.path and not part.depth:
                lookup = lookup_of(part)
            indexes.setdefault(lookup, []).append(index)
    return indexes
