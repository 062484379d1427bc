"""Says why a described agent does not read a file, where its description gives a particular reason."""

import re
from itertools import product

from whatloads import paths
from whatloads.agents.described import settings_files
from whatloads.agents.described.description import Anchor, Load, Send
from whatloads.agents.described.places import Places
from whatloads.agents.described.texts import Texts
from whatloads.engine import unread
from whatloads.engine.problems import misplaced
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind, Root
from whatloads.model import Status

_ON_THE_WAY = (Anchor.ROOT, Anchor.WALK, Anchor.START)
_WITH_AN_OPTION = re.compile(r"(?P<before>[^{}]*)\{(?P<option>[^{}]+)\}(?P<after>[^{}/]*)")


def explain_unread(places: Places, texts: Texts) -> None:
    builder, start = places.builder, places.start
    bases = {candidate.base for candidate in builder.unread_candidates()}
    nested = sorted(base for base in bases if base != start and paths.is_within(base, start))
    for step in places.description.steps:
        texts.explain_nested(step, nested)
    _explain_main_files_in_own_folders(places)
    for candidate in builder.unread_candidates():
        why = _why_by_setting(places, candidate)
        if not why and builder.agent.id in candidate.readers:
            why = _why_by_option(places, candidate) or _why_only_in_root(places, candidate)
        unread.mark_ignored(builder, candidate, why)


def _explain_main_files_in_own_folders(places: Places) -> None:
    """Explain a file such as `.acme/ACME.md`, which belongs beside the agent's folder."""
    builder = places.builder
    own_folders = [places.filled(folder) for folder in places.description.owns if "/" not in folder]
    sources = {source.pattern for source in builder.agent.profile.sources if source.roots & Root.PROJECT}
    for step in places.description.steps:
        if step.load is not Load.FILES or step.send is Send.MAYBE:
            continue
        names = [places.filled(name) for name in step.names if "*" not in name and "/" not in name]
        bare_places = [place for place in step.places if place.anchor in _ON_THE_WAY and not place.folder]
        holders = [location.folder for place in bare_places for location in places.of_place(place, step)]
        for holder, folder, name in product(holders, own_folders, names):
            path = paths.join(holder, f"{folder}/{name}")
            if f"{folder}/{name}" in sources or not builder.is_in_repository(path):
                continue
            if builder.disk.is_file(path) and not builder.status_of(path):
                misplaced.report_in_dot_folder(builder, path)
                builder.set_status(path, Status.IGNORED, f"{name} is read beside the {folder} folder, not inside it.")


def _why_by_setting(places: Places, candidate: Candidate) -> str | None:
    if candidate.kind is not FileKind.INSTRUCTIONS:
        return None
    for step in places.description.steps:
        if not (setting := step.names_from):
            continue
        subject = f"the setting {setting.key}" if setting.key else f"${setting.variable}"
        if not step.names:
            return f"{places.description.name} reads a file only if {subject} names it"
        name = paths.name(candidate.path)
        if name in step.names and any(each.folder == paths.parent(candidate.path) for each in places.of_step(step)):
            chosen = settings_files.chosen_names(places, setting)
            if chosen is not None and name not in chosen:
                return f"{subject} replaces the usual names, and does not list {name}"
    return None


def _why_by_option(places: Places, candidate: Candidate) -> str | None:
    """Explain a file in a place such as `rules-{mode}`, which is there for another value of the option."""
    from_start = paths.relative_if_within(candidate.path, places.start)
    for step in places.description.steps:
        for template in (paths.child(place.folder, name) for place in step.places for name in step.names or ["*"]):
            if not (pieces := _WITH_AN_OPTION.match(template)):
                continue
            option = pieces["option"]
            match = re.match(f"{re.escape(pieces['before'])}([^/]+){re.escape(pieces['after'])}(/|$)", from_start)
            if match and match[1] != places.option(option):
                return f'it is for the {option} "{match[1]}", and the option {option} is "{places.option(option)}"'
    return None


def _why_only_in_root(places: Places, candidate: Candidate) -> str | None:
    if candidate.base == places.root or not paths.is_within(places.start, candidate.base):
        return None
    for step in places.description.steps:
        for place in step.places:
            if place.anchor is Anchor.ROOT and place.folder and f"/{place.folder}/" in candidate.path:
                return "this location is read only in the repository's root"
    return None
