"""Lists and sends skills for an agent whose way of doing so fits in a `SkillStyle`, which is plain data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import SkillIndex, send_skill
from whatloads.model import Part

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class SkillStyle:
    """Its templates may hold `{name}`, `{description}`, `{path}` and `{body}`."""

    entry: str = "- {name}: {description}\n"
    """The template of a skill's entry in the index."""
    body: str = "{body}\n"
    """The template of what using a skill sends."""
    command: str | None = r"(?<!\S)/([\w-]+)"
    """A regular expression whose group finds each skill that a message names, or None if skills cannot be typed."""
    hiding_key: str | None = None
    """The key of the front matter that keeps a skill out of the index when it is true."""


class Request(NamedTuple):
    name: str
    is_typed: bool
    """Whether the message names the skill. Otherwise the model asks for it."""


class SkillParts(NamedTuple):
    entries: list[Part]
    bodies: list[Part]


def requests(builder: ContextBuilder, style: SkillStyle, message: str) -> list[Request]:
    """Return the skills that the message names, and then those that the model asks for."""
    typed = re.findall(style.command, message) if style.command else []
    return [
        *(Request(name, is_typed=True) for name in typed),
        *(Request(name, is_typed=False) for name in builder.scenario.skills),
    ]


def offer(builder: ContextBuilder, catalog: Catalog[T], style: SkillStyle, requested: Iterable[Request]) -> SkillParts:
    """List a catalog's winners, send those that are requested, and add all its skills to the context."""
    index = builder.shared(_build_index, catalog, style)
    bodies = _send_requested(builder, index, style, requested)
    builder.shared(_record_all, index, style, frozenset(bodies))
    return SkillParts(list(index.entries.values()), list(bodies.values()))


def _build_index(recorder: Recorder, catalog: Catalog[T], style: SkillStyle) -> SkillIndex[T]:
    index = SkillIndex(catalog, typed_names=catalog if style.command else ())
    for skill in catalog.winners:
        if style.hiding_key and skill.header.values.get(style.hiding_key) is True:
            line = skill.header.lines[style.hiding_key]
            index.leave_out(recorder, skill, f"{style.hiding_key} is true (line {line})", line=line)
        else:
            index.add(recorder, skill, _fill_in(style.entry, skill))
    return index


def _send_requested(
    builder: ContextBuilder, index: SkillIndex[T], style: SkillStyle, requested: Iterable[Request]
) -> dict[Definition[T], Part]:
    """The user can type the name of any skill, but the model can ask only for one that is listed. Each is sent once."""
    bodies = {}
    for request in requested:
        skill = index.catalog.get(request.name)
        if skill is None:
            builder.unknown_skill(request.name, index.catalog.names)
        elif not request.is_typed and skill not in index.entries:
            index.explain_unlisted(builder, skill, assumed=True)
        elif skill not in bodies:
            why = f"the message contains /{request.name}" if request.is_typed else "the model asks for it"
            bodies[skill] = send_skill(builder, skill, _fill_in(style.body, skill), f"{why}, so its body is sent.")
    return bodies


def _record_all(recorder: Recorder, index: SkillIndex[T], style: SkillStyle, active: frozenset[Definition[T]]) -> None:
    index.record(recorder, lambda skill: _fill_in(style.body, skill), active)


def _fill_in(template: str, skill: Definition[T]) -> str:
    return template.format(name=skill.name, description=skill.description.strip(), path=skill.path, body=skill.body)
