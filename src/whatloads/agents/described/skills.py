"""Finds, lists and sends the skills of all `skills` steps, which share one index."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.described import documents
from whatloads.agents.described.description import Activation, Load, Loose, Requirement, Same, Step
from whatloads.agents.described.documents import Document
from whatloads.agents.described.places import Location, Places
from whatloads.agents.described.profiles import names_of
from whatloads.disk.store import Kind
from whatloads.engine import instruction_files, steps
from whatloads.engine.catalog import Catalog, Definition, mark_losers, mark_shadowed
from whatloads.engine.plain_skills import SkillParts
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_skill_links
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, exclude_all, matching_files, read_file
from whatloads.engine.skill_steps import SkillIndex, send_skill
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import Header, ParseError
from whatloads.formats.globs.gitignore import IgnoreFile, ignore_file
from whatloads.model import Code, Evidence, Part, Status

_MAIN_FILE = "SKILL.md"
_VALID_NAME = re.compile(r"[a-z0-9-]{1,64}")
_LONGEST_DESCRIPTION = 1024


class Origin(NamedTuple):
    step: Step
    location: Location


Skill = Definition[Origin]


class _SharedNames(Catalog[Origin]):
    """A catalog in which no skill beats another."""

    @property
    def winners(self) -> list[Skill]:
        return list(self.definitions)

    def winner_over(self, definition: Skill) -> None:
        return None


def collect(places: Places) -> SkillParts:
    builder, description = places.builder, places.description
    skills: list[Skill] = []
    searched: set[str] = set()
    for step in description.steps:
        if step.load is Load.SKILLS:
            skills += _of_step(places, step, searched)
    catalog = builder.shared(_catalog, tuple(skills))
    index, scoped = builder.shared(_index, catalog, description.skill_signs)
    if scoped:  # The shared index must stay as it is.
        index = replace(index, entries=dict(index.entries), why_unlisted=dict(index.why_unlisted))
    for skill in scoped:
        _list_on_match(places, index, skill)
    bodies = _send_requested(places, index)
    builder.shared(_record, index, frozenset(bodies))
    return SkillParts(list(index.entries.values()), list(bodies.values()))


def _of_step(places: Places, step: Step, searched: set[str]) -> list[Skill]:
    builder = places.builder
    skills: list[Skill] = []
    for location in places.of_step(step):
        folder = location.folder
        if step.loose is Loose.TOP:
            builder.record_lookup(step.title, folder, "*.md")
        if not builder.record_lookup(step.title, folder, names_of(step)[0]) or folder in searched:
            continue
        if why := places.why_off(step, location.place):
            builder.shared(_exclude_folder, step, folder, why)
            continue
        searched.add(folder)
        skills += builder.shared(_read_folder, step, location)
    if step.only_for:
        skills = [skill for skill in skills if _is_for_options(places, skill)]
        # A skill for the chosen value beats a general one.
        skills.sort(key=lambda skill: not (_limiting_key(skill) or "{" in skill.details.location.place.folder))
    return skills


def _exclude_folder(recorder: Recorder, step: Step, folder: str, why: str) -> None:
    exclude_all(recorder, _files(recorder, step, folder), why)


def _limiting_key(skill: Skill) -> str | None:
    return next((key for key in skill.details.step.only_for if skill.header.strings(key)), None)


def _is_for_options(places: Places, skill: Skill) -> bool:
    if not (key := _limiting_key(skill)):
        return True
    option, line = skill.details.step.only_for[key], skill.header.lines[key]
    if places.option(option) in (skill.header.strings(key) or []):
        return True
    reason = f'{key} (line {line}) does not name the {option} "{places.option(option)}".'
    places.builder.set_status(skill.path, Status.EXCLUDED, reason, line=line, text=skill.body)
    return False


def _files(recorder: Recorder, step: Step, folder: str) -> list[str]:
    if step.depth == 1 and step.loose is Loose.NOWHERE and not step.ignore_files:
        return matching_files(recorder, folder, f"*/{_MAIN_FILE}")
    return list(_search(recorder, step, folder, 0, {}, set()))


def _search(
    recorder: Recorder, step: Step, folder: str, level: int, ignore_files: Mapping[str, IgnoreFile], seen: set[str]
) -> Iterator[str]:
    """Yield the skills in and below a folder. The folder of a skill is not searched further."""
    disk = recorder.disk
    if disk.real(folder) in seen:
        return
    seen.add(disk.real(folder))
    own = (paths.child(folder, name) for name in step.ignore_files)
    ignore_files = {**ignore_files, **{path: ignore_file(recorder.peek(path)) for path in own if disk.is_file(path)}}
    main_file = paths.child(folder, _MAIN_FILE)
    is_skill = level > 0 and disk.kind(main_file) is not None
    takes_loose_files = step.loose is (Loose.BELOW if level else Loose.TOP)
    for path, kind in [(main_file, Kind.FILE)] if is_skill else disk.children(folder):
        is_folder = kind is Kind.FOLDER
        if not (is_folder or is_skill or (takes_loose_files and path.endswith(".md"))):
            continue
        if cause := _ignored_by(ignore_files, path, is_folder=is_folder):
            for file in matching_files(recorder, path, f"**/{_MAIN_FILE}") if is_folder else [path]:
                recorder.set_status(file, Status.EXCLUDED, f"{recorder.show(cause)} covers it.", cause=cause)
        elif not is_folder:
            yield path
        elif level < step.depth and paths.name(path) not in (".git", "node_modules"):
            yield from _search(recorder, step, path, level + 1, ignore_files, seen)


def _ignored_by(ignore_files: Mapping[str, IgnoreFile], path: str, *, is_folder: bool) -> str | None:
    name = paths.name(path)
    for file, lines in reversed(list(ignore_files.items())):
        folder = paths.relative(path, paths.parent(file)).removesuffix(name)
        if decisions := lines.decide(folder, [name], are_folders=is_folder):
            return file if decisions[name] else None
    return None


def _read_folder(recorder: Recorder, step: Step, location: Location) -> list[Skill]:
    report_skill_links(recorder, location.folder)
    parse = documents.PARSERS[step.front_matter]
    assumptions = documents.assumptions_about(step, str(location.place))
    skills = []
    for path in _files(recorder, step, location.folder):
        document = read_file(recorder, path, FileFormat(FileKind.SKILL, parse, Decoding.ASSUMED))
        if document is None or not _is_usable(recorder, step, path, document):
            continue
        for assumption in assumptions:
            recorder.assume(assumption)
        header, body = document.header, document.body
        skill = Definition(
            name=header.scalar("name") or steps.folder_name(path),
            path=path,
            folder=location.folder,
            description=(header.scalar("description") or body[: step.excerpt]).strip(),
            details=Origin(step, location),
            header=header,
            body=body,
            evidence=Evidence.ASSUMED if assumptions else None,
        )
        skills.append(skill)
    return skills


def _is_usable(recorder: Recorder, step: Step, path: str, document: Document) -> bool:
    if error := _unmet_requirement(step, path, document.header):
        if paths.name(path) != _MAIN_FILE:
            recorder.set_status(path, Status.IGNORED, f"{error}, so it does not count as a skill.")
            return False
        recorder.set_status(path, Status.BROKEN, f"{error}, so the skill is dropped.", line=error.line)
        parse_errors.report_borrowed(recorder, Code.SKILL_DROPPED, path, error, "This skill is dropped")
        return False
    decision = documents.decide(step.modes, document.header)
    if decision.mode.then is Activation.OFF:
        reason = f"{decision.why or 'the agent does not use it'}, so the skill is removed."
        recorder.set_status(path, Status.EXCLUDED, reason, line=decision.line, text=document.body)
        return False
    return True


def _unmet_requirement(step: Step, path: str, header: Header) -> ParseError | None:
    for key in (Requirement.NAME, Requirement.DESCRIPTION):
        if key in step.require and not (header.scalar(key) or "").strip():
            return parse_errors.missing(1, f"it has no {key}", key) if header.present else parse_errors.HEADLESS
    folder, line = steps.folder_name(path), header.lines.get("name")
    name = header.scalar("name") or folder
    if Requirement.VALID_NAME in step.require and not _VALID_NAME.fullmatch(name):
        return parse_errors.wrong_type(line, "name", "at most 64 lower-case letters, digits and hyphens")
    if Requirement.FOLDER_NAME in step.require and name != folder:
        return ParseError(line, f'its name does not match its folder, "{folder}"', "name", "Make the two names equal.")
    is_long = len(header.scalar("description") or "") > _LONGEST_DESCRIPTION
    if Requirement.SHORT_DESCRIPTION in step.require and is_long:
        cause = f"its description has more than {_LONGEST_DESCRIPTION:,} characters"
        return ParseError(header.lines["description"], cause, "size", "Shorten the description.")
    return None


def _catalog(recorder: Recorder, skills: tuple[Skill, ...]) -> Catalog[Origin]:
    """The first step that finds a skill says what becomes of namesakes."""
    if not skills:
        return Catalog(())
    step = skills[0].details.step
    if step.same in (Same.FIRST_OF_NAME, Same.LAST_OF_NAME):
        is_last = step.same is Same.LAST_OF_NAME
        catalog, why = Catalog(skills, last_wins=is_last), "is found later" if is_last else "is found first"
        if assumption := step.assumed.get("same"):
            for loser, winner in catalog.losers():
                recorder.assume(assumption)
                mark_shadowed(recorder, loser, winner, why, evidence=Evidence.ASSUMED)
        mark_losers(recorder, catalog, "skill", why)
        return catalog
    if step.same is Same.NEVER:
        return _SharedNames(skills)
    firsts: dict[tuple[str, bytes], Skill] = {}
    for skill in skills:
        holder = skill.details.location.holder if step.same is Same.PLACE_AND_TEXT else ""
        first = firsts.setdefault((holder, recorder.peek(skill.path)), skill)
        instruction_files.mark_same_text(recorder, skill.path, first.path, skill.body)
    return _SharedNames(firsts.values())


def _index(
    recorder: Recorder, catalog: Catalog[Origin], signs: tuple[str, ...]
) -> tuple[SkillIndex[Origin], list[Skill]]:
    """Return the index of a new chat, and the skills that only a matching attachment adds to it."""
    index = SkillIndex(catalog, typed_names=catalog if signs else (), sign=signs[0] if signs else "/")
    scoped = []
    for skill in catalog.winners:
        step = skill.details.step
        decision = documents.decide(step.modes, skill.header)
        if decision.mode.then is Activation.MANUAL:
            index.leave_out(recorder, skill, decision.why or "only the user can call it", line=decision.line)
        elif decision.mode.then is Activation.GLOB:
            scoped.append(skill)
        else:
            if "{description}" not in step.entry:
                reason = "only its name is listed; its description and body are sent when the model asks for it."
                recorder.set_status(skill.path, Status.LISTED, reason, evidence=skill.evidence, text=skill.body)
            index.add(recorder, skill, _fill(step.entry, skill))
    return index, scoped


def _list_on_match(places: Places, index: SkillIndex[Origin], skill: Skill) -> None:
    builder, (step, location) = places.builder, skill.details
    assert step.globs
    entry, scoped = _fill(step.entry, skill), documents.scope_of(step.globs, skill.header)
    base = places.pattern_base(step, location)
    if match := documents.first_match(places, step.globs, skill.path, scoped, base, entry):
        index.add(builder, skill, entry, trigger=match.attachment)
    else:
        why = (
            f"it is listed only once a file matches {steps.quoted(scoped.patterns)} ({scoped.key}, line {scoped.line})"
        )
        index.why_unlisted[skill] = why
        builder.set_status(skill.path, Status.WAITING, f"{why}.", line=scoped.line, text=skill.body)


def _record(recorder: Recorder, index: SkillIndex[Origin], active: frozenset[Skill]) -> None:
    index.record(recorder, _body, active)


def _send_requested(places: Places, index: SkillIndex[Origin]) -> dict[Skill, Part]:
    """A sign may also stand before a rule, a file or a person, so a typed name that is no skill gets no notice."""
    builder, catalog = places.builder, index.catalog
    reasons: dict[Skill, str] = {}
    for name, sign in documents.mentioned_names(places.description.skill_signs, builder.scenario.message).items():
        if skill := catalog.get(name):
            reasons[skill] = f"the message contains {sign}{name}"
    for name in builder.scenario.skills:
        skill = catalog.get(name)
        if skill is None:
            builder.unknown_skill(name, catalog.names)
        elif skill in index.entries:
            reasons.setdefault(skill, "the model asks for it")
        elif skill not in reasons:
            index.explain_unlisted(builder, skill, assumed=True)
    return {
        skill: send_skill(builder, skill, _body(skill), f"{why}, so its body is sent.")
        for skill, why in reasons.items()
    }


def _body(skill: Skill) -> str:
    return _fill(skill.details.step.label, skill)


def _fill(template: str, skill: Skill) -> str:
    fields = {"name": skill.name, "description": skill.description, "path": skill.path, "text": skill.body}
    return documents.fill(template, **fields) + "\n"
