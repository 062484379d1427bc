"""Skills, from Cursor's own folders and those of other agents."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from whatloads import paths
from whatloads.agents.cursor import header_file, ladder, scope
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_for_others
from whatloads.engine.problems.files import report_link
from whatloads.engine.problems.patterns import top_only
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.front_matter import Header
from whatloads.formats.globs import cursor as dialect
from whatloads.model import Code, Evidence, Part, Skill, Status

_FOLDERS = (".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills")
NESTED_FOLDERS = _FOLDERS[:2]
_COMMAND = re.compile(r"(?<!\S)/([\w-]+)")
_ByName = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    name: str
    path: str
    source: str
    base: str
    trigger: str | None
    header: Header
    body: str
    is_scoped: bool


def collect(builder: ContextBuilder, folders: Mapping[str, str]) -> tuple[list[Part], list[Part]]:
    """The entries of the index, and the bodies in use."""
    found = tuple(_discover(builder, folders))
    winners = {skill.name: skill for skill in reversed(found)}
    entries: dict[str, Part] = {}
    for are_scoped, run in groupby((each for each in found if winners[each.name] is each), lambda each: each.is_scoped):
        skills = tuple(run)
        entries |= _entries(builder, skills) if are_scoped else builder.once(_entries, skills)

    used: dict[str, str] = {}
    requests = [(name, True) for name in _COMMAND.findall(builder.scenario.message)]
    for name, is_typed in requests + [(name, False) for name in builder.scenario.skills]:
        if name in (winners if is_typed else entries):
            used.setdefault(name, f"the message holds /{name}" if is_typed else "the model asks for it")
        elif name in winners:
            builder.notice("It is not listed, so the model cannot ask for it.", winners[name].path, guess=True)
        else:
            builder.unknown_skill(name, winners)

    listed = tuple((name, entry.text) for name, entry in entries.items())
    builder.once(_record, found, listed, tuple(used.items()))
    bodies = [builder.part("Skills in use", winners[name].path, f"{winners[name].body}\n", label=name) for name in used]
    return list(entries.values()), bodies


def _record(builder: ContextBuilder, found: tuple[Found, ...], listed: _ByName, in_use: _ByName) -> None:
    winners, entries, used = {skill.name: skill for skill in reversed(found)}, dict(listed), dict(in_use)
    for skill in found:
        winner = winners[skill.name]
        wins = winner is skill
        if not wins:
            reason = f'{builder.show(winner.path)} has the same name, "{skill.name}", and is taken to win.'
            builder.set_status(skill.path, Status.SHADOWED, reason, evidence=Evidence.ASSUMED, cause=winner.path)
            builder.notice(
                f"Which of the skills named {skill.name} Cursor takes is not documented.", skill.path, guess=True
            )
            if skill.base == winner.base:  # each package may have its own version
                report_namesake(builder, skill.path, winner.path, "skill", hint=True)
        elif skill.name in used:
            builder.set_status(skill.path, Status.LOADED, f"{used[skill.name]}, so its body is sent.")
        is_listed = wins and skill.name in entries
        builder.skills.append(
            Skill(
                skill.name,
                builder.show(skill.path),
                builder.show(skill.source),
                skill.header.scalar("description") or "",
                entry=entries[skill.name] if is_listed else "",
                body=f"{skill.body}\n",
                by_model=is_listed,
                by_typing=wins,
                active=wins and skill.name in used,
                shadowed_by=None if wins else builder.show(winner.path),
            )
        )


def patterns_of(header: Header) -> tuple[str, list[str]]:
    """The key that scopes a skill, and its patterns."""
    key = "globs" if "globs" in header.values and "paths" not in header.values else "paths"
    written = header.string(key)
    return key, dialect.patterns(written) if written is not None else header.strings(key) or []


def hides_from_model(header: Header) -> bool:
    return header.values.get("disable-model-invocation") is True


def _discover(builder: ContextBuilder, folders: Mapping[str, str]) -> Iterator[Found]:
    places: list[tuple[str, str, str | None]] = [
        (f"{builder.working_dir}/{name}", builder.working_dir, None) for name in _FOLDERS
    ]
    places += [(f"{folder}/{name}", folder, trigger) for folder, trigger in folders.items() for name in NESTED_FOLDERS]
    if builder.machine.home and builder.machine.home != builder.working_dir:
        places += [(f"{builder.machine.home}/{name}", builder.working_dir, None) for name in _FOLDERS]
    for folder, base, trigger in places:
        if builder.record_lookup(ladder.SKILLS.title, folder, "**/SKILL.md"):
            yield from builder.once(_skills_in, folder, base, trigger)


def _skills_in(builder: ContextBuilder, folder: str, base: str, trigger: str | None) -> list[Found]:
    found = []
    for path in builder.walk(folder):
        if paths.name(path) == "SKILL.md" and (content := builder.read(path)):
            report_link(builder, path, Code.SKILL_DROPPED)
            header, body = content.parsed(header_file.read)
            is_scoped = bool(patterns_of(header)[1])
            found.append(Found(steps.folder_name(path), path, folder, base, trigger, header, body, is_scoped))
    return found


def _entries(builder: ContextBuilder, skills: Iterable[Found]) -> dict[str, Part]:
    return {skill.name: entry for skill in skills if (entry := _list(builder, skill))}


def _list(builder: ContextBuilder, skill: Found) -> Part | None:
    name, path, trigger, header, body = skill.name, skill.path, skill.trigger, skill.header, skill.body
    is_doubtful = _warn_of_gaps(builder, skill)
    if hides_from_model(header):
        line = header.lines["disable-model-invocation"]
        reason = f"disable-model-invocation is true (line {line}), so it is not listed; typing /{name} still sends it."
        builder.set_status(path, Status.EXCLUDED, reason, line=line, text=body)
        return None
    key, patterns = patterns_of(header)
    evidence = Evidence.ASSUMED if is_doubtful or (patterns and trigger) else None
    if patterns:
        line = header.lines[key]
        if builder.audit and not is_for_others(builder, path):
            top_only(builder, path, patterns, line, skill.base, dialect.matches)
        if not (match := scope.first_match(builder, path, line, patterns, skill.base)):
            reason = f"it is listed while a file in context matches {key} {steps.quoted(patterns)} (line {line})."
            builder.set_status(path, Status.WAITING, reason, evidence=evidence, line=line, text=body)
            return None
        trigger = match[0]
    reason = f"its description is in the index; the model asks for its body, or the user types /{name}."
    builder.set_status(path, Status.LISTED, reason, evidence=evidence, cause=trigger, text=body)
    description = (header.scalar("description") or "").strip()
    return builder.entry("Skill index", path, f"- {name} ({path}): {description}\n", name, trigger=trigger)


def _warn_of_gaps(builder: ContextBuilder, skill: Found) -> bool:
    header = skill.header
    if header.fault:
        gap = f"Its front matter is not YAML ({header.fault.cause})"
    elif not header.scalar("description"):
        gap = "It has no description"
    elif header.scalar("name") != skill.name:
        gap = f"Its name must be that of its folder, {skill.name}"
    else:
        return False
    line = header.fault.line if header.fault else header.lines.get("name", 1)
    builder.notice(f"{gap}; it is taken to load all the same.", skill.path, line, guess=True)
    return True
