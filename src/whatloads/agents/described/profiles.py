"""Derives from a description where its agent reads."""

import re
from collections.abc import Iterator

from whatloads import paths
from whatloads.agents.described.description import Anchor, Description, Load, Loose, Place, Send, Step
from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

_ROOTS = {
    Anchor.HOME: Root.HOME,
    Anchor.SYSTEM: Root.SYSTEM,
    Anchor.START: Root.WORKING_DIR,
    Anchor.ROOT: Root.UPWARD,
    Anchor.WALK: Root.UPWARD,
    Anchor.TOUCHED: Root.NESTED,
    Anchor.ELSEWHERE: Root.NESTED,
}


def profile_of(description: Description) -> Profile:
    roots: dict[tuple[FileKind, str], Root] = {}
    for kind, place, pattern in _patterns(description):
        roots[kind, pattern] = roots.get((kind, pattern), Root(0)) | _ROOTS[place.anchor]
    owned = [with_wildcards(path) for path in description.owns]
    sources = []
    for (kind, pattern), root in roots.items():
        is_owned = any(paths.is_within(pattern, path) for path in owned)
        sources.append(Source(kind, pattern, root, Ownership.OWNED if is_owned else Ownership.BORROWED))
    folders = (path for path in owned if any(source.pattern.startswith(f"{path}/") for source in sources))
    dot_folder = next(folders, "")
    return Profile(
        id=description.id,
        name=description.name,
        heading=description.heading,
        sources=tuple(sources),
        dot_folder=dot_folder,
        is_default=False,
        keys=Keys.union([_keys_of(step) for step in description.steps]),
    )


def _keys_of(step: Step) -> Keys:
    patterns = step.globs.keys if step.globs else ()
    others = [*(mode.key for mode in step.modes), step.name_key, *step.only_for]
    if step.load is Load.SKILLS:
        others.append("name")
    if step.load is not Load.FILES:
        others.append("description")
    settings = step.names_from.key.split(".") if step.names_from else []
    return Keys(
        patterns=patterns,
        front_matter=tuple(key for key in others if key and key not in patterns),
        settings=tuple(key for key in settings if key),
    )


def with_wildcards(path: str) -> str:
    """Put a wildcard in the place of an option."""
    return re.sub(r"\{[^{}]*\}", "*", path)


def names_of(step: Step) -> tuple[str, ...]:
    """Return what a step looks for in each of its folders."""
    if step.load is not Load.SKILLS:
        return step.names
    return ("*/SKILL.md",) if step.depth == 1 else ("**/SKILL.md",)


def patterns_in(step: Step, place: Place) -> Iterator[str]:
    """Yield the patterns of the files that a step reads in a place, from the place's anchor."""
    if str(place) in step.called:
        yield place.folder
    if not is_single_file(step, place):
        for name in names_of(step):
            yield with_wildcards(paths.child(place.folder, name))
    if step.loose is Loose.TOP:
        yield with_wildcards(paths.child(place.folder, "*.md"))


def is_single_file(step: Step, place: Place) -> bool:
    return str(place) in step.called and bool(paths.extension(place.folder))


def _patterns(description: Description) -> Iterator[tuple[FileKind, Place, str]]:
    for step in description.steps:
        for place in step.places:
            for pattern in patterns_in(step, place):
                if step.send is Send.MAYBE and "*" in pattern:
                    continue  # It would claim files of other kinds.
                yield _kind(step, pattern), place, pattern
        for file in step.names_from.files if step.names_from else ():
            yield FileKind.SETTINGS, file, file.folder
    for unmodelled in description.unmodelled:
        for file in unmodelled.files:
            yield FileKind.SETTINGS, file, file.folder


def _kind(step: Step, pattern: str) -> FileKind:
    if step.load is Load.SKILLS:
        return FileKind.SKILL
    return FileKind.RULE if "/" in pattern and "*" in pattern else FileKind.INSTRUCTIONS
