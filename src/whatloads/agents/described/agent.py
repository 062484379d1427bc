"""Makes an `Agent` of a description, and builds its prompt."""

from collections.abc import Iterator, Sequence
from functools import partial

from whatloads import paths
from whatloads.agents.described import settings_files, skills
from whatloads.agents.described.description import (
    Activation,
    Anchor,
    Description,
    Limit,
    Load,
    Pick,
    Same,
    Send,
    Step,
    Unit,
)
from whatloads.agents.described.places import Places, has_nested_places
from whatloads.agents.described.profiles import profile_of
from whatloads.agents.described.scoping import scoping_of
from whatloads.agents.described.texts import Texts, closing_tags
from whatloads.agents.described.unread import explain_unread
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Combine, Holds, LookupGroup, Option, usual_group
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.model import Code, Owner, Part


def agent_of(description: Description) -> Agent:
    hints = [f"{sign}rule" for sign in description.rule_signs] + [f"{sign}skill" for sign in description.skill_signs]
    return Agent(
        profile=profile_of(description),
        version=description.release,
        evidence=description.evidence,
        options=tuple(Option(key, option.help, option.is_switch) for key, option in description.options.items()),
        definition_option=None,
        message_hint=", ".join(hints) or "plain text",
        first_file=description.first_file,
        assemble=partial(assemble, description),
        lookup_groups=tuple(_lookup_groups(description)),
        scoping=scoping_of(description),
    )


def assemble(description: Description, builder: ContextBuilder) -> None:
    places = Places(builder, description)
    builder.base = places.start
    if builder.probe and has_nested_places(description):
        builder.probe.reach = (paths.child(places.start, ""),)
        builder.probe.rereads_parent_folders = description.starts_at_root
        builder.probe.nested_names = tuple(_nested_names(places))

    base_prompt = placeholder("Base prompt and tools")
    texts, skill_parts = Texts(places), skills.collect(places)
    first_skills_step = next((step for step in description.steps if step.load is Load.SKILLS), None)
    instructions: list[Part] = []
    for step in description.steps:
        if step.load is not Load.SKILLS:
            parts = texts.run(step)
            if parts and step.replaces_base_prompt:
                base_prompt = placeholder("Tools")
            instructions += parts
            builder.parts += parts
        elif step is first_skills_step and skill_parts.entries:
            if step.heading:
                builder.parts.append(tag(f"{step.heading}\n"))
            builder.parts += [*skill_parts.entries, *closing_tags(step)]
    builder.parts.insert(0, base_prompt)
    builder.parts += texts.index
    builder.parts += steps.attachments_in_tags(builder)
    if builder.scenario.message:
        builder.parts.append(builder.chat(f"{builder.scenario.message}\n"))
    builder.parts += [*texts.named, *texts.triggered, *skill_parts.bodies]

    for note in description.notes:
        builder.notice(note)
    for assumption in description.assumptions:
        builder.assume(assumption)
    if limit := description.instructions_limit:
        builder.explain_later(_warn_if_over, builder, instructions, limit, "The files that always load", Code.TRUNCATED)
    if limit := description.skills_limit:
        builder.explain_later(_warn_if_over, builder, skill_parts.entries, limit, "The skills", Code.SKILL_DROPPED)
    builder.explain_later(settings_files.name_unmodelled, places)
    builder.credit_link_targets()
    builder.explain_later(explain_unread, places, texts)


def _nested_names(places: Places) -> Iterator[str]:
    for step in places.description.steps:
        for place in step.places:
            if place.anchor is not Anchor.TOUCHED:
                continue
            if place.folder:
                yield places.filled(place.folder)
            elif step.names_from or any("*" in name for name in step.names):
                yield "."  # Any folder may hold such a file.
            else:
                yield from map(places.filled, step.names)


def _warn_if_over(builder: ContextBuilder, parts: Sequence[Part], limit: Limit, subject: str, code: Code) -> None:
    """The agent counts and chooses in its own way, so the prompt is shown whole."""
    own_parts = [part for part in parts if part.owner is Owner.USER and part.path]
    text = "".join(part.text for part in own_parts)
    size = len(text) if limit.unit is Unit.CHARS else len(text.encode(errors="replace"))
    if size > limit.size and limit.unit is Unit.TOKENS:
        size = sum(part.tokens for part in own_parts)
    if size <= limit.size:
        return
    cause = f"{subject.lower()} take {size:,} {limit.unit}, and the agent has room for {limit.size:,}"
    builder.notice(f"The model gets less than is shown here, because {cause}.")
    largest = builder.naming.locate(max(own_parts, key=lambda part: len(part.text)).path or "")
    effect, fix = f"{subject} do not all reach the model", "Shorten them, beginning with this one, or remove some."
    builder.report(code, largest, "budget", effect, fix, cause=cause)


def _lookup_groups(description: Description) -> Iterator[LookupGroup]:
    first_steps: dict[str, Step] = {}
    for step in description.steps:
        if step.send is not Send.MAYBE:
            first_steps.setdefault(step.title, step)
    yield from map(_lookup_group, first_steps.values())
    if description.unmodelled or any(step.names_from for step in description.steps):
        yield usual_group("Settings", Combine.FIRST, "The first file that has a key decides it.", sample="{{}}\n")


def _which_are_sent(step: Step) -> str:
    if step.send is Send.PATH:
        return "Only their paths are sent"
    verb = "listed" if step.load is Load.SKILLS else "sent"
    if any(mode.key for mode in step.modes):
        return f"Front matter decides which are {verb}"
    activation = step.modes[0].then if step.modes else Activation.ALWAYS
    if activation is Activation.ALWAYS:
        return f"All are {verb}"
    return "All are listed" if activation is Activation.LISTED else f"None is {verb} by default"


def _lookup_group(step: Step) -> LookupGroup:
    sent = _which_are_sent(step)
    if step.pick is not Pick.ALL:
        where = "" if step.pick is Pick.ONE else " in each folder"
        combine, sentence = Combine.FIRST, f"Only the first of these files{where} is read."
    elif step.same is Same.FIRST_OF_NAME:
        combine, sentence = Combine.FIRST, f"{sent}; if names clash, the first wins."
    elif step.same is Same.LAST_OF_NAME:
        combine, sentence = Combine.LAST, f"{sent}; if names clash, the last wins."
    elif step.unless:
        combine, sentence = Combine.ADD, f"{sent}, unless an earlier group replaces them."
    else:
        combine, sentence = Combine.ADD, f"{sent}."
    if step.load is Load.SKILLS:
        return usual_group("Skills", combine, sentence)._replace(title=step.title)
    always = next((mode for mode in step.modes if mode.then is Activation.ALWAYS and mode.value), None)
    sample = f"---\n{always.key}: {always.value}\n---\nFollow the conventions of {{name}}.\n" if always else ""
    is_personal = not any(place.is_in_project for place in step.places)
    group = usual_group("Global" if is_personal else "Project", combine, sentence, sample=sample)
    if step.load is Load.RULES:
        group = group._replace(holds=Holds.RULES, purpose="one topic, or one kind of file")
    return group._replace(title=step.title)
