"""Lists the skills, and sends the body of each one that the model asks for or the message names with `/`."""

from typing import NamedTuple

from whatloads.agents.cursor import checks, lookup_groups, skill_file
from whatloads.agents.cursor.locations import Location
from whatloads.agents.cursor.patterns import first_match
from whatloads.agents.cursor.skill_file import HIDING_KEY, SkillFile
from whatloads.engine import plain_skills, steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed
from whatloads.engine.plain_skills import SkillParts, SkillStyle
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, ScannedFile, scan_sources
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import Header
from whatloads.model import Evidence, Status

_SKILL_FILE = FileFormat(FileKind.SKILL, skill_file.parse)
_STYLE = SkillStyle(entry="- {name} ({path}): {description}\n", hiding_key=HIDING_KEY)


class _Details(NamedTuple):
    file: SkillFile
    base: str
    """The folder from which its patterns count."""


class _Search(NamedTuple):
    files: tuple[ScannedFile[SkillFile], ...]
    base: str
    is_nested: bool


class _Oddity(NamedTuple):
    """A way in which a skill's front matter breaks the documented rules."""

    text: str
    line: int | None


_Skill = Definition[_Details]


def collect(builder: ContextBuilder, locations: list[Location]) -> SkillParts:
    searches = []
    for location in locations:
        sources = location.sources_of(FileKind.SKILL)
        if files := scan_sources(builder, lookup_groups.SKILLS.title, sources, location.folder, _SKILL_FILE):
            searches.append(_Search(files, location.base, is_nested=location.trigger is not None))
    catalog = builder.shared(_catalog, tuple(searches))

    folder_triggers = {location.base: location.trigger for location in locations}
    triggers: dict[_Skill, str] = {}
    waiting = set()
    for skill in catalog.winners:
        if not skill.details.file.is_scoped:
            trigger = folder_triggers[skill.details.base]
        elif (trigger := _matching_attachment(builder, skill)) is None:
            waiting.add(skill)
        if trigger:
            triggers[skill] = trigger

    requested = plain_skills.requests(builder, _STYLE, builder.scenario.message)
    return plain_skills.offer(builder, catalog, _STYLE, requested, waiting=frozenset(waiting), triggers=triggers)


def _catalog(recorder: Recorder, searches: tuple[_Search, ...]) -> Catalog[_Details]:
    catalog = Catalog(_define(file, search) for search in searches for file in search.files)
    for skill in catalog.winners:
        if oddity := _oddity(skill.name, skill.header):
            recorder.notice(f"{oddity.text}; it probably loads all the same.", skill.path, oddity.line, assumed=True)
    for loser, winner in catalog.losers():
        mark_shadowed(recorder, loser, winner, "probably wins", evidence=Evidence.ASSUMED)
        text = f"Which of the skills named {loser.name} Cursor takes is not documented."
        recorder.notice(text, loser.path, assumed=True)
        # Each package may have its own version of a skill on purpose.
        if loser.details.base == winner.details.base:
            report_namesake(recorder, loser.path, winner.path, "skill", hint=True)
    return catalog


def _define(file: ScannedFile[SkillFile], search: _Search) -> _Skill:
    name, header = steps.folder_name(file.path), file.value.header
    # Cursor's documents cover neither a malformed skill nor the base of a nested skill's patterns.
    is_assumed = _oddity(name, header) or (file.value.patterns and search.is_nested)
    return Definition(
        name,
        file.path,
        file.folder,
        header.scalar("description") or "",
        _Details(file.value, search.base),
        header=header,
        body=file.value.body,
        evidence=Evidence.ASSUMED if is_assumed else None,
    )


def _oddity(name: str, header: Header) -> _Oddity | None:
    if header.error:
        return _Oddity(f"Its front matter is not YAML ({header.error.cause})", header.error.line)
    if not header.scalar("description"):
        return _Oddity("It has no description", header.lines.get("name", 1))
    if header.scalar("name") != name:
        return _Oddity(f"Its name must be that of its folder, {name}", header.lines.get("name", 1))
    return None


def _matching_attachment(builder: ContextBuilder, skill: _Skill) -> str | None:
    """Return the first attachment that a scoped skill matches. If there is none, the skill gets its status."""
    file, base = skill.details
    line = file.pattern_line
    builder.check_later(checks.check_skill_patterns, builder, skill.path, file, base)
    if match := first_match(builder, skill.path, file.patterns, base, line=line):
        attachment, _ = match
        return attachment
    scope = f"{file.pattern_key} {steps.quoted(file.patterns)}"
    reason = f"it is listed while a file in context matches {scope} (line {line})."
    builder.set_status(skill.path, Status.WAITING, reason, evidence=skill.evidence, line=line, text=skill.body)
    return None
