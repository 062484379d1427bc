"""Works out which folders a description's places stand for in one scenario."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.described.description import TRUST_OPTION, Anchor, Description, Load, Place, Step, UpTo
from whatloads.engine.builder import ContextBuilder
from whatloads.errors import UsageError

NOT_TRUSTED = "the project is not trusted"


class Location(NamedTuple):
    """One folder that a place stands for."""

    place: Place
    holder: str
    """The folder that the place's anchor stands for."""
    folder: str
    trigger: str | None = None
    """The attachment that makes the agent look here."""


class Places:
    def __init__(self, builder: ContextBuilder, description: Description) -> None:
        self.builder = builder
        self.description = description
        self._git_root = builder.disk.git_root(builder.working_dir)
        self.root = self._git_root or builder.working_dir
        self.start = self.root if description.starts_at_root else builder.working_dir

    def option(self, key: str) -> str:
        return self.builder.options.get(key, self.description.options[key].default)

    @property
    def rule_signs(self) -> tuple[str, ...]:
        """The signs that call a rule by name, with the scenario's options."""
        switch = self.description.no_rule_signs_if
        return () if switch and self.option(switch) == "true" else self.description.rule_signs

    def filled(self, path: str) -> str:
        """Put the options' values into a folder or a name."""
        return re.sub(r"\{([^{}]*)\}", lambda match: self._as_name(match[1]), path)

    def _as_name(self, key: str) -> str:
        value = self.option(key)
        if not re.fullmatch(r"\w[\w.-]*", value):
            raise UsageError(f'The option {key} takes a plain name, not "{value}".')
        return value

    def why_off(self, step: Step, place: Place) -> str | None:
        """Return a clause if the options keep the agent from a place."""
        if step.when and self.option(step.when) != "true":
            return f"the option {step.when} is off"
        needs_trust = any(paths.is_within(str(place), str(guarded)) for guarded in self.description.trust)
        return NOT_TRUSTED if needs_trust and self.option(TRUST_OPTION) != "true" else None

    def of_step(self, step: Step) -> Iterator[Location]:
        """Yield a step's locations. The walk goes outer first, except for skills."""
        for place in step.places:
            locations = self.of_place(place, step)
            yield from reversed(locations) if step.load is Load.SKILLS else locations

    def of_place(self, place: Place, step: Step | None = None) -> list[Location]:
        if place.anchor is Anchor.TOUCHED:
            return [self.at(place, folder, attachment) for folder, attachment in self._touched().items()]
        if moved := self._moved(place):
            return [moved]
        return [self.at(place, holder) for holder in self._holders(place.anchor, step)]

    def at(self, place: Place, holder: str, trigger: str | None = None) -> Location:
        return Location(place, holder, paths.join(holder, self.filled(place.folder)), trigger)

    def pattern_base(self, step: Step, location: Location) -> str:
        """Return the folder from which the patterns of a file in this location count."""
        anchor = step.globs.base if step.globs else None
        if anchor is None and location.place.is_in_project:
            return location.holder
        return self.root if anchor is Anchor.ROOT else self.start

    def _moved(self, place: Place) -> Location | None:
        for folder, variable in self.description.moved_by.items():
            value = self.builder.machine.variables.get(variable)
            if value and place.anchor is Anchor.HOME and paths.is_within(str(place), folder):
                holder = self.builder.naming.locate(value, self.start)
                if self.builder.probe and not paths.is_absolute(value):
                    self.builder.probe.varies_by_folder = True
                return Location(place, holder, paths.join(holder, self.filled(paths.relative(str(place), folder))))
        return None

    def _holders(self, anchor: Anchor, step: Step | None) -> list[str]:
        machine = self.builder.machine
        if anchor is Anchor.HOME:
            return [machine.home] if machine.home else []
        if anchor is Anchor.SYSTEM:
            return [machine.system_root]
        if anchor in (Anchor.START, Anchor.ROOT):
            return [self.start if anchor is Anchor.START else self.root]
        walk = paths.upward(self.start, self._top_of_walk(step.up_to if step else UpTo.GIT))[::-1]
        if anchor is Anchor.WALK:
            return walk
        names = {name.lower() for name in step.names} if step else set()
        files = self.builder.find(lambda name: name.lower() in names) if self._git_root else []
        return sorted({paths.parent(path) for path in files if paths.is_within(path, self.root)} - set(walk))

    def _top_of_walk(self, up_to: UpTo) -> str | None:
        home = self.builder.machine.home
        if up_to is UpTo.ABOVE_GIT:
            below = self._git_root or home
            return paths.parent(below) if below else None
        return {UpTo.GIT: self.root, UpTo.GIT_OR_TOP: self._git_root, UpTo.HOME: home, UpTo.TOP: None}[up_to]

    def _touched(self) -> dict[str, str]:
        """Return each folder between the working directory and an attachment, with the first such attachment."""
        touched: dict[str, str] = {}
        for attachment in self.builder.scenario.attachments:
            if attachment != self.start and paths.is_within(attachment, self.start):
                for folder in paths.between(self.start, attachment):
                    touched.setdefault(folder, attachment)
        return touched


def has_nested_places(description: Description) -> bool:
    return any(place.anchor is Anchor.TOUCHED for step in description.steps for place in step.places)
