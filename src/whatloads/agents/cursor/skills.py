"""Lists the skills, and sends the body of each one that the model asks for or the message names."""

from collections.abc import Container

from whatloads.agents.cursor import checks, message
from whatloads.agents.cursor.locations import Location
from whatloads.agents.cursor.patterns import first_match
from whatloads.agents.cursor.skill_file import INVOCABLE_KEY
from whatloads.agents.cursor.skill_search import Details, FoundSkills
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Definition
from whatloads.engine.plain_skills import SkillParts
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import HIDING_KEY, SkillIndex, send_skill
from whatloads.model import Status

_Skill = Definition[Details]


def collect(
    builder: ContextBuilder, skills: FoundSkills, locations: list[Location], command_names: Container[str]
) -> SkillParts:
    folder_triggers = {location.base: location.trigger for location in locations}
    # The shared index names no attachment, so that it serves them all. These statuses come first, and so they stand.
    triggered = SkillIndex(skills.catalog, skills.typed_names)
    waiting = set()
    for skill in skills.conditional:
        if not skill.details.file.is_scoped:
            _add(builder, triggered, skill, folder_triggers[skill.details.base])
        elif attachment := _matching_attachment(builder, skill):
            _add(builder, triggered, skill, attachment)
        else:
            waiting.add(skill)
    index = builder.shared(_build_index, skills, frozenset(waiting))

    in_use = _asked_for_by_the_model(builder, index) | _named_in_the_message(builder, index, command_names)
    bodies = [send_skill(builder, skill, _body(skill), f"{why}, so its body is sent.") for skill, why in in_use.items()]
    builder.shared(_record_all, index, frozenset(in_use))
    return SkillParts(list((index.entries | triggered.entries).values()), bodies)


def _matching_attachment(builder: ContextBuilder, skill: _Skill) -> str | None:
    """Return the first attachment that a scoped skill matches. If there is none, the skill gets its status."""
    file, base = skill.details.file, skill.details.base
    line = file.pattern_line
    builder.check_later(checks.check_skill_patterns, builder, skill.path, file, base)
    if match := first_match(builder, skill.path, file.patterns, base, line=line):
        return match.attachment
    scope = f"{file.pattern_key} {steps.quoted(file.patterns)}"
    reason = f"it is listed while a file in context matches {scope} (line {line})."
    builder.set_status(skill.path, Status.WAITING, reason, evidence=skill.evidence, line=line, text=skill.body)
    return None


def _build_index(recorder: Recorder, skills: FoundSkills, waiting: frozenset[_Skill]) -> SkillIndex[Details]:
    index = SkillIndex(skills.catalog, skills.typed_names)
    for skill in skills.catalog.winners:
        if skill not in waiting:
            _add(recorder, index, skill, trigger=None)
    return index


def _add(recorder: Recorder, index: SkillIndex[Details], skill: _Skill, trigger: str | None) -> None:
    if not skill.details.file.is_hidden:
        index.add(recorder, skill, f"- {skill.name} ({skill.path}): {skill.description.strip()}\n", trigger=trigger)
        return
    line = skill.header.lines[HIDING_KEY]
    why = f"{HIDING_KEY} is true (line {line})"
    if not skill.details.file.is_user_invocable:
        why += f" and {INVOCABLE_KEY} is false"
    index.leave_out(recorder, skill, why, line=line)


def _asked_for_by_the_model(builder: ContextBuilder, index: SkillIndex[Details]) -> dict[_Skill, str]:
    """Return each skill with a clause that says why it is sent. The model can ask only for one that is listed."""
    skills = {}
    for name in builder.scenario.skills:
        skill = index.catalog.get(name)
        if skill is None:
            builder.unknown_skill(name, index.catalog.names)
        elif skill in index.entries:
            skills[skill] = "the model asks for it"
        else:
            index.explain_unlisted(builder, skill, assumed=True)
    return skills


def _named_in_the_message(
    builder: ContextBuilder, index: SkillIndex[Details], command_names: Container[str]
) -> dict[_Skill, str]:
    skills = {}
    for sign in "@/":
        for name in message.names_after(sign, builder.scenario.message):
            skill = index.catalog.get(name)
            if skill is None:
                # An `@` may also name a rule, a file or a person.
                if sign == "/" and name not in command_names:
                    builder.unknown_skill(name, index.catalog.names)
            elif name in index.typed_names:
                skills[skill] = f"the message contains {sign}{name}"
            else:
                text = f"{sign}{name} does not load this skill, because {INVOCABLE_KEY} is false."
                builder.notice(text, skill.path, skill.header.lines[INVOCABLE_KEY], assumed=sign == "@")
    return skills


def _record_all(recorder: Recorder, index: SkillIndex[Details], active: frozenset[_Skill]) -> None:
    index.record(recorder, _body, active)


def _body(skill: _Skill) -> str:
    return f"{skill.body}\n"
