"""Finds the files of a `files` or `rules` step, and chooses among those that compete."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.described import documents, settings_files
from whatloads.agents.described.description import Load, Pick, Same, Send, Sort, Step
from whatloads.agents.described.documents import Document
from whatloads.agents.described.places import Location, Places
from whatloads.agents.described.profiles import is_single_file
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors, misplaced, rivals
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, exclude_all, matching_files, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats.text import dictionary_order
from whatloads.model import Code, Evidence, Status

_ONLY_AN_ENDING = re.compile(r"(?:\*\*/)?\*(\.[\w.]+)")


class Hit(NamedTuple):
    """A file that a step has found."""

    path: str
    location: Location
    sought: str
    """The one of the step's names that it has."""


class TextFile(NamedTuple):
    hit: Hit
    name: str
    document: Document

    @property
    def path(self) -> str:
        return self.hit.path


def find(places: Places, step: Step, earlier: Mapping[str, str]) -> list[Hit]:
    """Return the files that a step reads. `earlier` has the first file of each earlier step that found one."""
    builder = places.builder
    names: Sequence[str] = [places.filled(name) for name in step.names]
    is_named_by_path = False
    if step.names_from and (chosen := settings_files.chosen_names(places, step.names_from)) is not None:
        names, is_named_by_path = chosen, step.names_from.are_paths
    hits: list[Hit] = []
    for location in places.of_step(step):
        if is_named_by_path:
            here = _named_by_path(builder, step, location, names)
        else:
            if step.send is not Send.MAYBE:
                _record_lookups(builder, step, location, names)
            here = files_in(builder, step, location, names)
        if why := places.why_off(step, location.place):
            exclude_all(builder, (hit.path for hit in here), why)
        else:
            hits += here if step.pick is Pick.ONE else picked(builder, step, here)
    if step.pick is Pick.ONE:
        hits = picked(builder, step, hits)
    if step.sort is Sort.NAMES_FIRST:
        order = {name: index for index, name in enumerate(names)}
        hits.sort(key=lambda hit: order.get(hit.sought, 0))
    if winner := next((earlier[name] for name in step.unless if name in earlier), None):
        for hit in hits:
            mark_hidden(builder, step, hit.path, winner, "exists, and this file is only a fallback for it", "unless")
        return []
    return hits


def _record_lookups(builder: ContextBuilder, step: Step, location: Location, names: Sequence[str]) -> None:
    place, folder = location.place, location.folder
    if is_single_file(step, place) or (str(place) in step.called and builder.disk.is_file(folder)):
        builder.record_lookup(step.title, folder)
        return
    for name in names:
        if "*" in name:
            builder.record_lookup(step.title, folder, name)
        else:
            builder.record_lookup(step.title, paths.join(folder, name))
    endings = [match[1] for match in map(_ONLY_AN_ENDING.fullmatch, names) if match]
    if endings and place.folder and len(endings) == len(names):
        builder.check_later(_report_strays, builder, location, tuple(endings), names[0].startswith("**/"))


def _report_strays(builder: ContextBuilder, location: Location, endings: tuple[str, ...], is_deep: bool) -> None:
    folder = location.folder
    if not builder.is_in_repository(folder) or not builder.disk.is_folder(folder):
        return
    for path in misplaced.strays_in(builder, folder, endings):
        status = builder.status_of(path)
        is_other_kind = paths.relative(path, folder).startswith(("skills/", "workflows/", "hooks/"))
        if is_other_kind or (status and status.status is not Status.IGNORED) or authors.is_for_others(builder, path):
            continue
        if not path.endswith(endings):
            misplaced.report_wrong_ending(builder, path, endings)
        elif not is_deep:
            misplaced.report_in_subfolder(builder, path, folder)


def files_in(builder: ContextBuilder, step: Step, location: Location, names: Sequence[str]) -> list[Hit]:
    disk, folder = builder.disk, location.folder
    if str(location.place) in step.called and disk.kind(folder) not in (None, Kind.FOLDER):
        return [Hit(folder, location, "")]
    if is_single_file(step, location.place):
        return []
    hits: dict[str, Hit] = {}
    for name in names:
        if "*" in name:
            files = builder.shared(matching_files, folder, name) if disk.is_folder(folder) else []
        elif step.any_case:
            files = [paths.child(folder, each) for each in disk.names(folder) if each.lower() == name.lower()]
        else:
            files = [paths.join(folder, name)]
        for path in sorted(files):
            if path.endswith(step.skip):
                builder.set_status(path, Status.EXCLUDED, "the agent leaves out files whose name ends like this.")
            elif disk.kind(path) not in (None, Kind.FOLDER):
                hits.setdefault(disk.spelt_as_seen(path), Hit(path, location, name))
    if step.sort is Sort.FILE_NAME:
        return sorted(hits.values(), key=lambda hit: dictionary_order(paths.name(hit.path).lower()))
    return list(hits.values())


