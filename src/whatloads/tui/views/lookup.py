"""Builds the view of a row of the Ladder tab: what is at that location, and the prompt up to there."""

from dataclasses import replace
from itertools import takewhile

from whatloads.analysis.ladder import Location
from whatloads.engine.agent import Holds
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context
from whatloads.presentation import ladder_text
from whatloads.presentation.signs import about
from whatloads.tui.selection import Selection
from whatloads.tui.views.view import View, hidden_sentence, prompt_blocks
from whatloads.tui.widgets.document import Block


def lookup_view(selection: Selection, snapshot: Snapshot, context: Context) -> View:
    ladder = snapshot.ladder
    step = next((step for step in ladder.groups if step.title == selection.layer), None)
    if step is None:
        return View("This agent has no such step.", keeps_scroll=True)
    earlier = [
        location for other in takewhile(lambda other: other != step, ladder.groups) for location in ladder.groups[other]
    ]
    if location := ladder.location_at(step.title, selection.detail):
        earlier += ladder.groups[step][: ladder.groups[step].index(location) + 1]
        view = _describe(location, selection.path, snapshot, context)
        if selection.kind == "empty_places":
            view = View(f"Nothing is in these places. Their step is for {step.purpose}. → lists them.")
    else:
        view = View(f"For {step.purpose}. {step.sentence}", speaker=step.title)
    built = sorted([*ladder.given, *(index for other in earlier for index in other.parts)])
    added = _added_parts(context, location, selection.path) if location else set()
    prompt = prompt_blocks(snapshot, context)
    so_far = sum(context.parts[index].tokens for index in built)
    return replace(
        view,
        blocks=[prompt[index] for index in built] or [Block("nothing", "(nothing of yours yet)", "dim", faint=True)],
        marked=[position for position, index in enumerate(built) if index in added],
        keeps_scroll=bool(built) and not added,
        caption=f"so far {about(so_far)} of {about(context.tokens)}",
    )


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
    sentence = f"Nothing is at {location.lookup.place}. Its step is for {location.group.purpose}."
    if location.group.holds is not Holds.SETTINGS:
        sentence += " i shows what a file here would do."
    return View(sentence)
