"""Lists the skills, and sends the body of each one that the model asks for or the message names with `/`."""

import re
from typing import NamedTuple

from whatloads.agents.cursor import checks, lookup_groups, skill_file
from whatloads.agents.cursor.locations import Location
from whatloads.agents.cursor.patterns import first_match
from whatloads.agents.cursor.skill_file import HIDING_KEY, SkillFile
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, record_skill
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, ScannedFile, scan
from whatloads.engine.sources import FileKind
from whatloads.model import Evidence, Part, Status

_SKILL_FILE = FileFormat(FileKind.SKILL, skill_file.parse)
_SLASH_COMMAND = re.compile(r"(?<!\S)/([\w-]+)")


class _Oddity(NamedTuple):
    """A way in which a skill's front matter breaks the documented rules."""

    text: str
    line: int | None


class _Details(NamedTuple):
    file: SkillFile
    location: Location
    oddity: _Oddity | None


_Skill = Definition[_Details]
_Search = tuple[Location, tuple[ScannedFile[SkillFile], ...]]


class SkillParts(NamedTuple):
    entries: list[Part]
    bodies: list[Part]


def collect(builder: ContextBuilder, locations: list[Location]) -> SkillParts:
    # Only the scoped skills and those in use depend on the scenario. The work on all the others is shared.
    catalog = builder.shared(_catalog, _scan_all(builder, locations))
    entries = builder.shared(_unscoped_entries, catalog) | _scoped_entries(builder, catalog)
    in_use = _skills_in_use(builder, catalog, entries)
    builder.shared(_record_all, catalog, frozenset(entries), frozenset(in_use))
    return SkillParts(
        entries=[entries[skill] for skill in catalog.winners if skill in entries],
        bodies=[builder.part("Skills in use", skill.path, _body(skill), label=skill.name) for skill in in_use],
    )


def _scan_all(builder: ContextBuilder, locations: list[Location]) -> tuple[_Search, ...]:
    searches = []
    for location in locations:
        for source in location.sources_of(FileKind.SKILL):
            if files := scan(builder, lookup_groups.SKILLS.title, source, location.folder, _SKILL_FILE):
                searches.append((location, files))
    return tuple(searches)


def _catalog(recorder: Recorder, searches: tuple[_Search, ...]) -> Catalog[_Details]:
    catalog = Catalog(_define(file, location) for location, files in searches for file in files)
    for skill in catalog.winners:
        if oddity := skill.details.oddity:
            recorder.notice(f"{oddity.text}; it probably loads all the same.", skill.path, oddity.line, assumed=True)
    for loser, winner in catalog.losers():
        reason = f'{recorder.show(winner.path)} has the same name, "{loser.name}", and probably wins.'
        recorder.set_status(loser.path, Status.SHADOWED, reason, evidence=Evidence.ASSUMED, cause=winner.path)
        text = f"Which of the skills named {loser.name} Cursor takes is not documented."
        recorder.notice(text, loser.path, assumed=True)
        # Each package may have its own version of a skill on purpose.
        if loser.details.location.base == winner.details.location.base:
            report_namesake(recorder, loser.path, winner.path, "skill", hint=True)
    return catalog


def _define(file: ScannedFile[SkillFile], location: Location) -> _Skill:
    name, header = steps.folder_name(file.path), file.value.header
    description = header.scalar("description") or ""
    oddity = None
    if header.error:
        oddity = _Oddity(f"Its front matter is not YAML ({header.error.cause})", header.error.line)
    elif not description:
        oddity = _Oddity("It has no description", header.lines.get("name", 1))
    elif header.scalar("name") != name:
        oddity = _Oddity(f"Its name must be that of its folder, {name}", header.lines.get("name", 1))
    return Definition(name, file.path, file.folder, description, _Details(file.value, location, oddity))


def _unscoped_entries(recorder: Recorder, catalog: Catalog[_Details]) -> dict[_Skill, Part]:
    entries = {}
    for skill in catalog.winners:
        file = skill.details.file
        if file.is_hidden:
            line = file.header.lines[HIDING_KEY]
            reason = f"{HIDING_KEY} is true (line {line}), so it is not listed; typing /{skill.name} still sends it."
            recorder.set_status(skill.path, Status.EXCLUDED, reason, line=line, text=file.body)
        elif not file.is_scoped:
            entries[skill] = _list(recorder, skill, skill.details.location.trigger)
    return entries


def _scoped_entries(builder: ContextBuilder, catalog: Catalog[_Details]) -> dict[_Skill, Part]:
    entries = {}
    for skill in catalog.winners:
        file, base = skill.details.file, skill.details.location.base
        if not file.is_scoped:
            continue
        line = file.pattern_line
        builder.check_later(checks.check_skill_patterns, builder, skill.path, file, base)
        if match := first_match(builder, skill.path, file.patterns, base, line=line):
            attachment, _ = match
            entries[skill] = _list(builder, skill, attachment)
        else:
            scope = f"{file.pattern_key} {steps.quoted(file.patterns)}"
            reason = f"it is listed while a file in context matches {scope} (line {line})."
            builder.set_status(skill.path, Status.WAITING, reason, evidence=_evidence(skill), line=line, text=file.body)
    return entries


def _list(recorder: Recorder, skill: _Skill, trigger: str | None) -> Part:
    reason = f"its description is in the index; the model asks for its body, or the user types /{skill.name}."
    body = skill.details.file.body
    recorder.set_status(skill.path, Status.LISTED, reason, evidence=_evidence(skill), cause=trigger, text=body)
    return recorder.entry("Skill index", skill.path, _entry(skill), skill.name, trigger=trigger)


def _skills_in_use(builder: ContextBuilder, catalog: Catalog[_Details], entries: dict[_Skill, Part]) -> list[_Skill]:
    """The user can type the name of any skill, but the model can ask only for one that is listed."""
    why_used: dict[_Skill, str] = {}
    for name in _SLASH_COMMAND.findall(builder.scenario.message):
        if skill := catalog.get(name):
            why_used.setdefault(skill, f"the message holds /{name}")
        else:
            builder.unknown_skill(name, catalog.names)
    for name in builder.scenario.skills:
        skill = catalog.get(name)
        if skill is None:
            builder.unknown_skill(name, catalog.names)
        elif skill in entries:
            why_used.setdefault(skill, "the model asks for it")
        else:
            builder.notice("It is not listed, so the model cannot ask for it.", skill.path, assumed=True)
    for skill, why in why_used.items():
        builder.set_status(skill.path, Status.LOADED, f"{why}, so its body is sent.")
    return list(why_used)


def _record_all(
    recorder: Recorder, catalog: Catalog[_Details], listed: frozenset[_Skill], in_use: frozenset[_Skill]
) -> None:
    for skill in catalog.definitions:
        winner = catalog.winner_over(skill)
        record_skill(
            recorder,
            skill,
            body=_body(skill),
            entry=_entry(skill) if skill in listed else "",
            by_model=skill in listed,
            by_typing=winner is None,
            active=skill in in_use,
            beaten_by=winner,
        )


def _entry(skill: _Skill) -> str:
    return f"- {skill.name} ({skill.path}): {skill.description.strip()}\n"


def _body(skill: _Skill) -> str:
    return f"{skill.details.file.body}\n"


def _evidence(skill: _Skill) -> Evidence | None:
    """Cursor's documents cover neither a malformed skill nor the base of a nested skill's patterns."""
    file, location, oddity = skill.details
    return Evidence.ASSUMED if oddity or (file.patterns and location.trigger) else None