def _named_by_path(builder: ContextBuilder, step: Step, location: Location, names: Iterable[str]) -> list[Hit]:
    files: set[str] = set()
    for name in names:
        path = builder.naming.locate(name, location.folder)
        if builder.disk.is_folder(path):
            builder.record_lookup(step.title, path, "**/*")
            files.update(builder.walk(path))
        elif builder.record_lookup(step.title, path):
            files.add(path)
    return [Hit(path, location, "") for path in sorted(files)]


def picked(builder: ContextBuilder, step: Step, hits: list[Hit]) -> list[Hit]:
    if step.pick is Pick.ALL:
        return hits
    if step.pick is Pick.FIRST_WITH_TEXT:
        with_text = [hit for hit in hits if builder.peek(hit.path).strip()]
        exclude_all(builder, (hit.path for hit in hits if hit not in with_text), "it is empty")
        hits = with_text
    for hit in hits[1:]:
        mark_hidden(builder, step, hit.path, hits[0].path, "comes first, and only one of these files is read", "pick")
    return hits[:1]


def mark_hidden(builder: ContextBuilder, step: Step, loser: str, winner: str, why: str, key: str) -> None:
    """Mark a file that loses to another. `why` reads on from the winner, and `key` is the step's key that decides."""
    shown, assumption = builder.show(winner), step.assumed.get(key)
    evidence = Evidence.ASSUMED if assumption else None
    builder.set_status(loser, Status.SHADOWED, f"{shown} {why}.", evidence=evidence, cause=winner)
    if assumption:
        builder.assume(assumption)
    builder.check_later(_report_hidden, builder, loser, winner, why, bool(assumption))


def _report_hidden(builder: ContextBuilder, loser: str, winner: str, why: str, is_assumed: bool) -> None:
    status, is_personal = builder.status_of(loser), not builder.is_in_repository(winner)
    overrides_personal_file = not is_personal and not builder.is_in_repository(loser)
    if overrides_personal_file or (status and status.status.reaches_the_model):
        return
    if rivals.adds_to(builder, loser, winner):
        shown = builder.show(winner)
        cause = f"the personal {shown} {why}" if is_personal else f"{shown} {why}"
        effect, fix = "This file never reaches the model", f"Rename or delete {shown}, or move this text into it."
        key = f"by:{shown}"
        authors.report(builder, Code.SHADOWED, loser, key, effect, fix, hint=is_assumed, cause=cause, related=winner)


def read(builder: ContextBuilder, step: Step, hits: Sequence[Hit]) -> list[TextFile]:
    """Read the files, and return those that remain once namesakes are dropped, in the order of the prompt."""
    files = []
    for hit, document in zip(hits, builder.shared(_read_all, step, tuple(hit.path for hit in hits)), strict=True):
        if document:
            files.append(TextFile(hit, _name(step, hit, document), document))
    if step.same in (Same.FIRST_OF_NAME, Same.LAST_OF_NAME):
        is_last = step.same is Same.LAST_OF_NAME
        winners: dict[str, TextFile] = {}
        for file in reversed(files) if is_last else files:
            winner = winners.setdefault(file.name.lower(), file)
            if winner.path != file.path:
                why = f'has the same name, "{file.name}", and is read {"later" if is_last else "first"}'
                mark_hidden(builder, step, file.path, winner.path, why, "same")
        files = [file for file in files if winners[file.name.lower()] is file]
    return sorted(files, key=lambda file: dictionary_order(file.name)) if step.sort is Sort.NAME else files


def _read_all(recorder: Recorder, step: Step, files: tuple[str, ...]) -> list[Document | None]:
    kind = FileKind.RULE if step.load is Load.RULES else FileKind.INSTRUCTIONS
    file_format = FileFormat(kind, documents.PARSERS[step.front_matter], Decoding.ASSUMED)
    return [read_file(recorder, path, file_format) for path in files]


def _name(step: Step, hit: Hit, document: Document) -> str:
    if name := document.header.scalar(step.name_key):
        return name
    if hit.path == hit.location.folder and str(hit.location.place) in step.called:
        return step.called[str(hit.location.place)]
    return stem(hit.path)


def stem(path: str) -> str:
    name = paths.name(path)
    return name.rpartition(".")[0] or name
