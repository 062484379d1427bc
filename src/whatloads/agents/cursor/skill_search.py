"""Finds the skills, and chooses among those of one name."""

from dataclasses import dataclass
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.cursor import lookup_groups, skill_file
from whatloads.agents.cursor.locations import Location, is_known_only_from_the_sdk
from whatloads.agents.cursor.skill_file import SkillFile
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, ScannedFile, matching_files, read_all
from whatloads.engine.sources import FileKind, Root, Source
from whatloads.formats.front_matter import Header
from whatloads.model import Evidence, Status

_SKILL_FILE = FileFormat(FileKind.SKILL, skill_file.parse)


class Details(NamedTuple):
    file: SkillFile
    base: str
    """The folder from which its patterns count."""
    is_nested: bool


@dataclass(frozen=True, slots=True, eq=False)
class FoundSkills:
    catalog: Catalog[Details]
    conditional: list[Definition[Details]]
    """The winners that an attachment decides on. Only these take any work for each scenario."""
    typed_names: frozenset[str]
    """The names of those that the user may invoke."""


class _Search(NamedTuple):
    source: Source
    root: Root
    base: str
    files: tuple[ScannedFile[SkillFile], ...]


class _Oddity(NamedTuple):
    """A way in which a skill's front matter breaks the documented rules."""

    text: str
    line: int | None


def find(builder: ContextBuilder, locations: list[Location]) -> FoundSkills:
    searches = []
    for location in locations:
        for source in location.sources_of(FileKind.SKILL):
            folder = source.folder_in(location.folder)
            if builder.record_lookup(lookup_groups.SKILLS.title, folder, source.names):
                files = builder.shared(_scan, folder, source.names)
                searches.append(_Search(source, location.root, location.base, files))
    return builder.shared(_choose, tuple(searches))


def mark_if_in_dot_folder(recorder: Recorder, path: str, skills_folder: str) -> bool:
    """Return whether the search skips a folder on the way to a skill. If so, the skill gets its status."""
    for name in map(paths.name, paths.between(skills_folder, path)):
        if name.startswith("."):
            reason = f"the search for skills skips the folder {name}, because its name starts with a dot."
            recorder.set_status(path, Status.IGNORED, reason)
            return True
    return False


def _scan(recorder: Recorder, folder: str, names: str) -> tuple[ScannedFile[SkillFile], ...]:
    files = [
        path for path in matching_files(recorder, folder, names) if not mark_if_in_dot_folder(recorder, path, folder)
    ]
    return read_all(recorder, files, folder, _SKILL_FILE)


def _choose(recorder: Recorder, searches: tuple[_Search, ...]) -> FoundSkills:
    catalog = Catalog(_define(file, search) for search in searches for file in search.files)
    for skill in catalog.winners:
        if oddity := _oddity(skill.name, skill.header):
            recorder.notice(f"{oddity.text}; it probably loads anyway.", skill.path, oddity.line, assumed=True)
    for loser, winner in catalog.losers():
        mark_shadowed(recorder, loser, winner, "probably wins", evidence=Evidence.ASSUMED)
        text = f"Cursor does not document which of the skills named {loser.name} it uses."
        recorder.notice(text, loser.path, assumed=True)
        # Each package may have its own version of a skill on purpose.
        if loser.details.base == winner.details.base:
            report_namesake(recorder, loser.path, winner.path, "skill", hint=True)
    return FoundSkills(
        catalog,
        conditional=[skill for skill in catalog.winners if skill.details.file.is_scoped or skill.details.is_nested],
        typed_names=frozenset(skill.name for skill in catalog.winners if skill.details.file.is_user_invocable),
    )


def _define(file: ScannedFile[SkillFile], search: _Search) -> Definition[Details]:
    name, header = steps.folder_name(file.path), file.value.header
    is_nested = search.root is Root.NESTED
    evidence = None
    # Cursor's documents cover neither a malformed skill nor the base of a nested skill's patterns.
    if _oddity(name, header) or (file.value.patterns and is_nested):
        evidence = Evidence.ASSUMED
    elif is_known_only_from_the_sdk(search.source, search.root):
        evidence = Evidence.SOURCE
    return Definition(
        name,
        file.path,
        file.folder,
        header.scalar("description") or "",
        Details(file.value, search.base, is_nested),
        header=header,
        body=file.value.body,
        evidence=evidence,
    )


def _oddity(name: str, header: Header) -> _Oddity | None:
    if header.error:
        return _Oddity(f"Its front matter is not YAML ({header.error.cause})", header.error.line)
    if not header.scalar("description"):
        return _Oddity("It has no description", header.lines.get("name", 1))
    if header.scalar("name") != name:
        return _Oddity(f"Its name must match its folder, {name}", header.lines.get("name", 1))
    return None
