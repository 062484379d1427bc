"""Builds the view of a row of the Precedence tab: what is at that location, and the prompt up to there."""

from dataclasses import replace
from itertools import takewhile

from whatloads.analysis.ladder import Ladder, Location
from whatloads.disk.disk import Disk
from whatloads.engine.agent import Holds, LookupGroup
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context
from whatloads.presentation import ladder_text
from whatloads.presentation.signs import about
from whatloads.tui.selection import Selection
from whatloads.tui.views.view import View, hidden_sentence, on_disk, prompt_blocks
from whatloads.tui.widgets.document import Block


def lookup_view(selection: Selection, snapshot: Snapshot, context: Context, disk: Disk) -> View:
    ladder = snapshot.ladder
    group = next((group for group in ladder.groups if group.title == selection.layer), None)
    if group is None:
        return View("This agent has no such group of locations.")
    location = ladder.location_at(group.title, selection.detail)
    if location is None:
        view = View(f"These locations are for {group.purpose}. {group.sentence}", speaker=group.title)
        added = {index for member in ladder.groups[group] for index in member.parts}
    elif selection.kind == "empty_places":
        view = View(f"These locations are empty. They are for {group.purpose}. Press → to list them.")
        added = set()
    else:
        view = _describe(location, selection.path, snapshot, context)
        added = _added_parts(context, location, selection.path)

    built = _parts_up_to(ladder, group, location)
    prompt = prompt_blocks(snapshot, context)
    so_far = replace(
        view,
        blocks=[prompt[index] for index in built] or [Block("nothing", "(none of your files yet)", "dim", faint=True)],
        marked=[position for position, index in enumerate(built) if index in added],
        caption=f"so far {about(sum(context.parts[index].tokens for index in built))} of {about(context.tokens)}",
    )
    if selection.path and not added and group.holds is not Holds.SETTINGS:
        return replace(view, blocks=[on_disk(selection.path, context, disk)], in_context=so_far)
    return replace(view, marked=sorted(added), in_context=so_far)


def _parts_up_to(ladder: Ladder, group: LookupGroup, last: Location | None) -> list[int]:
    """Return the indexes of the parts that the prompt has before the group, or after its location `last`."""
    locations: list[Location] = []
    for earlier_group in takewhile(lambda other: other != group, ladder.groups):
        locations += ladder.groups[earlier_group]
    if last:
        locations += ladder.groups[group][: ladder.groups[group].index(last) + 1]
    return sorted([*ladder.given, *(index for location in locations for index in location.parts)])


def _added_parts(context: Context, location: Location, path: str | None) -> set[int]:
    """Return the indexes of the location's parts. If it holds several files, return only the selected file's."""
    parts_of_file = {index for index in location.parts if context.parts[index].path == path}
    if parts_of_file and len(location.files) > 1:
        return parts_of_file
    return set(location.parts)


def _describe(location: Location, path: str | None, snapshot: Snapshot, context: Context) -> View:
    if path and path in location.hidden:
        return View(hidden_sentence(path, snapshot))
    if file_status := context.file_statuses.get(path or ""):
        return View(file_status.reason, file_status.status, file_status.evidence)
    if not location.is_empty:
        return View(f"{location.lookup.place}: {ladder_text.outcome(context, location)}. {location.group.sentence}")
    sentence = f"Nothing is at {location.lookup.place}. This location is for {location.group.purpose}."
    if location.group.holds is not Holds.SETTINGS:
        sentence += " Press i to see what a file here would do."
    return View(sentence)
